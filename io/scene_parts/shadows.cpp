#include "io/scene_parts/shadows.h"

#include <nlohmann/json.hpp>

#include "io/scene_parts/geometry.h"

namespace raylume {

Shadows read_shadows(const JsonField& field) {
    if (field.value().is_boolean()) return {.cast = field.boolean()};
    constexpr double widest_light = 170;
    field.warn_of_keys_other_than({"cast", "softness", "direction", "occlusion", "reach"});
    Shadows shadows;
    read_optional(field, "cast", shadows.cast, &JsonField::boolean);
    if (const auto softness = field.find("softness")) shadows.softness = softness->number(0, widest_light);
    read_optional(field, "direction", shadows.direction, read_direction);
    read_optional(field, "occlusion", shadows.occlusion, &JsonField::boolean);
    read_optional(field, "reach", shadows.reach, read_length);
    return shadows;
}

Json shadows_json(const Shadows& shadows) {
    const std::optional<glm::dvec3>& light = shadows.direction;
    return {{"cast", shadows.cast},
            {"softness", shadows.softness},
            {"direction", light ? Json{light->x, light->y, light->z} : Json()},
            {"occlusion", shadows.occlusion},
            {"reach", shadows.reach ? Json(*shadows.reach) : Json()}};
}

}  // namespace raylume
