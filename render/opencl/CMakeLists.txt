find_path(OPENCL_INCLUDE_DIR CL/opencl.hpp REQUIRED)

# The OpenCL library is not linked: loader.cpp opens it at run time.
raylume_library(raylume_opencl *.cpp)
target_include_directories(raylume_opencl SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_link_libraries(raylume_opencl PUBLIC raylume_render PRIVATE ${CMAKE_DL_LIBS})

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/opencl/*.cl)
foreach(file ${kernels})
    cmake_path(GET file STEM name)
    raylume_embed(raylume_opencl opencl_${name} ${file})
endforeach()
