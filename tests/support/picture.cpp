#include "tests/support/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace raylume::test {
namespace {

std::string text_of(const glm::dvec3& colour) {
    return fmt::format("({:.1f}, {:.1f}, {:.1f})", 255 * colour.x, 255 * colour.y, 255 * colour.z);
}

testing::AssertionResult compare(const Picture& found, const Picture& expected, double levels, int outliers) {
    int count = 0;
    std::size_t worst = 0;
    const auto error = [&](std::size_t i) { return levels_apart(found.colours[i], expected.colours[i]); };
    for (std::size_t i = 0; i < found.colours.size(); ++i) {
        if (!(error(i) <= levels + 1e-9)) ++count;
        if (error(i) > error(worst)) worst = i;
    }
    if (count <= outliers) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format(
               "{} of {} pixels are over {} levels off ({:.1f} dB); the worst, ({}, {}), is {} and should be {}", count,
               found.colours.size(), levels, psnr(found, expected), worst % found.width, worst / found.width,
               text_of(found.colours[worst]), text_of(expected.colours[worst]));
}

}  // namespace

Picture::Picture(int columns, int rows)
    : width(columns), height(rows), colours(static_cast<std::size_t>(columns) * rows, glm::dvec3(0)) {}

Picture::Picture(const Image& image) : Picture(image.width, image.height) {
    for (std::size_t i = 0; i < colours.size(); ++i) {
        colours[i] = glm::dvec3(image.rgba.at(4 * i), image.rgba.at(4 * i + 1), image.rgba.at(4 * i + 2)) / 255.0;
    }
}

double psnr(const Picture& one, const Picture& other) {
    double squares = 0;
    for (std::size_t i = 0; i < one.colours.size(); ++i) {
        const glm::dvec3 error = glm::round(one.colours[i] * 255.0) - glm::round(other.colours.at(i) * 255.0);
        squares += glm::dot(error, error);
    }
    return std::min(10 * std::log10(255.0 * 255 * 3 * static_cast<double>(one.colours.size()) / squares), 99.0);
}

double levels_apart(const glm::dvec3& one, const glm::dvec3& other) {
    const glm::dvec3 difference = glm::abs(one - other);
    return 255 * std::max({difference.x, difference.y, difference.z});
}

int lit_pixels(const Picture& picture, double levels) {
    const auto is_lit = [&](const glm::dvec3& colour) { return levels_apart(colour, glm::dvec3(0)) > levels; };
    return static_cast<int>(std::ranges::count_if(picture.colours, is_lit));
}

testing::AssertionResult alike(const Picture& found, const Picture& expected, double levels, int outliers) {
    if (found.width != expected.width || found.height != expected.height) {
        return testing::AssertionFailure() << "the picture is " << found.width << "x" << found.height;
    }
    if (expected.colours.size() > 1 && all_of_colour(expected, expected.colours[0], levels)) {
        return testing::AssertionFailure() << "the expected picture is blank";
    }
    return compare(found, expected, levels, outliers);
}

testing::AssertionResult same_colour(const glm::dvec3& found, const glm::dvec3& expected, double levels) {
    if (levels_apart(found, expected) <= levels + 1e-9) return testing::AssertionSuccess();
    return testing::AssertionFailure() << text_of(found) << " should be " << text_of(expected);
}

testing::AssertionResult all_of_colour(const Picture& found, const glm::dvec3& expected, double levels) {
    Picture even = found;
    std::ranges::fill(even.colours, expected);
    return compare(found, even, levels, 0);
}

}  // namespace raylume::test
