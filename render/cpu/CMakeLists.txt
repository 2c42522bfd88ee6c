pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy)

raylume_library(raylume_cpu *.cpp)
target_link_libraries(raylume_cpu PUBLIC raylume_render PkgConfig::hwy)
# Each file compiles the ray code or its vector twin in a way of its own.
set_target_properties(raylume_cpu PROPERTIES UNITY_BUILD OFF)
target_compile_options(raylume_cpu PRIVATE -fno-math-errno -fno-trapping-math)
