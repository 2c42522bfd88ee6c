#pragma once
// Values that many keys of a scene file have.
#include <span>

#include "io/json_field.h"
#include "io/json_text.h"
#include "scene/camera.h"

namespace raylume {

/// Empty if the object lacks the key.
std::vector<JsonField> list_at(const JsonField& object, std::string_view key, std::size_t most_items);

glm::dvec3 colour_of(std::span<const JsonField> parts);
glm::dvec3 point_of(std::span<const JsonField> parts);
glm::dvec3 read_point(const JsonField& field);
glm::dvec3 read_direction(const JsonField& field);
double read_length(const JsonField& field);

/// One that owes nothing to a scene, and so must have a position.
Camera read_whole_camera(const JsonField& field);
Json camera_json(const Camera& camera);

}  // namespace raylume
