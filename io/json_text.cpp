#include "io/json_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace raylume {
namespace {

std::string on_one_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void append(std::string& text, const Json& value, const std::string& margin) {
    if (!value.is_structured() || value.empty()) {
        text += on_one_line(value);
        return;
    }
    const bool plain = value.is_array() && std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_primitive));
    const std::string inner = margin + "  ";
    text += value.is_array() ? '[' : '{';
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (item != value.begin()) text += plain ? ", " : ",";
        if (!plain) text += inner;
        if (value.is_object()) text += on_one_line(item.key()) + ": ";
        append(text, *item, inner);
    }
    if (!plain) text += margin;
    text += value.is_array() ? ']' : '}';
}

}  // namespace

Json json_of(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

std::string json_text(const Json& value) {
    std::string text;
    append(text, value, "\n");
    return text + '\n';
}

}  // namespace raylume
