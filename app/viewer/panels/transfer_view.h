#pragma once
#include "app/viewer/background_job.h"
#include "scene/scene.h"

namespace raylume::viewer {

/// Shows a layer's transfer function over the histogram of its values, which it gathers in the background.
class TransferView {
public:
    explicit TransferView(Mailbox& mailbox) : sampling_(mailbox) {}

    void draw(const Layer& layer);

    /// The values from the left edge to the right, of the layer that was last drawn.
    [[nodiscard]] double low() const { return histogram_.low; }
    [[nodiscard]] double high() const { return histogram_.high; }

private:
    struct Histogram {
        double low = 0;
        double high = 1;
        std::vector<float> heights;  ///< From 0 to 1, on a logarithmic scale.
    };

    static Histogram gather(const Layer& layer, Progress& progress);
    void follow(const Layer& layer);

    std::weak_ptr<const VoxelSource> voxels_;
    std::int64_t channel_ = 0;
    std::int64_t frame_ = 0;
    Histogram histogram_;
    BackgroundJob sampling_;
};

}  // namespace raylume::viewer
