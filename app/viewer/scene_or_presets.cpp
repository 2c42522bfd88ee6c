#include "app/viewer/scene_or_presets.h"

#include <exception>

#include "app/viewer/dialogs/folder_listing.h"
#include "io/json_field.h"
#include "io/presets/presets.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extension) { return with_extension(path, extension) == path; }

/// Our own preset files have a version, and so load as scenes with nothing in them.
bool holds_own_presets(const fs::path& path, const Scene& scene) {
    std::vector<std::string> ignored_warnings;
    return holds_nothing(scene) && JsonFile(path, ignored_warnings).root().find("presets").has_value();
}

}  // namespace

std::variant<LoadedScene, PresetList> load_scene_or_presets(std::span<const fs::path> inputs,
                                                            const LoadRequest& request, Progress& progress) {
    const fs::path& file = inputs.front();
    const auto ends_in = [&](std::string_view extension) {
        return inputs.size() == 1 && has_extension(file, extension);
    };
    if (ends_in(".vp") || ends_in(".clut")) return PresetList{file, preset_names(file)};
    if (!ends_in(".json")) return load_scene(inputs, request, progress);

    std::exception_ptr no_scene;
    try {
        LoadedScene loaded = load_scene(inputs, request, progress);
        if (!holds_own_presets(file, loaded.scene)) return loaded;
    } catch (const FileError&) {
        no_scene = std::current_exception();
    }
    try {
        return PresetList{file, preset_names(file)};
    } catch (const FileError&) {
        if (no_scene) std::rethrow_exception(no_scene);
        throw;
    }
}

}  // namespace raylume::viewer
