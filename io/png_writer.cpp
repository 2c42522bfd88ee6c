#include "io/png_writer.h"

#include <fmt/format.h>
#include <spng.h>

#include <cstdlib>
#include <memory>

#include "scene/error.h"

namespace raylume {
namespace {

// On rendered pictures, higher levels take several times as long for a few per cent.
constexpr int compression_level = 3;

bool is_opaque(const Image& image) {
    for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) {
        if (image.rgba[alpha] != 255) return false;
    }
    return true;
}

std::vector<std::uint8_t> without_alpha(const Image& image) {
    std::vector<std::uint8_t> rgb(image.rgba.size() / 4 * 3);
    for (std::size_t pixel = 0; pixel < image.rgba.size() / 4; ++pixel) {
        for (std::size_t part = 0; part < 3; ++part) rgb[pixel * 3 + part] = image.rgba[pixel * 4 + part];
    }
    return rgb;
}

}  // namespace

void write_png(const Image& image, OutputFile& file) {
    const auto check = [&](int status) {
        if (status != 0) throw FileError(file.path(), fmt::format("cannot encode the PNG: {}", spng_strerror(status)));
    };
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    if (!encoder) check(SPNG_EMEM);

    const bool opaque = is_opaque(image);
    const std::vector<std::uint8_t> rgb = opaque ? without_alpha(image) : std::vector<std::uint8_t>();
    const std::span<const std::uint8_t> pixels = opaque ? rgb : image.rgba;
    spng_ihdr header{};
    header.width = static_cast<std::uint32_t>(image.width);
    header.height = static_cast<std::uint32_t>(image.height);
    header.bit_depth = 8;
    header.color_type = opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    check(spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1));
    check(spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_LEVEL, compression_level));
    check(spng_set_ihdr(encoder.get(), &header));
    check(spng_encode_image(encoder.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));

    std::size_t size = 0;
    int status = 0;
    const std::unique_ptr<void, decltype(&std::free)> encoded(spng_get_png_buffer(encoder.get(), &size, &status),
                                                              std::free);
    check(status);
    file.write({static_cast<const std::byte*>(encoded.get()), size});
}

void save_png(const Image& image, const std::filesystem::path& path) {
    OutputFile file(path);
    write_png(image, file);
    file.commit();
}

}  // namespace raylume
