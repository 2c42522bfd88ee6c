#include "app/viewer/keeping/settings.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/viewer/keeping/folder_lock.h"
#include "io/json_field.h"
#include "io/json_text.h"
#include "io/output_file.h"
#include "render/user_folder.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

constexpr int settings_version = 1;
constexpr const char* file_name = "settings.json";
constexpr std::array<std::string_view, 2> turning_names{"trackball", "turntable"};

class NewerSettings : public FileError {
public:
    explicit NewerSettings(const fs::path& file)
        : FileError(file, "a newer raylume wrote these settings, so they are neither used nor changed") {}
};

struct Stored {
    Settings settings;
    Json json = Json::object();  ///< With any keys that this version does not know.
};

Stored read_file(const fs::path& path) {
    std::error_code unknown;
    if (!fs::exists(path, unknown)) return {};
    std::vector<std::string> ignored_warnings;
    const JsonFile file(path, ignored_warnings);
    const JsonField root = file.root();
    if (root.at("version").positive() > settings_version) throw NewerSettings(path);

    Settings settings;
    if (const auto recent = root.find("recent_files")) {
        constexpr std::size_t most_listed = 1000;
        for (const JsonField& item : recent->list(most_listed)) {
            if (settings.recent_files.size() < most_recent_files) settings.recent_files.emplace_back(item.text());
        }
    }
    if (const auto window = root.find("window_size")) {
        constexpr double largest_side = 16384;
        const std::vector<JsonField> sides = window->tuple(2, "[width, height]");
        settings.window_size = {static_cast<int>(sides[0].number(1, largest_side)),
                                static_cast<int>(sides[1].number(1, largest_side))};
    }
    if (const auto turning = root.find("turning")) settings.turntable = turning->choice(turning_names) == 1;
    read_optional(root, "orientation_cube", settings.orientation_cube, &JsonField::boolean);
    return {settings, Json(root.value())};
}

void write_file(Stored stored, const fs::path& path) {
    const Settings& settings = stored.settings;
    Json& json = stored.json;
    json["version"] = settings_version;
    json["recent_files"] = Json::array();
    for (const fs::path& recent : settings.recent_files) {
        // JSON cannot hold a name that is not UTF-8.
        const Json name = recent.string();
        if (Json::parse(json_text(name)) == name) json["recent_files"].push_back(name);
    }
    if (settings.window_size) json["window_size"] = *settings.window_size;
    json["turning"] = turning_names.at(settings.turntable ? 1 : 0);
    json["orientation_cube"] = settings.orientation_cube;

    OutputFile file(path);
    file.write(json_text(json));
    file.commit();
}

fs::path moved_aside(const fs::path& path) {
    for (int number = 1;; ++number) {
        fs::path aside = path.parent_path() / fmt::format("settings.damaged-{}.json", number);
        if (fs::exists(aside)) continue;
        fs::rename(path, aside);
        return aside;
    }
}

}  // namespace

void put_first(std::vector<fs::path>& recent_files, const fs::path& file) {
    std::erase(recent_files, file);
    recent_files.insert(recent_files.begin(), file);
    if (recent_files.size() > most_recent_files) recent_files.resize(most_recent_files);
}

std::optional<fs::path> config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }

Settings read_settings(const fs::path& folder, std::vector<std::string>& warnings) {
    try {
        return read_file(folder / file_name).settings;
    } catch (const FileError& failure) {
        warnings.emplace_back(failure.what());
        return {};
    }
}

void change_settings(const fs::path& folder, const std::function<void(Settings&)>& change,
                     std::vector<std::string>& warnings) {
    fs::create_directories(folder);
    const std::unique_ptr<FolderLock> lock = FolderLock::take(folder);
    const fs::path path = folder / file_name;
    Stored stored;
    try {
        stored = read_file(path);
    } catch (const NewerSettings&) {
        throw;
    } catch (const FileError&) {
        warnings.push_back(fmt::format("the damaged settings are kept as {}", moved_aside(path).string()));
    }
    change(stored.settings);
    write_file(std::move(stored), path);
}

}  // namespace raylume::viewer
