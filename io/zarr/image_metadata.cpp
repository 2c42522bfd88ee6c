#include "io/zarr/image_metadata.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>

#include "io/imaging/axis_roles.h"
#include "io/imaging/calibration.h"
#include "io/zarr/own_attribute.h"
#include "scene/error.h"

namespace raylume::zarr {
namespace {

std::optional<JsonField> multiscale_of(const Node& image) {
    const std::vector<JsonField> all = items_of(image.attribute("multiscales"));
    return all.empty() ? std::nullopt : std::optional(all.front());
}

/// Objects from OME-Zarr 0.4 on, names in 0.3 and in plain arrays, or nothing.
std::vector<JsonField> axis_descriptions(const Node& image, const Node& array, std::size_t axes) {
    const std::optional<JsonField> multiscale = multiscale_of(image);
    std::optional<JsonField> list = multiscale ? multiscale->find("axes") : std::nullopt;
    if (!list) list = array.array()->find("dimension_names");
    if (!list) list = array.attribute("_ARRAY_DIMENSIONS");
    return list ? list->tuple(axes, fmt::format("a list of the array's {} axes", axes)) : std::vector<JsonField>{};
}

std::optional<AxisRole> stated_role(const JsonField& axis) {
    if (axis.value().is_null()) return std::nullopt;
    if (axis.value().is_string()) return role_named(axis.value().get<std::string>());
    const std::optional<AxisRole> by_type = role_named(text_of(axis, "type"));
    return by_type ? by_type : role_named(text_of(axis, "name"));
}

/// Takes each of x, y and z once, and gives x and y to the last free axes if no name claims them.
void settle_space_axes(std::vector<NamedAxis>& axes) {
    constexpr std::int64_t most_colours = 4;
    NamedAxis& last = axes.back();
    if (axes.size() > 3 && !last.role && last.size <= most_colours && axes[axes.size() - 2].size > most_colours) {
        last.role = AxisRole::channel;
    }
    for (const AxisRole role : {AxisRole::x, AxisRole::y, AxisRole::z}) {
        const auto named = std::ranges::count(axes, role, &NamedAxis::role);
        if (named > 1) throw Error("two axes of the array have the same name");
        if (named == 1 || role == AxisRole::z) continue;
        const auto free = std::find_if(axes.rbegin(), axes.rend(), [](const NamedAxis& axis) { return !axis.role; });
        if (free == axes.rend()) throw Error("the array has fewer than two axes in space");
        free->role = role;
    }
}

struct Transform {
    std::vector<double> scale;
    std::vector<double> shift;
    bool stated = false;

    void append(const std::optional<JsonField>& steps) {
        for (const JsonField& step : items_of(steps)) {
            const std::string kind = text_of(step, "type");
            if (kind == "identity") continue;
            if (kind != "scale" && kind != "translation") step.at("type").expected(R"("scale" or "translation")");
            const std::vector<JsonField> values = step.at(kind).tuple(scale.size(), "one number for each axis");
            for (std::size_t axis = 0; axis < scale.size(); ++axis) {
                const double value = values[axis].number();
                shift[axis] = kind == "scale" ? shift[axis] * value : shift[axis] + value;
                if (kind == "scale") scale[axis] *= value;
            }
            stated = true;
        }
    }
};

void place_level(const JsonField& multiscale, std::size_t level, std::span<const AxisRole> roles, VolumeInfo& info) {
    Transform transform{std::vector(roles.size(), 1.0), std::vector(roles.size(), 0.0)};
    transform.append(items_of(multiscale.at("datasets")).at(level).find("coordinateTransformations"));
    transform.append(multiscale.find("coordinateTransformations"));
    if (!transform.stated) return;

    const std::vector<JsonField> axes = items_of(multiscale.find("axes"));
    std::array<Length, 3> steps;
    glm::dvec3 origin(0);
    for (std::size_t axis = 0; axis < roles.size(); ++axis) {
        if (roles[axis] > AxisRole::z) continue;
        const bool described = axis < axes.size() && axes[axis].value().is_object();
        steps.at(static_cast<std::size_t>(roles[axis])) = {transform.scale[axis],
                                                           described ? text_of(axes[axis], "unit") : ""};
        origin[static_cast<int>(roles[axis])] = transform.shift[axis];
    }
    calibrate(info, steps);
    for (int axis = 0; axis < 3; ++axis) {
        info.index_to_world[3][axis] =
            origin[axis] * unit_ratio(steps.at(static_cast<std::size_t>(axis)).unit, steps[0].unit);
    }
    // The format demands a scale, so writers that know none put ones.
    if (steps[0].unit.empty() && info.spacing() == glm::dvec3(1)) info.spacing_known = false;
}

// How to show an image is only advice, and writers take liberties with it: what is malformed is passed over.

const nlohmann::json& member(const nlohmann::json& object, const char* key) {
    static const nlohmann::json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

std::string text_or_nothing(const nlohmann::json& value) { return value.is_string() ? value.get<std::string>() : ""; }

std::optional<glm::dvec3> hex_colour(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    std::uint32_t rgb = 0;
    if (text.size() < 6) return std::nullopt;
    text = text.substr(0, 6);  // An opacity may follow.
    std::from_chars(text.data(), text.data() + text.size(), rgb, 16);
    if (rgb == 0) return std::nullopt;
    return glm::dvec3(rgb >> 16U, rgb >> 8U & 0xFFU, rgb & 0xFFU) / 255.0;
}

void read_channels(const nlohmann::json& omero, VolumeInfo& info) {
    const nlohmann::json& channels = member(omero, "channels");
    if (!channels.is_array() || std::ssize(channels) != info.channels) return;
    const bool grey = info.channels == 1 && member(member(omero, "rdefs"), "model") == "greyscale";
    for (const nlohmann::json& channel : channels) {
        ChannelInfo& described = info.channel_info.emplace_back();
        described.name = text_or_nothing(member(channel, "label"));
        if (!grey) described.colour = hex_colour(text_or_nothing(member(channel, "color")));
        const nlohmann::json& start = member(member(channel, "window"), "start");
        const nlohmann::json& end = member(member(channel, "window"), "end");
        if (start.is_number() && end.is_number() && start < end)
            described.window = {start.get<double>(), end.get<double>()};
    }
}

void read_labels(const nlohmann::json& settings, VolumeInfo& info) {
    info.kind = VolumeKind::labels;
    std::map<std::int64_t, LabelInfo> labels;
    for (const char* list : {"colors", "properties"}) {
        for (const nlohmann::json& entry : member(settings, list)) {
            const nlohmann::json& value = member(entry, "label-value");
            if (!value.is_number_integer() || value == 0) continue;
            LabelInfo& label = labels[value.get<std::int64_t>()];
            label.value = value.get<std::int64_t>();
            for (const char* key : {"name", "label-name", "class"}) {
                if (label.name.empty()) label.name = text_or_nothing(member(entry, key));
            }
            const nlohmann::json& rgba = member(entry, "rgba");
            if (rgba.is_array() && rgba.size() >= 3 && std::ranges::all_of(rgba, &nlohmann::json::is_number)) {
                const glm::dvec3 colour(rgba[0].get<double>(), rgba[1].get<double>(), rgba[2].get<double>());
                label.colour = glm::clamp(colour / 255.0, 0.0, 1.0);
            }
        }
    }
    for (auto& [value, label] : labels) info.labels.push_back(std::move(label));
}

}  // namespace

std::vector<std::string> level_paths(const Node& image) {
    std::vector<std::string> paths;
    if (const std::optional<JsonField> multiscale = multiscale_of(image)) {
        constexpr std::size_t most_levels = 256;  // Each has its metadata read, and all may name the same.
        for (const JsonField& dataset : multiscale->at("datasets").list(most_levels))
            paths.push_back(dataset.at("path").text());
    }
    return paths;
}

std::string image_name(const Node& image) {
    const std::optional<JsonField> multiscale = multiscale_of(image);
    return multiscale ? text_or_nothing(member(multiscale->value(), "name")) : "";
}

std::vector<AxisRole> read_axes(const Node& image, const Node& array, VolumeInfo& info) {
    const std::vector<std::int64_t> shape = sizes_of(array.array()->at("shape"));
    if (shape.size() < 2) throw Error("the array has fewer than two axes");
    const std::vector<JsonField> descriptions = axis_descriptions(image, array, shape.size());
    std::vector<NamedAxis> axes;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        // Before 0.3, OME-Zarr had always these five.
        const bool fixed = descriptions.empty() && shape.size() == 5 && multiscale_of(image);
        const auto unstated = fixed ? role_named(std::string_view("tczyx").substr(i, 1)) : std::nullopt;
        axes.push_back({descriptions.empty() ? unstated : stated_role(descriptions[i]), shape[i]});
    }
    settle_space_axes(axes);
    const StorageOrder order = guess_axis_roles(axes, info.notes);
    set_sizes(info, order);
    std::vector<AxisRole> roles;
    std::transform(order.rbegin(), order.rend(), std::back_inserter(roles),
                   [](const StoredAxis& axis) { return axis.role; });
    return roles;
}

void describe_image(const Node& image, std::size_t level, std::span<const AxisRole> roles, VolumeInfo& info) {
    if (const std::optional<JsonField> multiscale = multiscale_of(image)) place_level(*multiscale, level, roles, info);
    if (const std::optional<JsonField> omero = image.attribute("omero")) read_channels(omero->value(), info);
    if (const std::optional<JsonField> labels = image.attribute("image-label")) read_labels(labels->value(), info);
    if (const std::optional<JsonField> own = image.attribute(own_attribute_name)) read_own_attribute(*own, info);
}

}  // namespace raylume::zarr
