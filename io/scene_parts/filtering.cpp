#include "io/scene_parts/filtering.h"

#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

namespace raylume {
namespace {

std::optional<Shell> read_shell(const JsonField& field) {
    if (field.value().is_boolean()) return field.boolean() ? std::optional(Shell()) : std::nullopt;
    if (!field.value().is_object()) field.expected("true, false or an object");
    field.warn_of_keys_other_than({"opacity", "colour"});
    Shell shell;
    if (const auto opacity = field.find("opacity")) shell.opacity = opacity->number(0, 1);
    if (const auto colour = field.find("colour")) {
        const std::vector<JsonField> parts = colour->tuple(3, "[r, g, b]");
        shell.colour = {parts[0].number(0, 1), parts[1].number(0, 1), parts[2].number(0, 1)};
    }
    return shell;
}

}  // namespace

void read_filtering(const JsonField& volume, Layer& layer) {
    read_optional(volume, "cubic", layer.cubic, &JsonField::boolean);
    read_optional(volume, "shell", layer.shell, read_shell);
}

void write_filtering(const Layer& layer, Json& volume) {
    volume["cubic"] = layer.cubic;
    if (layer.shell) volume["shell"] = {{"opacity", layer.shell->opacity}, {"colour", json_of(layer.shell->colour)}};
}

}  // namespace raylume
