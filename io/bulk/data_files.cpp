#include "io/bulk/data_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "scene/error.h"

namespace raylume {
namespace fs = std::filesystem;
namespace {

/// The system ends a name at a zero byte, so one inside it would lead to another file. At its end they are padding.
fs::path path_beside(const fs::path& header, std::string_view name) {
    name = name.substr(0, name.find_last_not_of('\0') + 1);
    if (name.find('\0') != std::string_view::npos) {
        throw Error(fmt::format("the file name {} holds a zero byte", header_text::quote(name)));
    }
    return header.parent_path() / name;
}

/// A few bytes of header can name a million files, so they are looked for before their paths fill memory.
void add_file(std::vector<fs::path>& files, const fs::path& header, std::string_view name) {
    constexpr std::size_t longest_name = 4096;
    constexpr std::size_t taken_on_trust = 64;
    if (name.size() > longest_name) throw Error(fmt::format("{} is too long a file name", header_text::quote(name)));
    files.push_back(path_beside(header, name));
    if (files.size() % taken_on_trust != 0) return;
    std::error_code unknown;
    const auto missing = [&](const fs::path& file) { return !fs::exists(file, unknown); };
    if (missing(files.back())) throw FileError(*std::ranges::find_if(files, missing), "No such file or directory");
}

}  // namespace

std::optional<fs::path> find_beside(const fs::path& header, std::string_view name) {
    fs::path exact = path_beside(header, name);
    std::error_code failure;
    if (fs::exists(exact, failure)) return exact;
    const std::string wanted = header_text::lower(exact.filename().string());
    for (const auto& entry : fs::directory_iterator(exact.has_parent_path() ? exact.parent_path() : ".", failure)) {
        const fs::path found = entry.path().filename();
        if (header_text::lower(found.string()) == wanted) return exact.parent_path() / found;
    }
    return std::nullopt;
}

fs::path data_file_path(const fs::path& header, std::string_view name) {
    return find_beside(header, name).value_or(path_beside(header, name));
}

std::vector<fs::path> numbered_files(const fs::path& header, std::string_view pattern, std::int64_t first,
                                     std::int64_t last, std::int64_t step, std::size_t wanted) {
    const std::size_t percent = std::min(pattern.find('%'), pattern.size());
    const std::size_t letter = pattern.find_first_not_of(".0123456789", percent + 1);
    if (letter == std::string_view::npos || letter - percent > 4 ||
        (pattern[letter] != 'd' && pattern[letter] != 'i')) {
        throw Error(fmt::format("the file pattern {} needs a number field such as %03d", header_text::quote(pattern)));
    }
    const std::string_view flags = pattern.substr(percent + 1, letter - percent - 1);
    const bool zeros = flags.starts_with('0') || flags.starts_with('.');
    const std::int64_t width = header_text::to_integer(flags.substr(zeros ? 1 : 0)).value_or(0);

    const bool small = std::in_range<int>(first) && std::in_range<int>(last) && std::in_range<int>(step);
    const std::int64_t count = small && step != 0 ? (last - first + step) / step : 0;
    if (count < 1 || count > most_data_files) {
        throw Error(fmt::format("the file numbers {} to {} in steps of {} do not give 1 to {} files", first, last, step,
                                most_data_files));
    }
    std::vector<fs::path> files;
    for (std::int64_t i = 0; i < count && files.size() < wanted; ++i) {
        const std::int64_t number = first + i * step;
        const std::string digits = zeros ? fmt::format("{:0{}}", number, width) : fmt::format("{:{}}", number, width);
        add_file(files, header, fmt::format("{}{}{}", pattern.substr(0, percent), digits, pattern.substr(letter + 1)));
    }
    return files;
}

std::vector<fs::path> listed_files(const fs::path& header, std::span<const std::string> names) {
    if (std::ssize(names) > most_data_files) {
        throw Error(fmt::format("it lists more than the limit of {} files", most_data_files));
    }
    std::vector<fs::path> files;
    for (const std::string& name : names) add_file(files, header, name);
    return files;
}

}  // namespace raylume
