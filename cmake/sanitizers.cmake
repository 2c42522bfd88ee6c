# Instruments everything that is compiled after it, except device code. See docs/testing.md.
set(RAYLUME_SANITIZE "" CACHE STRING "Sanitizers: address (with undefined behaviour) or thread")
set_property(CACHE RAYLUME_SANITIZE PROPERTY STRINGS "" address thread)
option(RAYLUME_FUZZ "Build raylume-fuzz, with Clang's libFuzzer and the address sanitizers" OFF)

if(RAYLUME_FUZZ)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "RAYLUME_FUZZ needs Clang: tools/fuzz.py sets up such a build")
    endif()
    set(RAYLUME_SANITIZE address)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()

if(RAYLUME_SANITIZE STREQUAL "address")
    # GCC's "undefined" leaves out float-cast-overflow. The assertions see past a view's end into memory that is valid.
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
elseif(RAYLUME_SANITIZE STREQUAL "thread")
    set(sanitizers -fsanitize=thread)
elseif(RAYLUME_SANITIZE)
    message(FATAL_ERROR "RAYLUME_SANITIZE is '${RAYLUME_SANITIZE}', but must be address or thread")
endif()

if(RAYLUME_SANITIZE)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O1;-g1;-fno-omit-frame-pointer>")
    add_link_options("$<$<LINK_LANGUAGE:CXX>:${sanitizers}>")
endif()
