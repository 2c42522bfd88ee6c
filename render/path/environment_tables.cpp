#include "render/path/environment_tables.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/packing.hpp>
#include <numbers>
#include <span>

#include "render/rays/path/layout.h"
#include "scene/colour.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// The mean of the pixels that each cell of a grid over the image touches, or comes within `reach` pixels of.
std::vector<glm::vec3> resampled(const LinearImage& image, int columns, int rows, double reach) {
    const auto pixels_of = [&](int cell, int cells, double pixels) {
        return std::pair(std::llround(std::max(std::floor(cell * pixels / cells - reach), 0.0)),
                         std::llround(std::min(std::ceil((cell + 1) * pixels / cells + reach), pixels)));
    };
    std::vector<glm::vec3> cells(static_cast<std::size_t>(columns) * rows);
    tbb::parallel_for(0, rows, [&](int row) {
        const auto [top, bottom] = pixels_of(row, rows, image.height);
        for (int column = 0; column < columns; ++column) {
            const auto [left, right] = pixels_of(column, columns, image.width);
            glm::dvec3 sum(0);
            for (std::int64_t y = top; y < bottom; ++y) {
                for (std::int64_t x = left; x < right; ++x) {
                    for (int part = 0; part < 3; ++part) {
                        const float value = image.rgba[4 * (y * image.width + x) + part];
                        if (std::isfinite(value) && value > 0) sum[part] += value;
                    }
                }
            }
            cells[static_cast<std::size_t>(row) * columns + column] =
                sum / static_cast<double>((bottom - top) * (right - left));
        }
    });
    return cells;
}

/// Appends the running sums of the weights, from 0 to 1, and returns their total.
double append_running_sums(std::span<const double> weights, std::vector<float>& sums) {
    double total = 0;
    for (const double weight : weights) total += weight;
    double sum = 0;
    sums.push_back(0);
    for (const double weight : weights) {
        sum += weight;
        sums.push_back(total > 0 ? static_cast<float>(sum / total) : 1);
    }
    return total;
}

/// The cosine of the angle from the top to the upper edge of a row.
double height_of(int row) { return std::cos(std::numbers::pi * row / CHOICE_ROWS); }

}  // namespace

EnvironmentTables::EnvironmentTables(const LinearImage& image)
    : width(std::min(image.width, widest)), height(std::min(image.height, widest / 2)) {
    if (width < 1 || height < 1 || image.rgba.size() != 4 * static_cast<std::size_t>(image.width) * image.height) {
        throw Error("the environment's image is empty, or its size is not that of its pixels");
    }
    const std::vector<glm::vec3> pixels = resampled(image, width, height, 0);
    float brightest = 0;
    for (const glm::vec3& pixel : pixels) brightest = std::max({brightest, pixel.r, pixel.g, pixel.b});
    constexpr double greatest_texel = 32768;
    scale = brightest > 0 ? brightest / greatest_texel : 1;
    texels.resize(pixels.size());
    tbb::parallel_for(std::size_t{0}, pixels.size(), [&](std::size_t i) {
        texels[i] = glm::packHalf4x16(glm::vec4(glm::dvec3(pixels[i]) / scale, 0));
    });

    // The filter spreads each texel's light half way into its neighbours.
    const std::vector<glm::vec3> cells = resampled(image, CHOICE_COLUMNS, CHOICE_ROWS, 0.5);
    const auto cell_at = [&](int column, int row) { return glm::dvec3(cells[row * CHOICE_COLUMNS + column]); };
    const auto share_of_sphere = [](int row) { return (height_of(row) - height_of(row + 1)) / (2 * CHOICE_COLUMNS); };
    for (int row = 0; row < CHOICE_ROWS; ++row) {
        glm::dvec3 sum(0);
        for (int column = 0; column < CHOICE_COLUMNS; ++column) sum += cell_at(column, row);
        mean += sum * share_of_sphere(row);
        from_above += sum * (2 * share_of_sphere(row) * std::max(height_of(row) + height_of(row + 1), 0.0));
    }

    const double level = luminance(mean);
    std::vector<float> sums_in_rows;
    std::vector<double> row_weights;
    std::vector<double> weights(CHOICE_COLUMNS);
    for (int row = 0; row < CHOICE_ROWS; ++row) {
        for (int column = 0; column < CHOICE_COLUMNS; ++column) {
            weights[column] = std::max(luminance(cell_at(column, row)) - level, 0.0);
        }
        row_weights.push_back(append_running_sums(weights, sums_in_rows) * share_of_sphere(row));
    }
    const double total = append_running_sums(row_weights, running_sums);
    running_sums.insert(running_sums.end(), sums_in_rows.begin(), sums_in_rows.end());
    excess = level > 0 ? total / level : 0;
}

}  // namespace raylume
