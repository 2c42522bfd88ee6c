#pragma once
#include <array>
#include <cstdint>
#include <filesystem>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "scene/image.h"

namespace raylume {

/// Shadows and ambient occlusion outside path mode, for spheres and for dvr.
struct Shadows {
    bool cast = false;
    double softness = 0;                  ///< The angle that the light fills, in degrees. 0 gives hard shadows.
    std::optional<glm::dvec3> direction;  ///< Towards the light. Above and left of the camera unless set.
    bool occlusion = false;
    std::optional<double> reach;  ///< Of the occlusion, in world units. Chosen from the scene unless set.

    bool operator==(const Shadows&) const = default;
};

enum class LightKind : std::uint8_t { directional, area };
inline constexpr std::array<std::string_view, 2> light_kind_names{"directional", "area"};

/// A light that faces the scene's centre. It is placed by the scene's size, so that it suits any scan.
struct Light {
    LightKind kind = LightKind::area;
    glm::dvec3 direction{0, 0, 1};  ///< From the centre to the light.
    bool follows_camera = true;     ///< Then `direction` is rightwards, upwards and towards the camera.
    double distance = 3;            ///< Of an area light, in radii of the scene.
    double size = 30;               ///< The angle that it fills at the centre, in degrees.
    glm::dvec3 colour{1};           ///< Linear.
    double strength = 1;            ///< At 1, a white matte surface at the centre that faces it has a radiance of 1.

    bool operator==(const Light&) const = default;
};

inline constexpr std::size_t most_lights = 16;

/// The light that comes from far away: one colour, or an image times that colour.
struct Environment {
    glm::dvec3 colour{1};                      ///< Linear.
    std::filesystem::path path;                ///< Absolute, "builtin:NAME", or empty.
    std::shared_ptr<const LinearImage> image;  ///< What `path` opens: longitude across, latitude down, z up.
    double strength = 1;
    double turn = 0;  ///< About the z axis, in degrees.

    bool operator==(const Environment&) const = default;
};

enum class Tonemap : std::uint8_t { agx, none };
inline constexpr std::array<std::string_view, 2> tonemap_names{"agx", "none"};

struct PathSettings {
    int samples = 256;
    int bounces = 8;
    Environment environment;
    std::vector<Light> lights;
    bool surfaces = true;
    Tonemap tonemap = Tonemap::agx;
    bool denoise = true;
    double exposure = 0;          ///< In stops.
    double aperture = 0;          ///< The lens's diameter over the distance in focus.
    std::optional<double> focus;  ///< That distance. The camera's target is in focus unless set.
    bool ground = false;          ///< A floor under the scene that shows only its shadows.
    std::uint32_t seed = 0;

    bool operator==(const PathSettings&) const = default;
};

/// How a volume treats light in path mode.
struct Medium {
    double anisotropy = 0;  ///< Henyey and Greenstein's g: above 0 light scatters forwards.
    double roughness = 0.35;
    double gloss = 1;     ///< Scales the reflection from surfaces.
    double emission = 0;  ///< The radiance of its own colour that an opaque part gives off.

    bool operator==(const Medium&) const = default;
};

}  // namespace raylume
