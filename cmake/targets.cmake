# Gives a target the project's include root and warnings, and joins the C++ files of each of its folders.
function(raylume_configure target)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE
        $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers>)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${RAYLUME_WERROR}
                                               UNITY_BUILD ${RAYLUME_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
endfunction()

# raylume_library(NAME PATTERN...): a static library of the sources that match, in the current folder.
function(raylume_library target)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} STATIC ${sources})
    raylume_configure(${target})
endfunction()
