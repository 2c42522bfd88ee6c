#pragma once
#include <algorithm>
#include <cstdint>

namespace raylume {

/// Columns [left, right()) of rows [top, bottom()).
struct PixelRect {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] int right() const { return left + width; }
    [[nodiscard]] int bottom() const { return top + height; }
    [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
    [[nodiscard]] std::uint64_t pixels() const {
        return static_cast<std::uint64_t>(width) * static_cast<std::uint64_t>(height);
    }

    [[nodiscard]] bool overlaps(const PixelRect& other) const {
        return left < other.right() && other.left < right() && top < other.bottom() && other.top < bottom();
    }

    /// The square that starts at one of its pixels, cut off at its edges.
    [[nodiscard]] PixelRect square_at(int x, int y, int side) const {
        return {x, y, std::min(side, right() - x), std::min(side, bottom() - y)};
    }
};

}  // namespace raylume
