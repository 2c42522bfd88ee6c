#pragma once
#include "io/imaging/plane_decoder.h"

namespace raylume::tiff {

/// Decodes the pages of a set, or with a `level` above 0 the coarser copies that hang off them.
std::unique_ptr<PlaneDecoder> make_page_decoder(std::size_t level);

}  // namespace raylume::tiff
