#pragma once
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "scene/volume.h"

namespace raylume {

struct Length {
    std::optional<double> value;
    std::string unit;  ///< As the file spells it.
};

/// Sets the voxel size of a grid that lies along the world's axes, in the unit of x, and says what had to be guessed.
/// `info` must have its size. Returns whether the step along z was given.
bool calibrate(VolumeInfo& info, const std::array<Length, 3>& steps);

/// How many of the unit `to` make one `from`; 1 if either is unknown.
double unit_ratio(std::string_view from, std::string_view to);

/// The unit's name in OME's formats, such as "micrometer"; empty if it is unknown.
std::string_view unit_name(std::string_view spelling);

}  // namespace raylume
