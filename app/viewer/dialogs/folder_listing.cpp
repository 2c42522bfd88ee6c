#include "app/viewer/dialogs/folder_listing.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "io/builtins.h"
#include "io/bulk/header_text.h"
#include "io/natural_order.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extension) {
    return header_text::lower(path.filename().string()).ends_with(extension);
}

}  // namespace

std::vector<FolderEntry> list_folder(const fs::path& folder, std::string_view extension, Progress& progress) {
    std::vector<std::tuple<bool, std::string, std::string, std::uint64_t>> rows;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        progress.throw_if_cancelled();
        std::error_code unreadable;
        const std::string name = entry->path().filename().string();
        const bool is_file = !entry->is_directory(unreadable);
        if (name.starts_with('.') || (is_file && !has_extension(name, extension))) continue;
        const std::uint64_t bytes = is_file ? entry->file_size(unreadable) : 0;
        rows.emplace_back(is_file, natural_key(name), name, unreadable ? 0 : bytes);
    }
    if (error) throw FileError(folder, error.message());

    std::ranges::sort(rows);
    std::vector<FolderEntry> entries;
    entries.reserve(rows.size());
    for (const auto& [is_file, key, name, bytes] : rows) entries.push_back({name, !is_file, bytes});
    return entries;
}

fs::path home_folder() {
    const char* home = std::getenv("HOME");
    return home != nullptr ? home : "/";
}

fs::path typed_path(const fs::path& folder, std::string_view typed) {
    if (typed.size() > 2 && typed.front() == typed.back() && (typed.front() == '"' || typed.front() == '\'')) {
        typed = typed.substr(1, typed.size() - 2);
    }
    if (is_builtin(typed)) return typed;
    if (typed == "~") return home_folder();
    const fs::path path =
        (typed.starts_with("~/") ? home_folder() / typed.substr(2) : folder / typed).lexically_normal();
    return path.has_filename() ? path : path.parent_path();
}

fs::path with_extension(fs::path path, std::string_view extension) {
    if (!has_extension(path, extension)) path += extension;
    return path;
}

}  // namespace raylume::viewer
