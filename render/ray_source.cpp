#include "render/ray_source.h"

#include "embedded/frame_code.h"
#include "embedded/ray_code.h"

namespace raylume {

std::string_view frame_source() { return embedded::frame_code(); }
std::string_view ray_source() { return embedded::ray_code(); }

}  // namespace raylume
