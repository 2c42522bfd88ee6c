#pragma once
#include "app/viewer/background_job.h"
#include "app/viewer/transfer_edits.h"
#include "scene/value_sample.h"

namespace raylume::viewer {

/// Which values a layer holds, gathered in the background: a sample of them, or all of a label map's.
class LayerValues {
public:
    explicit LayerValues(Mailbox& mailbox) : sampling_(mailbox) {}

    /// Call it in each frame. Returns true if the layer shows another volume or channel than the last did.
    /// While `is_playing`, the values of one frame stand for the others.
    bool follow(const Layer& layer, bool is_playing = false);

    [[nodiscard]] const ValueSample& sample() const { return sample_; }
    [[nodiscard]] bool gathering() const { return sampling_.running(); }
    /// Changes whenever the sample does.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// All but the wild values. It is always usable, and from frame to frame it only grows.
    [[nodiscard]] const ValueRange& range() const { return range_; }

private:
    void take(ValueSample sample, const ValueRange& range);

    std::weak_ptr<const VoxelSource> voxels_;
    VolumeKind kind_ = VolumeKind::scalar;
    std::int64_t channel_ = 0;
    std::int64_t frame_ = 0;
    ValueSample sample_;
    ValueRange range_;
    std::uint64_t revision_ = 0;
    BackgroundJob sampling_;
};

}  // namespace raylume::viewer
