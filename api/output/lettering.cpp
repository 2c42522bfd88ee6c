#include "api/output/lettering.h"

#include <stb_truetype.h>

#include <algorithm>
#include <cmath>
#include <cwchar>
#include <glm/common.hpp>
#include <glm/vec4.hpp>
#include <locale>
#include <string_view>
#include <vector>

#include "embedded/regular_font.h"

namespace raylume {
namespace {

/// A blur leaves thin strokes faint.
constexpr double halo_gain = 4;

const stbtt_fontinfo& font() {
    static const stbtt_fontinfo info = [] {
        stbtt_fontinfo opened{};
        stbtt_InitFont(&opened, reinterpret_cast<const unsigned char*>(embedded::regular_font().data()), 0);
        return opened;
    }();
    return info;
}

/// It ends at the first byte that is not UTF-8.
std::u32string code_points(std::string_view text) {
    const std::u8string bytes(text.begin(), text.end());
    std::u32string points(bytes.size(), 0);
    std::mbstate_t state{};
    const char8_t* read = bytes.data();
    char32_t* written = points.data();
    std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .in(state, bytes.data(), bytes.data() + bytes.size(), read, points.data(), points.data() + points.size(),
            written);
    points.resize(static_cast<std::size_t>(written - points.data()));
    return points;
}

/// In the font's units.
struct Line {
    struct Glyph {
        int index = 0;
        double left = 0;
    };
    std::vector<Glyph> glyphs;
    double width = 0;
};

std::vector<Line> set_lines(std::string_view text) {
    std::vector<Line> lines(1);
    for (const char32_t point : code_points(text)) {
        if (point == '\n') lines.emplace_back();
        if (point == '\n' || point == '\r') continue;
        Line& line = lines.back();
        const int index = stbtt_FindGlyphIndex(&font(), static_cast<int>(std::max(point, U' ')));
        if (!line.glyphs.empty()) line.width += stbtt_GetGlyphKernAdvance(&font(), line.glyphs.back().index, index);
        line.glyphs.push_back({index, line.width});
        int advance = 0;
        stbtt_GetGlyphHMetrics(&font(), index, &advance, nullptr);
        line.width += advance;
    }
    return lines;
}

float scale_of(const Lettering& lettering) {
    return stbtt_ScaleForPixelHeight(&font(), static_cast<float>(lettering.height));
}

/// How much of each pixel is covered, from 0 to 255.
struct Cover {
    Cover(int columns, int rows) : width(columns), height(rows), levels(static_cast<std::size_t>(columns) * rows) {}

    [[nodiscard]] bool holds(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
    [[nodiscard]] std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width + x; }
    [[nodiscard]] int at(int x, int y) const { return holds(x, y) ? levels[index(x, y)] : 0; }

    int width;
    int height;
    std::vector<std::uint8_t> levels;
};

void add_glyph(Cover& cover, int glyph, float scale, double pen, int baseline) {
    const int column = static_cast<int>(std::floor(pen));
    const auto shift = static_cast<float>(pen - column);
    glm::ivec2 low(0);
    glm::ivec2 high(0);
    stbtt_GetGlyphBitmapBoxSubpixel(&font(), glyph, scale, scale, shift, 0, &low.x, &low.y, &high.x, &high.y);
    Cover shape(high.x - low.x, high.y - low.y);
    stbtt_MakeGlyphBitmapSubpixel(&font(), shape.levels.data(), shape.width, shape.height, shape.width, scale, scale,
                                  shift, 0, glyph);
    for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
            const glm::ivec2 to = low + glm::ivec2(column + x, baseline + y);
            if (!cover.holds(to.x, to.y)) continue;
            const int level = std::min(cover.at(to.x, to.y) + shape.at(x, y), 255);
            cover.levels[cover.index(to.x, to.y)] = static_cast<std::uint8_t>(level);
        }
    }
}

/// Blurs the rows and turns them into columns, so that twice blurs both ways.
Cover blurred_and_turned(const Cover& cover, int radius) {
    Cover turned(cover.height, cover.width);
    for (int y = 0; y < cover.height; ++y) {
        int sum = 0;
        for (int x = -radius; x < cover.width; ++x) {
            sum += cover.at(x + radius, y) - cover.at(x - radius - 1, y);
            if (x >= 0) turned.levels[turned.index(y, x)] = static_cast<std::uint8_t>(sum / (2 * radius + 1));
        }
    }
    return turned;
}

int halo_radius(const Lettering& lettering) { return std::max(1, static_cast<int>(lettering.height / 16)); }

Cover ink_of(const Lettering& lettering) {
    const glm::dvec2 size = size_of(lettering);
    const int margin = halo_margin(lettering);
    Cover cover(static_cast<int>(std::ceil(size.x)) + 2 * margin, static_cast<int>(std::ceil(size.y)) + 2 * margin);
    const float scale = scale_of(lettering);
    int ascent = 0;
    stbtt_GetFontVMetrics(&font(), &ascent, nullptr, nullptr);
    double baseline = margin + static_cast<double>(scale) * ascent;
    for (const Line& line : set_lines(lettering.text)) {
        const double left = margin + (size.x - line.width * scale) / 2;
        for (const Line::Glyph& glyph : line.glyphs) {
            add_glyph(cover, glyph.index, scale, left + glyph.left * scale, static_cast<int>(std::lround(baseline)));
        }
        baseline += lettering.height;
    }
    return cover;
}

}  // namespace

glm::dvec2 size_of(const Lettering& lettering) {
    const std::vector<Line> lines = set_lines(lettering.text);
    return {std::ranges::max_element(lines, {}, &Line::width)->width * scale_of(lettering),
            static_cast<double>(lines.size()) * lettering.height};
}

int halo_margin(const Lettering& lettering) { return 2 * halo_radius(lettering) + 1; }

Image lettered(const Lettering& lettering) {
    const Cover ink = ink_of(lettering);
    Cover halo = ink;
    for (int pass = 0; pass < 4; ++pass) halo = blurred_and_turned(halo, halo_radius(lettering));

    Image image{ink.width, ink.height, std::vector<std::uint8_t>(ink.levels.size() * 4)};
    for (std::size_t pixel = 0; pixel < ink.levels.size(); ++pixel) {
        const double inked = ink.levels[pixel] / 255.0;
        const double alpha = inked + (1 - inked) * halo_opacity * std::min(halo_gain * halo.levels[pixel] / 255, 1.0);
        const glm::dvec4 colour(glm::mix(lettering.halo, lettering.ink, alpha > 0 ? inked / alpha : 0), alpha);
        for (int part = 0; part < 4; ++part) {
            image.rgba[pixel * 4 + part] = static_cast<std::uint8_t>(std::lround(colour[part] * 255));
        }
    }
    return image;
}

}  // namespace raylume
