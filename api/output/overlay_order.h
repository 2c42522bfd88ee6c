#pragma once
#include "api/output/overlay.h"

namespace raylume {

/// Gives each line and box with its opacity, in the order to paint them: all halos first, so that none covers a shape.
template <typename PaintLine, typename PaintBox>
void paint_shapes(const Overlay& overlay, PaintLine paint_line, PaintBox paint_box) {
    const int rim = overlay.halo_width;
    for (const OverlayLine& line : overlay.lines) {
        paint_line(OverlayLine{line.from, line.to, line.width + 2 * rim, overlay.halo}, halo_opacity);
    }
    for (const OverlayBox& box : overlay.boxes) {
        paint_box(OverlayBox{box.corner - rim, box.size + 2 * rim, {overlay.halo}}, halo_opacity);
    }
    for (const OverlayLine& line : overlay.lines) paint_line(line, 1.0);
    for (const OverlayBox& box : overlay.boxes) paint_box(box, 1.0);
}

}  // namespace raylume
