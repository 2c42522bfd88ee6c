#pragma once
#include <imgui.h>

#include "app/viewer/background_job.h"
#include "app/viewer/transfer_edits.h"
#include "scene/value_sample.h"

namespace raylume::viewer {

/// Edits the factor on a layer's opacity by the magnitude of its gradient, over a histogram of the magnitudes.
class GradientEditor {
public:
    explicit GradientEditor(Mailbox& mailbox) : sampling_(mailbox) {}

    void draw(Layer& layer);

private:
    struct Plot;

    void follow(const Layer& layer);
    void use_mouse(std::vector<GradientPoint>& points, const Plot& plot);
    void paint(const std::vector<GradientPoint>& points, const Plot& plot) const;
    void draw_fields(std::vector<GradientPoint>& points);

    std::weak_ptr<const VoxelSource> voxels_;
    std::int64_t channel_ = 0;
    glm::dvec3 scale_{1};
    double usual_most_ = 1;  ///< All but the wild magnitudes lie below it.
    double edge_ = 1;        ///< Flat parts and noise lie below it.
    std::vector<float> histogram_;
    double shown_most_ = 1;
    std::size_t selected_ = 0;
    bool dragging_ = false;
    BackgroundJob sampling_;
};

}  // namespace raylume::viewer
