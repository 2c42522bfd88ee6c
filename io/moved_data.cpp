#include "io/moved_data.h"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "io/builtins.h"
#include "io/scene_json.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

using Visit = std::function<void(nlohmann::json& name, const fs::path& file)>;

/// Visits each name of a file, in keyframes too. JsonFile has limited the nesting.
void for_each_file(nlohmann::json& value, const fs::path& folder, const Visit& visit) {
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (item->is_structured()) for_each_file(*item, folder, visit);
        if (!value.is_object() || !item->is_string() || (item.key() != "path" && item.key() != "environment")) continue;
        const fs::path name = item->get<std::string>();
        if (!name.empty() && !is_builtin(name)) visit(*item, resolved(folder / name));
    }
}

nlohmann::json visited(const fs::path& scene_file, std::vector<std::string>& warnings, const Visit& visit) {
    nlohmann::json document = JsonFile(scene_file, warnings).root().value();
    if (document.is_object()) for_each_file(document, resolved(scene_file).parent_path(), visit);
    return document;
}

bool is_there(const fs::path& path) {
    std::error_code unknown;
    return fs::status(path, unknown).type() != fs::file_type::not_found;
}

}  // namespace

std::vector<fs::path> missing_data(const fs::path& scene_file, const Moves& moves) {
    std::vector<fs::path> missing;
    std::set<fs::path> seen;
    std::vector<std::string> ignored_warnings;
    visited(scene_file, ignored_warnings, [&](nlohmann::json& /*name*/, const fs::path& file) {
        if (seen.insert(file).second && !moves.contains(file) && !is_there(file)) missing.push_back(file);
    });
    return missing;
}

Moves follow_move(std::span<const fs::path> missing, const fs::path& found) {
    const fs::path& first = missing.front();
    const fs::path place = resolved(is_there(found / first.filename()) ? found / first.filename() : found);
    Moves moves{{first, place}};
    for (const fs::path& other : missing.subspan(1)) {
        const fs::path as_before =
            (place.parent_path() / other.lexically_relative(first.parent_path())).lexically_normal();
        const fs::path gathered = place.parent_path() / other.filename();
        // Of two scans with one name, the name alone does not say which this is.
        const bool is_unique = std::ranges::count(missing, other.filename(), &fs::path::filename) == 1;
        if (as_before != place && is_there(as_before)) {
            moves[other] = as_before;
        } else if (is_unique && gathered != place && is_there(gathered)) {
            moves[other] = gathered;
        }
    }
    return moves;
}

ScenePart read_moved_scene(const fs::path& scene_file, const Moves& moves, const SceneLoading& loading) {
    auto document = std::make_unique<nlohmann::json>(
        visited(scene_file, loading.warnings, [&](nlohmann::json& name, const fs::path& file) {
            if (const auto move = moves.find(file); move != moves.end()) name = move->second.string();
        }));
    return read_scene(JsonFile(scene_file, std::move(document), loading.warnings), loading);
}

}  // namespace raylume
