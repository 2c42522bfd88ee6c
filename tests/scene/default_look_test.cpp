#include "scene/default_look.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <random>

#include "scene/phantom.h"
#include "scene/value_sample.h"
#include "tests/scene/made_volume.h"

namespace raylume::test {
namespace {

constexpr Extent cube{40, 40, 40};

std::vector<Layer> layers_of(std::shared_ptr<const VoxelSource> voxels, Mode mode = Mode::dvr) {
    Progress progress;
    return default_layers({.voxels = std::move(voxels)}, mode, progress);
}

Layer layer_of(std::shared_ptr<const VoxelSource> voxels, Mode mode = Mode::dvr) {
    return layers_of(std::move(voxels), mode).at(0);
}

/// How much light `depth` world units of a value stop.
double opacity_of(const Layer& layer, double value, double depth) {
    return 1 - std::pow(1 - layer.transfer.at(value).a, depth / layer.transfer.unit);
}

double from_centre(int x, int y, int z) { return glm::distance(glm::dvec3(x, y, z), glm::dvec3(19.5)); }

/// A noisy ball of 100 in a noisy background of 10, with `change` applied to each value.
template <typename Change>
std::shared_ptr<MemoryVolume> ball(VolumeInfo info, Change change) {
    info.type = VoxelType::float64;
    info.size = cube;
    std::mt19937 random(2);
    std::normal_distribution<double> noise(0, 4);
    return made_volume(info, [&](int x, int y, int z, int) -> double {
        return change((from_centre(x, y, z) < 12 ? 100 : 10) + noise(random), x + y + z);
    });
}

double unchanged(double value, int /*place*/) { return value; }

void expect_ball_stands_clear(const Layer& layer, double background, double object) {
    EXPECT_EQ(opacity_of(layer, background, 40), 0);
    EXPECT_GT(opacity_of(layer, object, 4), 0.9);
    EXPECT_GT(layer.iso, std::min(background, object));
    EXPECT_LT(layer.iso, std::max(background, object));
}

TEST(DefaultLook, ShowsAnObjectAndHidesItsBackground) {
    expect_ball_stands_clear(layer_of(ball({}, unchanged)), 20, 100);
}

TEST(DefaultLook, ShowsBothLobesOfASignedFieldInDifferentColours) {
    const Layer layer = layer_of(made_volume({.type = VoxelType::float64, .size = cube}, [](int x, int y, int z, int) {
        return (x - 19.5) * std::exp(-std::pow(from_centre(x, y, z), 2) / 60);
    }));
    constexpr double near_the_peak = 2.5;
    EXPECT_EQ(opacity_of(layer, 0, 40), 0);
    EXPECT_GT(opacity_of(layer, -near_the_peak, 4), 0.9);
    EXPECT_GT(opacity_of(layer, near_the_peak, 4), 0.9);
    EXPECT_LT(layer.transfer.at(-near_the_peak).r, layer.transfer.at(-near_the_peak).b);
    EXPECT_GT(layer.transfer.at(near_the_peak).r, layer.transfer.at(near_the_peak).b);
}

TEST(DefaultLook, ShowsADarkObjectOnABrightBackground) {
    expect_ball_stands_clear(layer_of(ball({}, [](double value, int) { return 200 - value; })), 180, 100);
}

TEST(DefaultLook, IgnoresHotPixelsAndMarkersOfMissingData) {
    expect_ball_stands_clear(layer_of(ball({}, [](double value, int place) { return place < 4 ? 1e30 : value; })), 20,
                             100);
    for (const double marker : {-9999.0, 1e30}) {
        const Layer layer = layer_of(ball({}, [&](double value, int place) { return place < 30 ? marker : value; }));
        expect_ball_stands_clear(layer, 20, 100);
        EXPECT_EQ(opacity_of(layer, marker, 40), 0) << marker;
    }
}

TEST(DefaultLook, DoesNotDependOnUnits) {
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::minip, Mode::average}) {
        const Layer plain = layer_of(ball({}, unchanged), mode);
        for (const double factor : {1e-9, 1e9}) {
            VolumeInfo info{.slope = factor, .intercept = 1000 * factor};
            info.index_to_world = glm::dmat4(glm::dmat3(factor));
            const Layer scaled = layer_of(ball(info, unchanged), mode);
            for (int value = 0; value < 120; value += 5) {
                EXPECT_NEAR(opacity_of(scaled, (value + 1000) * factor, factor), opacity_of(plain, value, 1), 1e-4);
            }
        }
    }
}

TEST(DefaultLook, ShowsOnlyThePeaksOfADensityMap) {
    std::mt19937 random(3);
    std::normal_distribution<float> noise(0, 1);
    const Layer layer = layer_of(
        made_volume({.type = VoxelType::float32, .size = cube}, [&](int, int, int, int) { return noise(random); }));
    EXPECT_EQ(opacity_of(layer, 0.5, 40), 0);
    EXPECT_GT(opacity_of(layer, 2.5, 2), 0.9);
}

TEST(DefaultLook, CopesWithConstantAndMissingValues) {
    for (const float value : {0.0F, 7.0F, std::numeric_limits<float>::quiet_NaN()}) {
        const Layer layer = layer_of(
            made_volume({.type = VoxelType::float32, .size = cube}, [&](int, int, int, int) { return value; }));
        EXPECT_TRUE(std::isfinite(layer.iso));
        EXPECT_GT(opacity_of(layer, std::isnan(value) ? 0 : value, 40), 0.3);
    }
}

TEST(DefaultLook, AlwaysGivesAValidFunction) {
    std::mt19937 random(4);
    for (int trial = 0; trial < 400; ++trial) {
        const auto side = [&] { return static_cast<std::int64_t>(1 + random() % 9); };
        const unsigned distinct = 1 + static_cast<unsigned>(random() % 40);
        const double power = 1 + static_cast<double>(random() % 30);
        const double scale = std::array{1.0, -1.0, 1e-300, 1e308}.at(random() % 4);
        const auto volume =
            made_volume({.type = VoxelType::float64, .size = {side(), side(), side()}}, [&](int, int, int, int) {
                return scale * (2 * std::pow(static_cast<double>(random() % distinct) / distinct, power) - 1);
            });
        const Layer layer = layer_of(volume, static_cast<Mode>(random() % mode_names.size()));
        ASSERT_TRUE(std::ranges::is_sorted(layer.transfer.points, {}, &TransferPoint::value)) << trial;
        ASSERT_TRUE(std::isfinite(layer.iso)) << trial;
        ASSERT_GT(std::ranges::max(layer.transfer.points, {}, &TransferPoint::opacity).opacity, 0) << trial;
        for (const TransferPoint& point : layer.transfer.points) ASSERT_TRUE(std::isfinite(point.value)) << trial;
    }
}

TEST(DefaultLook, KnowsACtByItsValues) {
    const auto phantom = make_phantom(64, {});
    VolumeInfo info = phantom->info();
    info.hounsfield = false;
    const auto unmarked = std::make_shared<MemoryVolume>(info);
    phantom->read({{}, info.size}, unmarked->bytes());

    const Layer layer = layer_of(unmarked);
    EXPECT_EQ(layer.transfer, layer_of(phantom).transfer);
    EXPECT_EQ(opacity_of(layer, -950, 400), 0);
    EXPECT_LT(opacity_of(layer, 40, 100), 0.4);
    EXPECT_GT(opacity_of(layer, 500, 10), 0.9);
}

TEST(DefaultLook, GivesEachChannelItsColour) {
    VolumeInfo info{.channels = 3, .channel_info = {{.colour = glm::dvec3(0, 0, 1)}, {}, {}}};
    const std::vector<Layer> layers = layers_of(ball(info, unchanged));
    ASSERT_EQ(layers.size(), 3);
    const auto hue = [&](std::size_t channel) { return glm::normalize(glm::dvec3(layers[channel].transfer.at(90))); };
    EXPECT_EQ(layers[2].channel, 2);
    EXPECT_GT(hue(0).b, 0.99);
    EXPECT_LT(glm::dot(hue(1), hue(2)), 0.9);

    info.kind = VolumeKind::rgb;
    const std::vector<Layer> rgb = layers_of(ball(info, unchanged));
    ASSERT_EQ(rgb.size(), 1);
    EXPECT_EQ(rgb[0].kind, VolumeKind::rgb);
    expect_ball_stands_clear(rgb[0], 20, 100);
}

TEST(DefaultLook, ColoursEveryLabel) {
    VolumeInfo info{
        .type = VoxelType::uint32, .size = cube, .labels = {{.value = 3, .colour = glm::dvec3(0.1, 0.2, 0.3)}}};
    constexpr std::uint32_t rare = (1U << 24U) + 1;
    const Layer layer = layer_of(made_volume(info, [&](int x, int y, int z, int) {
        return x + y + z == 0 ? rare : std::array{0U, 1U, 3U, 1000U}.at(static_cast<std::size_t>(x / 10));
    }));
    EXPECT_EQ(layer.kind, VolumeKind::labels);
    ASSERT_EQ(layer.transfer.points.size(), 5);
    EXPECT_EQ(layer.transfer.points.back().value, rare);
    EXPECT_EQ(layer.transfer.at(0).a, 0);
    EXPECT_EQ(glm::dvec3(layer.transfer.at(3)), glm::dvec3(0.1, 0.2, 0.3));
    EXPECT_GT(glm::distance(layer.transfer.at(1), layer.transfer.at(1000)), 0.1);
}

TEST(DefaultLook, KeepsEveryOneOfVeryManyLabelsVisible) {
    const Layer layer = layer_of(made_volume({.type = VoxelType::int32, .size = cube, .kind = VolumeKind::labels},
                                             [](int x, int y, int z, int) { return x + 40 * y + 1600 * z - 1003; }));
    EXPECT_LT(layer.transfer.points.size(), 5000);
    for (int label = -1003; label < 62997; ++label) ASSERT_EQ(layer.transfer.at(label).a > 0.9, label != 0) << label;
}

TEST(DefaultLook, TakesNeitherAMaskNorASmoothFieldForLabels) {
    const auto made = [](auto formula) { return layer_of(made_volume({.size = {400, 40, 40}}, formula)); };
    const Layer mask = made([](int x, int, int, int) { return static_cast<std::uint8_t>(x > 100); });
    EXPECT_EQ(mask.kind, VolumeKind::scalar);
    EXPECT_DOUBLE_EQ(mask.iso, 0.5);
    EXPECT_EQ(made([](int x, int y, int, int) { return static_cast<std::uint8_t>(x / 8 + y); }).kind,
              VolumeKind::scalar);
}

TEST(DefaultIso, FollowsOffsetAndScale) {
    EXPECT_DOUBLE_EQ(default_iso({.points = {{10, {}, 0}, {20, {}, 0.8}, {90, {}, 0}}, .offset = 100, .scale = 0.5}),
                     130);
}

Scene scene_of(const VolumeInfo& info) { return {.volumes = {{.voxels = std::make_shared<MemoryVolume>(info)}}}; }

TEST(DefaultCamera, SeesAPatientFromTheFrontWithTheHeadUp) {
    // The second is a short stack of axial slices.
    for (const Extent size : {Extent{30, 20, 40}, Extent{60, 60, 20}}) {
        const glm::dmat4 view = default_camera(scene_of({.size = size, .anatomical = true}), 1).inverse_view();
        EXPECT_GT(view[0].x, 0.8) << "the patient's left is on the right";
        EXPECT_GT(view[1].z, 0.7);
        EXPECT_LT(view[2].y, -0.6);
    }
}

TEST(DefaultCamera, SeesAShortStackOfThickSlicesFromItsFace) {
    VolumeInfo info{.size = {100, 100, 30}};
    info.index_to_world[2].z = 4;
    EXPECT_LT(default_camera(scene_of(info), 1).inverse_view()[2].z, -0.8);
}

TEST(DefaultCamera, SeesOneSliceFaceOnWithItsFirstRowAtTheTop) {
    const Camera camera = default_camera(scene_of({.size = {200, 100, 1}}), 1);
    EXPECT_DOUBLE_EQ(camera.inverse_view()[0].x, 1);
    EXPECT_DOUBLE_EQ(camera.inverse_view()[1].y, -1);
    EXPECT_NEAR(camera.height.value_or(0), 200, 10);
}

TEST(DefaultCamera, ComesCloserToASmallObjectButKeepsItInView) {
    const Scene scene{.volumes = layers_of(ball({}, unchanged))};
    Progress progress;
    const Camera camera = default_camera(scene, 1, sample_outline(scene.volumes.at(0), progress));
    const double share = std::asin(12 / glm::distance(camera.position, camera.target)) / glm::radians(camera.fov / 2);
    EXPECT_NEAR(share, 0.75, 0.15);
}

TEST(DefaultCamera, FillsThePictureWithAllOfTheVolume) {
    for (const double aspect : {0.2, 1.0, 3.0}) {
        for (const double spacing : {1e-9, 1e9}) {
            const Scene scene = scene_of({.size = {30, 70, 50}, .index_to_world = glm::dmat4(glm::dmat3(spacing))});
            const Camera camera = default_camera(scene, aspect);
            const Box box = bounds(scene);
            double farthest = 0;
            for (int corner = 0; corner < 8; ++corner) {
                const glm::dvec3 point =
                    glm::mix(box.low, box.high, glm::dvec3(corner % 2, corner / 2 % 2, corner / 4));
                const glm::dvec3 seen = (point - camera.position) * glm::dmat3(camera.inverse_view());
                farthest = std::max(farthest, std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / -seen.z);
            }
            EXPECT_NEAR(farthest / std::tan(glm::radians(camera.fov) / 2), 0.95, 0.05);
        }
    }
}

}  // namespace
}  // namespace raylume::test
