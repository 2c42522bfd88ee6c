#include "io/tiff/pages.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "scene/error.h"

namespace raylume::tiff {
namespace {

VoxelType voxel_type(int sample_format, int bits) {
    using enum VoxelType;
    const bool whole_bytes = bits == 8 || bits == 16 || bits == 32 || bits == 64;
    const std::size_t width = bits <= 8 ? 0 : bits <= 16 ? 1 : bits <= 32 ? 2 : 3;
    if (sample_format == SAMPLEFORMAT_IEEEFP && whole_bytes && bits > 8) {
        return std::array{float16, float32, float64}.at(width - 1);
    }
    if (sample_format == SAMPLEFORMAT_INT && whole_bytes) return std::array{int8, int16, int32, int64}.at(width);
    if ((sample_format == SAMPLEFORMAT_UINT || sample_format == SAMPLEFORMAT_VOID) && (whole_bytes || bits < 16)) {
        return std::array{uint8, uint16, uint32, uint64}.at(width);
    }
    throw Error(fmt::format("samples of {} bits in SampleFormat {} are not supported", bits, sample_format));
}

/// Checks that every strip or tile is in the file, and returns their start if they are raw and in one piece.
std::optional<std::uint64_t> locate_data(const TiffFile& file, const Page& page, std::uint64_t file_size) {
    TIFF* handle = file.handle();
    const bool tiled = TIFFIsTiled(handle) != 0;
    const std::uint32_t count = tiled ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
    const std::uint64_t start = TIFFGetStrileOffset(handle, 0);
    std::uint64_t stored = 0;
    bool one_piece = !tiled;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t offset = TIFFGetStrileOffset(handle, i);
        const std::uint64_t bytes = TIFFGetStrileByteCount(handle, i);
        if (offset > file_size || bytes > file_size - offset) throw Error("the file is truncated");
        one_piece = one_piece && offset == start + stored;
        stored += bytes;
    }
    const auto bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const bool raw = file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    const std::uint64_t needed = page.format.bytes() / size_of(page.format.type) / 8 * bits;
    // Tiles may be left out where a picture is empty; strips may not.
    if (!tiled && stored < (raw ? needed : needed / best_ratio)) {
        throw Error(fmt::format("the file is truncated: {} bytes cannot hold {}x{} pixels", stored, page.format.width,
                                page.format.height));
    }
    const bool as_voxels = page.raw && stored >= page.format.bytes() && (count == 1 || stored == page.format.bytes());
    return as_voxels && one_piece ? std::optional(start) : std::nullopt;
}

void check_coding(const TiffFile& file, const Page& page) {
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
        throw Error(fmt::format("it is compressed by an unsupported codec, number {}", compression));
    }
    if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
        (compression != COMPRESSION_JPEG || page.planar)) {
        throw Error("YCbCr colour is supported only in JPEG");
    }
    if (file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) throw Error("pages with an ImageDepth are not supported");
}

std::string in_words(const PageFormat& format) {
    const std::string samples = format.samples > 1 ? fmt::format(" with {} samples", format.samples) : "";
    return fmt::format("{}x{} {}{}", format.width, format.height, name_of(format.type), samples);
}

}  // namespace

std::uint64_t PageFormat::bytes() const {
    return checked_byte_count({.type = type, .size = {width, height, 1}, .channels = samples});
}

TileSize tile_size(const TiffFile& file) {
    const auto field = [&](ttag_t tag) -> std::int64_t { return file.field<std::uint32_t>(tag); };
    if (TIFFIsTiled(file.handle()) != 0) return {field(TIFFTAG_TILEWIDTH), field(TIFFTAG_TILELENGTH)};
    return {field(TIFFTAG_IMAGEWIDTH), std::min(field(TIFFTAG_ROWSPERSTRIP), field(TIFFTAG_IMAGELENGTH))};
}

bool stores_voxels_as_they_are(const TiffFile& file, VoxelType type) {
    return file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
           file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) == 8 * size_of(type) &&
           file.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB;
}

Page describe_page(const TiffFile& file, std::uint64_t file_size) {
    const auto photometric = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    Page page{.directory = TIFFCurrentDirOffset(file.handle()),
              .format = {.width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                         .height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                         .samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)},
              .tile = tile_size(file),
              .byte_order = file.byte_order(),
              .levels = file.sub_directories().size()};
    page.rgb = page.format.samples >= 3 && (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR);
    page.planar = page.format.samples > 1 && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    page.preview = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    try {
        page.format.type = voxel_type(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT),
                                      file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE));
        check_coding(file, page);
        page.raw = stores_voxels_as_they_are(file, page.format.type);
        page.raw_offset = locate_data(file, page, file_size);
    } catch (const Error& error) {
        page.problem = error.what();
    }
    return page;
}

std::vector<Page> list_pages(TiffFile& file, const Progress& progress) {
    const std::uint64_t file_size = std::filesystem::file_size(file.path());
    std::vector<Page> pages;
    do {
        progress.throw_if_cancelled();
        pages.push_back(describe_page(file, file_size));
        pages.back().number = std::ssize(pages);
    } while (file.next_page());
    return pages;
}

void check_page(const std::filesystem::path& path, std::span<const Page> pages, std::size_t index, const Page& model) {
    if (index >= pages.size()) {
        throw FileError(path, fmt::format("page {} is missing: the file has only {}", index + 1, pages.size()));
    }
    const Page& page = pages[index];
    if (!page.problem.empty()) throw FileError(path, fmt::format("page {}: {}", index + 1, page.problem));
    if (page.format != model.format) {
        throw FileError(path, fmt::format("the slices differ in size or type: page {} is {}, but the first is {}",
                                          index + 1, in_words(page.format), in_words(model.format)));
    }
}

std::int64_t page_count(const StorageOrder& axes) {
    std::int64_t count = 1;
    for (const StoredAxis& axis : axes) count = checked_product(std::array{count, axis.size});
    return count;
}

VolumeInfo describe_volume(const Page& model, const StorageOrder& page_axes) {
    VolumeInfo info{.format = "tiff", .type = model.format.type, .spacing_known = false};
    StorageOrder axes{{AxisRole::x, model.format.width},
                      {AxisRole::y, model.format.height},
                      {AxisRole::channel, model.format.samples}};
    axes.insert(axes.end(), page_axes.begin(), page_axes.end());
    set_sizes(info, axes);
    checked_byte_count(info);
    if (model.rgb && info.channels == model.format.samples) info.kind = VolumeKind::rgb;
    return info;
}

Plane place_page(const Page& page, const StorageOrder& page_axes, std::int64_t index) {
    Plane plane{.directory = page.directory,
                .samples = page.format.samples,
                .page = page.number,
                .tile = page.tile,
                .raw = page.raw,
                .levels = page.levels};
    if (page.raw_offset) plane.pixels = RawPixels{*page.raw_offset, page.planar, page.byte_order};
    Plane weight{.slice = 1, .channel = page.format.samples, .frame = 1};
    for (const auto& [role, size] : page_axes) {
        const auto member = role == AxisRole::z         ? &Plane::slice
                            : role == AxisRole::channel ? &Plane::channel
                                                        : &Plane::frame;
        plane.*member += index % size * weight.*member;
        weight.*member *= size;
        index /= size;
    }
    return plane;
}

}  // namespace raylume::tiff
