#include "io/dicom/stack.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>
#include <tuple>

#include "io/natural_order.h"

namespace raylume::dicom {
namespace {

using Slices = std::vector<std::vector<Picture>>;

auto time_of(const Picture& picture) {
    const Frame& frame = picture.frame();
    return std::array{frame.echo, frame.time_point, picture.instance->acquisition_number, frame.trigger_time,
                      picture.instance->acquisition_time};
}

/// The order that pictures have when nothing else tells them apart.
void sort_as_numbered(std::vector<Picture>& pictures) {
    std::map<const Instance*, std::string> names;
    for (const Picture& picture : pictures) {
        if (!names.contains(picture.instance)) names[picture.instance] = natural_key(picture.instance->path.string());
    }
    std::ranges::stable_sort(pictures, {}, [&](const Picture& picture) {
        return std::tie(picture.instance->instance_number, names.at(picture.instance), picture.index);
    });
}

/// Sorts by `depth_of`, and gathers the pictures that lie in one plane. Empty if a picture has no depth.
template <typename DepthOf>
Slices gather_planes(std::vector<Picture> pictures, DepthOf depth_of) {
    if (!std::ranges::all_of(pictures, [&](const Picture& picture) { return depth_of(picture).has_value(); }))
        return {};
    const glm::dvec2 pixel = pictures.front().frame().pixel_spacing.value_or(glm::dvec2(1));
    const double rounding = 0.01 * std::min(pixel.x, pixel.y);
    // Sorting places, not pictures, keeps their given order within a plane.
    std::multimap<double, std::size_t> depths;
    for (std::size_t i = 0; i < pictures.size(); ++i) depths.emplace(*depth_of(pictures[i]), i);
    std::vector<std::size_t> plane_of(pictures.size());
    Slices slices;
    double plane = 0;
    for (const auto& [depth, i] : depths) {
        if (slices.empty() || depth - plane > rounding) {
            slices.emplace_back();
            plane = depth;
        }
        plane_of[i] = slices.size() - 1;
    }
    for (std::size_t i = 0; i < pictures.size(); ++i) slices[plane_of[i]].push_back(pictures[i]);
    return slices;
}

/// Drops the acquisitions that do not have exactly one picture in every plane, unless that would leave none.
bool keep_whole_acquisitions(Slices& slices) {
    const auto acquisition = [](const Picture& picture) {
        return std::array{picture.frame().echo, picture.frame().time_point, picture.instance->acquisition_number};
    };
    std::map<std::array<double, 3>, std::size_t> planes_covered;
    for (const std::vector<Picture>& slice : slices) {
        std::map<std::array<double, 3>, int> here;
        for (const Picture& picture : slice) ++here[acquisition(picture)];
        for (const auto& [key, count] : here) planes_covered[key] += count == 1 ? 1 : 0;
    }
    const auto partial = [&](const Picture& picture) { return planes_covered[acquisition(picture)] < slices.size(); };
    if (std::ranges::all_of(slices.front(), partial)) return false;
    for (std::vector<Picture>& slice : slices) std::erase_if(slice, partial);
    return true;
}

void even_out_repeats(Stack& stack, std::size_t pictures) {
    const auto [fewest, most] = std::ranges::minmax_element(stack.slices, {}, &std::vector<Picture>::size);
    if (fewest->size() == most->size()) return;
    if (!keep_whole_acquisitions(stack.slices)) {
        if (fewest->size() > 1) {
            stack.problem =
                fmt::format("a slice is missing: there are {} pictures at the position of {}, but {} at others",
                            fewest->size(), fewest->front().instance->path.filename().string(), most->size());
            return;
        }
        for (std::vector<Picture>& slice : stack.slices) slice.resize(1);
    }
    stack.notes.push_back(fmt::format("{} of {} pictures are left out: they repeat some slice positions but not all",
                                      pictures - stack.slices.size() * stack.slices.front().size(), pictures));
}

}  // namespace

Stack make_stack(const Series& series) {
    std::vector<Picture> pictures = series.pictures;
    sort_as_numbered(pictures);
    const Orientation axes = series.frame().orientation.value_or(Orientation{{{1, 0, 0}, {0, 1, 0}}});
    const glm::dvec3 normal = glm::normalize(glm::cross(axes[0], axes[1]));

    Stack stack;
    stack.slices = gather_planes(pictures, [&](const Picture& picture) {
        const std::optional<glm::dvec3>& position = picture.frame().position;
        return position ? std::optional(glm::dot(*position, normal)) : std::nullopt;
    });
    for (const std::vector<Picture>& slice : stack.slices) stack.positions.push_back(*slice.front().frame().position);

    // Some writers give every picture one position, or none.
    if (stack.slices.size() < 2 && pictures.size() > 1) {
        const auto location = [](const Picture& picture) { return picture.instance->slice_location; };
        const auto later = [&](const Picture& picture) { return time_of(picture) != time_of(pictures.front()); };
        if (Slices located = gather_planes(pictures, location); located.size() > 1) {
            stack.slices = std::move(located);
            stack.positions.clear();
            for (const auto& slice : stack.slices) stack.positions.push_back(*location(slice.front()) * normal);
            stack.notes.emplace_back("the slices have no positions, so they are placed by their SliceLocation");
        } else if (stack.slices.empty() || std::ranges::none_of(pictures, later)) {
            stack = {};
        }
    }
    if (stack.slices.empty()) {
        for (const Picture& picture : pictures) stack.slices.push_back({picture});
        if (pictures.front().instance != pictures.back().instance) {
            stack.notes.emplace_back("the slices have no positions, so they are stacked by instance number");
        }
    }

    for (std::vector<Picture>& slice : stack.slices) std::ranges::stable_sort(slice, {}, time_of);
    even_out_repeats(stack, pictures.size());
    const std::vector<Picture>& repeats = stack.slices.front();
    if (repeats.front().frame().echo != repeats.back().frame().echo) {
        stack.notes.emplace_back("the series has several echoes, which follow each other as frames");
    }
    return stack;
}

}  // namespace raylume::dicom
