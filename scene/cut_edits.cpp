#include "scene/cut_edits.h"

#include <algorithm>
#include <utility>

namespace raylume {
namespace {

double distance_to_segment(const glm::dvec2& point, const glm::dvec2& from, const glm::dvec2& to) {
    const glm::dvec2 along = to - from;
    const double share = from == to ? 0 : glm::dot(point - from, along) / glm::dot(along, along);
    return glm::distance(point, from + along * std::clamp(share, 0.0, 1.0));
}

}  // namespace

void add_cuts(Cuts& cuts, const Cuts& more) {
    if (!cuts.crop) cuts.crop = more.crop;
    cuts.faces = cuts.faces || more.faces;
    cuts.lassos.insert(cuts.lassos.end(), more.lassos.begin(), more.lassos.end());
}

std::vector<glm::dvec2> simplified(std::span<const glm::dvec2> path, double tolerance) {
    if (path.size() < 3) return {path.begin(), path.end()};
    // Douglas and Peucker's method.
    std::vector<glm::dvec2> kept{path.front()};
    std::vector<std::size_t> ends{path.size() - 1};
    for (std::size_t from = 0; !ends.empty();) {
        std::pair<double, std::size_t> worst{0, from};
        for (std::size_t i = from + 1; i < ends.back(); ++i) {
            worst = std::max(worst, {distance_to_segment(path[i], path[from], path[ends.back()]), i});
        }
        if (worst.first > tolerance) {
            ends.push_back(worst.second);
        } else {
            from = ends.back();
            ends.pop_back();
            kept.push_back(path[from]);
        }
    }
    return kept.size() > most_lasso_points ? simplified(path, 2 * tolerance) : kept;
}

}  // namespace raylume
