#pragma once
#include <optional>
#include <vector>

#include "io/imaging/plane_set.h"
#include "io/tiff/tiff_file.h"

namespace raylume::tiff {

/// No codec here makes pixels smaller than this many times.
inline constexpr std::uint64_t best_ratio = 1U << 17U;

/// What must be equal in all pages of a volume.
struct PageFormat {
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::int64_t samples = 1;
    VoxelType type = VoxelType::uint8;

    bool operator==(const PageFormat&) const = default;
    [[nodiscard]] std::uint64_t bytes() const;
};

struct Page {
    std::uint64_t directory = 0;
    std::int64_t number = 1;
    PageFormat format;
    TileSize tile{};
    std::endian byte_order = std::endian::little;
    std::size_t levels = 0;  ///< Coarser copies that hang off it.
    bool raw = false;
    bool rgb = false;
    bool planar = false;
    bool preview = false;                     ///< A thumbnail, a coarser level or a mask.
    std::optional<std::uint64_t> raw_offset;  ///< Set if the voxels lie there as they are, in one piece.
    std::string problem;                      ///< Why it cannot be read, which matters only if it is used.
};

/// Of the page that the file is at. A strip is a tile as wide as the page.
TileSize tile_size(const TiffFile& file);
bool stores_voxels_as_they_are(const TiffFile& file, VoxelType type);

/// Describes the page that the file is at, and checks that the file holds its data.
Page describe_page(const TiffFile& file, std::uint64_t file_size);

/// All pages, from the one that the file is at. Pyramid levels hang off these, and are not listed.
std::vector<Page> list_pages(TiffFile& file, const Progress& progress);

/// Throws a FileError unless page number `index` can be read into a volume of pages like `model`.
void check_page(const std::filesystem::path& path, std::span<const Page> pages, std::size_t index, const Page& model);

std::int64_t page_count(const StorageOrder& axes);

/// A volume of such pages along such axes, in voxels of unknown size.
VolumeInfo describe_volume(const Page& model, const StorageOrder& page_axes);

/// Where page number `index` belongs.
Plane place_page(const Page& page, const StorageOrder& page_axes, std::int64_t index);

}  // namespace raylume::tiff
