#pragma once
#include <glm/vec3.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace raylume {

using Json = nlohmann::ordered_json;

Json json_of(const glm::dvec3& vector);

/// Indented JSON with each list of plain values on one line, and a final line end. Numbers read back exactly.
/// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

}  // namespace raylume
