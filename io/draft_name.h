#pragma once
#include <fmt/format.h>

#include <filesystem>
#include <random>

namespace raylume {

/// A hidden name in the same folder, and so on the same file system, for what is renamed to `target` once it is whole.
inline std::filesystem::path draft_name_beside(const std::filesystem::path& target) {
    std::random_device random;
    return target.parent_path() / fmt::format(".raylume-{:08x}{:08x}", random(), random());
}

}  // namespace raylume
