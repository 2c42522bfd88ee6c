#include "render/transfer_tables.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/packing.hpp>

#include "render/frame.h"

namespace raylume {
namespace {

constexpr int table_entries = 2048;
constexpr int least_texture_entries = 256;
constexpr double entries_in_narrowest_piece = 32;
constexpr double most_opacity = 0.9999;

double extinction_of(double opacity) { return -std::log1p(-std::clamp(opacity, 0.0, most_opacity)); }

double largest_of(const glm::dvec4& v) { return std::max({v.x, v.y, v.z, v.w}); }

glm::dvec4 premultiplied(const glm::dvec4& look) { return {glm::dvec3(look) * look.w, look.w}; }

/// Errors in shading show in proportion to this. Highlights are white, so it is never nothing.
double glow_of(const glm::dvec4& light) {
    return light.w > 0 ? 0.1 * light.w + 0.3 * glm::dot(glm::dvec3(light), glm::dvec3(light)) / light.w : 0;
}

/// The function with its points moved to fetched values, which undoes its offset and scale too.
TransferFunction in_fetched_values(const TransferFunction& function, const TexelMeaning& meaning) {
    const double rate = function.scale * meaning.scale;
    TransferFunction moved;
    if (rate == 0 || function.points.empty()) {
        const glm::dvec4 look = function.at(meaning.offset);
        moved.points = {{0, look, look.w}};
        return moved;
    }
    moved.points = function.points;
    for (TransferPoint& point : moved.points) {
        point.value = (point.value / function.scale + (function.offset - meaning.offset)) / meaning.scale;
    }
    if (rate < 0) std::ranges::reverse(moved.points);
    return moved;
}

bool look_alike(const TransferPoint& a, const TransferPoint& b, Mode mode) {
    return a.opacity == b.opacity && (a.colour == b.colour || (a.opacity == 0 && mode != Mode::iso));
}

/// Spends the entries only where the data has values and the function varies.
void choose_domain(const std::vector<TransferPoint>& points, const TexelMeaning& meaning, Mode mode,
                   TransferTables& result) {
    std::size_t first = 0;
    std::size_t last = points.size() - 1;
    while (first < last && look_alike(points[first], points[first + 1], mode)) ++first;
    while (last > first && look_alike(points[last], points[last - 1], mode)) --last;
    result.low = std::clamp(points[first].value, meaning.least, meaning.greatest);
    result.high = std::clamp(points[last].value, meaning.least, meaning.greatest);
    if (meaning.coloured) {  // Then the look varies with the value even where the function does not.
        result.low = meaning.least;
        result.high = meaning.greatest;
    }
    // Entries must be distinct as floats, even for a step or for constant data.
    const double size =
        std::max({std::abs(result.low), std::abs(result.high), (meaning.greatest - meaning.least) / 64});
    const double least_span = result.low < result.high ? std::abs(result.low) * 1e-5 : (size > 0 ? size * 1e-3 : 1e-20);
    if (result.high - result.low < least_span) {
        result.low -= least_span / 2;
        result.high += least_span / 2;
    }
}

void find_visible_values(const std::vector<TransferPoint>& points, TransferTables& result) {
    const auto shows = [](const TransferPoint& point) { return point.opacity > 0; };
    const auto first = std::ranges::find_if(points, shows);
    const auto last = std::find_if(points.rbegin(), points.rend(), shows);
    // A voxel that lies just on the edge must stay clear in spite of rounding; or visible, where the edge is a step.
    const auto nudged = [](double clear, double shown, double inwards) {
        const double nudge = std::max(std::abs(clear) * 3e-7, 1e-37) * inwards;
        return std::clamp<double>(clear == shown ? clear - nudge : clear + nudge, -FAR_AWAY, FAR_AWAY);
    };
    if (first == points.end()) {
        result.visible_low = FAR_AWAY;
        result.visible_high = -FAR_AWAY;
        return;
    }
    result.visible_low = first == points.begin() ? -FAR_AWAY : nudged((first - 1)->value, first->value, 1);
    result.visible_high = last == points.rbegin() ? FAR_AWAY : nudged((last - 1)->value, last->value, -1);
}

/// Samples a function whose points are fetched values.
class Sampler {
public:
    Sampler(const TransferFunction& function, Mode mode, TransferTables& result)
        : function_(function), points_(function.points), extinction_(mode == Mode::dvr), result_(result) {
        double most = std::max(function.at(result.low).w, function.at(result.high).w);
        for (const TransferPoint& point : points_) {
            if (point.value >= result.low && point.value <= result.high) most = std::max(most, point.opacity);
        }
        result.peak = extinction_ && most > 0 ? extinction_of(most) : 1;
    }

    void fill_texture() const {
        const double span = result_.high - result_.low;
        double narrowest = span;
        result_.steepest = 0;
        for (std::size_t i = 0; i + 1 < points_.size(); ++i) {
            if (points_[i + 1].value < result_.low || points_[i].value > result_.high) continue;
            const double change = largest_of(glm::abs(point_look(i + 1) - point_look(i)));
            const double width = std::max(points_[i + 1].value - points_[i].value, span * 1e-6);
            if (change > 0) narrowest = std::min(narrowest, width);
            result_.steepest = std::max(result_.steepest, change * span / width);
        }
        const double wanted = std::clamp<double>(entries_in_narrowest_piece * span / narrowest, least_texture_entries,
                                                 TransferTables::most_texture_entries);
        const auto entries = static_cast<int>(std::bit_ceil(static_cast<unsigned>(wanted)));
        for (int i = 0; i < entries; ++i) result_.texture.emplace_back(look(function_.at(entry_value(i, entries))));
    }

    /// Walks every piece between entries and points, so that a feature narrower than an entry still counts in full.
    void fill_tables() const {
        result_.tables.resize(2 * static_cast<std::size_t>(table_entries));
        const double entry_width = entry_value(1, table_entries) - entry_value(0, table_entries);
        double value = entry_value(0, table_entries);
        glm::dvec4 here = premultiplied(look(function_.at(value)));
        auto next = static_cast<std::size_t>(std::ranges::upper_bound(points_, value, {}, &TransferPoint::value) -
                                             points_.begin());
        double steepness = piece_steepness(next, entry_width);
        glm::dvec4 bounds(0);
        glm::dvec4 integral(0);
        for (std::size_t entry = 0; entry < table_entries; ++entry) {
            bounds.x = glow_of(here);
            result_.tables[entry] = bounds;
            result_.tables[table_entries + entry] = integral;

            const double end = entry_value(static_cast<int>(entry) + 1, table_entries);
            bool shows = here.w > 0;
            const auto move_to = [&](double to, const glm::dvec4& there) {
                const double change = largest_of(glm::abs(there - here));
                bounds.y += change;
                bounds.z += change * steepness;
                integral += (here + there) * (0.5 * (to - value) / entry_width);
                shows |= there.w > 0;
                value = to;
                here = there;
            };
            while (next < points_.size() && points_[next].value <= end) {
                move_to(points_[next].value, point_look(next));
                steepness = piece_steepness(++next, entry_width);
            }
            move_to(end, premultiplied(look(function_.at(end))));
            bounds.w += shows ? 1 : 0;
        }
    }

private:
    [[nodiscard]] double entry_value(int entry, int entries) const {
        return result_.low + (result_.high - result_.low) * (entry - 1) / (entries - 3);
    }

    [[nodiscard]] glm::dvec4 look(const glm::dvec4& rgba) const {
        return {glm::dvec3(rgba), extinction_ ? extinction_of(rgba.w) / result_.peak : rgba.w};
    }

    [[nodiscard]] glm::dvec4 point_look(std::size_t i) const {
        return premultiplied(look({points_[i].colour, points_[i].opacity}));
    }

    /// For the piece that ends at point `end`: by what share of its own height it changes per entry, 1 at most.
    [[nodiscard]] double piece_steepness(std::size_t end, double entry_width) const {
        if (end == 0 || end == points_.size()) return 0;
        const glm::dvec4 before = point_look(end - 1);
        const glm::dvec4 after = point_look(end);
        const double change = largest_of(glm::abs(after - before));
        const double entries = std::max((points_[end].value - points_[end - 1].value) / entry_width, 1.0);
        return change > 0 ? change / std::max(before.w, after.w) / entries : 0;
    }

    const TransferFunction& function_;
    const std::vector<TransferPoint>& points_;
    bool extinction_;
    TransferTables& result_;
};

/// Sorts labels as their values do, which may be too close for a float. Labels that look alike may tie.
double place_among_points(const TransferFunction& function, double label) {
    const std::vector<TransferPoint>& points = function.points;
    const double at = (label - function.offset) * function.scale;
    const auto above = std::ranges::upper_bound(points, at, {}, &TransferPoint::value);
    auto place = static_cast<double>(above - points.begin());
    if (above != points.begin() && above != points.end()) {
        place += (at - (above - 1)->value) / (above->value - (above - 1)->value);
    }
    return function.scale < 0 ? -place : place;
}

TransferTables make_label_tables(const TransferFunction& function, const std::vector<double>& labels, Mode mode) {
    TransferTables result;
    result.texture.resize(1);
    const std::size_t entries = labels.size() + 1;
    result.tables.resize(2 * entries);
    double peak = 0;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        glm::dvec4 look = function.at(labels[i]);
        if (mode == Mode::dvr) look.w = extinction_of(look.w);
        peak = std::max(peak, look.w);
        result.tables[i + 1].w = result.tables[i].w + (look.w > 0 ? 1.0F : 0.0F);
        result.tables[i].x = static_cast<float>(place_among_points(function, labels[i]));  // See rays/part.h.
        result.tables[entries + i] = look;
    }
    if (mode == Mode::dvr && peak > 0) {
        result.peak = peak;
        for (std::size_t i = entries; i < 2 * entries; ++i) result.tables[i].w /= static_cast<float>(peak);
    }
    // Neighbouring ranks may look as unlike as any two.
    result.steepest = 4.0 * static_cast<double>(most_labels);
    return result;
}

void append_gradient_points(const std::vector<GradientPoint>& points, TransferTables& result) {
    const double reach = std::max(std::abs(points.front().magnitude), std::abs(points.back().magnitude));
    result.magnitude_unit = reach > 0 ? reach : 1;
    result.gradient_points = static_cast<int>(points.size());
    for (const auto& [magnitude, factor] : points) {
        result.tables.emplace_back(magnitude / result.magnitude_unit, factor, 0, 0);
    }
}

}  // namespace

TransferTables make_transfer_tables(const TransferFunction& function, const TexelMeaning& meaning, Mode mode) {
    if (!meaning.labels.empty()) return make_label_tables(function, meaning.labels, mode);
    TransferFunction moved = in_fetched_values(function, meaning);
    if (meaning.coloured) {
        for (TransferPoint& point : moved.points) point.colour = glm::dvec3(1);
    }
    TransferTables result;
    choose_domain(moved.points, meaning, mode, result);
    find_visible_values(moved.points, result);
    const Sampler sampler(moved, mode, result);
    sampler.fill_texture();
    sampler.fill_tables();
    if (mode == Mode::dvr && !function.gradient.empty()) append_gradient_points(function.gradient, result);
    // The brightest voxel gives a projection its colour, so one level of luminance can change all of a pixel.
    if (meaning.coloured) result.steepest = std::max(result.steepest, 255.0);
    return result;
}

std::vector<std::uint64_t> half_float_pairs(const TransferTables& tables) {
    const std::vector<glm::vec4>& entries = tables.texture;
    std::vector<std::uint64_t> pairs(2 * entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const glm::vec4& next = entries[std::min(i + 1, entries.size() - 1)];
        pairs[2 * i] = glm::packHalf4x16(entries[i]);
        pairs[2 * i + 1] = glm::packHalf4x16(next - glm::unpackHalf4x16(pairs[2 * i]));
    }
    return pairs;
}

}  // namespace raylume
