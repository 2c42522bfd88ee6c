#pragma once
#include <gtest/gtest.h>

#include <glm/vec3.hpp>
#include <vector>

#include "scene/image.h"

namespace raylume::test {

/// Colours from 0 to 1, top row first.
struct Picture {
    Picture(int columns, int rows);
    Picture(const Image& image);  // Implicit, so that either can be compared with either.

    [[nodiscard]] glm::dvec3& at(int x, int y) { return colours.at(static_cast<std::size_t>(y) * width + x); }
    [[nodiscard]] const glm::dvec3& at(int x, int y) const {
        return colours.at(static_cast<std::size_t>(y) * width + x);
    }
    [[nodiscard]] const glm::dvec3& centre() const { return at(width / 2, height / 2); }

    int width;
    int height;
    std::vector<glm::dvec3> colours;
};

/// In decibels, once both are rounded to 8 bits; 99 for equal pictures.
double psnr(const Picture& one, const Picture& other);

/// The largest difference in a component, where 255 is from black to white.
double levels_apart(const glm::dvec3& one, const glm::dvec3& other);

/// The number of pixels that are more than `levels` from black.
int lit_pixels(const Picture& picture, double levels = 8);

/// No more than `outliers` pixels are over `levels` apart. Fails too if `expected` is all one colour, since any blank
/// picture would then pass: compare colours for that.
testing::AssertionResult alike(const Picture& found, const Picture& expected, double levels, int outliers = 0);

testing::AssertionResult same_colour(const glm::dvec3& found, const glm::dvec3& expected, double levels = 1);
testing::AssertionResult all_of_colour(const Picture& found, const glm::dvec3& expected, double levels = 1);

}  // namespace raylume::test
