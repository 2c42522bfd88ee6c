#include "tests/io/tiff_samples.h"

namespace raylume::sample {
namespace {

constexpr std::int64_t tile_side = 16;
constexpr std::int64_t strip_rows = 16;

void write_pixels(TIFF* file, const Volume& page, const TiffStyle& style) {
    const VolumeInfo& info = page->info();
    const auto [width, height, depth] = info.size;
    const std::string bytes = stored_bytes(page, style.planar ? "xyczt" : "cxyzt", std::endian::native);
    const auto pixel = static_cast<std::int64_t>(size_of(info.type)) * (style.planar ? 1 : info.channels);
    const std::int64_t piece_width = style.tiled ? tile_side : width;
    std::uint32_t number = 0;
    for (std::int64_t plane = 0; plane < (style.planar ? info.channels : 1); ++plane) {
        for (std::int64_t top = 0; top < height; top += strip_rows) {
            const std::int64_t rows = std::min(strip_rows, height - top);
            for (std::int64_t left = 0; left < width; left += piece_width) {
                std::string piece(static_cast<std::size_t>(piece_width * (style.tiled ? tile_side : rows) * pixel),
                                  '\0');
                for (std::int64_t y = 0; y < rows; ++y) {
                    std::copy_n(bytes.begin() + ((plane * height + top + y) * width + left) * pixel,
                                std::min(piece_width, width - left) * pixel, piece.begin() + y * piece_width * pixel);
                }
                EXPECT_GT((style.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, number++, piece.data(),
                                                                                       std::ssize(piece)),
                          0);
            }
        }
    }
}

}  // namespace

std::filesystem::path write_tiff(const std::filesystem::path& path, const std::vector<Volume>& pages,
                                 const TiffStyle& style) {
    std::filesystem::remove(path);  // Overwriting makes some file systems wait for the disk.
    TIFF* file = TIFFOpen(path.c_str(), style.mode.c_str());
    const auto set = [&](ttag_t tag, auto value) { TIFFSetField(file, tag, static_cast<std::uint32_t>(value)); };
    for (std::size_t index = 0; index < pages.size(); ++index) {
        const VolumeInfo& info = pages[index]->info();
        const bool real = !is_integer(info.type);
        set(TIFFTAG_IMAGEWIDTH, info.size[0]);
        set(TIFFTAG_IMAGELENGTH, info.size[1]);
        set(TIFFTAG_SAMPLESPERPIXEL, info.channels);
        set(TIFFTAG_BITSPERSAMPLE, 8 * size_of(info.type));
        set(TIFFTAG_SAMPLEFORMAT, real                           ? SAMPLEFORMAT_IEEEFP
                                  : name_of(info.type)[0] == 'i' ? SAMPLEFORMAT_INT
                                                                 : SAMPLEFORMAT_UINT);
        set(TIFFTAG_PHOTOMETRIC, info.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        set(TIFFTAG_PLANARCONFIG, style.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        set(TIFFTAG_COMPRESSION, style.compression);
        if (style.predictor) set(TIFFTAG_PREDICTOR, real ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
        if (style.tiled) set(TIFFTAG_TILEWIDTH, tile_side);
        set(style.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, strip_rows);
        if (index == 0 && !style.description.empty())
            TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, style.description.c_str());
        if (style.more_tags) style.more_tags(file, index);
        write_pixels(file, pages[index], style);
        TIFFWriteDirectory(file);
    }
    TIFFClose(file);
    return path;
}

std::vector<Volume> pages_of(const Volume& volume, std::string_view axes, std::int64_t samples) {
    const VolumeInfo& info = volume->info();
    const std::array sizes{info.size[2], info.channels / samples, info.frames};
    std::vector<Volume> pages;
    for (std::int64_t page = 0; page < sizes[0] * sizes[1] * sizes[2]; ++page) {
        std::array<std::int64_t, 3> index{};
        for (std::int64_t rest = page; const char letter : axes) {
            const std::size_t axis = std::string_view("zct").find(letter);
            index.at(axis) = rest % sizes.at(axis);
            rest /= sizes.at(axis);
        }
        pages.push_back(slice_of(volume, index[0], index[1] * samples, index[2], samples));
    }
    return pages;
}

}  // namespace raylume::sample
