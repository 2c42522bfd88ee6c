#pragma once
#include <cstdint>
#include <deque>
#include <memory>

#include "scene/scene.h"

namespace raylume::viewer {

/// The scenes that undo and redo go through. Where one looks is no part of a step, and always stays as it is:
/// the camera, the point in time, the crosshair, and the layout and framing of slices.
class SceneHistory {
public:
    /// The oldest steps go first, and the latest can always be undone.
    struct Limits {
        std::size_t steps = 200;
        std::uint64_t bytes = 1U << 30U;  ///< With the voxels that only the history holds.
    };

    SceneHistory() = default;
    explicit SceneHistory(const Limits& limits) : limits_(limits) {}

    /// The first scene starts the history. A later one is a step if it differs, and ends all redoing.
    void record(const Scene& scene);

    /// Tells the present step from every other that this history has had. The first is 0.
    [[nodiscard]] std::uint64_t step() const { return scenes_.empty() ? 0 : scenes_[present_]->number; }

    [[nodiscard]] bool can_undo() const { return present_ > 0; }
    [[nodiscard]] bool can_redo() const { return present_ + 1 < scenes_.size(); }
    void undo(Scene& scene);
    void redo(Scene& scene);

    /// Goes to the nearest step that equals `scene`, and forgets those on the way, which could not be drawn.
    void retreat_to(const Scene& scene);

private:
    struct Step : Scene {
        std::uint64_t number = 0;
    };

    void restore(Scene& scene) const;
    void forget_past_the_limits();

    Limits limits_;
    std::deque<std::shared_ptr<Step>> scenes_;  ///< Shared, so that a history is cheap to copy.
    std::size_t present_ = 0;
    std::uint64_t steps_made_ = 0;
};

}  // namespace raylume::viewer
