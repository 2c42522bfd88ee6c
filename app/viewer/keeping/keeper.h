#pragma once
#include <set>

#include "app/viewer/keeping/errands.h"
#include "app/viewer/keeping/recovery.h"
#include "app/viewer/keeping/settings.h"
#include "app/viewer/session.h"

namespace raylume::viewer {

/// Watches a session, and keeps its settings and a draft of its unsaved work in the config folder, off the window's
/// thread. What cannot be kept is logged, and stops nothing.
class Keeper {
public:
    /// Gives the session what `settings` hold, and soon any work that another viewer left.
    Keeper(Session& session, const std::filesystem::path& folder, Settings settings);

    /// Call it after each frame of the window.
    void follow();

    /// For an orderly end. Without it the draft stays, to be offered again.
    void finish(const std::optional<std::array<int, 2>>& window_size);

private:
    /// What tells one draft from the next without comparing scenes.
    struct DraftMark {
        std::uint64_t epoch = 0;
        std::uint64_t step = 0;
        bool operator==(const DraftMark&) const = default;
    };

    void follow_settings();
    void follow_work();
    void follow_offer();
    void write_draft(std::chrono::milliseconds delay);
    void change(std::function<void(Settings&)> how);
    void offer_abandoned_work();
    void attempt(const char* what, const std::function<void()>& work);

    Session& session_;
    std::filesystem::path folder_;
    Settings settings_;  ///< As the session last had them.
    std::filesystem::path listed_source_;
    std::optional<DraftMark> drafted_;
    Camera drafted_camera_;

    // Only errands use these.
    Recovery recovery_;
    bool draft_is_whole_ = true;
    std::set<std::string> told_;

    Errands errands_;
};

}  // namespace raylume::viewer
