# What `cmake --install` puts where, and the packages that `cpack` makes of that. See docs/install.md.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(private_libdir ${CMAKE_INSTALL_LIBDIR}/raylume)
set(programs raylume)
if(TARGET raylume-mpi)
    list(APPEND programs raylume-mpi)
endif()

# An installed tree can be moved, since each file finds the others from its own place.
function(search_libraries_in target relative_folder)
    # The build gets the same path, since CMake would else pad it with empty entries, which mean the working folder.
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN${relative_folder}" BUILD_WITH_INSTALL_RPATH ON
                          INSTALL_RPATH_USE_LINK_PATH ON)
    # Unlike a RUNPATH, an RPATH also serves the libraries' own libraries, which the tarball brings.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endfunction()
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program IN LISTS programs)
    search_libraries_in(${program} /${bin_to_lib}/raylume)
endforeach()
search_libraries_in(raylume_shared /raylume)
search_libraries_in(raylume_imaging "")

install(TARGETS ${programs})
install(TARGETS raylume_imaging DESTINATION ${private_libdir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/raylume)
if(TARGET raylume_example_kernels)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/kernels/ ${PROJECT_SOURCE_DIR}/cuda/examples/
            DESTINATION ${CMAKE_INSTALL_DATADIR}/raylume/kernels PATTERN *.cmake EXCLUDE
            PATTERN *.cubin EXCLUDE)  # Each suits one GPU only, and the fatbins suit all.
endif()

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/raylume)
install(TARGETS raylume_shared EXPORT raylume INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/api/include/raylume TYPE INCLUDE)
install(EXPORT raylume NAMESPACE raylume:: FILE raylume-targets.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(raylume-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES raylume-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/raylume-config-version.cmake DESTINATION ${cmake_folder})

install(FILES raylume.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES raylume.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
set(icons ${CMAKE_INSTALL_DATADIR}/icons/hicolor)
install(FILES ${PROJECT_SOURCE_DIR}/assets/icon/raylume.svg DESTINATION ${icons}/scalable/apps)
install(FILES ${PROJECT_SOURCE_DIR}/assets/icon/raylume.png DESTINATION ${icons}/128x128/apps)

add_custom_command(OUTPUT raylume.1 VERBATIM
    COMMAND ${RAYLUME_GLAD_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/man_page.py $<TARGET_FILE:raylume> raylume.1
    DEPENDS raylume man_page.py raylume.1.in
    COMMENT "Writing the manual page")
add_custom_target(raylume_manual ALL DEPENDS raylume.1)
foreach(program IN LISTS programs)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/raylume.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1)
endforeach()

include(copyright.cmake)
write_copyright(${CMAKE_CURRENT_BINARY_DIR}/copyright)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
    include(packages.cmake)
endif()
