// Tricubic filtering.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <random>

#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

double spline(double x) {
    const auto cube = [](double t) { return std::pow(std::max(t, 0.0), 3); };
    return (cube(2 - std::abs(x)) - 4 * cube(1 - std::abs(x))) / 6;
}

double spline_slope(double x) { return (spline(x + 1e-5) - spline(x - 1e-5)) / 2e-5; }

/// One voxel of 1 at the origin among zeros, whose filtered values are the spline itself.
Scene impulse_scene(Mode mode, std::vector<TransferPoint> points) {
    const auto impulse = [](const dvec3& p) { return glm::length(p) < 0.5 ? 1.0 : 0.0; };
    Layer layer = layer_of(grid({17, 17, 17}), impulse, std::move(points));
    layer.cubic = true;
    return {.mode = mode, .camera = orthographic({0, -30, 0}, 5), .volumes = {layer}};
}

template <typename Colour>
Picture formula_picture(int width, int height, double span, Colour colour) {
    Picture picture(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            picture.at(x, y) =
                dvec3(colour((x + 0.5 - width / 2.0) * span / height, (height / 2.0 - y - 0.5) * span / height));
        }
    }
    return picture;
}

TEST_P(EveryBackend, CubicValuesFollowTheSplineInEveryMode) {
    const auto expected = [](auto of_column) {
        return formula_picture(width, height, 5, [&](double x, double z) { return of_column(spline(x) * spline(z)); });
    };
    const Picture peaks = expected([](double column) { return column * spline(0) / 0.3; });
    EXPECT_TRUE(alike(draw(impulse_scene(Mode::mip, {{0, black, 1}, {0.3, white, 1}})), peaks, 4));

    // The spline's integral is 1.
    const Picture means = expected([](double column) { return column / 17 / 0.03; });
    EXPECT_TRUE(alike(draw(impulse_scene(Mode::average, {{0, black, 1}, {0.03, white, 1}})), means, 4));

    Scene faint = impulse_scene(Mode::dvr, {{0, white, 0}, {1, white, 0.002}});
    faint.volumes[0].density = 2000;
    EXPECT_TRUE(alike(draw(faint), expected([](double column) { return 1 - std::exp(-4 * column); }), 4));
}

TEST_P(EveryBackend, CubicGradientsAreTheSplinesOwn) {
    Scene scene = impulse_scene(Mode::iso, {{0, white, 1}});
    constexpr double level = 0.04;
    scene.volumes[0].iso = level;
    scene.volumes[0].material = {.ambient = 0, .diffuse = 1, .specular = 0};
    const Picture expected = formula_picture(width, height, 5, [&](double x, double z) {
        if (spline(x) * spline(0) * spline(z) < level) return 0.0;
        double y = 0;
        for (double step = 1; step > 1e-6; step /= 2) {
            if (spline(x) * spline(y + step) * spline(z) >= level) y += step;
        }
        const dvec3 slopes(spline_slope(x) / spline(x), spline_slope(y) / spline(y), spline_slope(z) / spline(z));
        return std::abs(glm::normalize(slopes).y);
    });
    EXPECT_TRUE(alike(draw(scene), expected, 6, 8));
}

TEST_P(EveryBackend, SkippingKeepsTheWiderReachOfTheCubicFilter) {
    std::mt19937 random(5);
    const auto sparse = [&](const dvec3&) { return random() % 2500 == 0 ? 1.0 : 0.0; };
    // Even the spline's faintest tails show.
    Layer layer = layer_of(grid({48, 48, 48}), sparse, {{0, white, 0}, {1e-4, white, 0.5}});
    layer.cubic = true;
    const Scene scene{.camera = {.position = {60, -70, 40}}, .volumes = {layer}};
    const auto picture = [&](bool skips) {
        return renderer().render(scene, 64, 64, {.skip_empty_space = skips, .long_steps = false});
    };
    EXPECT_TRUE(alike(picture(true), picture(false), 1));
}

TEST_P(EveryBackend, CubicLabelsHaveSmoothBordersAndInventNone) {
    const auto halves = [](const dvec3& p) { return glm::length(p) > 6 ? 0 : (p.x < 0 ? 1 : 3); };
    Layer layer = layer_of(grid({18, 18, 18}, VoxelType::uint8), halves,
                           {{0, black, 0}, {1, green, 0.9}, {2, red, 0.9}, {3, blue, 0.9}});
    layer.kind = VolumeKind::labels;
    layer.material = {.ambient = 0, .diffuse = 1, .specular = 0};
    Scene scene{.mode = Mode::iso, .camera = orthographic({0, -30, 0}, 14), .volumes = {layer}};

    const Picture ball = formula_picture(
        width, height, 14, [](double x, double z) { return std::sqrt(std::max(1 - (x * x + z * z) / 36, 0.0)); });
    scene.volumes[0].cubic = true;
    const Picture found = draw(scene);
    double error = 0;
    for (std::size_t i = 0; i < found.colours.size(); ++i) {
        EXPECT_EQ(found.colours[i].r, 0);
        error += std::abs(found.colours[i].g + found.colours[i].b - ball.colours[i].r);
    }
    EXPECT_LT(error / lit_pixels(ball), 0.15);

    // The share of a flat border's weight is the spline's running integral, which reaches two voxels.
    scene.mode = Mode::average;
    scene.camera = orthographic({0, -30, 0}, 4);
    const Picture blended = draw(scene);
    const dvec3 beyond_trilinear = blended.at(width / 2 + 6, height / 2);
    EXPECT_GT(beyond_trilinear.g, 0.02);
    EXPECT_EQ(beyond_trilinear.r, 0);
}

TEST_P(EveryBackend, CubicLeavesAnEvenBlockUnshaded) {
    Scene scene{.camera = {.position = {21, -43, 17}}, .volumes = {even_layer(grid({20, 20, 20}), white, 0.3)}};
    scene.volumes[0].shading = true;
    const Image trilinear = draw(scene);
    scene.volumes[0].cubic = true;
    EXPECT_TRUE(alike(draw(scene), trilinear, 2));
}

}  // namespace
}  // namespace raylume::test
