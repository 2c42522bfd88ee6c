#include "io/formats/unread_formats.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/header_text.h"

namespace raylume {

std::optional<std::string> advice_on_unread_format(std::string_view extension) {
    struct Unread {
        std::string_view extensions;
        std::string_view advice;
    };
    constexpr Unread formats[] = {
        {".zip .npz .tar .tgz .7z .rar .bz2 .xz .zst", "unpack it first"},
        {".jpg .jpeg .bmp .gif .webp .jp2", "save the slices as PNG or TIFF, and open their folder"},
        {".czi .lif .nd2 .oib .oif .oir .vsi .ims .dm3 .dm4", "export it as OME-TIFF or OME-Zarr"},
        {".mgh .mgz .mnc", "convert it to NIfTI"},
        {".h5 .hdf5 .nc .mat", "save the array as .npy or NRRD"},
        {".vtu .vtr .vts .pvti .pvd .vtkhdf", "resample it to one image, and save that as .vti"},
    };
    for (const auto& [extensions, advice] : formats) {
        if (std::ranges::count(header_text::split(extensions), extension) > 0) {
            return fmt::format("{} files are not read: {}", extension, advice);
        }
    }
    return std::nullopt;
}

}  // namespace raylume
