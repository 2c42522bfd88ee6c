#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/slices.h"

namespace raylume {

/// Where a camera looks from, in degrees. Azimuth 0 is the world's -y, a patient's front, and 90 is +x, their left.
struct View {
    double azimuth = 0;
    double elevation = 0;  ///< Towards +z.
};

/// A slice to show in place of the 3D view.
struct SliceChoice {
    SlicePlane plane = SlicePlane::axial;
    std::optional<std::int64_t> index;  ///< Without it, the one at the crosshair.
};

/// One key of a scene file.
struct SceneSetting {
    std::vector<std::string> key;  ///< Names and list indices, from the top. Never empty.
    std::string value;             ///< JSON, or else plain text.
};

/// What is asked for beyond the inputs, in the order in which it is applied.
struct Adjustments {
    std::optional<std::filesystem::path> like;  ///< A scene whose look the inputs take.
    std::optional<std::int64_t> channel;
    std::optional<std::int64_t> frame;
    std::optional<std::string> preset;  ///< What find_preset() takes.
    std::optional<View> view;
    std::vector<SceneSetting> settings;
    std::optional<SliceChoice> slice;
};

}  // namespace raylume
