// Every voxel type, and the values that break renderers.
#include "scene/memory_volume.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Whole numbers from 0 to 120, which every type holds exactly.
double terraces(const dvec3& world) { return std::round(hills(world) / 2); }

/// Stores `base + rate * terraces()`, with a transfer function that undoes that.
Scene terrace_scene(const VolumeInfo& info, double base, double rate, Mode mode) {
    Scene scene = hill_scene(mode);
    Layer& layer = scene.volumes[0] =
        layer_of(info, [&](const dvec3& p) { return base + rate * terraces(p); }, hill_colours());
    layer.transfer.offset = base * info.slope + info.intercept;
    layer.transfer.scale = 2 / (rate * info.slope);
    layer.iso = layer.transfer.offset + 70.6 / layer.transfer.scale;
    layer.shading = true;
    return scene;
}

VolumeInfo cube(VoxelType type) { return grid({22, 22, 22}, type); }

TEST_P(EveryBackend, EveryVoxelType) {
    for (const Mode mode : {Mode::dvr, Mode::mip}) {
        const Scene in_floats = terrace_scene(cube(VoxelType::float32), 0, 1, mode);
        ASSERT_TRUE(is_accurate(in_floats));
        const Picture expected = draw(in_floats);
        for (int number = 0; number <= static_cast<int>(VoxelType::float64); ++number) {
            const auto type = static_cast<VoxelType>(number);
            const double base = name_of(type).starts_with('u') ? 130 : -60;
            EXPECT_GT(psnr(draw(terrace_scene(cube(type), base, 1, mode)), expected), 45) << name_of(type);
        }
    }
}

TEST_P(EveryBackend, WideTypesAndExtremeValuesKeepTheirDetail) {
    const Picture expected = draw(terrace_scene(cube(VoxelType::float32), 0, 1, Mode::dvr));
    for (const auto& [type, base, rate] : {std::tuple{VoxelType::uint32, 0.0, 1092.0},
                                           {VoxelType::uint32, 4e9, 1},
                                           {VoxelType::int32, -2e9, 3e7},
                                           {VoxelType::int64, 0x1p40, 1},
                                           {VoxelType::int64, -9e18, 1.5e17},
                                           {VoxelType::uint64, 1e19, 0x1p12},
                                           {VoxelType::float64, 1, 1e-12},
                                           {VoxelType::float64, 0, 1e250},
                                           {VoxelType::float64, 0, 1e-250},
                                           {VoxelType::float32, 0, 1e30},
                                           {VoxelType::float32, 0, 1e-30},
                                           {VoxelType::int16, -32768, 1},
                                           {VoxelType::int16, -32768, 546},
                                           {VoxelType::uint16, 65415, 1},
                                           {VoxelType::int8, -128, 2}}) {
        EXPECT_GT(psnr(draw(terrace_scene(cube(type), base, rate, Mode::dvr)), expected), 45)
            << name_of(type) << " from " << base << " by " << rate;
    }
}

TEST_P(EveryBackend, ANegativeSlopeTurnsTheOrderOfValues) {
    VolumeInfo info = cube(VoxelType::int16);
    info.slope = -0.5;
    info.intercept = 1000;
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::average}) {
        EXPECT_TRUE(is_accurate(terrace_scene(info, 500, -40, mode))) << static_cast<int>(mode);
    }
    EXPECT_TRUE(is_accurate(terrace_scene(info, 500, 40, Mode::minip)));
    const Scene surface = terrace_scene(info, 500, -40, Mode::iso);
    EXPECT_TRUE(alike(draw(surface), exact(surface), 4, 4));
}

TEST_P(EveryBackend, NanAndInfinityAreClearAndSpoilOnlyTheirOwnCells) {
    const auto ramp = [](const dvec3& p) { return 100 + 5 * p.x + 2 * p.y; };
    const auto spoilt = [&](const dvec3& p) {
        if (std::abs(p.z) > 2 || std::abs(p.y) > 8) return ramp(p);
        if (std::abs(p.x) < 2) return std::nan("");
        return std::abs(std::abs(p.x) - 8) < 2 ? std::copysign(infinity, p.x) : ramp(p);
    };
    for (const VoxelType type : {VoxelType::float16, VoxelType::float32, VoxelType::float64}) {
        for (const Mode mode : {Mode::dvr, Mode::mip, Mode::minip, Mode::average}) {
            SCOPED_TRACE(testing::Message() << name_of(type) << ", mode " << static_cast<int>(mode));
            Scene scene{.mode = mode, .background = blue, .camera = orthographic({0, -40, 0}, 17.5)};
            scene.volumes = {layer_of(grid({24, 8, 20}, type), ramp, {{30, red, 0.1}, {170, green, 0.6}})};
            const Picture clean = exact(scene);
            scene.volumes[0].voxels = layer_of(grid({24, 8, 20}, type), spoilt, {}).voxels;
            const Picture found = draw(scene);
            for (const int x : {width / 2 - 16, width / 2, width / 2 + 16}) {
                EXPECT_TRUE(same_colour(found.at(x, height / 2), blue, 0));
                // A little over a voxel from the gap, and beside it.
                EXPECT_TRUE(same_colour(found.at(x, height / 2 + 6), clean.at(x, height / 2 + 6), 6));
            }
            EXPECT_TRUE(same_colour(found.at(width / 2 + 8, height / 2), clean.at(width / 2 + 8, height / 2), 6));
        }
    }
}

TEST_P(EveryBackend, RaysGoOnBehindAGap) {
    const auto with_gap = [](const dvec3& p) { return std::abs(p.y) < 3 ? std::nan("") : (p.y < 0 ? 50 : 100); };
    Scene scene{.camera = orthographic({0, -40, 0}, 4)};
    scene.volumes = {layer_of(grid({8, 24, 8}), with_gap, {{50, red, 0.05}, {100, green, 0.9}})};
    scene.volumes[0].shading = true;
    scene.volumes[0].material.specular = 0;
    // Values reach from the face to the last centre before the gap. The voxel on each side of it faces the camera;
    // elsewhere no gradient means the ambient term alone.
    const double before_lit = std::pow(0.95, 7.5);
    const dvec3 expected(0.3 * (1 - before_lit) + 0.05 * before_lit, 0.95 * before_lit * (0.9 + 0.1 * 0.3), 0);
    EXPECT_TRUE(all_of_colour(draw(scene), expected, 3));
    scene.mode = Mode::mip;
    EXPECT_TRUE(all_of_colour(draw(scene), green * 0.9));
    scene.mode = Mode::iso;
    scene.volumes[0].iso = 75;
    EXPECT_TRUE(all_of_colour(draw(scene), black, 0)) << "a gap is no crossing";
}

TEST_P(EveryBackend, AFaceAgainstNanIsLitAsASurface) {
    const auto masked = [](const dvec3& p) { return p.y < 0 ? std::nan("") : 1; };
    Layer layer = layer_of(grid({24, 12, 24}), masked, {{0, red, 0.9999}});
    layer.shading = true;
    layer.material.specular = 0;
    // At 60 degrees to the face, k is a half.
    const Scene scene{.camera = orthographic({20 * std::sqrt(3), -20, 0}, 4), .volumes = {layer}};
    EXPECT_TRUE(same_colour(Picture(draw(scene)).at(width / 2, height / 2), red * (0.3 + 0.7 * 0.5), 2));
}

TEST_P(EveryBackend, AVolumeOfNanAloneIsInvisible) {
    const Layer layer = layer_of(grid({9, 9, 9}), [](const dvec3&) { return std::nan(""); }, {{0, white, 1}});
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::minip, Mode::average, Mode::iso}) {
        const Scene scene{.mode = mode, .background = blue, .camera = {.position = {9, -20, 7}}, .volumes = {layer}};
        EXPECT_TRUE(all_of_colour(draw(scene), blue, 0)) << static_cast<int>(mode);
    }
}

TEST_P(EveryBackend, HalfFloatsFromTheSmallestToTheLargest) {
    for (const auto& [bits, value] : {std::pair<std::uint16_t, double>{0x3C00, 1},
                                      {0xC000, -2},
                                      {0x7BFF, 65504},
                                      {0x0001, 0x1p-24},
                                      {0x7C00, infinity}}) {
        const auto volume = std::make_shared<MemoryVolume>(grid({4, 4, 4}, VoxelType::float16));
        std::ranges::fill(volume->voxels<Half>(), Half{bits});
        Layer layer{.voxels = volume, .transfer = {.points = {{0, black, 1}, {2, white, 1}}}};
        layer.transfer.scale = std::isfinite(value) ? 1 / value : 1;
        const Image image =
            draw({.mode = Mode::mip, .background = blue, .camera = orthographic({0, -9, 0}, 2), .volumes = {layer}});
        EXPECT_TRUE(all_of_colour(image, std::isfinite(value) ? dvec3(0.5) : blue)) << value;
    }
}

TEST_P(EveryBackend, AConstantVolumeCanBeSeen) {
    for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::int32, VoxelType::float32}) {
        for (const double value : {0, 7}) {
            const std::vector<std::vector<TransferPoint>> functions{
                {{value, white, 0.2}},
                {{value - 1, white, 0}, {value + 1, white, 0.4}},
                {{value - 1, white, 0}, {value - 1, white, 0.2}},
                {{value - 1, white, 0}, {value, white, 0.2}, {value + 1, white, 0}}};
            for (const std::vector<TransferPoint>& points : functions) {
                SCOPED_TRACE(testing::Message()
                             << name_of(type) << " " << value << ", function " << &points - functions.data());
                Scene scene{.camera = orthographic({0, -9, 0}, 2)};
                scene.volumes = {layer_of(grid({4, 4, 4}, type), [&](const dvec3&) { return value; }, points)};
                EXPECT_TRUE(all_of_colour(draw(scene), dvec3(1 - std::pow(0.8, 4))));
                scene.mode = Mode::mip;
                EXPECT_TRUE(all_of_colour(draw(scene), dvec3(0.2)));
            }
        }
    }
}

TEST_P(EveryBackend, AWindowWithEqualEndsIsAThreshold) {
    for (const double threshold : {6.5, 7.0, 7.5}) {
        Scene scene{.camera = orthographic({0, -9, 0}, 2)};
        scene.volumes = {layer_of(grid({4, 4, 4}, VoxelType::uint8), [](const dvec3&) { return 7; },
                                  {{threshold, white, 0}, {threshold, white, 0.2}})};
        const Picture picture = draw(scene);
        // On the threshold itself any share of the opacity will do, as long as the volume shows.
        if (threshold == 7) {
            EXPECT_EQ(lit_pixels(picture), width * height);
        } else {
            EXPECT_TRUE(all_of_colour(picture, dvec3(threshold < 7 ? 1 - std::pow(0.8, 4) : 0)));
        }
    }
}

TEST_P(EveryBackend, NoPointsNoDensityAndNoScale) {
    Scene scene = hill_scene();
    Layer& layer = scene.volumes[0];
    layer.density = 0;
    EXPECT_TRUE(all_of_colour(draw(scene), *scene.background));
    layer.density = 1;
    layer.transfer.points.clear();
    EXPECT_TRUE(all_of_colour(draw(scene), *scene.background));
    layer.transfer = {.points = {{-1, red, 0}, {1, green, 0.1}}, .scale = 0};
    EXPECT_TRUE(is_accurate(scene));
}

}  // namespace
}  // namespace raylume::test
