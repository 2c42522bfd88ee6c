#include "io/scene_parts/geometry.h"

#include <fmt/format.h>

#include "scene/box.h"

namespace raylume {

std::vector<JsonField> list_at(const JsonField& object, std::string_view key, std::size_t most_items) {
    const std::optional<JsonField> field = object.find(key);
    return field ? field->list(most_items) : std::vector<JsonField>();
}

glm::dvec3 colour_of(std::span<const JsonField> parts) {
    return {parts[0].number(0, 1), parts[1].number(0, 1), parts[2].number(0, 1)};
}

glm::dvec3 point_of(std::span<const JsonField> parts) {
    const auto coordinate = [&](std::size_t axis) {
        return parts[axis].number(-farthest_coordinate, farthest_coordinate);
    };
    return {coordinate(0), coordinate(1), coordinate(2)};
}

glm::dvec3 read_point(const JsonField& field) { return point_of(field.tuple(3, "[x, y, z]")); }

glm::dvec3 read_direction(const JsonField& field) {
    const glm::dvec3 direction = read_point(field);
    if (glm::length(direction) == 0) field.expected("a direction");
    return direction;
}

double read_length(const JsonField& field) {
    if (field.positive() > farthest_coordinate) field.expected(fmt::format("at most {}", farthest_coordinate));
    return field.positive();
}

}  // namespace raylume
