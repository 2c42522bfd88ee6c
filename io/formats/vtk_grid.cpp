#include "io/formats/vtk_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <set>
#include <utility>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "io/bulk/placement.h"
#include "scene/error.h"

namespace raylume {
namespace {

void describe(const VtkGrid& grid, const VtkArray& array, VolumeInfo& info) {
    info.type = array.type;
    info.size = grid.extent.size(array.of_cells);
    info.channels = array.components;
    if (looks_like_rgb(info)) info.kind = VolumeKind::rgb;
    if (info.channels == 1) info.channel_info = {{.name = array.name}};

    std::vector<glm::dvec3> steps;
    glm::dvec3 origin = grid.origin;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto index = static_cast<int>(axis);
        steps.push_back(grid.directions[index] * stated_spacing(grid.spacing[index], info));
        const bool between_points = array.of_cells && grid.extent.last.at(axis) > grid.extent.first.at(axis);
        origin += steps.back() * (static_cast<double>(grid.extent.first.at(axis)) + (between_points ? 0.5 : 0));
    }
    place_volume(info, steps, origin);
    check_volume_info(info);
}

/// Lower is likelier to be what the user wants to see. Names that start with "vtk" are bookkeeping.
auto rank(const VtkArray& array) {
    return std::tuple(!array.active, array.name.starts_with("vtk"), array.components != 1);
}

}  // namespace

VtkExtent VtkExtent::parse(std::string_view field, std::string_view text) {
    const std::vector<std::int64_t> ends = header_text::integers(field, text, 6);
    if (!std::ranges::all_of(ends, [](std::int64_t end) { return std::in_range<std::int32_t>(end); })) {
        throw Error(fmt::format("'{}' overflows 32 bits", field));
    }
    return {{ends[0], ends[2], ends[4]}, {ends[1], ends[3], ends[5]}};
}

Extent VtkExtent::size(bool of_cells) const {
    Extent counts{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t points = last.at(axis) - first.at(axis) + 1;
        counts.at(axis) = of_cells && points > 1 ? points - 1 : points;
    }
    return counts;
}

glm::dvec3 parse_vtk_vector(std::string_view field, std::string_view text) {
    return glm::make_vec3(header_text::reals(field, text, 3).data());
}

glm::dmat3 parse_vtk_directions(std::string_view field, std::string_view text) {
    return glm::transpose(glm::make_mat3(header_text::reals(field, text, 9).data()));  // Written row by row.
}

std::size_t choose_vtk_array(const VtkGrid& grid, std::span<const VtkArray> arrays, const OpenOptions& options,
                             VolumeInfo& info) {
    if (arrays.empty()) throw Error("the file is truncated, or holds no array of numbers on its points or cells");
    std::vector<std::string> ids;
    std::set<std::string_view> names;
    for (const VtkArray& array : arrays) {
        const bool distinct = !array.name.empty() && names.insert(array.name).second;
        ids.push_back(distinct ? array.name : fmt::format("{}#{}", array.name, ids.size() + 1));
    }
    auto chosen = static_cast<std::size_t>(std::ranges::min_element(arrays, {}, rank) - arrays.begin());
    if (options.series && arrays.size() > 1) {
        chosen = static_cast<std::size_t>(std::ranges::find(ids, *options.series) - ids.begin());
        if (chosen == ids.size()) {
            throw Error(fmt::format("there is no array '{}'; there are {}", *options.series, fmt::join(ids, ", ")));
        }
    }
    describe(grid, arrays[chosen], info);
    for (std::size_t i = 0; arrays.size() > 1 && i < arrays.size(); ++i) {
        const VtkArray& array = arrays[i];
        const std::string description =
            fmt::format("{} x {} on {}", array.components, name_of(array.type), array.of_cells ? "cells" : "points");
        info.series.push_back({ids[i], description, grid.extent.size(array.of_cells), i == chosen});
    }
    return chosen;
}

}  // namespace raylume
