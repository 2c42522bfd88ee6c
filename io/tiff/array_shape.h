#pragma once
#include "io/tiff/pages.h"

namespace raylume::tiff {

/// The axes of the pages, from the JSON description that Python's tifffile writes. Says in `notes` what it guessed.
std::optional<StorageOrder> page_axes_from_shape(const std::string& description, const Page& model,
                                                 std::vector<std::string>& notes);

}  // namespace raylume::tiff
