#pragma once
#include <memory>
#include <span>

#include "io/bulk/byte_stream.h"

namespace raylume {

/// No deflate stream expands by more than this.
inline constexpr std::uint64_t deflate_best_ratio = 1032;

bool is_gzip(std::span<const std::byte> head);

/// Inflates gzip of any number of members, or zlib.
std::unique_ptr<ByteStream> inflate_stream(std::unique_ptr<ByteStream> compressed);
std::unique_ptr<ByteStream> bzip2_stream(std::unique_ptr<ByteStream> compressed);

/// Inflates a whole gzip or zlib buffer, which must fill `out` exactly. Throws Error.
void inflate_buffer(std::span<const std::byte> compressed, std::span<std::byte> out);

}  // namespace raylume
