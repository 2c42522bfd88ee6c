#include "tests/support/png.h"

#include <spng.h>

#include <memory>

#include "scene/error.h"
#include "tests/support/files.h"

namespace raylume::test {

Image read_png(const std::filesystem::path& path) {
    const auto check = [&](int status) {
        if (status != 0) throw FileError(path, spng_strerror(status));
    };
    const std::string bytes = read_file(path);
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> decoder(spng_ctx_new(0), spng_ctx_free);
    spng_ihdr header{};
    check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
    check(spng_get_ihdr(decoder.get(), &header));
    Image image{static_cast<int>(header.width), static_cast<int>(header.height),
                std::vector<std::uint8_t>(std::size_t{4} * header.width * header.height)};
    check(spng_decode_image(decoder.get(), image.rgba.data(), image.rgba.size(), SPNG_FMT_RGBA8, 0));
    return image;
}

}  // namespace raylume::test
