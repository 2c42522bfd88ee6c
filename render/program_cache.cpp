#include "render/program_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <vector>
#include "render/user_folder.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

std::string file_name(const ProgramKey& key) {
    return digest(digest(key.device) + digest(key.driver) + digest(key.options)) + digest(key.source);
}

/// The line before the binary. It holds the key too, so a file under another's name counts as damaged.
std::string seal(const ProgramKey& key, std::string_view binary) {
    return fmt::format("raylume program {} {} {}\n", file_name(key), binary.size(), digest(binary));
}

void remove_oldest(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    std::error_code error;
    for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator();
         file.increment(error)) {
        files.emplace_back(file->last_write_time(error), file->path());
    }
    std::ranges::sort(files, std::greater());
    for (std::size_t i = ProgramCache::most_programs; i < files.size(); ++i) fs::remove(files[i].second, error);
}

}  // namespace

fs::path ProgramCache::default_folder() {
    const std::optional<fs::path> cache = user_folder("XDG_CACHE_HOME", ".cache");
    return cache ? *cache / "programs" : fs::path();
}

ProgramCache::ProgramCache(fs::path folder) : folder_(std::move(folder)) {}

std::optional<std::string> ProgramCache::load(const ProgramKey& key) const {
    if (folder_.empty()) return std::nullopt;
    std::ostringstream stream;
    stream << std::ifstream(folder_ / file_name(key), std::ios::binary).rdbuf();
    const std::string_view contents = stream.view();
    const std::size_t line_end = contents.find('\n');
    if (line_end == std::string_view::npos) return std::nullopt;
    const std::string_view binary = contents.substr(line_end + 1);
    if (!contents.starts_with(seal(key, binary))) return std::nullopt;
    return std::string(binary);
}

void ProgramCache::store(const ProgramKey& key, std::string_view binary) const {
    if (folder_.empty() || binary.empty()) return;
    std::error_code error;
    fs::create_directories(folder_, error);
    std::random_device random;
    const fs::path draft = folder_ / fmt::format("draft-{:08x}{:08x}", random(), random());
    std::ofstream file(draft, std::ios::binary);
    file << seal(key, binary) << binary;
    file.close();
    if (file) fs::rename(draft, folder_ / file_name(key), error);
    fs::remove(draft, error);
    remove_oldest(folder_);
}

}  // namespace raylume
