#pragma once
#include <memory>

#include "io/bulk/byte_stream.h"
#include "scene/voxel_type.h"

namespace raylume {

/// Turns written numbers into voxels in native byte order. Read whole voxels from it.
std::unique_ptr<ByteStream> number_stream(std::unique_ptr<ByteStream> text, VoxelType type);

/// Two hexadecimal digits a byte, with blanks anywhere.
std::unique_ptr<ByteStream> hex_stream(std::unique_ptr<ByteStream> text);

/// Base64 with blanks anywhere, which may go on after padding. It ends at a '<'.
std::unique_ptr<ByteStream> base64_stream(std::unique_ptr<ByteStream> text);

}  // namespace raylume
