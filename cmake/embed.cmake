# raylume_embed(TARGET NAME FILE) puts a file's bytes into the program. After `#include "embedded/NAME.h"`
# they are the std::string_view `raylume::embedded::NAME()`.
function(raylume_embed target name file)
    cmake_path(ABSOLUTE_PATH file)
    set(folder ${PROJECT_BINARY_DIR}/generated/embedded)
    file(CONFIGURE OUTPUT ${folder}/${name}.h @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace raylume::embedded {
std::string_view @name@();
}
]])
    file(CONFIGURE OUTPUT ${folder}/${name}.cpp @ONLY CONTENT [[
#include "@name@.h"
asm(R"(.pushsection .rodata
.balign 16
raylume_@name@_begin: .incbin "@file@"
raylume_@name@_end: .byte 0
.popsection)");
extern "C" __attribute__((visibility("hidden"))) const char raylume_@name@_begin[], raylume_@name@_end[];
std::string_view raylume::embedded::@name@() { return {raylume_@name@_begin, raylume_@name@_end}; }
]])
    set_source_files_properties(${folder}/${name}.cpp PROPERTIES OBJECT_DEPENDS ${file})
    target_sources(${target} PRIVATE ${folder}/${name}.cpp)
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# Likewise for one of the system's fonts.
function(raylume_embed_font target name file)
    find_file(RAYLUME_${name} ${file} REQUIRED
              PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter truetype/fork-awesome)
    raylume_embed(${target} ${name} ${RAYLUME_${name}})
endfunction()
