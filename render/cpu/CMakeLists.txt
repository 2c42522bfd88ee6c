raylume_library(raylume_cpu *.cpp)
target_link_libraries(raylume_cpu PUBLIC raylume_render)
target_compile_options(raylume_cpu PRIVATE -fno-math-errno -fno-trapping-math)
