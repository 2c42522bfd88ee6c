#pragma once
#include <glm/vec3.hpp>
#include <optional>
#include <string_view>

namespace raylume {

/// Takes "#f80", "#ff8000", "ff8000", "0xff8000", a common name, "rgb(255, 128, 0)", "255 128 0" or "(1, 0.5, 0)".
/// An opacity after the colour is passed over.
std::optional<glm::vec3> colour_from_text(std::string_view text);

}  // namespace raylume
