# Gives the tree in ${prefix} all that it needs from this Debian system, so that it runs on one that has none of it.
include(${CMAKE_CURRENT_LIST_DIR}/copyright.cmake)
set(libraries ${prefix}/${CPACK_RAYLUME_PRIVATE_LIBDIR})

# A computer's graphics drivers need its own copies of these, so they go in a folder that is used only as a last resort.
set(fallback ${libraries}/fallback)
set(system_first "^(ld-linux.*|lib(c|m|dl|rt|util|pthread|resolv|gcc_s|stdc\\+\\+|z|X11|xcb|Xau|Xdmcp|bsd|md))\\.so")

set(brought "")
function(bring file folder)
    cmake_path(GET file FILENAME name)
    file(MAKE_DIRECTORY ${folder})
    file(COPY_FILE ${file} ${folder}/${name})
    set(brought ${brought} ${file} PARENT_SCOPE)
endfunction()

set(CMAKE_OBJDUMP ${CPACK_RAYLUME_OBJDUMP})
list(TRANSFORM CPACK_RAYLUME_PROGRAMS PREPEND ${prefix}/bin/ OUTPUT_VARIABLE programs)
# MPI must be the cluster's own, which knows its network and its scheduler.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${libraries}/raylume-imaging.so
     RESOLVED_DEPENDENCIES_VAR needed PRE_EXCLUDE_REGEXES "^libmpi")

foreach(library IN LISTS needed)
    cmake_path(GET library FILENAME name)
    if(name MATCHES "^ld-linux")
        set(loader ${name})
    elseif(name STREQUAL libc.so.6)
        cmake_path(GET library PARENT_PATH libc_folder)
    elseif(name MATCHES "^libdcmdata\\.so\\.([0-9]+)")
        bring(/usr/share/libdcmtk${CMAKE_MATCH_1}/dicom.dic ${libraries})
        bring(/usr/share/libdcmtk${CMAKE_MATCH_1}/private.dic ${libraries})
    endif()
    if(name MATCHES ${system_first})
        bring(${library} ${fallback})
    else()
        bring(${library} ${libraries})
    endif()
endforeach()
# Drivers and MPI ask for these parts of the C library, and iconv for its module, and all must match it.
foreach(name libdl.so.2 librt.so.1 libutil.so.1 libpthread.so.0 libresolv.so.2 gconv/UTF-16.so gconv/gconv-modules)
    bring(${libc_folder}/${name} ${fallback})
endforeach()

# From libexec the libraries lie as they do from bin.
file(RENAME ${prefix}/bin ${prefix}/libexec)
foreach(program IN LISTS CPACK_RAYLUME_PROGRAMS)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/launcher.in ${prefix}/bin/${program} @ONLY FILE_PERMISSIONS
                   OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endforeach()

# dpkg lists some files under /lib and others under /usr/lib, so they are looked up by the ends of their paths.
list(TRANSFORM brought REPLACE "^(/usr)?/(.*)" "*/\\2")
execute_process(COMMAND dpkg-query --search ${brought} OUTPUT_VARIABLE owners COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n[a-z0-9.+-]+:" packages "\n${owners}")
list(TRANSFORM packages REPLACE "[\n:]" "")
list(REMOVE_DUPLICATES packages)
list(SORT packages)
set(row [[  ${Package}: ${source:Package} ${source:Version}\n]])
execute_process(COMMAND dpkg-query --show "--showformat=${row}" ${packages}
                OUTPUT_VARIABLE versions COMMAND_ERROR_IS_FATAL ANY)
append_notices(${prefix}/share/doc/raylume/copyright
               "${CPACK_RAYLUME_PRIVATE_LIBDIR} holds unchanged files of these Debian packages. Their sources are at
https://snapshot.debian.org/package/NAME/VERSION/, and the licences that they refer to are in
common-licenses, beside this file.\n\n${versions}" ${packages})
file(COPY /usr/share/common-licenses DESTINATION ${prefix}/share/doc/raylume)
