#pragma once
#include <array>
#include <bit>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/zarr/node.h"
#include "scene/voxel_type.h"

namespace raylume::zarr {

/// One number for each axis of an array, in the array's own order.
using Indices = std::vector<std::int64_t>;

enum class Compressor : std::uint8_t { none, deflate, blosc, zstd };

/// How a run of numbers was turned into stored bytes.
struct Coding {
    std::endian byte_order = std::endian::little;
    std::size_t inner_checksums = 0;  ///< Added before compression.
    Compressor compressor = Compressor::none;
    std::size_t outer_checksums = 0;
};

/// Many chunks in one file, with an index.
struct Sharding {
    Indices chunks_per_shard;
    Indices index_strides;
    Coding index_coding;
    bool index_at_start = false;
};

/// Where the chunks of an array are, and how they are coded. With sharding, "chunk" means the inner one.
struct ArrayLayout {
    std::filesystem::path folder;
    Indices shape;
    Indices chunk_shape;
    Indices strides;  ///< Within a decoded chunk, in values.
    VoxelType type = VoxelType::uint8;
    std::array<std::byte, 8> fill{};  ///< The value of what was never written, in native byte order.
    Coding coding;
    std::optional<Sharding> sharding;
    std::string key_prefix;
    std::string separator;
};

/// Throws FileError for a type or codec that is not supported, and Error for sizes that overflow.
ArrayLayout read_array_layout(const Node& array);

/// The strides of a block whose last axis runs fastest.
Indices row_major_strides(const Indices& shape);

}  // namespace raylume::zarr
