raylume_library(raylume_render *.cpp bricks/*.cpp path/*.cpp)
target_link_libraries(raylume_render PUBLIC raylume_scene)

# The ray code as text: see ray_source.h.
function(embed_listed_files name list)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
    file(STRINGS ${list} files REGEX "^#include")
    list(TRANSFORM files REPLACE "#include \"(.*)\".*" "${PROJECT_SOURCE_DIR}/\\1")
    set(joined ${PROJECT_BINARY_DIR}/generated/${name}.txt)
    add_custom_command(OUTPUT ${joined} COMMAND ${CMAKE_COMMAND} -E cat ${files} > ${joined} DEPENDS ${files} VERBATIM)
    raylume_embed(raylume_render ${name} ${joined})
endfunction()
raylume_embed(raylume_render frame_code rays/frame.h)
embed_listed_files(ray_code rays/all.h)
embed_listed_files(path_code rays/path/all.h)

add_subdirectory(cpu)
add_subdirectory(gl)
add_subdirectory(opencl)
