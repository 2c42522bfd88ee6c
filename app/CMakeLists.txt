find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(raylume ${sources})
raylume_configure(raylume)
add_dependencies(raylume raylume_imaging)
target_link_libraries(raylume PRIVATE raylume_api raylume_io CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(raylume PRIVATE RAYLUME_VERSION="${PROJECT_VERSION}")
# Parsing runs once and is large, so optimising it would only slow the build.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(viewer)
target_link_libraries(raylume PRIVATE raylume_viewer)
