#pragma once
#include <array>
#include <cstdint>
#include <filesystem>
#include <glm/vec3.hpp>
#include <span>
#include <string_view>

#include "io/adjustments.h"

// Readers of what follows a flag. Each throws Error, which says what is expected.

namespace raylume {

int parse_whole(std::string_view text, int least, int greatest);
double parse_number(std::string_view text, double least, double greatest);

/// "WxH", in pixels.
std::array<int, 2> parse_size(std::string_view text);

/// "X,Y,Z".
glm::dvec3 parse_spacing(std::string_view text);

/// The place of `text` among `names`, which are in lower case. The case of `text` does not matter.
std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names);

/// A side of a patient, or "AZIMUTH,ELEVATION".
View parse_view(std::string_view text);

/// "PLANE" or "PLANE,N".
SliceChoice parse_slice(std::string_view text);

/// "KEY=VALUE", with a key such as "volumes.0.step" or "volumes[0].step".
SceneSetting parse_setting(std::string_view text);

/// A file to write. Another extension than `extension` is a slip that could cost a data file.
std::filesystem::path parse_output(std::string_view text, std::string_view extension);
std::filesystem::path parse_output(std::string_view text, std::span<const std::string_view> extensions);

}  // namespace raylume
