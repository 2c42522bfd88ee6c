// Volumes in bricks give the picture of the whole volume.
#include <gmock/gmock.h>

#include <random>

#include "tests/render/brick_scenes.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

/// Software drivers take many seconds to build each program, so they draw only some of the scenes.
bool builds_quickly(const Renderer& renderer) {
    return renderer.device_info().is_gpu || renderer.device_info().backend == "cpu";
}

/// Bricks share the whole volume's samples, so only rounding sets the pictures apart.
testing::AssertionResult same_in_bricks(Renderer& renderer, const Scene& scene, const DrawOptions& options,
                                        double least_decibels = 50) {
    DrawOptions whole = options;
    whole.budget_bytes.reset();
    whole.always_bricks = false;
    const Drawn expected = draw_reporting(renderer, scene, whole);
    const Drawn found = draw_reporting(renderer, scene, options);
    if (expected.bricks.layers != 0 || found.bricks.layers == 0) return testing::AssertionFailure() << "not in bricks";
    if (all_of_colour(expected.image, Picture(expected.image).centre(), 8))
        return testing::AssertionFailure() << "it is blank";
    const double decibels = psnr(found.image, expected.image);
    if (decibels >= least_decibels) return testing::AssertionSuccess();
    return testing::AssertionFailure() << decibels << " dB: " << alike(found.image, expected.image, 2).message();
}

Layer label_layer(VoxelType type, double step) {
    VolumeInfo info = uneven_grid(type);
    info.kind = VolumeKind::labels;
    const auto label = [=](const dvec3& p) { return hills(p) < 40 ? 0 : step * (p.x + p.z > 0 ? 1 : 3); };
    return layer_of(info, label, {{0, black, 0}, {step, green, 0.3}, {2 * step, red, 1}, {3 * step, blue, 0.5}});
}

TEST_P(EveryBackend, BricksLeaveNoSeamsInAnyMode) {
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::minip, Mode::average, Mode::iso}) {
        if (mode > Mode::minip && !builds_quickly(renderer())) break;
        Scene scene = rippled_scene(mode);
        scene.volumes[0].shading = true;
        if (mode == Mode::minip) scene.volumes[0].transfer.points = {{0, blue, 0.2}, {2, white, 1}};
        EXPECT_TRUE(same_in_bricks(renderer(), scene, all_bricks_fit)) << mode_names.at(static_cast<std::size_t>(mode));
        EXPECT_TRUE(same_in_bricks(renderer(), scene, few_bricks_fit)) << mode_names.at(static_cast<std::size_t>(mode));
    }
}

TEST_P(EveryBackend, BricksThatDoNotFitAtOnceAreDrawnInPartsWithinTheBudget) {
    Scene scene = rippled_scene();
    scene.volumes[0].shading = true;
    const Drawn drawn = draw_reporting(renderer(), scene, few_bricks_fit);
    EXPECT_GT(drawn.bricks.parts, 1);
    EXPECT_TRUE(drawn.bricks.overflows);
    // As for whole volumes, the transfer function's tables are not counted.
    EXPECT_LE(renderer().memory_use().ours, *few_bricks_fit.budget_bytes + 300'000);
    EXPECT_GT(psnr(drawn.image, exact(scene)), 40);

    const Drawn at_once = draw_reporting(renderer(), scene, all_bricks_fit);
    EXPECT_EQ(at_once.bricks.parts, 1);
    EXPECT_EQ(draw_reporting(renderer(), scene, all_bricks_fit).bricks.loaded, 0);
    EXPECT_GT(at_once.bricks.loaded, 0);
}

TEST_P(EveryBackend, SamplesInBricksAddUpWhetherTheyComeAtOnceOrInTurn) {
    Scene scene = rippled_scene();
    scene.volumes[0].shading = true;
    DrawOptions options = few_bricks_fit;
    options.samples = 3;
    EXPECT_TRUE(same_in_bricks(renderer(), scene, options));
    const Image at_once = draw(scene, options);

    const std::unique_ptr<Canvas> canvas = renderer().make_canvas(width, height);
    Progress progress;
    options.keep_samples = true;
    for (options.samples = 1; options.first_sample < 3; ++options.first_sample)
        renderer().draw(scene, options, *canvas, progress);
    EXPECT_TRUE(alike(canvas->read(), at_once, 1));
}

TEST_P(EveryBackend, ALayerInBricksBlendsWithAWholeOne) {
    Scene scene = rippled_scene();
    scene.volumes.insert(scene.volumes.begin(), even_layer(grid({9, 9, 9}, VoxelType::uint8), red, 0.1));
    // The large layer alone is over this budget.
    scene.volumes[1].voxels = layer_of(uneven_grid(VoxelType::float64), rippled_hills, {}).voxels;
    const DrawOptions options{.budget_bytes = 1'210'000};
    EXPECT_TRUE(same_in_bricks(renderer(), scene, options));
    EXPECT_EQ(draw_reporting(renderer(), scene, options).bricks.layers, 1);
}

TEST_P(EveryBackend, SlicesAndSlabsOfBricks) {
    Scene scene = rippled_scene();
    scene.slices.shown = SlicePlane::axial;
    EXPECT_TRUE(same_in_bricks(renderer(), scene, few_bricks_fit));
    scene.slices.thickness = 12;
    EXPECT_TRUE(same_in_bricks(renderer(), scene, few_bricks_fit));
    if (!builds_quickly(renderer())) return;
    scene.volumes.push_back(label_layer(VoxelType::uint8, 1));
    EXPECT_TRUE(same_in_bricks(renderer(), scene, {.budget_bytes = 3 * mebibyte, .always_bricks = true}));
}

TEST_P(EveryBackend, CutFacesShellsAndSplinesOfBricks) {
    if (!builds_quickly(renderer())) return;
    Scene scene = rippled_scene();
    // The face shows values that the transfer function hides, so their bricks are needed after all.
    scene.volumes[0].transfer.points = {{150, red, 0}, {200, red, 0.5}};
    scene.clip = {{.normal = {0.2, -1, 0.1}}};
    scene.cuts.faces = true;
    EXPECT_TRUE(same_in_bricks(renderer(), scene, few_bricks_fit));

    scene = rippled_scene();
    scene.volumes[0].shading = scene.volumes[0].cubic = true;
    EXPECT_TRUE(same_in_bricks(renderer(), scene, few_bricks_fit));
    scene.volumes[0].shell.emplace();
    EXPECT_TRUE(same_in_bricks(renderer(), scene, few_bricks_fit, 45));
}

TEST_P(EveryBackend, EveryTypeAndKindOfVoxelInBricks) {
    if (!builds_quickly(renderer())) return;
    constexpr DrawOptions options{.budget_bytes = 3 * mebibyte / 2, .always_bricks = true};
    Scene scene = rippled_scene();
    // A narrow range far from zero, whose ends only turn up brick by brick.
    for (const auto& [type, base, gain] :
         {std::tuple(VoxelType::int8, -120.0, 1.0), std::tuple(VoxelType::int16, -1000.0, 1.0),
          std::tuple(VoxelType::uint32, 4e9, 1.0), std::tuple(VoxelType::int64, -0x1p40, 50.0),
          std::tuple(VoxelType::float16, 0.0, 1.0), std::tuple(VoxelType::float64, 1.0, 1e-12)}) {
        const bool has_gaps = !is_integer(type);
        const auto stored = [&, from = base, by = gain](const dvec3& p) {
            return has_gaps && p.x > 1 && p.z > 0 ? NAN : from + by * rippled_hills(p);
        };
        scene.volumes = {layer_of(uneven_grid(type), stored, hill_colours())};
        for (TransferPoint& point : scene.volumes[0].transfer.points) point.value = base + gain * point.value;
        EXPECT_TRUE(same_in_bricks(renderer(), scene, options, 48)) << name_of(type);
    }
    for (const auto& [type, step] : {std::pair(VoxelType::uint8, 1.0), std::pair(VoxelType::int16, 1000.0),
                                     std::pair(VoxelType::uint32, 0x1p24 + 1)}) {
        scene.volumes = {label_layer(type, step)};
        scene.volumes[0].shading = true;
        EXPECT_TRUE(same_in_bricks(renderer(), scene, options, 48)) << "labels of " << name_of(type);
    }
    VolumeInfo coloured = uneven_grid(VoxelType::uint16);
    coloured.kind = VolumeKind::rgb;
    scene.volumes = {layer_of(
        coloured,
        {[](const dvec3& p) { return 9 * rippled_hills(p); }, [](const dvec3& p) { return 4 * hills(-p); }, hills},
        {{100, white, 0}, {900, white, 0.4}})};
    EXPECT_TRUE(same_in_bricks(renderer(), scene, options, 48)) << "colours";
}

TEST_P(EveryBackend, BricksOfRandomGridsFromRandomPlaces) {
    std::mt19937 random(9);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    for (int trial = 0; trial < 8; ++trial) {
        // Some sides are thinner than a brick, and some end just past one.
        constexpr std::array<std::int64_t, 7> sides{1, 5, 8, 17, 32, 33, 70};
        Extent size{70, sides.at(random() % sides.size()), sides.at(2 + random() % 5)};
        std::ranges::shuffle(size, random);
        Scene scene = rippled_scene(trial % 2 == 0 ? Mode::dvr : Mode::mip);
        scene.volumes = {layer_of(grid(size, VoxelType::uint8,
                                       spaced(dvec3(size[0] > 1 ? 20 : 2, size[1] > 1 ? 20 : 2, size[2] > 1 ? 20 : 2) /
                                              dvec3(size[0], size[1], size[2]))),
                                  rippled_hills, hill_colours())};
        scene.volumes[0].shading = true;
        const double reach = trial < 4 ? 30 : 4;
        scene.camera = {.position = {between(-reach, reach), between(-reach, reach), between(-reach, reach)},
                        .fov = 60};
        const DrawOptions options{.budget_bytes = static_cast<std::uint64_t>(between(0.3, 1) * mebibyte),
                                  .always_bricks = true};
        EXPECT_TRUE(same_in_bricks(renderer(), scene, options, 48)) << "trial " << trial;
    }
}

TEST_P(EveryBackend, BricksFollowEditsAndTime) {
    VolumeInfo info = uneven_grid(VoxelType::uint8);
    info.frames = 2;
    Scene scene = rippled_scene();
    scene.volumes = {layer_of(info, {rippled_hills, [](const dvec3& p) { return rippled_hills(-p); }},
                              {{150, red, 0}, {200, red, 0.5}})};
    scene.volumes[0].shading = true;
    std::vector<Scene> steps{scene};
    scene.volumes[0].transfer.points = hill_colours();
    steps.push_back(scene);
    scene.mode = Mode::mip;
    steps.push_back(scene);
    scene.volumes[0].frame = 1;
    steps.push_back(scene);
    scene.mode = Mode::dvr;
    scene.volumes[0].transform = {.scale = dvec3(0.8), .rotation = {0, 40, 0}};
    steps.push_back(scene);

    std::vector<Image> expected;
    expected.reserve(steps.size());
    for (const Scene& step : steps) expected.push_back(draw(step));
    for (std::size_t i = 0; i < steps.size(); ++i)
        EXPECT_GT(psnr(draw(steps[i], all_bricks_fit), expected[i]), 50) << "step " << i;
}

TEST_P(EveryBackend, DetailComesFromCoarseToFine) {
    Scene scene = rippled_scene();
    scene.volumes[0].shading = true;
    const Image whole = draw(scene);
    DrawOptions options = all_bricks_fit;
    options.patience_ms = 0;
    const Drawn first = draw_reporting(renderer(), scene, options);
    EXPECT_GT(first.bricks.coming, 0);
    EXPECT_THAT(psnr(first.image, whole), testing::AllOf(testing::Gt(25), testing::Lt(45)));

    const Drawn last = draw_until_settled(renderer(), scene, options);
    EXPECT_EQ(last.bricks.level, 0);
    EXPECT_FALSE(last.bricks.overflows);
    EXPECT_GT(psnr(last.image, whole), 50);
}

}  // namespace
}  // namespace raylume::test
