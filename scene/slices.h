#pragma once
#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string_view>

namespace raylume {

/// Axial slices lie across the world's z axis, coronal ones across y and sagittal ones across x.
enum class SlicePlane : std::uint8_t { axial, coronal, sagittal, oblique };
inline constexpr std::array<std::string_view, 4> slice_plane_names{"axial", "coronal", "sagittal", "oblique"};

/// What a thick slice shows of the values across it.
enum class SlabMode : std::uint8_t { mip, minip, average };
inline constexpr std::array<std::string_view, 3> slab_mode_names{"mip", "minip", "average"};

/// How one plane is looked at.
struct SliceFraming {
    double zoom = 1;    ///< At 1 all of the scene is seen.
    glm::dvec2 pan{0};  ///< Of the picture's centre, rightwards and upwards, in world units.

    bool operator==(const SliceFraming&) const = default;
};

struct Slices {
    std::optional<SlicePlane> shown;      ///< When set, the picture is this slice in place of the 3D view.
    bool beside = false;                  ///< The viewer shows the other views next to the picture.
    std::optional<glm::dvec3> crosshair;  ///< Every plane passes through it. The scene's centre unless set.
    glm::dvec3 oblique_normal{0, -1, -1};
    double thickness = 0;  ///< In world units.
    SlabMode slab = SlabMode::mip;
    bool smooth = true;  ///< Else each voxel is a square.
    std::array<SliceFraming, 4> framing;

    bool operator==(const Slices&) const = default;
};

/// How a layer looks in slices and on cut faces.
struct SliceLook {
    std::optional<std::array<double, 2>> window;  ///< The values drawn darkest and brightest. Chosen unless set.
    std::optional<glm::dvec3> colour;             ///< Of the brightest. Chosen unless set.
    std::optional<double> opacity;                ///< Chosen by the layer's kind unless set.
    bool transfer_colours = false;                ///< The transfer function's colours stand in for window and colour.
    bool outline = true;                          ///< Of each label, drawn opaque.

    bool operator==(const SliceLook&) const = default;
};

}  // namespace raylume
