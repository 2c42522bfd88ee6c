#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/bulk/header_text.h"
#include "io/bulk/input_file.h"
#include "io/presets/formats.h"
#include "io/presets/presets.h"
#include "scene/error.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;
using namespace header_text;

constexpr std::uint64_t most_bytes = 32 << 20;

std::string read_text(const fs::path& path) {
    const InputFile file(path);
    if (file.size() > most_bytes) {
        throw FileError(path, fmt::format("is larger than the limit of {} MiB for presets", most_bytes >> 20U));
    }
    if (file.size() == 0) throw FileError(path, "the file is empty");
    std::string text(file.size(), ' ');
    file.read(0, std::as_writable_bytes(std::span(text)));
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

/// ParaView's own list of colour maps has a comma before its closing bracket.
std::string without_trailing_commas(std::string text) {
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            quoted = !quoted;
        } else if (quoted && text[at] == '\\') {
            ++at;
        } else if (!quoted && text[at] == ',') {
            const std::size_t next = text.find_first_not_of(blanks, at + 1);
            if (next != std::string::npos && (text[next] == ']' || text[next] == '}')) text[at] = ' ';
        }
    }
    return text;
}

std::vector<PresetEntry> entries_of(const JsonField& root) {
    if (root.value().is_array()) return paraview_entries(root);
    if (root.find("presets")) return raylume_entries(root);
    if (root.find("volumeProperties")) return slicer_entries(root);
    if (root.find("RGBPoints") || root.find("Points") || root.find("IndexedColors")) return paraview_entries(root);
    if (root.find("volumes")) root.fail("is a scene, not a preset: give it to --like");
    root.fail("is no preset: it has none of 'presets', 'RGBPoints' and 'volumeProperties'");
}

/// A file of any format. Its presets are read one at a time.
class PresetFile {
public:
    PresetFile(const fs::path& path, std::vector<std::string>& warnings) : path_(path) {
        const std::string extension = lower(path.extension().string());
        if (extension == ".json") {
            entries_ = entries_of(json_.emplace(path, without_trailing_commas(read_text(path)), warnings).root());
            if (entries_.empty()) throw FileError(path, "holds no presets");
        } else if (extension == ".vp" || extension == ".clut") {
            text_ = read_text(path);
            read_text_ = extension == ".vp" ? read_slicer_vp : read_mricrogl_clut;
        } else {
            throw FileError(path, "the name of a preset file must end in .json, .vp or .clut");
        }
    }

    [[nodiscard]] std::vector<std::string> names() const {
        if (!json_) return {path_.stem().string()};
        std::vector<std::string> names;
        names.reserve(entries_.size());
        for (const PresetEntry& entry : entries_) {
            names.push_back(entry.name.empty() ? std::to_string(names.size() + 1) : entry.name);
        }
        return names;
    }

    [[nodiscard]] Preset read(std::size_t index) const {
        try {
            return json_ ? entries_[index].read(entries_[index].field) : read_text_(text_);
        } catch (const FileError&) {
            throw;
        } catch (const Error& error) {
            throw FileError(path_, error.what());
        }
    }

private:
    fs::path path_;
    std::optional<JsonFile> json_;
    std::vector<PresetEntry> entries_;
    std::string text_;
    Preset (*read_text_)(std::string_view) = nullptr;
};

std::size_t index_of(std::string_view name, const std::vector<std::string>& names, const fs::path& path) {
    if (name.empty() && names.size() == 1) return 0;
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, lower(name), lower);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    const std::int64_t number = to_integer(name).value_or(0);
    if (number >= 1 && number <= std::ssize(names)) return static_cast<std::size_t>(number - 1);

    std::vector<std::string> quoted;
    quoted.reserve(names.size());
    for (const std::string& other : names)
        quoted.push_back(nlohmann::json(other).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    const std::string cause = name.empty()
                                  ? fmt::format("holds {} presets, so add #NAME to the file's name", names.size())
                                  : fmt::format("has no preset {}", quote(name));
    throw FileError(path, fmt::format("{}; the names are {}", cause, fmt::join(quoted, ", ")));
}

}  // namespace

std::vector<std::string> preset_names(const fs::path& path) {
    std::vector<std::string> ignored_warnings;
    return PresetFile(path, ignored_warnings).names();
}

Preset read_preset(const fs::path& path, std::string_view name, std::vector<std::string>& warnings) {
    const PresetFile file(path, warnings);
    const std::vector<std::string> names = file.names();
    const std::size_t index = index_of(name, names, path);
    Preset preset = file.read(index);
    preset.name = names[index];
    return preset;
}

}  // namespace raylume
