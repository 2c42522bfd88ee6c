#include "io/stack/png_slices.h"

#include <fmt/core.h>
#include <spng.h>

#include <algorithm>

#include "io/bulk/decompress.h"
#include "io/bulk/input_file.h"
#include "io/imaging/open_planes.h"
#include "scene/error.h"

namespace raylume::stack {
namespace {

class PngFile {
public:
    explicit PngFile(const std::filesystem::path& path) : file_(path), context_(spng_ctx_new(0), &spng_ctx_free) {
        if (!context_) throw std::bad_alloc();
        check(spng_set_png_stream(context_.get(), &PngFile::read, this));
        check(spng_get_ihdr(context_.get(), &header_));
        if (std::uint64_t{header_.width} * header_.height / 8 * header_.bit_depth / deflate_best_ratio > file_.size()) {
            throw FileError(
                path, fmt::format("the file is truncated: it cannot hold {}x{} pixels", header_.width, header_.height));
        }
    }

    [[nodiscard]] VolumeInfo describe() const {
        VolumeInfo info{.format = "png",
                        .type = header_.bit_depth == 16 ? VoxelType::uint16 : VoxelType::uint8,
                        .size = {header_.width, header_.height, 1},
                        .channels = channels(),
                        .spacing_known = false};
        if (info.channels > 1) info.kind = VolumeKind::rgb;
        return info;
    }

    void decode(const VolumeInfo& info, std::span<std::byte* const> samples) {
        const VolumeInfo own = describe();
        if (own.size[0] != info.size[0] || own.size[1] != info.size[1] || own.type != info.type) {
            throw FileError(file_.path(), "the file changed while it was read");
        }
        const std::size_t value_bytes = size_of(info.type);
        const std::int64_t pixels = voxel_count(own.size);
        const std::size_t bytes = static_cast<std::size_t>(pixels) * value_bytes;
        if (header_.color_type == SPNG_COLOR_TYPE_GRAYSCALE && samples.size() == 1) {
            check(
                spng_decode_image(context_.get(), samples[0], bytes, value_bytes == 1 ? SPNG_FMT_G8 : SPNG_FMT_PNG, 0));
            return;
        }
        const auto rgba = std::make_unique_for_overwrite<std::byte[]>(4 * bytes);
        check(spng_decode_image(context_.get(), rgba.get(), 4 * bytes,
                                value_bytes == 1 ? SPNG_FMT_RGBA8 : SPNG_FMT_RGBA16, 0));
        for (std::size_t sample = 0; sample < samples.size(); ++sample) {
            gather_values(&rgba[sample * value_bytes], 4, pixels, value_bytes, samples[sample]);
        }
    }

private:
    /// The alpha of a grey picture is dropped: as a channel of its own it would be drawn as a solid block.
    [[nodiscard]] std::int64_t channels() const {
        if (header_.color_type == SPNG_COLOR_TYPE_TRUECOLOR) return 3;
        if (header_.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA) return 4;
        if (header_.color_type != SPNG_COLOR_TYPE_INDEXED) return 1;
        spng_plte palette{};
        check(spng_get_plte(context_.get(), &palette));
        const auto grey = [](const spng_plte_entry& entry) {
            return entry.red == entry.green && entry.red == entry.blue;
        };
        return std::ranges::all_of(std::span(palette.entries).first(palette.n_entries), grey) ? 1 : 3;
    }

    static int read(spng_ctx* /*context*/, void* self, void* out, std::size_t length) noexcept {
        auto& png = *static_cast<PngFile*>(self);
        try {
            png.file_.read(png.offset_, {static_cast<std::byte*>(out), length});
            png.offset_ += length;
            return 0;
        } catch (const std::exception&) {
            return SPNG_IO_EOF;
        }
    }

    void check(int status) const {
        if (status == 0) return;
        throw FileError(file_.path(),
                        fmt::format("it is not a PNG file, or is truncated or damaged ({})", spng_strerror(status)));
    }

    InputFile file_;
    std::uint64_t offset_ = 0;
    std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context_;
    spng_ihdr header_{};
};

class PngDecoder final : public PlaneDecoder {
public:
    void decode(const PlaneSet& set, const Plane& plane, const PlanePart& part) override {
        PngFile(set.files[plane.file]).decode(set.info, part.samples);
    }
};

}  // namespace

PlaneSet describe_png(const std::filesystem::path& path) {
    return {.info = PngFile(path).describe(), .files = {path}, .planes = {Plane{}}};
}

std::shared_ptr<const VoxelSource> open_png_planes(PlaneSet set, Progress& progress) {
    const std::int64_t plane_channels = set.info.size[2] * set.info.channels * set.info.frames / std::ssize(set.planes);
    for (Plane& plane : set.planes) plane.samples = plane_channels;
    return open_planes(std::move(set), [] { return std::make_unique<PngDecoder>(); }, "Reading PNG slices", progress);
}

}  // namespace raylume::stack
