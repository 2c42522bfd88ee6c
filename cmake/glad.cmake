# The OpenGL loader, generated offline. The system's Python is named because another on PATH lacks the module.
set(RAYLUME_GLAD_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has the glad module")
set(glad_folder ${PROJECT_BINARY_DIR}/generated/glad)
add_custom_command(
    OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
    COMMAND ${RAYLUME_GLAD_PYTHON} -m glad --quiet --api gl:core=4.3 --extensions= --reproducible
            --out-path ${glad_folder} c
    COMMENT "Generating the OpenGL loader"
    VERBATIM)
add_library(raylume_glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(raylume_glad SYSTEM PUBLIC ${glad_folder}/include)
