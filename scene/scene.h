#pragma once
#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "scene/annotations.h"
#include "scene/camera.h"
#include "scene/cuts.h"
#include "scene/lighting.h"
#include "scene/open_options.h"
#include "scene/slices.h"
#include "scene/spheres.h"
#include "scene/transfer_function.h"
#include "scene/volume.h"

namespace raylume {

enum class Mode : std::uint8_t { dvr, mip, minip, average, iso, path };
inline constexpr std::array<std::string_view, 6> mode_names{"dvr", "mip", "minip", "average", "iso", "path"};

/// The most volumes that are visible at once, and the most clip planes.
inline constexpr std::size_t most_visible_layers = 8;
inline constexpr std::size_t most_clip_planes = 16;

/// With k = |normal . ray|, a colour becomes colour * (ambient + diffuse * k) + specular * max(2k² - 1, 0)^shininess.
struct Material {
    double ambient = 0.3;
    double diffuse = 0.7;
    double specular = 0.2;
    double shininess = 20;

    bool operator==(const Material&) const = default;
};

/// Moves a layer from where its file puts it: scales it and turns it about its centre, then shifts it.
struct Transform {
    glm::dvec3 scale{1};
    glm::dvec3 rotation{0};  ///< In degrees, about the world's x, then y, then z axis.
    glm::dvec3 translation{0};

    bool operator==(const Transform&) const = default;
};

/// A layer drawn as a translucent surface at its `iso` level, in dvr and path mode.
struct Shell {
    double opacity = 0.4;  ///< Of each crossing.
    glm::dvec3 colour{0.35, 0.6, 1};

    bool operator==(const Shell&) const = default;
};

/// One channel and frame of a volume, and how it looks.
struct Layer {
    std::filesystem::path path;  ///< Absolute, or "builtin:NAME".
    OpenOptions options;
    std::shared_ptr<const VoxelSource> voxels;  ///< What `path` and `options` open.
    VolumeKind kind = VolumeKind::scalar;
    std::int64_t channel = 0;  ///< For an RGB layer, the first of its three.
    std::int64_t frame = 0;
    bool visible = true;
    double step = 0.5;  ///< The quality asked for, as a fixed step in units of the smallest voxel spacing.
    bool shading = false;
    double density = 1;
    double brightness = 1;
    double iso = 0;
    TransferFunction transfer;
    Material material;
    Transform transform;
    SliceLook slice;
    std::optional<Mask> mask;
    std::optional<double> near_atoms;  ///< Shows only what lies within this distance of the selected atoms.
    std::optional<Shell> shell;
    bool cubic = false;  ///< Values and gradients are filtered tricubically.
    Medium medium;

    bool operator==(const Layer&) const = default;
};

/// Takes (i, j, k, 1) to that voxel's centre, after the layer's transform.
glm::dmat4 index_to_world(const Layer& layer);

/// The world box of all that the layer fills.
Box bounds(const Layer& layer);

/// Removes what lies on the side that `normal` points to.
struct ClipPlane {
    glm::dvec3 point{0};
    glm::dvec3 normal{1, 0, 0};

    bool operator==(const ClipPlane&) const = default;
};

struct Scene;

/// The whole scene at one moment of a movie.
struct Keyframe {
    double seconds = 0;
    std::shared_ptr<const Scene> scene;  ///< It has no keyframes of its own.

    bool operator==(const Keyframe& other) const;
};

struct Animation {
    std::vector<Keyframe> keyframes;  ///< In order of time.
    double frames_per_second = 30;

    bool operator==(const Animation&) const = default;
};

/// Everything that a picture shows, with every default filled in. Cheap to copy and compare: it shares its voxels.
struct Scene {
    Mode mode = Mode::dvr;
    std::optional<glm::dvec3> background;  ///< Black unless set.
    Camera camera;
    std::vector<Layer> volumes;
    std::vector<SphereGroup> spheres;
    std::vector<ClipPlane> clip;
    Cuts cuts;
    Slices slices;
    Annotations annotations;
    Shadows shadows;
    PathSettings path;
    Animation animation;

    bool operator==(const Scene&) const = default;
};

inline bool holds_nothing(const Scene& scene) { return scene.volumes.empty() && scene.spheres.empty(); }

/// A box that holds the visible volumes and the spheres.
Box bounds(const Scene& scene);

/// The clip planes, and the crop box's six.
std::vector<ClipPlane> cutting_planes(const Scene& scene);

}  // namespace raylume
