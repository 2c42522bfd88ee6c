#pragma once
// The public header gives its types the names that the private ones have, so from there on those names are ambiguous.
// Hence every private header that the library needs is included here, first, and its types get a second name.
#include <fmt/core.h>

#include <cmath>
#include <exception>
#include <new>

#include "api/backends.h"
#include "api/output/picture.h"
#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "io/load_scene.h"
#include "io/png_writer.h"
#include "io/presets/presets.h"
#include "io/raw_layout.h"
#include "io/scene_json.h"
#include "io/scene_patches.h"
#include "scene/copy_region.h"
#include "scene/default_look.h"
#include "scene/error.h"
#include "scene/studios.h"

namespace raylume::inner {
using raylume::Camera;
using raylume::Image;
using raylume::Mode;
using raylume::Scene;
using raylume::Sphere;
using raylume::TransferFunction;
using raylume::TransferPoint;
using raylume::VoxelType;
}  // namespace raylume::inner

#include "api/include/raylume/raylume.h"

namespace raylume::detail {

struct VolumeState {
    Layer file;  ///< Only its path, options and voxels count.
    std::vector<std::string> warnings;
};

struct SceneState {
    inner::Scene scene;
    bool has_camera = false;
    std::vector<std::string> warnings;

    [[nodiscard]] inner::Camera camera(double aspect) const {
        return has_camera ? scene.camera : default_camera(scene, aspect);
    }
};

struct RendererState {
    OpenedRenderer opened;
    std::vector<std::string> warnings;
};

/// Calls `work`, and lets out only the exceptions that the public header names.
template <typename Work>
decltype(auto) guarded(const Work& work) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& failure) {
        throw v1::Error(failure.what());
    }
}

inline void require(bool holds, const char* complaint) {
    if (!holds) throw v1::Error(complaint);
}

inline bool is_positive(double number) { return number > 0 && std::isfinite(number); }

inline glm::dvec3 to_glm(const Vector& vector) {
    for (const double part : vector) require(std::isfinite(part), "a coordinate is not a finite number");
    return {vector[0], vector[1], vector[2]};
}

inline Vector from_glm(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace raylume::detail
