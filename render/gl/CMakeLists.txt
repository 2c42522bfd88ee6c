raylume_library(raylume_gl *.cpp)
# libEGL is loaded at run time; only its headers are needed here.
target_link_libraries(raylume_gl PUBLIC raylume_render raylume_glad PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
raylume_embed(raylume_gl gl_bindings bindings.h)
raylume_embed(raylume_gl gl_types ${PROJECT_SOURCE_DIR}/shaders/types.glsl)
raylume_embed(raylume_gl gl_prelude ${PROJECT_SOURCE_DIR}/shaders/prelude.glsl)
raylume_embed(raylume_gl gl_cast ${PROJECT_SOURCE_DIR}/shaders/cast.comp)
raylume_embed(raylume_gl gl_guide ${PROJECT_SOURCE_DIR}/shaders/guide.comp)
raylume_embed(raylume_gl gl_probes ${PROJECT_SOURCE_DIR}/shaders/probes.comp)
