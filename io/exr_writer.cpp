#include "io/exr_writer.h"

#include <fmt/format.h>
#include <tinyexr.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "scene/error.h"

namespace raylume {

void write_exr(const LinearImage& image, OutputFile& file) {
    // The format wants its channels in the order of their names.
    constexpr std::string_view names = "ABGR";
    const std::size_t pixels = image.rgba.size() / names.size();
    std::vector<float> planes(image.rgba.size());
    std::array<unsigned char*, names.size()> starts{};
    std::array<EXRChannelInfo, names.size()> channels{};
    std::array<int, names.size()> types{};
    for (std::size_t channel = 0; channel < names.size(); ++channel) {
        float* plane = planes.data() + channel * pixels;
        for (std::size_t pixel = 0; pixel < pixels; ++pixel) plane[pixel] = image.rgba[4 * pixel + 3 - channel];
        starts[channel] = reinterpret_cast<unsigned char*>(plane);
        channels[channel].name[0] = names[channel];
        types[channel] = TINYEXR_PIXELTYPE_FLOAT;
    }

    EXRImage picture;
    InitEXRImage(&picture);
    picture.images = starts.data();
    picture.width = image.width;
    picture.height = image.height;
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = picture.num_channels = static_cast<int>(names.size());
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;

    unsigned char* bytes = nullptr;
    const char* cause = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&picture, &header, &bytes, &cause);
    const std::unique_ptr<unsigned char, decltype(&std::free)> encoded(bytes, std::free);
    const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> message(cause, FreeEXRErrorMessage);
    if (!encoded) throw FileError(file.path(), fmt::format("cannot encode the EXR: {}", message ? cause : "no memory"));
    file.write(std::as_bytes(std::span(bytes, size)));
}

}  // namespace raylume
