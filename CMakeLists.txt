cmake_minimum_required(VERSION 3.25)
project(raylume VERSION 0.1.0 DESCRIPTION "GPU volume renderer and sphere ray tracer" LANGUAGES C CXX)

option(RAYLUME_CUDA "Build the CUDA back end when nvcc is found" ON)
option(RAYLUME_TESTS "Build the tests" OFF)
option(RAYLUME_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/targets.cmake)
include(cmake/embed.cmake)
include(cmake/find_cuda.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/glad.cmake)

add_subdirectory(scene)
# Folders are built once they have sources.
foreach(folder render cuda io api app)
    file(GLOB present CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(present AND (CMAKE_CUDA_COMPILER OR NOT folder STREQUAL cuda))
        add_subdirectory(${folder})
    endif()
endforeach()

if(RAYLUME_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
