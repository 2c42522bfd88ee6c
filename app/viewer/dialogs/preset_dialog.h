#pragma once
#include "app/viewer/panels/gallery.h"

namespace raylume::viewer {

/// Asks which of Session::offered_presets to apply, unless there is only one, and then withdraws the offer.
class PresetDialog {
public:
    void draw(Session& session, Looks& looks);

private:
    /// Returns true on a double click.
    bool draw_tiles(const PresetList& list);

    std::size_t chosen_ = 0;
    std::optional<Gallery> gallery_;
    std::filesystem::path shown_file_;
};

}  // namespace raylume::viewer
