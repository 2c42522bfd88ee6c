#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "api/output/overlay.h"
#include "api/output/overlay_order.h"

namespace raylume {
namespace {

std::size_t offset_of(const Image& image, int x, int y) { return (static_cast<std::size_t>(y) * image.width + x) * 4; }

glm::dvec4 colour_at(const Image& image, int x, int y) {
    const std::uint8_t* pixel = &image.rgba[offset_of(image, x, y)];
    return glm::dvec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0;
}

void blend(Image& picture, int x, int y, const glm::dvec3& colour, double opacity) {
    if (opacity <= 0 || x < 0 || y < 0 || x >= picture.width || y >= picture.height) return;
    const glm::dvec4 under = colour_at(picture, x, y);
    const double alpha = opacity + (1 - opacity) * under.a;
    const glm::dvec4 levels = glm::dvec4(glm::mix(glm::dvec3(under), colour, opacity / alpha), alpha) * 255.0;
    std::uint8_t* pixel = &picture.rgba[offset_of(picture, x, y)];
    for (int part = 0; part < 4; ++part) pixel[part] = static_cast<std::uint8_t>(std::lround(levels[part]));
}

void paint_line(Image& picture, const OverlayLine& line, double opacity) {
    const double reach = line.width / 2 + 0.5;
    const glm::dvec2 run = line.to - line.from;
    const double squared = std::max(glm::dot(run, run), 1e-12);
    const auto top = static_cast<int>(std::floor(std::min(line.from.y, line.to.y) - reach));
    for (int y = top; y < std::max(line.from.y, line.to.y) + reach; ++y) {
        // Only the stretch of the line that comes near this row can cover any of it.
        const auto x_at = [&](double row, double if_level) {
            return line.from.x + run.x * (run.y == 0 ? if_level : std::clamp((row - line.from.y) / run.y, 0.0, 1.0));
        };
        const double one = x_at(y + 0.5 - reach, 0);
        const double other = x_at(y + 0.5 + reach, 1);
        for (auto x = static_cast<int>(std::floor(std::min(one, other) - reach)); x < std::max(one, other) + reach;
             ++x) {
            const glm::dvec2 centre = glm::dvec2(x, y) + 0.5 - line.from;
            const double away = glm::distance(centre, run * std::clamp(glm::dot(centre, run) / squared, 0.0, 1.0));
            blend(picture, x, y, line.colour, opacity * std::clamp(reach - away, 0.0, 1.0));
        }
    }
}

void paint_box(Image& picture, const OverlayBox& box, double opacity) {
    const std::size_t last = box.colours.size() - 1;
    for (int x = 0; x < box.size.x; ++x) {
        const double place = (x + 0.5) / box.size.x * static_cast<double>(last);
        const auto below = static_cast<std::size_t>(place);
        const glm::dvec3 colour =
            glm::mix(box.colours[below], box.colours[std::min(below + 1, last)], place - std::floor(place));
        for (int y = 0; y < box.size.y; ++y) blend(picture, box.corner.x + x, box.corner.y + y, colour, opacity);
    }
}

void paint_text(Image& picture, const OverlayText& text) {
    const Image letters = lettered(text.lettering);
    const glm::ivec2 corner = text.corner - halo_margin(text.lettering);
    for (int y = 0; y < letters.height; ++y) {
        for (int x = 0; x < letters.width; ++x) {
            const glm::dvec4 colour = colour_at(letters, x, y);
            blend(picture, corner.x + x, corner.y + y, colour, colour.a);
        }
    }
}

}  // namespace

void paint_overlay(const Overlay& overlay, Image& picture) {
    paint_shapes(
        overlay, [&](const OverlayLine& line, double opacity) { paint_line(picture, line, opacity); },
        [&](const OverlayBox& box, double opacity) { paint_box(picture, box, opacity); });
    for (const OverlayText& text : overlay.texts) paint_text(picture, text);
}

}  // namespace raylume
