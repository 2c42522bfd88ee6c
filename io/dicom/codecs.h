#pragma once
#include <span>

#include "io/dicom/instance.h"

namespace raylume::dicom {

/// Decodes one compressed frame into `out`, as samples of the allocated size in native byte order. Returns how they
/// lie there, since a codec may undo a colour transform or know its own precision. Throws Error.
PixelFormat decode_frame(Codec codec, std::span<std::byte> data, const PixelFormat& format, std::span<std::byte> out);

}  // namespace raylume::dicom
