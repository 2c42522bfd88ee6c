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
constexpr glm::dvec3 white(1);

/// It follows the camera: `direction` is rightwards, upwards and towards it.
Light softbox(const glm::dvec3& direction, double size, const glm::dvec3& colour, double strength) {
    return {.direction = direction, .distance = 4, .size = size, .colour = colour, .strength = strength};
}

LinearImage paint_sky() {
    constexpr glm::dvec3 zenith(0.2, 0.33, 0.62);
    constexpr glm::dvec3 horizon(0.56, 0.62, 0.7);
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
        settings.lights = {softbox({-0.6, 0.7, 0.55}, 40, warm, 1.7), softbox({0.75, -0.1, 0.65}, 80, cool, 0.35),
                           softbox({0.6, 0.45, -0.65}, 35, cool, 1.3)};
    } else if (name == "dramatic") {
        settings.environment = {.colour = {0.002, 0.002, 0.003}};
        settings.lights = {softbox({-0.8, 0.55, 0.3}, 14, warm, 2.6), softbox({0.2, -0.3, 1}, 80, cool, 0.08),
                           softbox({0.8, 0.2, -0.6}, 20, {0.45, 0.68, 1}, 2.4)};
    } else if (name == "daylight") {
        settings.environment = {.path = builtin_sky_name, .image = builtin_sky()};
        settings.lights = {{.kind = LightKind::directional,
                            .direction = {-0.5, 0.7, 0.5},
                            .size = 3,
                            .colour = warm,
                            .strength = 1.4}};
    } else if (name == "lightbox") {
        settings.environment = {.colour = glm::dvec3(0.7)};
        settings.lights = {softbox({-0.35, 0.85, 0.45}, 55, white, 0.9)};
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
