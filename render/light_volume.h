#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "render/frame_settings.h"

namespace raylume {

/// The shadows and ambient occlusion of dvr mode, cached in a grid on the device: see render/rays/light_volume.h.
class LightVolume {
public:
    explicit LightVolume(Device& device) : device_(device) {}

    /// If the scene wants one, brings the grid up to date and has the launch draw with it; else frees it. The launch
    /// has its layers and spheres. The grid is coarser if it must be to fit in `room` bytes.
    void prepare(const Scene& scene, const SceneSpace& space, std::optional<std::uint64_t> room, Launch& launch,
                 Canvas& canvas, Progress& progress);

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

        bool operator==(const Causes&) const = default;
    };

    Device& device_;
    std::unique_ptr<DeviceStore> store_;
    std::optional<Causes> built_for_;
};

}  // namespace raylume
