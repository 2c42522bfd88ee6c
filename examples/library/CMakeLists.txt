cmake_minimum_required(VERSION 3.16)
project(ripples CXX)

find_package(raylume 0.1 REQUIRED)
add_executable(ripples ripples.cpp)
target_link_libraries(ripples PRIVATE raylume::raylume)
