#pragma once
// The step from a scene's spheres in doubles to the floats that rays read.
#include <functional>
#include <span>
#include <vector>

#include "render/frame_settings.h"

namespace raylume {

/// The spheres of all of a scene's groups, numbered through, in scene space. It borrows the groups.
class SphereSource {
public:
    /// Throws Error if there are more than most_spheres.
    SphereSource(const std::vector<SphereGroup>& groups, const SceneSpace& space);

    [[nodiscard]] std::int64_t count() const { return starts_.back(); }

    /// The number of each group's first sphere, and then count().
    [[nodiscard]] const std::vector<std::int64_t>& starts() const { return starts_; }

    /// Calls `take` on many threads.
    void for_each(
        std::int64_t first, std::int64_t end,
        const std::function<void(std::int64_t index, const glm::vec4& shape, const glm::vec4& colour)>& take) const;

    /// Makes `arrays` hold the spheres from `first` to `end`.
    void read(std::int64_t first, std::int64_t end, SphereArrays& arrays) const;

    /// About how many spheres lie along a ray through them, from a sample.
    [[nodiscard]] double overlap() const;

private:
    std::vector<ShownSpheres> groups_;
    std::vector<std::int64_t> starts_{0};
    SceneSpace space_;
};

/// Removes the spheres whose centres the planes remove, and keeps the order of the rest. They are as Frame::clip.
void clip_spheres(SphereArrays& arrays, std::span<const glm::vec4> planes);

}  // namespace raylume
