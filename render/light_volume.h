#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "render/bricks/brick_cache.h"
#include "render/frame_settings.h"

namespace raylume {

/// The shadows and ambient occlusion of dvr mode, cached in a grid on the device: see render/rays/light_volume.h.
class LightVolume {
public:
    LightVolume(Device& device, BrickCache& bricks) : device_(device), bricks_(bricks) {}

    /// How much of a budget the pools of bricks are to leave for the scene's grid.
    [[nodiscard]] static std::uint64_t share_of(std::uint64_t budget, const Scene& scene);

    /// If the scene wants one, brings the grid up to date and has the launch draw with it; else frees it. The launch
    /// has its layers and spheres. The grid is coarser if it must be to fit in `room` bytes.
    void prepare(const Scene& scene, const SceneSpace& space, const DrawOptions& options,
                 std::optional<std::uint64_t> room, Launch& launch, Canvas& canvas, Progress& progress,
                 BrickReport& report);

    /// Ties the grid anew to the voxel space of layer 0, which in bricks changes with the level that is drawn.
    void follow(rays::Frame& frame) const;

    [[nodiscard]] std::uint64_t bytes() const { return store_ ? store_->bytes() : 0; }

private:
    /// All that the light depends on.
    struct Causes {
        std::vector<Layer> layers;
        std::vector<SphereGroup> spheres;
        std::vector<ClipPlane> planes;
        Shadows shadows;
        SceneSpace space;
        glm::vec4 cells;
        bool coarse_bricks = false;

        bool operator==(const Causes&) const = default;
    };

    void measure(bool coarse_bricks, Launch& launch, Canvas& canvas, Progress& progress, BrickReport& report);

    Device& device_;
    BrickCache& bricks_;
    std::unique_ptr<DeviceStore> store_;
    std::optional<Causes> built_for_;
    bool rough_ = false;  ///< It was built from a pyramid that was still being made.
    rays::LightFrame light_{};
    glm::dmat4 to_cells_{1};  ///< From scene space.
};

}  // namespace raylume
