#pragma once
#include <bit>
#include <memory>
#include <string>

#include "io/bulk/byte_stream.h"

namespace raylume {

/// How a VTK XML file wraps each array of binary data.
struct VtiWrapping {
    std::endian byte_order = std::endian::little;
    std::size_t word_bytes = 4;  ///< Of the counts in front of an array.
    std::string compressor;      ///< VTK's class name, or empty.
    std::uint64_t file_size = 0;
};

/// Takes the counts from the front of `stored`, checks them against `bytes`, and returns the array's own bytes.
/// Compressed blocks are decoded on all cores. Throws Error.
std::unique_ptr<ByteStream> unwrap_vti_array(std::unique_ptr<ByteStream> stored, const VtiWrapping& wrapping,
                                             std::uint64_t bytes);

}  // namespace raylume
