#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "scene/slice_view.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// Trilinear filtering reproduces it exactly.
double slope(const glm::dvec3& p) { return 100 + 3 * p.x - 2 * p.y + 4 * p.z; }

double level_of(double value, const std::array<double, 2>& window) {
    return std::clamp((value - window[0]) / (window[1] - window[0]), 0.0, 1.0);
}

Layer windowed(Layer layer, double low, double high) {
    layer.slice.window = {low, high};
    return layer;
}

/// Where each pixel lies in the slice that is shown.
glm::dvec3 point_at(const Scene& scene, const Picture& picture, int x, int y) {
    const Camera camera = shown_camera(scene, static_cast<double>(picture.width) / picture.height);
    return point_on_slice(camera, glm::dvec2(x + 0.5 - picture.width / 2.0, picture.height / 2.0 - y - 0.5) /
                                      static_cast<double>(picture.height));
}

/// `formula` gives nothing for the points that are not to be judged.
testing::AssertionResult follows(const Picture& picture, const Scene& scene,
                                 const std::function<std::optional<glm::dvec3>(const glm::dvec3&)>& formula) {
    int judged = 0;
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            const std::optional<glm::dvec3> expected = formula(point_at(scene, picture, x, y));
            if (!expected) continue;
            if (auto same = same_colour(picture.at(x, y), *expected, 1.5); !same)
                return same << " at " << x << ", " << y;
            ++judged;
        }
    }
    return judged >= 100 ? testing::AssertionSuccess() : testing::AssertionFailure() << "only " << judged << " judged";
}

/// In a cube of 21 voxels around the origin, leaves out the rim where values are clamped.
auto within_cube(const std::function<glm::dvec3(const glm::dvec3&)>& formula, double reach = 10) {
    return [formula, reach](const glm::dvec3& p) {
        return std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}) < reach ? std::optional(formula(p))
                                                                               : std::nullopt;
    };
}

Layer halves(double left, double right) {
    VolumeInfo info = grid({20, 20, 5}, VoxelType::uint16);
    info.kind = VolumeKind::labels;
    return layer_of(info, [=](const glm::dvec3& p) { return p.x + 0.3 * p.y < 0 ? left : right; },
                    {{0, black, 0}, {1, green, 0.9}, {2, red, 0.9}, {3, blue, 0.9}});
}

TEST_P(EveryBackend, EachPlaneShowsTheValuesThatItPassesThrough) {
    Scene scene{.volumes = {windowed(layer_of(grid({21, 21, 21}), slope, {}), 40, 160)}};
    scene.slices.crosshair = {1.3, -2.6, 3.2};
    scene.slices.oblique_normal = {1, -2, 1.5};
    scene.slices.framing[1] = {1.4, {2, -1}};
    for (const SlicePlane plane : all_slice_planes) {
        scene.slices.shown = plane;
        EXPECT_TRUE(follows(draw(scene), scene,
                            within_cube([](const auto& p) { return white * level_of(slope(p), {40, 160}); })))
            << slice_plane_names.at(static_cast<std::size_t>(plane));
    }
}

TEST_P(EveryBackend, ASliceFollowsSlopeInterceptAndAnyWindow) {
    VolumeInfo info = grid({21, 21, 21}, VoxelType::int16, glm::dmat3(1), {7e5, 5e6, 0});
    info.slope = -0.01;
    info.intercept = 50;
    const glm::dvec3 far(7e5, 5e6, 0);
    const Layer layer = layer_of(info, [&](const glm::dvec3& p) { return (slope(p - far) - 50) / -0.01; }, {});
    for (const std::array<double, 2> window : {std::array{60.0, 140.0}, {140.0, 60.0}, {100.0, 100.0}}) {
        const Scene scene{.volumes = {windowed(layer, window[0], window[1])}, .slices = {.shown = SlicePlane::axial}};
        EXPECT_TRUE(follows(draw(scene), scene, [&](const glm::dvec3& p) -> std::optional<glm::dvec3> {
            if (glm::distance(p, far) > 10 || std::abs(slope(p - far) - 100) < 0.1) return std::nullopt;
            return white * level_of(slope(p - far), window);
        })) << window[0];
    }
}

TEST_P(EveryBackend, SquareVoxelsShowTheNearestValueAndGapsShowTheBackground) {
    const auto holed = [](const glm::dvec3& p) { return std::abs(p.x - 2) < 2.5 && p.y > 0 ? no_value : slope(p); };
    Scene scene{.background = blue,
                .volumes = {windowed(layer_of(grid({21, 21, 21}), holed, {}), 40, 160)},
                .slices = {.shown = SlicePlane::axial, .smooth = false, .framing = {{{1, {0.013, 0.017}}}}}};
    EXPECT_TRUE(follows(draw(scene), scene, [&](const glm::dvec3& p) {
        const bool outside = std::max(std::abs(p.x), std::abs(p.y)) > 10.5;
        const double value = outside ? no_value : holed(glm::round(p));
        return std::isnan(value) ? blue : white * level_of(value, {40, 160});
    }));
    scene.slices.smooth = true;
    EXPECT_TRUE(follows(draw(scene), scene, [&](const glm::dvec3& p) -> std::optional<glm::dvec3> {
        if (glm::length(p) > 10) return std::nullopt;
        if (std::isnan(holed(glm::round(p)))) return blue;
        return p.y < -1 ? std::optional(white * level_of(slope(p), {40, 160})) : std::nullopt;
    }));
}

TEST_P(EveryBackend, ASlabShowsTheExtremesOrTheMeanOfItsVoxels) {
    std::mt19937 random(7);
    std::array<double, 21> by_z{};
    for (double& value : by_z) value = static_cast<double>(random() % 200);
    const auto value_at = [&](const glm::dvec3& p) {
        return by_z.at(static_cast<std::size_t>(std::lround(p.z / 2 + 10))) + p.x;
    };
    for (const double sign : {1.0, -1.0}) {
        VolumeInfo info = grid({21, 21, 21}, VoxelType::float32, spaced({1, 1, 2 * sign}));
        info.slope = sign;
        Scene scene{
            .volumes = {windowed(layer_of(info, [&](const auto& p) { return sign * value_at(p); }, {}), -10, 210)},
            .slices = {.shown = SlicePlane::axial, .thickness = 10}};
        for (const int middle : {7, 19}) {  // The second slab reaches past the volume.
            scene.slices.crosshair = {0, 0, 2 * (middle - 10)};
            const auto slab = std::span(by_z).subspan(middle - 2, middle == 7 ? 5 : 4);
            const double mean = std::accumulate(slab.begin(), slab.end(), 0.0) / static_cast<double>(slab.size());
            for (const auto& [mode, value] : {std::pair(SlabMode::mip, std::ranges::max(slab)),
                                              {SlabMode::minip, std::ranges::min(slab)},
                                              {SlabMode::average, mean}}) {
                scene.slices.slab = mode;
                const auto formula = [&, base = value](const glm::dvec3& p) {
                    return std::hypot(p.x, p.y) < 10 ? std::optional(white * level_of(base + p.x, {-10, 210}))
                                                     : std::nullopt;
                };
                EXPECT_TRUE(follows(draw(scene), scene, formula))
                    << sign << " " << middle << " " << static_cast<int>(mode);
            }
        }
    }
}

TEST_P(EveryBackend, LayersOnOtherGridsAddUpInTheirColours) {
    Layer first = windowed(layer_of(grid({21, 21, 21}), slope, {}), 40, 160);
    first.slice.colour = red;
    const auto rise = [](const glm::dvec3& p) { return 50 + 2 * p.y; };
    Layer second =
        windowed(layer_of(grid({20, 16, 24}, VoxelType::float32, oblique() * spaced({2, 2.5, 1.7})), rise, {}), 20, 80);
    second.slice.colour = {0.2, 1, 0};
    second.slice.opacity = 0.5;
    second.transform.translation = {0, 3, 0};
    const Scene scene{.volumes = {first, second}, .slices = {.shown = SlicePlane::axial, .framing = {{{2.5, {0, 0}}}}}};
    EXPECT_TRUE(follows(draw(scene), scene,
                        within_cube(
                            [&](const glm::dvec3& p) {
                                const double level = level_of(rise(p - second.transform.translation), {20, 80});
                                return glm::min(
                                    red * level_of(slope(p), {40, 160}) + 0.5 * level * *second.slice.colour, 1.0);
                            },
                            8)));
}

TEST_P(EveryBackend, ColourVoxelsKeepTheirColoursInASlice) {
    VolumeInfo info = grid({21, 21, 21}, VoxelType::uint8);
    info.kind = VolumeKind::rgb;
    const auto colour = [](const glm::dvec3& p) { return glm::dvec3(120 + 10 * p.x, 100 - 8 * p.z, 30); };
    const auto part = [&](int i) -> Formula { return [&, i](const glm::dvec3& p) { return colour(p)[i]; }; };
    const Scene scene{.volumes = {layer_of(info, {part(0), part(1), part(2)}, {})},
                      .slices = {.shown = SlicePlane::coronal}};
    EXPECT_TRUE(follows(draw(scene), scene, within_cube([&](const glm::dvec3& p) { return colour(p) / 255.0; })));
}

TEST_P(EveryBackend, ASliceCanTakeTheTransferFunctionsColours) {
    Layer layer = layer_of(grid({21, 21, 21}), slope, {{90, blue, 0}, {90, blue, 0.1}, {150, red, 0.8}});
    layer.slice.transfer_colours = true;
    const Scene scene{.background = green, .volumes = {layer}, .slices = {.shown = SlicePlane::axial}};
    EXPECT_TRUE(follows(draw(scene), scene, [&](const glm::dvec3& p) -> std::optional<glm::dvec3> {
        if (glm::length(p) > 10 || std::abs(slope(p) - 90) < 0.5) return std::nullopt;
        return slope(p) < 90 ? green : glm::dvec3(layer.transfer.at(slope(p)));
    }));
}

TEST_P(EveryBackend, LabelsLieOverASliceAndNoneIsInvented) {
    const Layer grey = windowed(even_layer(grid({20, 20, 5}), white, 0), 0, 250);
    Scene scene{.volumes = {halves(1, 3), grey}, .slices = {.shown = SlicePlane::axial}};
    scene.volumes[0].slice.opacity = 0.25;
    const auto expect = [&](const glm::dvec3& left, const glm::dvec3& right) {
        return [=](const glm::dvec3& p) -> std::optional<glm::dvec3> {
            const double side = p.x + 0.3 * p.y;
            if (std::abs(side) < 2 || glm::length(p) > 9.5) return std::nullopt;
            return side < 0 ? left : right;
        };
    };
    const glm::dvec3 under = white * 0.4;
    const Picture both = draw(scene);
    EXPECT_TRUE(follows(both, scene, expect(glm::mix(under, green, 0.25), glm::mix(under, blue, 0.25))));
    double greenest = 0;
    for (const glm::dvec3& colour : both.colours) {
        EXPECT_LE(colour.r, 0.75 * under.r + 0.01);
        greenest = std::max(greenest, colour.g);
    }
    EXPECT_GT(greenest, 0.95) << "the outline";

    scene.volumes[0].slice.outline = false;
    for (const glm::dvec3& colour : Picture(draw(scene)).colours) EXPECT_LE(colour.g, 0.75 * under.g + 0.26);

    scene.volumes[0].transfer.points[1].opacity = 0;
    EXPECT_TRUE(follows(draw(scene), scene, expect(under, glm::mix(under, blue, 0.25))));
}

TEST_P(EveryBackend, TurningToASliceUploadsNothingAndLeavesThe3dPictureAlone) {
    Scene scene = hill_scene();
    scene.volumes[0].shading = true;
    const Image before = draw(scene);
    const int uploads = tap().uploads;
    Scene sliced = scene;
    sliced.slices.shown = SlicePlane::coronal;
    sliced.clip = {{{0, 0, 0}, {1, 0, 0}}};
    const Image slice = draw(sliced);
    EXPECT_GT(lit_pixels(slice, 128), 20);
    EXPECT_EQ(draw(scene).rgba, before.rgba);

    // Nor do the 3D view's mode and planes matter to the slice.
    sliced.mode = Mode::path;
    sliced.clip.clear();
    EXPECT_EQ(draw(sliced).rgba, slice.rgba);
    EXPECT_EQ(tap().uploads, uploads);
}

TEST_P(EveryBackend, ASliceIsClearAroundTheDataAndItsTilesFit) {
    const Scene scene{.volumes = {windowed(layer_of(grid({21, 21, 21}), slope, {}), 40, 160)},
                      .slices = {.shown = SlicePlane::axial}};
    const Image whole = draw(scene, {.transparent = true});
    EXPECT_EQ(whole.rgba[3], 0);
    EXPECT_EQ(whole.rgba[4 * (width * (height / 2) + width / 2) + 3], 255);
    const Picture tile = renderer().render(scene, 9, 7, {.tile = Tile{20, 10, width, height}});
    EXPECT_TRUE(same_colour(tile.at(8, 6), Picture(whole).at(28, 16)));
    EXPECT_TRUE(same_colour(tile.at(0, 0), Picture(whole).at(20, 10)));
}

TEST_P(EveryBackendAlone, ACutFaceShowsTheSliceAndItsAirHidesNothing) {
    const Layer layer = windowed(layer_of(grid({21, 21, 21}), slope, {{0, red, 0.05}}), 90, 160);
    Scene scene{.camera = slice_camera({.volumes = {layer}}, SlicePlane::axial, static_cast<double>(width) / height),
                .volumes = {layer},
                .clip = {{{0, 0, 0}, {0.2, 0, -1}}}};
    const Picture plain = draw(scene);
    scene.cuts.faces = true;
    const Picture faced = draw(scene);
    int in_air = 0;
    for (int i = 0; i < width * height; ++i) {
        const glm::dvec3 p = point_at(scene, faced, i % width, i / width);
        if (glm::length(p) > 10 || slope({p.x, p.y, 0.2 * p.x}) > 90) continue;
        EXPECT_TRUE(same_colour(faced.colours[i], plain.colours[i], 2));
        ++in_air;
    }
    EXPECT_GT(in_air, 50);
    EXPECT_TRUE(follows(faced, scene, [](const glm::dvec3& p) {
        const double level = level_of(slope({p.x, p.y, 0.2 * p.x}), {90, 160});
        return glm::length(p) < 10 && level > 0.1 ? std::optional(white * level) : std::nullopt;
    }));

    scene.spheres = {std::vector<Sphere>{{{0, 0, 1}, 4, green}}};
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), green)) << "a sphere that stands out of the face";

    // A crop box that holds all of the volume cuts nothing.
    scene = {.camera = scene.camera, .volumes = {layer}};
    const Picture uncut = draw(scene);
    scene.cuts = {.crop = bounds(layer), .faces = true};
    EXPECT_TRUE(alike(draw(scene), uncut, 2));
}

}  // namespace
}  // namespace raylume::test
