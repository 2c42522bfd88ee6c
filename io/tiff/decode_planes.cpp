#include "io/tiff/decode_planes.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "io/bulk/checks.h"
#include "io/tiff/tiff_file.h"
#include "scene/error.h"

namespace raylume::tiff {
namespace {

/// Widens samples of under 16 bits, which are packed highest bit first.
template <typename Voxel>
void unpack_bits(const std::byte* row, std::int64_t first, std::int64_t stride, std::int64_t count, std::int64_t bits,
                 std::byte* out) {
    for (std::int64_t i = 0; i < count; ++i) {
        const std::int64_t start = (first + i * stride) * bits;
        const std::int64_t end = start + bits;
        std::uint32_t window = 0;
        for (std::int64_t at = start / 8; at * 8 < end; ++at)
            window = window << 8U | std::to_integer<std::uint32_t>(row[at]);
        reinterpret_cast<Voxel*>(out)[i] = static_cast<Voxel>(window >> (-end & 7) & ((1U << bits) - 1));
    }
}

/// Decodes the strips or tiles of the page that a file is at. A strip is a tile as wide as the page.
class PageDecoder {
public:
    PageDecoder(const TiffFile& file, MemoryVolume& volume, const Plane& plane)
        : file_(file),
          volume_(volume),
          plane_(plane),
          tiled_(TIFFIsTiled(file.handle()) != 0),
          value_bytes_(static_cast<std::int64_t>(size_of(volume.info().type))),
          bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)) {
        if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
            TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        }
        const auto [width, height, depth] = volume.info().size;
        const std::int64_t samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        if (width != file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH) ||
            height != file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH) ||
            plane.channel + samples > volume.info().channels || bits_ > 8 * value_bytes_) {
            file.fail("the file changed while it was read");
        }
        interleaved_ = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : samples;
        tile_width_ = tiled_ ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
        tile_height_ = tiled_ ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                              : std::min<std::int64_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
        const std::int64_t tile_bytes =
            checked_product(std::array{tile_width_, tile_height_, interleaved_, value_bytes_});
        constexpr std::int64_t most_overhang = std::int64_t{64} << 20U;
        if (tile_bytes > 4 * width * height * samples * value_bytes_ + most_overhang)
            file.fail("the tiles are far larger than the page");
        across_ = (width + tile_width_ - 1) / tile_width_;
        down_ = (height + tile_height_ - 1) / tile_height_;
        tiles_ = across_ * down_ * samples / interleaved_;
        row_bytes_ = (tile_width_ * interleaved_ * bits_ + 7) / 8;
    }

    [[nodiscard]] std::int64_t tiles() const { return tiles_; }

    void decode(std::int64_t tile) {
        const auto [width, height, depth] = volume_.info().size;
        const std::int64_t left = tile % across_ * tile_width_;
        const std::int64_t top = tile / across_ % down_ * tile_height_;
        const std::int64_t columns = std::min(tile_width_, width - left);
        const std::int64_t rows = std::min(tile_height_, height - top);
        const auto corner = [&](std::int64_t sample) {
            return PlaneSet::target(volume_, plane_, tile / (across_ * down_) + sample).data() +
                   (top * width + left) * value_bytes_;
        };
        const bool packed = bits_ != 8 * value_bytes_;
        if (!tiled_ && interleaved_ == 1 && !packed) {
            read(tile, corner(0), rows * row_bytes_);
            return;
        }
        if (!staging_)
            staging_ = std::make_unique_for_overwrite<std::byte[]>(static_cast<std::size_t>(tile_height_ * row_bytes_));
        read(tile, staging_.get(), (tiled_ ? tile_height_ : rows) * row_bytes_);
        for (std::int64_t sample = 0; sample < interleaved_; ++sample) {
            std::byte* out = corner(sample);
            for (std::int64_t y = 0; y < rows; ++y, out += width * value_bytes_) {
                const std::byte* row = staging_.get() + y * row_bytes_;
                if (!packed) {
                    gather_values(row + sample * value_bytes_, interleaved_, columns,
                                  static_cast<std::size_t>(value_bytes_), out);
                } else {
                    (bits_ < 8 ? unpack_bits<std::uint8_t> : unpack_bits<std::uint16_t>)(row, sample, interleaved_,
                                                                                         columns, bits_, out);
                }
            }
        }
    }

private:
    void read(std::int64_t tile, std::byte* out, std::int64_t bytes) const {
        const auto number = static_cast<std::uint32_t>(tile);
        if (tiled_ && TIFFGetStrileByteCount(file_.handle(), number) == 0) {
            std::memset(out, 0, static_cast<std::size_t>(bytes));
        } else if ((tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file_.handle(), number, out, bytes) != bytes) {
            file_.fail("the pixel data is truncated or damaged");
        }
    }

    const TiffFile& file_;
    MemoryVolume& volume_;
    const Plane& plane_;
    bool tiled_;
    std::int64_t value_bytes_;
    std::int64_t bits_;
    std::int64_t interleaved_ = 1;  ///< Samples of a pixel that lie side by side.
    std::int64_t tile_width_ = 0;
    std::int64_t tile_height_ = 0;
    std::int64_t across_ = 0;
    std::int64_t down_ = 0;
    std::int64_t tiles_ = 0;
    std::int64_t row_bytes_ = 0;
    std::unique_ptr<std::byte[]> staging_;
};

}  // namespace

std::shared_ptr<const VoxelSource> decode_planes(PlaneSet set, Progress& progress) {
    if (set.contiguous) return open_stored_voxels(std::move(set.info), std::move(*set.contiguous), progress);
    const std::shared_ptr<MemoryVolume> volume = allocate_volume(std::move(set.info));

    // Large pages are cut into several jobs, so that a few of them still use every core.
    constexpr std::size_t job_bytes = 4U << 20U;
    const std::size_t parts = volume->bytes().size() / set.planes.size() / job_bytes + 1;
    progress.begin("Reading TIFF slices", set.planes.size() * parts);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, set.planes.size() * parts), [&](const auto& jobs) {
        std::optional<TiffFile> file;
        std::unique_ptr<PageDecoder> page;
        for (std::size_t job = jobs.begin(); job != jobs.end(); ++job) {
            const Plane& plane = set.planes[job / parts];
            if (!page || job % parts == 0) {
                if (file && file->path() == set.files[plane.file]) {
                    file->go_to(plane.directory);
                } else {
                    file.emplace(set.files[plane.file], plane.directory);
                }
                page = std::make_unique<PageDecoder>(*file, *volume, plane);
            }
            const auto first_tile = [&](std::size_t part) {
                return page->tiles() * static_cast<std::int64_t>(part) / static_cast<std::int64_t>(parts);
            };
            for (auto tile = first_tile(job % parts); tile < first_tile(job % parts + 1); ++tile) page->decode(tile);
            progress.advance(1);
        }
    });
    return volume;
}

}  // namespace raylume::tiff
