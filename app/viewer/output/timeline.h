#pragma once
#include <optional>

#include "app/viewer/session.h"
#include "app/viewer/strip.h"

namespace raylume::viewer {

/// The scene's keyframes under the picture. Moving along it puts what they show into the scene.
class Timeline final : public Strip {
public:
    explicit Timeline(Session& session) : session_(session) {}

    bool shown = false;

    /// Call it in every frame. A scene that comes with keyframes brings the timeline up.
    void follow_scene();

    /// Then the scene changes in every frame, and those changes are no edits.
    [[nodiscard]] bool playing() const { return started_.has_value(); }

    [[nodiscard]] float height() const override;
    void draw() override;

private:
    struct Track;

    [[nodiscard]] Scene& scene() const { return session_.document.scene; }
    [[nodiscard]] std::vector<Keyframe>& keyframes() const { return scene().animation.keyframes; }
    [[nodiscard]] std::optional<std::size_t> keyframe_at(double seconds) const;
    void go_to(double seconds);
    void play_on();
    void add_keyframe();
    void share_look();
    void draw_buttons();
    void use_track(const Track& track);
    void draw_track(const Track& track) const;

    Session& session_;
    std::uint64_t epoch_ = 0;
    double seconds_ = 0;
    double length_ = 10;
    std::optional<double> started_;  ///< While it plays, the clock's time at 0 seconds.
    bool drags_keyframe_ = false;    ///< The one at `seconds_`.
};

}  // namespace raylume::viewer
