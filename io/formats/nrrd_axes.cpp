#include "io/formats/nrrd_axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/bulk/header_text.h"
#include "io/bulk/placement.h"
#include "scene/error.h"

namespace raylume {
namespace {
using namespace header_text;

constexpr double unstated = std::numeric_limits<double>::quiet_NaN();
constexpr std::int64_t most_axes = 16;

struct Axis {
    std::int64_t size = 1;
    std::string kind;  ///< Empty when unknown.
    std::optional<glm::dvec4> direction;
    double spacing = unstated;
    double min = unstated;
    double max = unstated;
    bool node_centred = false;
    std::string unit;
};

/// Nothing for "none", or for the NaNs that some writers put in its place.
std::optional<glm::dvec4> vector_of(std::string_view field, std::string_view text) {
    if (lower(text) == "none") return std::nullopt;
    const std::vector<std::string_view> words = split(text, ", \t");
    glm::dvec4 vector(0);
    bool stated = false;
    for (std::size_t i = 0; i < std::min<std::size_t>(words.size(), 4); ++i) {
        stated |= !std::isnan(vector[static_cast<int>(i)] = real(field, words[i]));
    }
    return stated ? std::optional(vector) : std::nullopt;
}

struct Space {
    glm::dvec3 to_lps{1};
    std::size_t dimension = 0;  ///< 0 when unstated.
    bool anatomical = false;
};

Space space_of(const NrrdHeader& header) {
    std::string name = lower(header.field("space").value_or(""));
    if (name.empty()) {
        const std::int64_t dimension = integer("space dimension", header.field("space dimension").value_or("0"));
        return {.dimension = static_cast<std::size_t>(dimension)};
    }
    std::erase_if(name, [](char letter) { return letter == '-' || letter == ' ' || letter == '_'; });
    const auto is = [&](const std::string& base, const char* time) { return name == base || name == base + time; };
    const std::size_t dimension = name.ends_with("time") || (name.size() == 4 && name.ends_with('t')) ? 4 : 3;
    if (is("ras", "t") || is("rightanteriorsuperior", "time")) return {{-1, -1, 1}, dimension, true};
    if (is("las", "t") || is("leftanteriorsuperior", "time")) return {{1, -1, 1}, dimension, true};
    if (is("lps", "t") || is("leftposteriorsuperior", "time")) return {{1, 1, 1}, dimension, true};
    if (is("scannerxyz", "time") || is("3drighthanded", "time") || is("3dlefthanded", "time"))
        return {.dimension = dimension};
    if (name == "rightup" || name == "rightdown") return {.dimension = 2};
    throw Error(fmt::format("'space' is {}, which is not an NRRD space", quote(header.required("space"))));
}

std::vector<std::optional<glm::dvec4>> vectors_of(const NrrdHeader& header, std::string_view field,
                                                  const Space& space) {
    std::vector<std::optional<glm::dvec4>> vectors;
    for (const std::string& item : header.items(field)) {
        vectors.push_back(vector_of(field, item));
        if (vectors.back() && space.dimension != 0) require_count(field, split(item, ", \t").size(), space.dimension);
    }
    return vectors;
}

std::vector<Axis> parse_axes(const NrrdHeader& header, const Space& space) {
    const std::int64_t dimension = integer("dimension", header.required("dimension"));
    if (dimension < 1 || dimension > most_axes) {
        throw Error(fmt::format("'dimension' is {}, but must be 1 to {}", dimension, most_axes));
    }
    std::vector<Axis> axes(static_cast<std::size_t>(dimension));
    const auto each = [&](std::string_view field, const auto& items, auto assign) {
        if (!items.empty() && items.size() != axes.size()) {
            throw Error(fmt::format("'{}' has {} values but 'dimension' is {}", field, items.size(), dimension));
        }
        for (std::size_t i = 0; i < items.size(); ++i) assign(axes[i], items[i]);
    };
    const auto each_item = [&](std::string_view field, auto assign) { each(field, header.items(field), assign); };
    const auto each_real = [&](std::string_view field, double Axis::* member) {
        each_item(field, [&](Axis& axis, std::string_view item) { axis.*member = real(field, item); });
    };
    if (header.required("sizes").empty()) throw Error("'sizes' has no values");
    each_item("sizes", [](Axis& axis, std::string_view item) { axis.size = integer("sizes", item); });
    each_item("kinds", [](Axis& axis, std::string_view item) {
        if (item != "???" && lower(item) != "none") axis.kind = lower(item);
    });
    each_item("centerings", [](Axis& axis, std::string_view item) { axis.node_centred = lower(item) == "node"; });
    each_item("units", [](Axis& axis, std::string_view item) { axis.unit = item; });
    each_real("spacings", &Axis::spacing);
    each_real("axis mins", &Axis::min);
    each_real("axis maxs", &Axis::max);
    each("space directions", vectors_of(header, "space directions", space),
         [](Axis& axis, const std::optional<glm::dvec4>& direction) { axis.direction = direction; });
    return axes;
}

bool is_sampled(const Axis& axis) { return axis.kind == "domain" || axis.kind == "space"; }

/// The axes that may be spatial, by their directions or else their kinds and spacings.
std::vector<bool> spatial_candidates(const std::vector<Axis>& axes) {
    const auto has_spacing = [](const Axis& axis) { return !std::isnan(axis.spacing) || !std::isnan(axis.min); };
    const bool directed = std::ranges::any_of(axes, [](const Axis& axis) { return axis.direction.has_value(); });
    const bool spaced = std::ranges::any_of(axes, has_spacing);
    std::vector<bool> spatial;
    for (const Axis& axis : axes) {
        if (directed) {
            const bool only_time =
                axis.direction && glm::dvec3(*axis.direction) == glm::dvec3(0) && axis.direction->w != 0;
            spatial.push_back(axis.direction && !only_time && axis.kind != "time");
        } else {
            const bool few_values = axis.size <= 4 || axes.size() > 3;
            spatial.push_back(is_sampled(axis) || (axis.kind.empty() && (has_spacing(axis) || !spaced || !few_values)));
        }
    }
    // With nothing else to go by, a short first axis of four holds components.
    if (!directed && std::ranges::count(spatial, true) > 3 && axes[0].kind.empty() && axes[0].size <= 4) {
        spatial[0] = false;
    }
    return spatial;
}

StorageOrder assign_roles(const NrrdHeader& header, const std::vector<Axis>& axes) {
    const std::vector<bool> spatial = spatial_candidates(axes);
    StorageOrder order;
    int spatial_count = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const Axis& axis = axes[i];
        const bool slicer_sequence = header.value(fmt::format("axis {} index type", i)).has_value();
        const bool time = spatial[i] || axis.direction || is_sampled(axis) || axis.kind == "time" || slicer_sequence;
        const AxisRole other = time ? AxisRole::frame : AxisRole::channel;
        order.push_back({spatial[i] && spatial_count < 3 ? static_cast<AxisRole>(spatial_count++) : other, axis.size});
    }
    return order;
}

/// Places an axis that has no direction along the world axis of its role.
glm::dvec3 aligned_step(const Axis& axis, int world_axis, glm::dvec3& origin, VolumeInfo& info) {
    const auto intervals = static_cast<double>(axis.node_centred ? axis.size - 1 : axis.size);
    glm::dvec3 step(0);
    step[world_axis] =
        stated_spacing(std::isnan(axis.spacing) ? (axis.max - axis.min) / intervals : axis.spacing, info);
    if (!std::isnan(axis.min)) origin[world_axis] = axis.min + (axis.node_centred ? 0 : step[world_axis] / 2);
    return step;
}

std::string unit_symbol(const std::string& unit) {
    const std::string name = lower(unit);
    if (name == "um" || name.starts_with("micro")) return "µm";
    if (name.starts_with("millimet")) return "mm";
    return name.starts_with("angstrom") ? "Å" : unit;
}

}  // namespace

StorageOrder read_nrrd_axes(const NrrdHeader& header, VolumeInfo& info) {
    const Space space = space_of(header);
    const std::vector<Axis> axes = parse_axes(header, space);
    StorageOrder order = assign_roles(header, axes);
    set_sizes(info, order);

    const auto origins = vectors_of(header, "space origin", space);
    if (origins.size() > 1) throw Error("'space origin' must be one vector, such as (0,0,0)");
    glm::dvec3 origin = origins.empty() ? glm::dvec3(0) : glm::dvec3(origins[0].value_or(glm::dvec4(0)));
    std::vector<glm::dvec3> steps;
    bool colour = false;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const Axis& axis = axes[i];
        if (order[i].role < AxisRole::channel) {
            const glm::dvec3 step = axis.direction ? glm::dvec3(*axis.direction)
                                                   : aligned_step(axis, static_cast<int>(steps.size()), origin, info);
            steps.push_back(step * space.to_lps + 0.0);
            if (info.length_unit.empty()) info.length_unit = axis.unit;
        } else if (order[i].role == AxisRole::channel && axis.size == info.channels) {
            const bool rgb_kind = axis.kind == "rgb-color" || axis.kind == "rgba-color" || axis.kind == "3-color" ||
                                  axis.kind == "4-color";
            colour |= rgb_kind ? axis.size >= 3 : (axis.kind == "vector" || axis.kind.empty()) && looks_like_rgb(info);
        }
    }
    if (steps.empty()) throw Error("none of the axes is spatial");
    place_volume(info, steps, origin * space.to_lps + 0.0);
    if (colour) info.kind = VolumeKind::rgb;

    info.anatomical = space.anatomical;
    if (const auto units = header.items("space units"); !units.empty()) info.length_unit = units[0];
    info.length_unit = unit_symbol(info.length_unit);
    if (info.length_unit.empty() && space.anatomical && info.spacing_known) info.length_unit = "mm";
    return order;
}

}  // namespace raylume
