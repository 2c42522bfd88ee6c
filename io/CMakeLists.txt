raylume_library(raylume_io *.cpp)
target_link_libraries(raylume_io PUBLIC raylume_scene)

pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
target_link_libraries(raylume_io PRIVATE PkgConfig::spng nlohmann_json::nlohmann_json)
