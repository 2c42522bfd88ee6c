#pragma once
#include <string>
#include <string_view>

// The text of render/rays, for the back ends whose drivers compile it at run time.
namespace raylume {

/// frame.h: the constants and the Frame. Of a prelude it needs only STRUCT.
std::string_view frame_source();

/// The files that all.h lists, in order, with whole_layers.h after bricks.h. They follow frame.h and a prelude's
/// fetches.
std::string_view ray_source();

/// What follows them in a program of the path tracer's, whose pass then stands in for run_pass. Else nothing.
std::string path_source(int program);

}  // namespace raylume
