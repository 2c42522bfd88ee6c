#pragma once
#include <cstdint>
#include <vector>

namespace raylume {

/// The longest side of a picture, in pixels.
inline constexpr int largest_image_side = 16384;

/// Four bytes a pixel (red, green, blue, alpha), top row first.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;

    bool operator==(const Image&) const = default;
};

/// Light as it is, not as a screen shows it: four floats a pixel, top row first. Colours are multiplied by alpha.
struct LinearImage {
    int width = 0;
    int height = 0;
    std::vector<float> rgba;

    bool operator==(const LinearImage&) const = default;
};

}  // namespace raylume
