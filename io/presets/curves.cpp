#include "io/presets/curves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <map>
#include <numeric>
#include <set>

#include "io/scene_json.h"
#include "scene/error.h"

namespace raylume {
namespace {

using glm::dvec3;
using Points = std::vector<TransferPoint>;

constexpr double least_sharpness = 0.01;
constexpr double step_sharpness = 0.99;

double largest_difference(const dvec3& a, const dvec3& b) {
    const dvec3 difference = glm::abs(a - b);
    return std::max({difference.x, difference.y, difference.z});
}

void add(Points& points, const TransferPoint& point) {
    if (!points.empty() && points.back() == point) return;
    if (points.size() == most_transfer_points) {
        throw Error(fmt::format("the transfer function needs more than the limit of {} points", most_transfer_points));
    }
    points.push_back(point);
}

/// The curve between two nodes. A place on it runs from 0 to 1, with 0.5 at the midpoint.
struct Piece {
    CurveNode from;
    CurveNode to;
    ColourSpace space = ColourSpace::rgb;
    double tolerance = 0;

    [[nodiscard]] TransferPoint point(double place, const dvec3& level) const {
        const double share = place < 0.5 ? 2 * place * from.midpoint : std::lerp(from.midpoint, 1.0, 2 * place - 1);
        return {std::lerp(from.value, to.value, share), level, level.x};
    }

    [[nodiscard]] dvec3 level_at(double place) const {
        if (place == 0) return from.level;
        if (place == 1) return to.level;
        if (from.sharpness < least_sharpness) return blended(space, from.level, to.level, place);
        const double from_end = std::pow(2 * std::min(place, 1 - place), 1 + 10 * from.sharpness) / 2;
        const double t = place < 0.5 ? from_end : 1 - from_end;
        const double hermite = t * t * (3 - 2 * t) + (1 - from.sharpness) * t * (1 - t) * (1 - 2 * t);
        return blended(space, from.level, to.level, std::clamp(hermite, 0.0, 1.0));
    }

    [[nodiscard]] bool is_straight(double start, double end) const {
        constexpr int parts = 8;
        // The worst place may lie between two that are tried.
        constexpr double margin = 0.75;
        const dvec3 first = level_at(start);
        const dvec3 last = level_at(end);
        for (int part = 1; part < parts; ++part) {
            const double share = static_cast<double>(part) / parts;
            const dvec3 level = level_at(std::lerp(start, end, share));
            if (largest_difference(level, glm::mix(first, last, share)) > margin * tolerance) return false;
        }
        return true;
    }

    /// Adds the points after `start`, up to `end`.
    void subdivide(double start, double end, Points& points) const {
        constexpr double shortest = 1.0 / 4096;
        if (end - start <= shortest || is_straight(start, end)) {
            add(points, point(end, level_at(end)));
            return;
        }
        subdivide(start, std::midpoint(start, end), points);
        subdivide(std::midpoint(start, end), end, points);
    }

    void add_to(Points& points) const {
        if (from.value == to.value || from.level == to.level) {
            add(points, point(1, to.level));
        } else if (space == ColourSpace::step || from.sharpness > step_sharpness) {
            const double place = space == ColourSpace::step ? 0 : 0.5;
            for (const TransferPoint& next : {point(place, from.level), point(place, to.level), point(1, to.level)}) {
                add(points, next);
            }
        } else if (from.midpoint == 0.5) {
            subdivide(0, 1, points);
        } else {
            subdivide(0, 0.5, points);
            subdivide(0.5, 1, points);
        }
    }
};

Points straightened(const std::vector<CurveNode>& nodes, ColourSpace space, bool relative) {
    std::multimap<double, CurveNode> by_value;  // Two nodes at one value keep their order.
    for (const CurveNode& node : nodes) by_value.emplace(node.value, node);
    Points points;
    const CurveNode* before = nullptr;
    for (const auto& [value, node] : by_value) {
        if (before == nullptr) before = &node;
        constexpr double least_rise = 1e-9;  // Keeps the tolerance above rounding.
        const double rise = relative ? std::max(largest_difference(before->level, node.level), least_rise) : 1;
        Piece{*before, node, space, curve_tolerance * rise}.add_to(points);
        before = &node;
    }
    return points;
}

/// The function just below `value` and just above it.
std::pair<glm::dvec4, glm::dvec4> either_side(const TransferFunction& function, double value) {
    const auto here = std::ranges::lower_bound(function.points, value, {}, &TransferPoint::value);
    const glm::dvec4 above = function.at(value);
    const bool on_a_point = here != function.points.end() && here->value == value;
    return {on_a_point ? glm::dvec4(here->colour, here->opacity) : above, above};
}

}  // namespace

Points straightened_colours(const std::vector<CurveNode>& nodes, ColourSpace space) {
    return straightened(nodes, space, false);
}

Points straightened_opacities(const std::vector<CurveNode>& nodes) {
    return straightened(nodes, ColourSpace::rgb, true);
}

Points combined(const Points& colours, const Points& opacities) {
    std::set<double> values;
    for (const TransferPoint& point : colours) values.insert(point.value);
    for (const TransferPoint& point : opacities) values.insert(point.value);
    const TransferFunction colour_function{colours};
    const TransferFunction opacity_function{opacities};
    // Rounding must not leave 0 to 1, or a saved scene would be refused.
    const auto bounded = [](const glm::dvec4& look) { return glm::clamp(look, 0.0, 1.0); };
    Points points;
    for (const double value : values) {
        const auto [colour_below, colour_above] = either_side(colour_function, value);
        const auto [opacity_below, opacity_above] = either_side(opacity_function, value);
        add(points, {value, bounded(colour_below), bounded(opacity_below).a});
        add(points, {value, bounded(colour_above), bounded(opacity_above).a});
    }
    return points;
}

}  // namespace raylume
