// Samples, the switches that trade work for nothing visible, and counting that work.
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

Scene edgy_scene() {
    Scene scene = hill_scene();
    scene.spheres = {std::vector<Sphere>{{{9, -16, 9}, 3, white}}};
    scene.volumes.push_back(even_layer(grid({3, 3, 20}, VoxelType::uint8, oblique(), {-7, -7, 0}), green, 0.9));
    return scene;
}

/// A solid ball with a soft rim, in the middle of much empty space.
Scene ball_scene() {
    const auto ball = [](const dvec3& p) { return std::clamp(20 * (22 - glm::length(p)), 0.0, 100.0); };
    return {.camera = orthographic({40, -90, 30}, 70),
            .volumes = {layer_of(grid({96, 96, 96}, VoxelType::uint8), ball, {{0, red, 0}, {100, white, 0.4}})}};
}

struct Counted {
    Image image;
    std::uint64_t fetches = 0;
};

Counted count(Renderer& renderer, const Scene& scene, DrawOptions options, int side = 32) {
    options.count_fetches = true;
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(side, side);
    Progress progress;
    const FrameReport report = renderer.draw(scene, options, *canvas, progress);
    return {canvas->read(), report.fetches};
}

TEST_P(EveryBackend, ManySamplesAverageOverThePixel) {
    const Scene scene = edgy_scene();
    constexpr int side = 10;
    Picture mean(width, height);
    for (int i = 0; i < side * side; ++i) {
        const glm::ivec2 cell(i % side, i / side);
        const Picture one = reference_picture(scene, width, height, {0.5, (glm::dvec2(cell) + 0.5) / double{side}});
        for (std::size_t at = 0; at < mean.colours.size(); ++at)
            mean.colours[at] += one.colours[at] / double{side * side};
    }
    ASSERT_LT(psnr(draw(scene), mean), 40) << "one sample shows the edges";
    EXPECT_GT(psnr(draw(scene, {.samples = 100}), mean), 47);
}

TEST_P(EveryBackend, SamplesCanBeAddedToAFinishedFrame) {
    const Scene scene = edgy_scene();
    const Image at_once = draw(scene, {.samples = 7});
    const std::unique_ptr<Canvas> canvas = renderer().make_canvas(width, height);
    Progress progress;
    renderer().draw({.background = red}, {.samples = 3}, *canvas, progress);
    renderer().draw(scene, {.keep_samples = true}, *canvas, progress);
    const Image first = canvas->read();
    renderer().draw(scene, {.first_sample = 1, .samples = 2, .keep_samples = true}, *canvas, progress);
    renderer().draw(scene, {.first_sample = 3, .samples = 4}, *canvas, progress);
    EXPECT_TRUE(alike(canvas->read(), at_once, 0));
    EXPECT_TRUE(alike(first, draw(scene), 0));
}

TEST_P(EveryBackend, EachSwitchSavesFetchesAndKeepsThePicture) {
    const Scene scene = ball_scene();
    const Counted usual = count(renderer(), scene, {});
    const Picture expected = reference_picture(scene, 32, 32, {.step = 0.125});
    EXPECT_GT(psnr(usual.image, expected), 45);
    EXPECT_GT(psnr(usual.image, renderer().render(scene, 32, 32)), 60) << "counting changes nothing";
    for (const auto option : {&DrawOptions::skip_empty_space, &DrawOptions::long_steps, &DrawOptions::end_rays_early}) {
        DrawOptions without;
        without.*option = false;
        const Counted counted = count(renderer(), scene, without);
        EXPECT_GT(counted.fetches, usual.fetches);
        EXPECT_GT(psnr(counted.image, expected), 45);
    }
}

TEST_P(EveryBackend, SkippingChangesNoPictureInAnyMode) {
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::minip, Mode::average, Mode::iso}) {
        for (Scene scene : {ball_scene(), edgy_scene()}) {
            scene.mode = mode;
            scene.background = blue;
            for (Layer& layer : scene.volumes) layer.iso = 60;
            EXPECT_GT(psnr(draw(scene, {.skip_empty_space = false}), draw(scene)), 55) << static_cast<int>(mode);
        }
    }
}

TEST_P(EveryBackend, WithEverySwitchOffThereIsOneFetchAStep) {
    Scene scene{.camera = orthographic({0, -50, 0}, 4), .volumes = {even_layer(grid({8, 56, 8}), white, 0.05)}};
    DrawOptions plain{.skip_empty_space = false, .long_steps = false, .end_rays_early = false};
    const double steps = 56 / scene.volumes[0].step;
    // A ray is cut into segments, and each may round its steps up.
    const auto per_ray = static_cast<double>(count(renderer(), scene, plain, 17).fetches) / (17 * 17);
    EXPECT_GE(per_ray, steps);
    EXPECT_LE(per_ray, steps * 1.15);
    plain.samples = 3;
    EXPECT_NEAR(static_cast<double>(count(renderer(), scene, plain, 17).fetches) / (17 * 17), 3 * per_ray, 3);
    EXPECT_EQ(count(renderer(), {.spheres = {RandomSpheres{}}}, {}).fetches, 0);
}

TEST_P(EveryBackend, TheStepFollowsTheFinestAxis) {
    const Scene scene{.camera = orthographic({0, 0, 90}, 2),
                      .volumes = {even_layer(grid({8, 8, 14}, VoxelType::uint8, spaced({0.5, 1, 4})), white, 0.05)}};
    const DrawOptions plain{.skip_empty_space = false, .long_steps = false, .end_rays_early = false};
    const double steps = 14 * 4 / (0.5 * scene.volumes[0].step);
    const auto per_ray = static_cast<double>(count(renderer(), scene, plain, 17).fetches) / (17 * 17);
    EXPECT_GE(per_ray, steps);
    EXPECT_LE(per_ray, steps * 1.15);
}

TEST_P(EveryBackend, TheHeatMapShowsEachPixelsFetches) {
    const std::array<dvec3, 5> colours{black, blue, red, dvec3(1, 1, 0), white};
    const DrawOptions heat{.skip_empty_space = false, .long_steps = false, .end_rays_early = false, .heat_map = true};
    for (const std::int64_t depth : {3, 20, 100, 700}) {
        Scene scene{.background = green, .camera = orthographic({0, -900, 0}, 2)};
        scene.volumes = {even_layer(grid({4, depth, 4}, VoxelType::uint8), white, 0.05)};
        const Counted one_ray = count(renderer(), scene, heat, 1);
        const double stops = std::log(static_cast<double>(one_ray.fetches)) / std::log(heat_map_stops[1]);
        const auto below = static_cast<std::size_t>(stops);
        EXPECT_TRUE(all_of_colour(one_ray.image, glm::mix(colours.at(below), colours.at(below + 1), glm::fract(stops))))
            << one_ray.fetches;
        scene.camera.height = 20;
        EXPECT_TRUE(same_colour(Picture(draw(scene, heat)).at(0, 0), black));
    }
}

TEST_P(EveryBackend, TheReportSaysWhereSpheresWereReadAndHowLongItTook) {
    const std::unique_ptr<Canvas> canvas = renderer().make_canvas(width, height);
    const auto report_for = [&](std::int64_t spheres, SphereMemory memory) {
        Progress progress;
        return renderer().draw({.spheres = {RandomSpheres{.count = spheres}}}, {.memory = memory}, *canvas, progress);
    };
    EXPECT_EQ(report_for(40, SphereMemory::automatic).memory, SphereMemory::constant);
    EXPECT_EQ(report_for(40, SphereMemory::global).memory, SphereMemory::global);
    EXPECT_EQ(report_for(5000, SphereMemory::automatic).memory, SphereMemory::bvh);
    EXPECT_GT(report_for(40, SphereMemory::constant).kernel_ms, 0);
}

}  // namespace
}  // namespace raylume::test
