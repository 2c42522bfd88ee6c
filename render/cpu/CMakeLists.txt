pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy)

raylume_library(raylume_cpu *.cpp)
target_link_libraries(raylume_cpu PUBLIC raylume_render PkgConfig::hwy)
target_compile_options(raylume_cpu PRIVATE -fno-math-errno -fno-trapping-math)
