#include "app/viewer/detail_notice.h"

#include <fmt/format.h>

#include <algorithm>

namespace raylume::viewer {

std::optional<DetailNotice> detail_notice(std::span<const Frame* const> frames, std::optional<double> share_in_parts) {
    double built = 1;
    bool coming = false;
    bool overflows = false;
    bool capped = false;
    bool damaged = false;
    for (const Frame* frame : frames) {
        const BrickState state = frame->pass.bricks;
        const PictureGoal& goal = frame->request->goal;
        if (frame->pass.awaits_detail()) built = std::min(built, frame->report.bricks.pyramid_share);
        coming |= state == BrickState::coming;
        overflows |= state == BrickState::overflowing;
        // Drawing continuously, no frame waits.
        capped |= state == BrickState::capped || (state == BrickState::overflowing && goal.continuous);
        damaged |= !frame->report.bricks.gaps.empty();
    }
    if (capped) {
        return DetailNotice{"Detail is limited", "Detail is limited by the memory budget",
                            "This view needs more voxels at once than the device may hold, so parts of it are coarser "
                            "than the screen could show. Raise the budget in the Device panel, or zoom in.",
                            true};
    }
    if (built < 1) {
        return DetailNotice{"Building the pyramid",
                            fmt::format("Rough until the pyramid is built: {}%", static_cast<int>(100 * built)),
                            "This file has no smaller copies of itself, so they are being made, and kept in your cache "
                            "folder for next time. Close-ups already show the file's own voxels."};
    }
    if (coming) {
        return DetailNotice{"Loading detail", "Loading detail…",
                            "Parts of the picture are still coarse. Their voxels are being read."};
    }
    if (overflows) {
        return DetailNotice{
            "Loading detail",
            fmt::format("Loading detail in parts: {}%", static_cast<int>(100 * share_in_parts.value_or(0))),
            "This view needs more voxels than the device may hold at once, so its sharp picture is "
            "drawn part by part while you keep still. A larger budget in the Device panel is quicker.",
            false, true};
    }
    if (damaged) {
        return DetailNotice{"Damaged voxels", "Some voxels cannot be read",
                            "Amber outlines mark them, and a coarser level stands in where there is one. The Device "
                            "panel names the files.",
                            true};
    }
    return std::nullopt;
}

}  // namespace raylume::viewer
