#include "io/zarr/own_attribute.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/formats/zarr_writer.h"
#include "io/zarr/node.h"

namespace raylume::zarr {
namespace {

using nlohmann::json;

json json_of(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

json named(const std::string& name, const std::optional<glm::dvec3>& colour) {
    json entry{{"name", name}};
    if (colour) entry["colour"] = json_of(*colour);
    return entry;
}

glm::dvec3 vector_of(const JsonField& field) {
    const std::vector<JsonField> parts = field.tuple(3, "three numbers");
    return {parts[0].number(), parts[1].number(), parts[2].number()};
}

std::optional<glm::dvec3> colour_in(const JsonField& entry) {
    const std::optional<JsonField> colour = entry.find("colour");
    return colour ? std::optional(glm::clamp(vector_of(*colour), 0.0, 1.0)) : std::nullopt;
}

ChannelInfo channel_of(const JsonField& entry) {
    ChannelInfo channel{text_of(entry, "name"), colour_in(entry)};
    if (const std::optional<JsonField> window = entry.find("window")) {
        const std::vector<JsonField> ends = window->tuple(2, "[low, high]");
        channel.window = {ends[0].number(), ends[1].number()};
    }
    return channel;
}

LabelInfo label_of(const JsonField& entry, std::int64_t channels) {
    const JsonField value = entry.at("value");
    if (!value.value().is_number_integer()) value.expected("a whole number");
    return {value.value().get<std::int64_t>(),
            static_cast<std::int64_t>(entry.at("channel").whole(static_cast<std::uint64_t>(channels - 1))),
            text_of(entry, "name"), colour_in(entry)};
}

}  // namespace

json own_attribute(const VolumeInfo& info) {
    json own{{"kind", volume_kind_names.at(static_cast<std::size_t>(info.kind))},
             {"slope", info.slope},
             {"intercept", info.intercept},
             {"spacing_known", info.spacing_known},
             {"anatomical", info.anatomical},
             {"hounsfield", info.hounsfield},
             {"length_unit", info.length_unit},
             {"channels", json::array()}};
    if (!lies_along_axes(info)) {
        for (int axis = 0; axis < 3; ++axis)
            own["directions"].push_back(json_of(glm::dvec3(info.index_to_world[axis]) / info.spacing()[axis]));
        own["origin"] = json_of(glm::dvec3(info.index_to_world[3]));
    }
    for (const auto& [name, colour, window] : info.channel_info) {
        json& entry = own["channels"].emplace_back(named(name, colour));
        if (window && std::isfinite((*window)[0]) && std::isfinite((*window)[1])) entry["window"] = *window;
    }
    for (const auto& [value, channel, name, colour] : info.labels) {
        json& entry = own["labels"].emplace_back(named(name, colour));
        entry["value"] = value;
        entry["channel"] = channel;
    }
    return own;
}

void read_own_attribute(const JsonField& attribute, VolumeInfo& info) {
    if (const std::optional<JsonField> kind = attribute.find("kind")) {
        info.kind = static_cast<VolumeKind>(kind->choice(volume_kind_names));
        // Another program may have taken channels out and copied the attributes.
        if (info.kind == VolumeKind::rgb && info.channels < 3) info.kind = VolumeKind::scalar;
    }
    const auto number = [](const JsonField& field) { return field.number(); };
    read_optional(attribute, "slope", info.slope, number);
    read_optional(attribute, "intercept", info.intercept, number);
    read_optional(attribute, "spacing_known", info.spacing_known, &JsonField::boolean);
    read_optional(attribute, "anatomical", info.anatomical, &JsonField::boolean);
    read_optional(attribute, "hounsfield", info.hounsfield, &JsonField::boolean);
    info.length_unit = text_of(attribute, "length_unit", info.length_unit);
    if (const std::optional<JsonField> directions = attribute.find("directions")) {
        glm::dmat4 to_world(1);
        int axis = 0;
        for (const JsonField& direction : directions->tuple(3, "the directions of x, y and z"))
            to_world[axis++] = glm::dvec4(vector_of(direction), 0);
        to_world[3] = glm::dvec4(vector_of(attribute.at("origin")), 1);
        info.index_to_world = to_world * info.index_to_world;
    }
    if (const std::optional<JsonField> list = attribute.find("channels")) {
        const std::vector<JsonField> channels = items_of(list);
        if (channels.empty() || std::ssize(channels) == info.channels) {
            info.channel_info.clear();
            for (const JsonField& entry : channels) info.channel_info.push_back(channel_of(entry));
        }
    }
    for (const JsonField& entry : items_of(attribute.find("labels")))
        info.labels.push_back(label_of(entry, info.channels));
}

}  // namespace raylume::zarr
