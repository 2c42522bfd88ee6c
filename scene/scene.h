#pragma once
#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "scene/camera.h"
#include "scene/open_options.h"
#include "scene/spheres.h"
#include "scene/transfer_function.h"
#include "scene/volume.h"

namespace raylume {

enum class Mode : std::uint8_t { dvr, mip, minip, average, iso };
inline constexpr std::array<std::string_view, 5> mode_names{"dvr", "mip", "minip", "average", "iso"};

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

    bool operator==(const Layer&) const = default;
};

/// Removes what lies on the side that `normal` points to.
struct ClipPlane {
    glm::dvec3 point{0};
    glm::dvec3 normal{1, 0, 0};

    bool operator==(const ClipPlane&) const = default;
};

/// Everything that a picture shows, with every default filled in. Cheap to copy and compare: it shares its voxels.
struct Scene {
    Mode mode = Mode::dvr;
    std::optional<glm::dvec3> background;  ///< Black unless set.
    Camera camera;
    std::vector<Layer> volumes;
    std::vector<SphereGroup> spheres;
    std::vector<ClipPlane> clip;

    bool operator==(const Scene&) const = default;
};

/// A box that holds the visible volumes and the spheres.
Box bounds(const Scene& scene);

}  // namespace raylume
