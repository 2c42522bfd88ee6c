#include "app/viewer/dialogs/folder_listing.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "io/builtins.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

std::string lower_case(std::string text) {
    for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

bool has_extension(const fs::path& path, std::string_view extension) {
    return lower_case(path.filename().string()).ends_with(extension);
}

/// Pads numbers with zeros, so that plain comparison puts them in order.
std::string sort_key(const std::string& name) {
    constexpr std::size_t padded = 20;
    std::string key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        if (digits > 0 && digits < padded) key.append(padded - digits, '0');
        key.append(name, at, std::max<std::size_t>(digits, 1));
        at += std::max<std::size_t>(digits, 1);
    }
    return lower_case(key);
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
        rows.emplace_back(is_file, sort_key(name), name, unreadable ? 0 : bytes);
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
