# CPack runs this once it has installed into its staging folder.
cmake_policy(VERSION 3.25)
set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
cmake_path(NORMAL_PATH prefix)
if(CPACK_GENERATOR STREQUAL DEB)
    include(${CMAKE_CURRENT_LIST_DIR}/finish_deb.cmake)
else()
    include(${CMAKE_CURRENT_LIST_DIR}/finish_tarball.cmake)
endif()
