#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "render/memory_modes.h"
#include "render/sphere_arrays.h"
#include "scene/progress.h"

namespace raylume {

/// A scene's spheres on a device, and their tree. It uploads, orders and fits only what has changed.
class SphereCache {
public:
    explicit SphereCache(Device& device) : device_(device) {}

    /// Fills in the launch's spheres and tree, and the report's memory and times. The frame must have its clip planes.
    /// The canvas is left alone. Throws Error if the memory that is asked for cannot hold the spheres.
    void prepare(const Scene& scene, const SceneSpace& space, SphereMemory wanted, Launch& launch, Canvas& canvas,
                 FrameReport& report, Progress& progress);

    /// While a user's kernel draws, spheres stay in plain arrays.
    void serve_own_kernel(bool own) { own_kernel_ = own; }
    [[nodiscard]] bool serves_own_kernel() const { return own_kernel_; }

    /// The most work that any one ray among the prepared spheres is likely to be, in fetches.
    [[nodiscard]] double ray_work() const;

    [[nodiscard]] std::uint64_t bytes() const;

private:
    using Planes = std::vector<glm::vec4>;

    struct Held {
        std::vector<SphereGroup> groups;
        SceneSpace space;
        std::vector<std::int64_t> starts;
        double overlap = 0;
        Planes clipped_by;  ///< On the host. The tree wants them all, and clips for itself.
        int count = 0;      ///< Of those that are left.
    };

    struct Tree {
        std::unique_ptr<DeviceStore> store;
        bool ordered = false;
        std::optional<Planes> fitted_to;
    };

    [[nodiscard]] SphereMemory choose(const Scene& scene, SphereMemory wanted, std::int64_t count,
                                      const rays::Frame& frame) const;
    void refuse_if_too_many(SphereMemory memory, std::int64_t count, bool lit) const;
    void upload(const Scene& scene, const SceneSpace& space, const SphereSource& source, const Planes& planes,
                Progress& progress);
    void send(const SphereSource& source, std::int64_t first, std::int64_t end, Progress& progress);
    void order(const SphereSource& source, Progress& progress);
    void fit(Launch launch, Canvas& canvas);

    Device& device_;
    bool own_kernel_ = false;
    bool uses_tree_ = false;
    std::optional<Held> held_;
    Tree tree_;
};

}  // namespace raylume
