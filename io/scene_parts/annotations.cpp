#include "io/scene_parts/annotations.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/scene_parts/geometry.h"

namespace raylume {
namespace {

Ruler read_ruler(const JsonField& field) {
    field.warn_of_keys_other_than({"from", "to"});
    return {read_point(field.at("from")), read_point(field.at("to"))};
}

/// A year typed after --set arrives as a number.
std::string read_caption_text(const JsonField& field) {
    const nlohmann::json& value = field.value();
    if (!value.is_string() && !value.is_number()) field.expected("text in quotes");
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (text.size() > longest_caption) field.fail(fmt::format("is longer than the limit of {} bytes", longest_caption));
    return text;
}

Caption read_caption(const JsonField& field) {
    if (field.value().is_primitive()) return {read_caption_text(field)};
    field.warn_of_keys_other_than({"text", "place", "size"});
    Caption caption{read_caption_text(field.at("text"))};
    if (const auto place = field.find("place")) {
        const std::vector<JsonField> parts = place->tuple(2, "[across, down]");
        caption.place = {parts[0].number(0, 1), parts[1].number(0, 1)};
    }
    if (const auto size = field.find("size")) caption.size = size->number(least_caption_size, greatest_caption_size);
    return caption;
}

template <typename Item>
void append_up_to(std::vector<Item>& items, const std::vector<Item>& more, std::size_t most) {
    items.insert(items.end(), more.begin(), more.end());
    if (items.size() > most) items.resize(most);
}

}  // namespace

Annotations read_annotations(const JsonField& field) {
    field.warn_of_keys_other_than({"scale_bar", "colour_bar", "letters", "rulers", "captions"});
    Annotations annotations;
    read_optional(field, "scale_bar", annotations.scale_bar, &JsonField::boolean);
    read_optional(field, "colour_bar", annotations.colour_bar, &JsonField::boolean);
    read_optional(field, "letters", annotations.letters, &JsonField::boolean);
    for (const JsonField& item : list_at(field, "rulers", most_rulers)) annotations.rulers.push_back(read_ruler(item));
    for (const JsonField& item : list_at(field, "captions", most_captions)) {
        annotations.captions.push_back(read_caption(item));
    }
    return annotations;
}

Json annotations_json(const Annotations& annotations) {
    Json json{{"scale_bar", annotations.scale_bar},
              {"colour_bar", annotations.colour_bar},
              {"letters", annotations.letters},
              {"rulers", Json::array()},
              {"captions", Json::array()}};
    for (const auto& [from, to] : annotations.rulers) {
        json["rulers"].push_back({{"from", json_of(from)}, {"to", json_of(to)}});
    }
    for (const auto& [text, place, size] : annotations.captions) {
        json["captions"].push_back({{"text", text}, {"place", {place.x, place.y}}, {"size", size}});
    }
    return json;
}

void add_annotations(Annotations& annotations, const Annotations& more) {
    annotations.scale_bar |= more.scale_bar;
    annotations.colour_bar |= more.colour_bar;
    annotations.letters |= more.letters;
    append_up_to(annotations.rulers, more.rulers, most_rulers);
    append_up_to(annotations.captions, more.captions, most_captions);
}

}  // namespace raylume
