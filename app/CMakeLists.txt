find_package(CLI11 REQUIRED)

raylume_library(raylume_commands command_line.cpp flag_values.cpp terminal.cpp commands/*.cpp)
target_link_libraries(raylume_commands PUBLIC raylume_api raylume_io PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(raylume_commands PRIVATE RAYLUME_VERSION="${PROJECT_VERSION}")
# Parsing runs once and is large, so optimising it would only slow the build.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(viewer)

add_executable(raylume main.cpp)
raylume_configure(raylume)
add_dependencies(raylume raylume_imaging)
target_link_libraries(raylume PRIVATE raylume_commands raylume_viewer)

# All that ranks do, but for the calls of MPI.
raylume_library(raylume_ranks ranks/*.cpp)
target_link_libraries(raylume_ranks PUBLIC raylume_commands PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(raylume_ranks PROPERTIES EXCLUDE_FROM_ALL ON)
add_subdirectory(mpi)
