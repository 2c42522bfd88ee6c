#include "app/viewer/looks.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/scene_edits.h"
#include "io/presets/presets.h"
#include "scene/default_look.h"

namespace raylume::viewer {
namespace {

using Warnings = std::vector<std::string>;

constexpr const char* cannot_apply = "Cannot apply the preset";

}  // namespace

Looks::Restyle Looks::from_data() const {
    return [mode = session_.document.scene.mode](const Layer& layer, Progress& progress, Warnings& /*warnings*/) {
        return with_default_look(layer, mode, progress);
    };
}

Looks::Restyle Looks::look_of(const Preset& preset) {
    return [preset](const Layer& layer, Progress& progress, Warnings& /*warnings*/) {
        return with_preset(layer, preset, progress);
    };
}

Looks::Restyle Looks::look_of(const PresetList& list, std::size_t index) {
    // Of several with one name, only a number reaches the later ones.
    const bool is_unique = std::ranges::count(list.names, list.names[index]) == 1;
    const std::string name = is_unique ? list.names[index] : std::to_string(index + 1);
    return [file = list.file, name](const Layer& layer, Progress& progress, Warnings& warnings) {
        return with_preset(layer, read_preset(file, name, warnings), progress);
    };
}

void Looks::choose_from_data() { restyle(from_data()); }

void Looks::apply(const Preset& preset) { restyle(look_of(preset)); }

void Looks::apply(const PresetList& list, std::size_t index) { restyle(look_of(list, index)); }

void Looks::restyle(const Restyle& how) {
    const Layer* selected = session_.document.selected_layer();
    if (selected == nullptr) return session_.tell(cannot_apply, "A preset needs a volume. Open one first.");
    job_.start(
        [this, how, layer = *selected](Progress& progress) {
            Warnings warnings;
            Layer styled = how(layer, progress, warnings);
            return [this, layer, styled = std::move(styled), warnings] {
                Document& document = session_.document;
                // Time may have moved on meanwhile.
                const auto is_it = [&](Layer now) {
                    now.frame = layer.frame;
                    return now == layer;
                };
                const auto place = std::ranges::find_if(document.scene.volumes, is_it);
                if (place == document.scene.volumes.end()) return;
                // Another layer may be its twin.
                Layer& changed = is_it(*document.selected_layer()) ? *document.selected_layer() : *place;
                const std::int64_t frame = changed.frame;
                changed = styled;
                changed.frame = frame;
                document.notes.insert(document.notes.end(), warnings.begin(), warnings.end());
            };
        },
        [this](const std::string& cause) { session_.tell(cannot_apply, cause); });
}

void Looks::open(const std::filesystem::path& path) {
    job_.start(
        [this, path](Progress& /*progress*/) {
            return [this, list = PresetList{path, preset_names(path)}] { session_.offered_presets = list; };
        },
        [this](const std::string& cause) { session_.tell(cannot_apply, cause); });
}

void Looks::save(const std::filesystem::path& path) {
    const Layer* layer = session_.document.selected_layer();
    if (layer == nullptr) return;
    try {
        OutputFile file(path);
        write_presets(std::array{preset_of(*layer, path.stem().string())}, file);
        file.commit();
        session_.set_status(fmt::format("Saved {}", short_name(path)));
    } catch (const std::exception& failure) {
        session_.tell("Cannot save the preset", describe(failure));
    }
}

}  // namespace raylume::viewer
