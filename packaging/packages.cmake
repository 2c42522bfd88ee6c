# Settings for `cpack`. Both packages are the installed tree, finished by the script that is named after the generator.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_FILE_NAME raylume-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The raylume developers <developers@raylume.invalid>" CACHE STRING "Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION
"raylume draws CT and MRI scans, microscope stacks and molecules, in a window
or with no display. It opens DICOM, NIfTI, NRRD, TIFF, OME-Zarr, MRC, PDB and
other files, and draws with a GPU or on the processor.

The package also holds the C++ library and its header.")

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish_package.cmake)
set(CPACK_RAYLUME_PROGRAMS ${programs})
set(CPACK_RAYLUME_PRIVATE_LIBDIR ${private_libdir})
set(CPACK_RAYLUME_OBJDUMP ${CMAKE_OBJDUMP})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, so no tool sees the need.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, ocl-icd-libopencl1, openmpi-bin")
# CPack's own list of libraries would stumble over the module, which has no version.
file(CONFIGURE OUTPUT shlibs CONTENT "libraylume 1 raylume (>= ${PROJECT_VERSION})\n")
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/shlibs ${CMAKE_CURRENT_BINARY_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
