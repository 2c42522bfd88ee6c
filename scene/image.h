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

}  // namespace raylume
