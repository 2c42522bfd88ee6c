#pragma once
#include "app/viewer/session.h"

namespace raylume::viewer {

/// The crop box's part of the Cut panel.
class CropEditor {
public:
    explicit CropEditor(Session& session) : session_(session), fitting_(session.mailbox()) {}

    void draw();

private:
    void fit_to_what_shows();
    void draw_range(Box& crop, int axis, const Box& limits);

    Session& session_;
    std::optional<std::pair<std::uint64_t, Box>> switched_off_;  ///< With the session's epoch then.
    bool drags_high_ = false;
    BackgroundJob fitting_;
};

}  // namespace raylume::viewer
