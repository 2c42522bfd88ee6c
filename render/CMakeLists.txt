raylume_library(raylume_render *.cpp)
target_link_libraries(raylume_render PUBLIC raylume_scene)

# The ray code as text: see ray_source.h.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rays/all.h)
file(STRINGS rays/all.h ray_files REGEX "^#include")
list(TRANSFORM ray_files REPLACE "#include \"(.*)\".*" "${PROJECT_SOURCE_DIR}/\\1")
set(ray_code ${PROJECT_BINARY_DIR}/generated/ray_code.txt)
add_custom_command(OUTPUT ${ray_code} COMMAND ${CMAKE_COMMAND} -E cat ${ray_files} > ${ray_code}
    DEPENDS ${ray_files} VERBATIM)
raylume_embed(raylume_render frame_code rays/frame.h)
raylume_embed(raylume_render ray_code ${ray_code})

add_subdirectory(cpu)
add_subdirectory(gl)
add_subdirectory(opencl)
