#pragma once
#include <memory>
#include <optional>

#include "app/viewer/background_job.h"
#include "scene/map_levels.h"

namespace raylume::viewer {

/// A layer's iso level in standard deviations above the mean, which are worked out on another thread.
class SigmaSlider {
public:
    explicit SigmaSlider(Mailbox& mailbox) : job_(mailbox) {}

    void draw(Layer& layer);

private:
    std::weak_ptr<const VoxelSource> voxels_;
    std::int64_t channel_ = 0;
    std::int64_t frame_ = 0;
    std::optional<Spread> spread_;
    BackgroundJob job_;
};

}  // namespace raylume::viewer
