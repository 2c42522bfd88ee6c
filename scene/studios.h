#pragma once
// Ready-made lighting for path mode.
#include <array>
#include <optional>
#include <string_view>

#include "scene/lighting.h"

namespace raylume {

/// The first is what a data file gets.
inline constexpr std::array<std::string_view, 4> studio_names{"soft", "dramatic", "daylight", "lightbox"};

/// Replaces the lights and the environment. Throws Error for an unknown name.
PathSettings with_studio(PathSettings settings, std::string_view name = studio_names.front());

/// The studio whose lights and environment these are.
std::optional<std::string_view> studio_of(const PathSettings& settings);

inline constexpr std::string_view builtin_sky_name = "builtin:sky";

/// A clear sky over pale ground, without the sun.
std::shared_ptr<const LinearImage> builtin_sky();

}  // namespace raylume
