#pragma once
#include <optional>
#include <span>
#include <string>

#include "app/viewer/drawing/frame.h"

namespace raylume::viewer {

/// Why a picture shows less of a volume than the screen could.
struct DetailNotice {
    const char* name = "";  ///< What scripts know it by.
    std::string words;
    const char* explanation = "";
    bool lasts = false;   ///< Waiting will not help.
    bool counts = false;  ///< Its words change although no frame comes.
};

/// The weightiest reason that any of the frames has. Nothing if they lack nothing.
/// `share_in_parts` is how far a picture is that is being drawn in parts.
std::optional<DetailNotice> detail_notice(std::span<const Frame* const> frames,
                                          std::optional<double> share_in_parts = {});

}  // namespace raylume::viewer
