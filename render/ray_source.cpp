#include "render/ray_source.h"

#include "embedded/frame_code.h"
#include "embedded/path_code.h"
#include "embedded/ray_code.h"
#include "render/frame.h"

namespace raylume {

std::string_view frame_source() { return embedded::frame_code(); }
std::string_view ray_source() { return embedded::ray_code(); }

std::string path_source(int program) {
    if (program < PROGRAM_PATH || program > PROGRAM_MAJORANT_SPREAD) return {};
    return std::string(embedded::path_code()) + "#define run_pass run_path_pass\n";
}

}  // namespace raylume
