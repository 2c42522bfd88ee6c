# Gives a target the project's include root and warnings.
function(raylume_configure target)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE
        $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers>)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${RAYLUME_WERROR})
endfunction()

# raylume_library(NAME PATTERN...): a static library of the sources that match, in the current folder.
function(raylume_library target)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} STATIC ${sources})
    raylume_configure(${target})
endfunction()
