# libraylume.so, which users know as raylume::raylume. Its one header is api/include/raylume/raylume.h.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(raylume_shared SHARED ${sources})
add_library(raylume::raylume ALIAS raylume_shared)
raylume_configure(raylume_shared)
add_dependencies(raylume_shared raylume_imaging)
target_link_libraries(raylume_shared PRIVATE raylume_api nlohmann_json::nlohmann_json)
target_compile_definitions(raylume_shared PRIVATE RAYLUME_VERSION="${PROJECT_VERSION}")
target_compile_features(raylume_shared INTERFACE cxx_std_17)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Its worker threads outlive every call, so it must never be unloaded.
target_link_options(raylume_shared PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(raylume_shared PROPERTIES OUTPUT_NAME raylume EXPORT_NAME raylume SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} LINK_DEPENDS ${exports}
    INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
