#pragma once
// Where slices lie and how they are looked at.
#include <optional>

#include "scene/scene.h"

namespace raylume {

inline constexpr std::array all_slice_planes{SlicePlane::axial, SlicePlane::coronal, SlicePlane::sagittal,
                                             SlicePlane::oblique};

/// The layer whose voxels slices step through: the first visible one, unless a label map comes before an image.
const Layer* leading_layer(const Scene& scene);

/// Whether the world is a patient's LPS frame.
bool is_anatomical(const Scene& scene);

/// Unless the scene sets it, it is at the voxel nearest to the middle of the leading layer.
glm::dvec3 crosshair_of(const Scene& scene);

/// Of length 1, and towards the viewer.
glm::dvec3 slice_normal(const Scene& scene, SlicePlane plane);

/// An orthographic camera whose target lies in the plane, for a picture whose width is `aspect` times its height.
/// A patient is seen as radiologists do: from the feet, the front and the left. Other data is seen as images are,
/// with x to the right, y downwards, and z downwards or to the right.
Camera slice_camera(const Scene& scene, SlicePlane plane, double aspect);

/// The camera of the scene's picture: that of the slice if one is shown.
Camera shown_camera(const Scene& scene, double aspect);

/// The point of the plane at a place in the picture of its camera: see projection.h.
glm::dvec3 point_on_slice(const Camera& slice_camera, const glm::dvec2& place);

/// The slices through the visible layers that are one of the leading layer's voxels apart.
struct SliceStack {
    double first = 0;    ///< Where slice 0 lies along `direction`.
    double spacing = 1;  ///< Between slices.
    std::int64_t count = 1;
    glm::dvec3 direction{0, 0, 1};  ///< Across the plane, the way that the voxels' indices rise.

    [[nodiscard]] std::int64_t index_at(const glm::dvec3& point) const;

    /// The point moved across the plane into that slice, or into the nearest that there is.
    [[nodiscard]] glm::dvec3 moved_to(const glm::dvec3& point, std::int64_t index) const;
};

SliceStack slice_stack(const Scene& scene, SlicePlane plane);

}  // namespace raylume
