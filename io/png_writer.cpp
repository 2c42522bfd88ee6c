#include "io/png_writer.h"

#include <fmt/format.h>
#include <spng.h>

#include <exception>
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

/// An exception must not pass through the library, so it waits here.
struct Destination {
    OutputFile& file;
    std::exception_ptr failure;
};

int write_encoded(spng_ctx* /*encoder*/, void* user, void* bytes, std::size_t count) {
    Destination& destination = *static_cast<Destination*>(user);
    try {
        destination.file.write({static_cast<const std::byte*>(bytes), count});
        return 0;
    } catch (...) {
        destination.failure = std::current_exception();
        return SPNG_IO_ERROR;
    }
}

}  // namespace

void write_png(const Image& image, OutputFile& file, Progress& progress) {
    Destination destination{file};
    const auto check = [&](int status) {
        if (destination.failure) std::rethrow_exception(destination.failure);
        if (status != 0) throw FileError(file.path(), fmt::format("cannot encode the PNG: {}", spng_strerror(status)));
    };
    const auto width = static_cast<std::size_t>(image.width);
    const auto height = static_cast<std::size_t>(image.height);
    if (image.rgba.size() != width * height * 4) check(SPNG_EBUFSIZ);
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    if (!encoder) check(SPNG_EMEM);

    const std::size_t parts = is_opaque(image) ? 3 : 4;
    spng_ihdr header{};
    header.width = static_cast<std::uint32_t>(width);
    header.height = static_cast<std::uint32_t>(height);
    header.bit_depth = 8;
    header.color_type = parts == 3 ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    check(spng_set_png_stream(encoder.get(), write_encoded, &destination));
    check(spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_LEVEL, compression_level));
    check(spng_set_ihdr(encoder.get(), &header));
    check(spng_encode_image(encoder.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));

    progress.begin(fmt::format("Writing {}", file.path().filename().string()), height);
    std::vector<std::uint8_t> row(width * parts);
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            for (std::size_t part = 0; part < parts; ++part)
                row[x * parts + part] = image.rgba[(y * width + x) * 4 + part];
        }
        const int status = spng_encode_row(encoder.get(), row.data(), row.size());
        check(status == SPNG_EOI ? 0 : status);
        progress.advance(1);
    }
}

void write_png(const Image& image, OutputFile& file) {
    Progress unwatched;
    write_png(image, file, unwatched);
}

void save_png(const Image& image, const std::filesystem::path& path) {
    OutputFile file(path);
    write_png(image, file);
    file.commit();
}

}  // namespace raylume
