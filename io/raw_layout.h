#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "scene/open_options.h"

namespace raylume {

/// Reads "WxHxD:TYPE[:le|be]". Throws Error, which says what is wrong and what is expected.
RawLayout parse_raw_layout(std::string_view text);

/// What parse_raw_layout() reads. Little-endian order goes without saying.
std::string format_raw_layout(const RawLayout& layout);

/// The size of a file with this layout, or nothing if a size is below 1 or past the limits.
std::optional<std::uint64_t> raw_file_size(const RawLayout& layout);

/// What a name such as "skull_256x256x256_uint8.raw" says.
struct RawNameHints {
    std::optional<Extent> size;
    std::optional<VoxelType> type;
    std::endian byte_order = std::endian::little;
};
RawNameHints raw_name_hints(const std::filesystem::path& path);

}  // namespace raylume
