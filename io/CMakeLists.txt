raylume_library(raylume_io *.cpp)
target_link_libraries(raylume_io PUBLIC raylume_scene)
