#pragma once
// What is written over a picture, laid out once for the window and for files. Places are pixels from the top left.
#include <optional>
#include <vector>

#include "api/output/lettering.h"
#include "scene/scene.h"

namespace raylume {

struct OverlayLine {
    glm::dvec2 from{0};
    glm::dvec2 to{0};
    double width = 1;
    glm::dvec3 colour{1};
};

struct OverlayBox {
    glm::ivec2 corner{0};
    glm::ivec2 size{0};
    std::vector<glm::dvec3> colours;  ///< Evenly spaced from left to right. There is at least one.
};

struct OverlayText {
    Lettering lettering;
    glm::ivec2 corner{0};
    glm::dvec2 size{0};
    std::optional<std::size_t> caption;  ///< Its index, if it is one of the scene's captions.
};

/// To be painted in this order: the halos of lines and boxes, then lines, boxes and texts.
struct Overlay {
    glm::dvec3 halo{0};
    int halo_width = 1;
    std::vector<OverlayLine> lines;
    std::vector<OverlayBox> boxes;
    std::vector<OverlayText> texts;

    [[nodiscard]] bool empty() const { return lines.empty() && boxes.empty() && texts.empty(); }
};

/// Text grows with the picture, and is never less tall than this at a screen scale of 1.
inline constexpr double least_text_height = 13;

/// Lays out the scene's annotations over its picture of `size` pixels through `camera`.
Overlay lay_out_overlay(const Scene& scene, const Camera& camera, const glm::ivec2& size, double screen_scale = 1);

/// Through the camera of the scene's own picture, be it the 3D view or a slice.
Overlay lay_out_overlay(const Scene& scene, const glm::ivec2& size);

/// Where the picture is not opaque, its alpha rises.
void paint_overlay(const Overlay& overlay, Image& picture);

}  // namespace raylume
