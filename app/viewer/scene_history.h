#pragma once
#include <cstdint>
#include <deque>
#include <memory>

#include "scene/scene.h"

namespace raylume::viewer {

/// The scenes that undo and redo go through. The camera is no part of a step: it always stays where it is.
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

    [[nodiscard]] bool can_undo() const { return present_ > 0; }
    [[nodiscard]] bool can_redo() const { return present_ + 1 < scenes_.size(); }
    void undo(Scene& scene);
    void redo(Scene& scene);

    /// Goes to the nearest step that equals `scene`, and forgets those on the way, which could not be drawn.
    void retreat_to(const Scene& scene);

private:
    void restore(Scene& scene) const;
    void forget_past_the_limits();

    Limits limits_;
    std::deque<std::shared_ptr<Scene>> scenes_;  ///< Shared, so that a history is cheap to copy.
    std::size_t present_ = 0;
};

}  // namespace raylume::viewer
