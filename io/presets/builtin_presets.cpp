#include <fmt/format.h>

#include "embedded/preset_colour_maps.h"
#include "embedded/preset_looks.h"
#include "io/bulk/header_text.h"
#include "io/presets/formats.h"
#include "io/presets/presets.h"
#include "scene/error.h"

namespace raylume {
namespace {

std::vector<Preset> read_embedded(std::string_view text) {
    std::vector<std::string> warnings;
    const JsonFile file("the built-in presets", text, warnings);
    std::vector<Preset> presets;
    for (const PresetEntry& entry : raylume_entries(file.root())) {
        presets.push_back(entry.read(entry.field));
        presets.back().name = entry.name;
    }
    return presets;
}

const Preset* builtin_named(std::string_view name) {
    for (const std::span<const Preset> presets : {builtin_presets(), builtin_colour_maps()}) {
        for (const Preset& preset : presets) {
            if (preset.name == header_text::lower(name)) return &preset;
        }
    }
    return nullptr;
}

std::string listed(std::span<const Preset> presets) {
    std::vector<std::string_view> names;
    for (const Preset& preset : presets) names.emplace_back(preset.name);
    return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

std::span<const Preset> builtin_presets() {
    static const std::vector<Preset> presets = read_embedded(embedded::preset_looks());
    return presets;
}

std::span<const Preset> builtin_colour_maps() {
    static const std::vector<Preset> presets = read_embedded(embedded::preset_colour_maps());
    return presets;
}

void check_preset_request(std::string_view request) {
    if (request.find_first_of("./") != std::string_view::npos || builtin_named(request) != nullptr) return;
    throw Error(fmt::format("{} is not a preset file, a look ({}) or a colour map ({})", header_text::quote(request),
                            listed(builtin_presets()), listed(builtin_colour_maps())));
}

Preset find_preset(std::string_view request, std::vector<std::string>& warnings) {
    check_preset_request(request);
    if (const Preset* builtin = builtin_named(request)) return *builtin;
    // Both a file's name and a preset's may hold a '#', so the file is the longest start that exists.
    for (std::size_t end = request.size(); end != 0 && end != std::string_view::npos;
         end = request.rfind('#', end - 1)) {
        std::error_code absent;
        if (std::filesystem::exists(request.substr(0, end), absent)) {
            return read_preset(request.substr(0, end), request.substr(std::min(end + 1, request.size())), warnings);
        }
    }
    return read_preset(request.substr(0, request.rfind('#')), {}, warnings);
}

}  // namespace raylume
