#include "render/part.h"

#include <algorithm>
#include <cmath>

#include "render/slice_settings.h"

namespace raylume {

FragmentPlanes::FragmentPlanes(const Scene& scene) {
    if (scene.mode == Mode::dvr) {
        volumes = 1;
    } else if (scene.mode != Mode::iso) {
        volumes = static_cast<int>(std::ranges::count_if(scene.volumes, &Layer::visible));
    }
    count = volumes;
    if (scene.mode == Mode::iso || !scene.spheres.empty()) solid = count++;
    if (shows_sliced_data(scene)) face = count++;
}

LevelScale::LevelScale(const TransferFunction& transfer) {
    const std::vector<TransferPoint>& points = transfer.points;
    if (points.empty() || transfer.scale == 0) return;
    anchor = points[points.size() / 2].value / transfer.scale + transfer.offset;
    const double span = std::abs((points.back().value - points.front().value) / transfer.scale);
    if (std::isnormal(span)) width = span;
}

}  // namespace raylume
