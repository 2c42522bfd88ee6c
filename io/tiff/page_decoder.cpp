#include "io/tiff/page_decoder.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/input_file.h"
#include "io/bulk/page_error.h"
#include "io/tiff/pages.h"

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
class TileDecoder {
public:
    TileDecoder(const TiffFile& file, const VolumeInfo& info, const Plane& plane)
        : file_(file),
          tiled_(TIFFIsTiled(file.handle()) != 0),
          width_(info.size[0]),
          height_(info.size[1]),
          value_bytes_(static_cast<std::int64_t>(size_of(info.type))),
          bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
          samples_(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
          interleaved_(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : samples_),
          tile_(tile_size(file)) {
        if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
            TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        }
        if (width_ != file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH) ||
            height_ != file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH) || samples_ != plane.samples ||
            bits_ > 8 * value_bytes_ || (bits_ != 8 * value_bytes_ && bits_ >= 16)) {
            file.fail("it is not of the size and type that it should be: the file is damaged or has changed");
        }
        const std::int64_t tile_bytes = checked_product(std::array{tile_[0], tile_[1], interleaved_, value_bytes_});
        constexpr std::int64_t most_overhang = std::int64_t{64} << 20U;
        if (tile_bytes > 4 * width_ * height_ * samples_ * value_bytes_ + most_overhang)
            file.fail("the tiles are far larger than the page");
        row_bytes_ = (tile_[0] * interleaved_ * bits_ + 7) / 8;
        if (stores_voxels_as_they_are(file, info.type)) raw_file_.emplace(file.path());
    }

    void decode(const PlanePart& part) {
        for (std::int64_t sample = 0; sample < samples_; sample += interleaved_) {
            if (interleaved_ == 1 && part.samples[static_cast<std::size_t>(sample)] == nullptr) continue;
            for (std::int64_t y = part.top / tile_[1]; y * tile_[1] < part.top + part.height; ++y) {
                for (std::int64_t x = part.left / tile_[0]; x * tile_[0] < part.left + part.width; ++x) {
                    decode_tile(x, y, sample, part);
                }
            }
        }
    }

private:
    void decode_tile(std::int64_t x, std::int64_t y, std::int64_t first_sample, const PlanePart& part) {
        const std::int64_t across = (width_ - 1) / tile_[0] + 1;
        const std::int64_t down = (height_ - 1) / tile_[1] + 1;
        const auto tile = static_cast<std::uint32_t>((first_sample * down + y) * across + x);
        const std::int64_t left = std::max(x * tile_[0], part.left);
        const std::int64_t top = std::max(y * tile_[1], part.top);
        const std::int64_t columns = std::min((x + 1) * tile_[0], part.left + part.width) - left;
        const std::int64_t rows = std::min((y + 1) * tile_[1], part.top + part.height) - top;
        const std::int64_t rows_above = top - y * tile_[1];
        const std::int64_t stored_rows = tiled_ ? tile_[1] : std::min(tile_[1], height_ - y * tile_[1]);
        const std::int64_t corner = (top - part.top) * part.row_bytes + (left - part.left) * value_bytes_;
        const auto target = [&](std::int64_t sample) {
            return part.samples[static_cast<std::size_t>(first_sample + sample)];
        };

        const bool packed = bits_ != 8 * value_bytes_;
        const bool raw = raw_file_ && TIFFGetStrileByteCount(file_.handle(), tile) >=
                                          static_cast<std::uint64_t>(stored_rows * row_bytes_);
        const std::int64_t bytes = (raw ? rows : stored_rows) * row_bytes_;
        const bool in_place = interleaved_ == 1 && !packed && columns == tile_[0] && part.row_bytes == row_bytes_ &&
                              (raw || rows == stored_rows);
        std::byte* const decoded = in_place ? target(0) + corner : staging(bytes);
        if (raw) {
            read_rows(tile, rows_above, {decoded, static_cast<std::size_t>(bytes)});
        } else {
            read(tile, decoded, bytes);
        }
        if (in_place) return;

        for (std::int64_t sample = 0; sample < interleaved_; ++sample) {
            if (target(sample) == nullptr) continue;
            const std::int64_t first = (left - x * tile_[0]) * interleaved_ + sample;
            const std::byte* row = decoded + (raw ? 0 : rows_above) * row_bytes_;
            for (std::int64_t i = 0; i < rows; ++i, row += row_bytes_) {
                std::byte* const out = target(sample) + corner + i * part.row_bytes;
                if (!packed) {
                    gather_values(row + first * value_bytes_, interleaved_, columns,
                                  static_cast<std::size_t>(value_bytes_), out);
                } else {
                    (bits_ < 8 ? unpack_bits<std::uint8_t> : unpack_bits<std::uint16_t>)(row, first, interleaved_,
                                                                                         columns, bits_, out);
                }
            }
        }
    }

    std::byte* staging(std::int64_t bytes) {
        if (bytes > staging_bytes_) {
            staging_ = std::make_unique_for_overwrite<std::byte[]>(static_cast<std::size_t>(bytes));
            staging_bytes_ = bytes;
        }
        return staging_.get();
    }

    void read_rows(std::uint32_t tile, std::int64_t first, std::span<std::byte> out) const {
        raw_file_->read(TIFFGetStrileOffset(file_.handle(), tile) + static_cast<std::uint64_t>(first * row_bytes_),
                        out);
        make_native(out, static_cast<std::size_t>(value_bytes_), file_.byte_order());
    }

    void read(std::uint32_t tile, std::byte* out, std::int64_t bytes) const {
        int unlisted = 0;
        if (tiled_ && TIFFGetStrileByteCountWithErr(file_.handle(), tile, &unlisted) == 0 && unlisted == 0) {
            std::memset(out, 0, static_cast<std::size_t>(bytes));
        } else if ((tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file_.handle(), tile, out, bytes) != bytes) {
            file_.fail("the pixel data is truncated or damaged");
        }
    }

    const TiffFile& file_;
    bool tiled_;
    std::int64_t width_;
    std::int64_t height_;
    std::int64_t value_bytes_;
    std::int64_t bits_;
    std::int64_t samples_;
    std::int64_t interleaved_;  ///< Samples of a pixel that lie side by side.
    TileSize tile_;
    std::int64_t row_bytes_ = 0;
    std::optional<InputFile> raw_file_;  ///< libtiff reads no less than a whole tile.
    std::unique_ptr<std::byte[]> staging_;
    std::int64_t staging_bytes_ = 0;
};

class PageDecoder final : public PlaneDecoder {
public:
    explicit PageDecoder(std::size_t level) : level_(level) {}

    void decode(const PlaneSet& set, const Plane& plane, const PlanePart& part) override {
        try {
            if (&plane != plane_) turn_to(set, plane);
            tiles_->decode(part);
        } catch (const Error& error) {
            throw page_error(set.files[plane.file], plane.page, error);
        }
    }

private:
    void turn_to(const PlaneSet& set, const Plane& plane) {
        if (plane_ != nullptr && plane_->file == plane.file) {
            file_->go_to(plane.directory);
        } else {
            file_.emplace(set.files[plane.file], plane.directory);
        }
        if (level_ > 0) {
            const std::vector<std::uint64_t> levels = file_->sub_directories();
            if (levels.size() < level_) file_->fail("a level of its pyramid is missing");
            file_->go_to(levels[level_ - 1]);
        }
        tiles_ = std::make_unique<TileDecoder>(*file_, set.info, plane);
        plane_ = &plane;
    }

    std::size_t level_;
    const Plane* plane_ = nullptr;
    std::optional<TiffFile> file_;
    std::unique_ptr<TileDecoder> tiles_;
};

}  // namespace

std::unique_ptr<PlaneDecoder> make_page_decoder(std::size_t level) { return std::make_unique<PageDecoder>(level); }

}  // namespace raylume::tiff
