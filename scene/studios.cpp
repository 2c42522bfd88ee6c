#include "scene/studios.h"

#include <fmt/format.h>

#include <cmath>
#include <glm/common.hpp>
#include <numbers>

#include "scene/error.h"

namespace raylume {
namespace {

constexpr glm::dvec3 warm(1, 0.94, 0.86);
constexpr glm::dvec3 cool(0.78, 0.87, 1);
constexpr glm::dvec3 white_light(1);

/// It follows the camera: `direction` is rightwards, upwards and towards it.
Light softbox(const glm::dvec3& direction, double size, const glm::dvec3& colour, double strength) {
    return {.direction = direction, .distance = 4, .size = size, .colour = colour, .strength = strength};
}

LinearImage paint_sky() {
    constexpr glm::dvec3 zenith(0.16, 0.28, 0.58);
    constexpr glm::dvec3 horizon(0.44, 0.56, 0.76);
    constexpr glm::dvec3 ground(0.3, 0.28, 0.25);
    LinearImage sky{1, 256};
    for (int row = 0; row < sky.height; ++row) {
        const double height = std::cos(std::numbers::pi * (row + 0.5) / sky.height);
        const glm::vec3 light = glm::mix(height > 0 ? zenith : ground, horizon, std::exp(-8 * height * height));
        sky.rgba.insert(sky.rgba.end(), {light.r, light.g, light.b, 1});
    }
    return sky;
}

}  // namespace

std::shared_ptr<const LinearImage> builtin_sky() {
    static const auto sky = std::make_shared<const LinearImage>(paint_sky());
    return sky;
}

PathSettings with_studio(PathSettings settings, std::string_view name) {
    if (name == "soft") {
        settings.environment = {.colour = {0.012, 0.014, 0.019}};
        settings.lights = {softbox({-0.66, 0.64, 0.48}, 30, warm, 2.2), softbox({0.7, -0.15, 0.7}, 80, cool, 0.3),
                           softbox({0.65, 0.4, -0.65}, 30, cool, 1.6)};
    } else if (name == "dramatic") {
        settings.environment = {.colour = {0.002, 0.002, 0.003}};
        settings.lights = {softbox({-0.8, 0.55, 0.3}, 14, warm, 2.6), softbox({0.2, -0.3, 1}, 80, cool, 0.12),
                           softbox({0.8, 0.2, -0.6}, 20, {0.45, 0.68, 1}, 2.4)};
    } else if (name == "daylight") {
        settings.environment = {.path = builtin_sky_name, .image = builtin_sky()};
        settings.lights = {{.kind = LightKind::directional,
                            .direction = {-0.5, 0.7, 0.5},
                            .size = 3,
                            .colour = warm,
                            .strength = 1.9}};
    } else if (name == "lightbox") {
        settings.environment = {.colour = glm::dvec3(0.7)};
        settings.lights = {softbox({-0.5, 0.8, 0.4}, 40, white_light, 1.3)};
    } else {
        throw Error(fmt::format("there is no studio '{}', only {}", name, fmt::join(studio_names, ", ")));
    }
    return settings;
}

std::optional<std::string_view> studio_of(const PathSettings& settings) {
    for (const std::string_view name : studio_names) {
        if (with_studio(settings, name) == settings) return name;
    }
    return std::nullopt;
}

}  // namespace raylume
