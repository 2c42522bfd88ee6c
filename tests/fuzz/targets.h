#pragma once
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "io/pyramid/tile_store.h"

namespace raylume::fuzz {

/// So small that a header which asks for much is refused quickly.
inline constexpr std::uint64_t fuzzing_budget = 16U << 20U;

/// A cached pyramid is read only as that of one volume.
inline PyramidShape fuzzed_pyramid_shape() { return {VoxelType::uint8, {{8, 8, 8}, {4, 4, 4}, {2, 2, 2}}}; }
inline constexpr const char* fuzzed_pyramid_identity = "fuzzed";

struct Input {
    std::filesystem::path folder;
    std::filesystem::path file;  ///< The first in the folder's bundle.
    std::span<const std::string_view> arguments;
};

/// One parser, and the use of what it has read.
struct Target {
    std::string_view name;
    std::string_view endings;  ///< Between blanks: of the first file's name, in lower case and before any ".gz".
    void (*use)(const Input&);
};

std::span<const Target> targets();

/// Null if there is none.
const Target* target_named(std::string_view name);

/// Unpacks a Bundle into `folder`, which must be empty, and gives it to the target. Returns false if its first file is
/// not the target's kind. Refusing the input is no fault; at a fault it throws std::logic_error, if it gets that far.
bool run(const Target& target, std::string_view bundle, const std::filesystem::path& folder);

}  // namespace raylume::fuzz
