#pragma once
#include "app/viewer/looks.h"

namespace raylume::viewer {

/// Asks which of Session::offered_presets to apply, unless there is only one, and then withdraws the offer.
class PresetDialog {
public:
    void draw(Session& session, Looks& looks);

private:
    /// Returns true on a double click.
    bool draw_names(const std::vector<std::string>& names);

    std::size_t chosen_ = 0;
};

}  // namespace raylume::viewer
