raylume_library(raylume_cuda *.cpp *.cu)
target_link_libraries(raylume_cuda PUBLIC raylume_render PRIVATE CUDA::cudart_static raylume_glad)
# Without --expt-relaxed-constexpr, GLM 1.0 silently compiles to nothing in device code.
target_compile_options(raylume_cuda PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math --expt-relaxed-constexpr -diag-suppress=20012 --threads=0>)

include(examples/examples.cmake)
add_dependencies(raylume_cuda raylume_example_kernels)
raylume_embed(raylume_cuda volume_caster ${RAYLUME_KERNELS}/volume_caster.fatbin)
