# Builds each example into build/kernels, in each of the three forms that --kernel takes.
set(RAYLUME_KERNELS ${PROJECT_BINARY_DIR}/kernels)
file(MAKE_DIRECTORY ${RAYLUME_KERNELS})

# A fatbin serves all the GPUs that the program does. A cubin serves one, so it gets the first.
set(flags_for_fatbin "")
set(flags_for_cubin "")
foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(NOT architecture MATCHES "^([0-9]+[a-z]?)(-real|-virtual)?$")
        list(APPEND flags_for_fatbin -arch=${architecture})  # native, all or all-major
        continue()
    endif()
    set(number ${CMAKE_MATCH_1})
    if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
        list(APPEND flags_for_fatbin -gencode=arch=compute_${number},code=sm_${number})
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-real")
        list(APPEND flags_for_fatbin -gencode=arch=compute_${number},code=compute_${number})
    endif()
    if(NOT flags_for_cubin)
        set(flags_for_cubin -arch=sm_${number})
    endif()
endforeach()

separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags -ccbin=${CMAKE_CUDA_HOST_COMPILER})
endif()
if(RAYLUME_WERROR)
    list(APPEND flags -Werror=all-warnings)
endif()

set(modules "")
foreach(example volume_caster sphere_tracer)
    set(source ${CMAKE_CURRENT_LIST_DIR}/${example}.cu)
    foreach(form fatbin cubin ptx)
        set(module ${RAYLUME_KERNELS}/${example}.${form})
        add_custom_command(OUTPUT ${module} VERBATIM
            COMMAND ${CMAKE_CUDA_COMPILER} -${form} ${flags} ${flags_for_${form}} ${source} -o ${module}
            DEPENDS ${source} ${CMAKE_CURRENT_LIST_DIR}/raylume_kernel.h)
        list(APPEND modules ${module})
    endforeach()
endforeach()
add_custom_target(raylume_example_kernels ALL DEPENDS ${modules})
