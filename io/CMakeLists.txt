raylume_library(raylume_io *.cpp atoms/*.cpp bulk/*.cpp formats/*.cpp presets/*.cpp pyramid/*.cpp scene_parts/*.cpp)
raylume_embed(raylume_io preset_looks ${PROJECT_SOURCE_DIR}/assets/presets/looks.json)
raylume_embed(raylume_io preset_colour_maps ${PROJECT_SOURCE_DIR}/assets/presets/colour-maps.json)
target_link_libraries(raylume_io PUBLIC raylume_scene)

pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
target_link_libraries(raylume_io PRIVATE PkgConfig::spng nlohmann_json::nlohmann_json)

find_package(tinyexr REQUIRED)
target_link_libraries(raylume_io PRIVATE tinyexr::tinyexr)

# Both are headers only.
find_path(gemmi_folder gemmi/cif.hpp REQUIRED)
find_path(pegtl_folder tao/pegtl.hpp REQUIRED)
target_include_directories(raylume_io SYSTEM PRIVATE ${gemmi_folder} ${pegtl_folder})

find_package(BZip2 REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal libdeflate liblz4 liblzma pugixml)
target_link_libraries(raylume_io PRIVATE PkgConfig::codecs BZip2::BZip2 TBB::tbb)

add_subdirectory(imaging)
target_link_libraries(raylume_io PRIVATE ${CMAKE_DL_LIBS})

# As C++20, Clang refuses the vector of an incomplete type in gemmi 0.5's CIF header.
set_source_files_properties(atoms/cif_syntax.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
