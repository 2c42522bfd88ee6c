# What Debian's policy asks of the tree in ${prefix}.
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(changelog ${prefix}/share/doc/raylume/changelog)
file(WRITE ${changelog} "raylume (${CPACK_PACKAGE_VERSION}) stable; urgency=medium\n\n"
     "  * Version ${CPACK_PACKAGE_VERSION}. The git log lists its changes.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")

file(GLOB pages ${prefix}/share/man/man1/*.1)
file(CHMOD ${changelog} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
execute_process(COMMAND gzip -9n ${changelog} ${pages} COMMAND_ERROR_IS_FATAL ANY)

configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${prefix}/share/lintian/overrides/raylume COPYONLY
               NO_SOURCE_PERMISSIONS)
