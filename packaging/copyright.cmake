# The notices that must go wherever the program does. They are taken from the Debian packages that it was built with.

# append_notices(FILE HEADING PACKAGE...)
function(append_notices file heading)
    file(APPEND ${file} "\n\n${heading}\n")
    string(REPEAT = 79 rule)
    foreach(package IN LISTS ARGN)
        set(notice "See the licence of your system's copy.\n")
        if(EXISTS /usr/share/doc/${package}/copyright)
            file(READ /usr/share/doc/${package}/copyright notice)
        endif()
        file(APPEND ${file} "\n${rule}\n${package}\n${rule}\n\n${notice}")
    endforeach()
endfunction()

function(write_copyright file)
    file(READ ${PROJECT_SOURCE_DIR}/LICENSE licence)
    file(WRITE ${file} "raylume\n\n${licence}")
    if(CMAKE_CUDA_COMPILER)
        file(APPEND ${file}
             "\n\nThe program and the library contain NVIDIA's CUDA runtime, Copyright NVIDIA Corporation,\n"
             "under the CUDA Toolkit's licence: https://docs.nvidia.com/cuda/eula/\n")
    endif()
    append_notices(${file} "The fonts Inter and Fork Awesome are embedded, under the SIL Open Font License 1.1."
                   fonts-inter fonts-fork-awesome)
    append_notices(${file} "Code of these libraries is compiled in. Shared libraries have their own notices."
                   gemmi-dev libcli11-dev libfmt-dev libglm-dev libhwy-dev libimgui-dev libnifti2-dev libstb-dev
                   libtbb-dev nlohmann-json3-dev opencl-c-headers opencl-clhpp-headers python3-glad tao-pegtl-dev)
endfunction()
