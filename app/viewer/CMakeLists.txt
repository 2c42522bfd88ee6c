find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

raylume_library(raylume_viewer *.cpp dialogs/*.cpp drawing/*.cpp gui/*.cpp keeping/*.cpp output/*.cpp panels/*.cpp
                slices/*.cpp tools/*.cpp)
target_link_libraries(raylume_viewer PUBLIC raylume_api
                      PRIVATE raylume_glad PkgConfig::imgui glfw nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(raylume_viewer PRIVATE GLFW_INCLUDE_NONE)
# Its time goes into the libraries that it calls, so optimising further would only slow the build.
target_compile_options(raylume_viewer PRIVATE $<$<CONFIG:Release>:-O1>)

raylume_embed_font(raylume_viewer bold_font Inter-SemiBold.otf)
raylume_embed_font(raylume_viewer icon_font forkawesome-webfont.ttf)
raylume_embed(raylume_viewer window_icon ${PROJECT_SOURCE_DIR}/assets/icon/raylume.png)
