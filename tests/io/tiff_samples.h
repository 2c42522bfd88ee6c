#pragma once
#include <tiffio.h>

#include "tests/io/slice_samples.h"

namespace raylume::sample {

struct TiffStyle {
    std::string mode = "wl";  ///< As libtiff takes it: "b" for big-endian, "8" for BigTIFF.
    int compression = COMPRESSION_NONE;
    bool predictor = false;
    bool tiled = false;
    bool planar = false;
    std::string description;
    std::function<void(TIFF*, std::size_t page)> more_tags;
};

/// Each page is a volume of one slice, whose channels become its samples.
std::filesystem::path write_tiff(const std::filesystem::path& path, const std::vector<Volume>& pages,
                                 const TiffStyle& style = {});

/// The pages of a volume in the order of `axes`, letters from "zct", fastest first.
std::vector<Volume> pages_of(const Volume& volume, std::string_view axes = "czt", std::int64_t samples = 1);

}  // namespace raylume::sample
