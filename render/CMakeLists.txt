raylume_library(raylume_render *.cpp)
target_link_libraries(raylume_render PUBLIC raylume_scene)

add_subdirectory(cpu)
