# The readers with heavy libraries, as a module that lies beside the program: see module.h.
find_package(TIFF 4.5 REQUIRED)
find_library(dcmdata_library dcmdata REQUIRED)
find_library(dcmjpeg_library dcmjpeg REQUIRED)
find_library(oflog_library oflog REQUIRED)
find_library(ofstd_library ofstd REQUIRED)
pkg_check_modules(imaging REQUIRED IMPORTED_TARGET charls libopenjp2 blosc libzstd libisal pugixml)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../dicom/*.cpp ../stack/*.cpp ../tiff/*.cpp ../zarr/*.cpp)
add_library(raylume_imaging MODULE ${sources})
raylume_configure(raylume_imaging)
target_link_libraries(raylume_imaging PRIVATE raylume_io TBB::tbb TIFF::TIFF PkgConfig::imaging PkgConfig::spng
                      nlohmann_json::nlohmann_json ${dcmjpeg_library} ${dcmdata_library} ${oflog_library} ${ofstd_library})
target_link_options(raylume_imaging PRIVATE LINKER:--exclude-libs,ALL)
if(NOT RAYLUME_SANITIZE)  # Clang's sanitizers keep their runtime in the program.
    target_link_options(raylume_imaging PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(raylume_imaging PROPERTIES PREFIX "" OUTPUT_NAME raylume-imaging CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
