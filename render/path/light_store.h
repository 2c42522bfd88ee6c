#pragma once
#include "render/frame_settings.h"
#include "render/path/environment_tables.h"

namespace raylume {

/// Keeps a scene's lights, environment and materials on the device: see render/rays/path/layout.h.
class LightStore {
public:
    /// Shadow rays aim at emissive spheres if the scene has no more than this many.
    static constexpr std::int64_t most_lamps = 64;

    explicit LightStore(Device& device) : device_(device) {}

    /// Uploads what has changed, and fills in the launch's STORE_LIGHTS and what its frame says about light.
    void prepare(const Scene& scene, const SceneSpace& space, Launch& launch);

    [[nodiscard]] std::uint64_t bytes() const { return store_ ? store_->bytes() : 0; }

private:
    void upload(const Scene& scene, const std::vector<glm::vec4>& lights, rays::PathFrame& path);

    Device& device_;
    std::unique_ptr<DeviceStore> store_;
    std::shared_ptr<const LinearImage> image_;
    std::optional<EnvironmentTables> tables_;  ///< Of that image.
    std::vector<glm::vec4> lights_;            ///< As the store has them.
    std::vector<glm::vec4> materials_;
};

}  // namespace raylume
