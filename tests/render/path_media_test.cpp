// Volumes in path mode, against formulas.
#include <cmath>
#include <numbers>
#include <random>

#include "api/backends.h"
#include "scene/colour.h"
#include "scene/studios.h"
#include "tests/render/path_scenes.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using std::numbers::pi;

Scene hills_in_daylight() {
    Scene scene = hill_scene(Mode::path);
    scene.camera.fov = 20;
    scene.path = with_studio({.denoise = false}, "daylight");
    scene.path.lights[0].size = 30;
    return scene;
}

TEST_P(EveryBackend, PathWhiteMediumVanishesInAWhiteEnvironment) {
    Scene scene = hill_scene(Mode::path);
    scene.background.reset();
    for (TransferPoint& point : scene.volumes[0].transfer.points) point.colour = white;
    scene.volumes[0].medium = {.anisotropy = 0.6, .gloss = 5};
    for (const double density : {0.1, 3.0, 1e6}) {
        for (const bool surfaces : {false, true}) {
            scene.volumes[0].density = density;
            scene.path.surfaces = scene.path.denoise = surfaces;
            const LinearImage picture = traced(renderer(), scene, 2);
            for (const float part : picture.rgba) ASSERT_NEAR(part, 1, 1e-3) << density << " " << surfaces;
        }
    }
}

TEST_P(EveryBackend, PathShadowRaysAndBouncesAddUpInAFurnace) {
    // Two lights that each fill half the sky.
    Scene scene = hills_in_daylight();
    scene.background = white;
    scene.path.environment = {.colour = black};
    scene.path.lights = {sun_from({1, 2, 3}, 180), sun_from({-1, -2, -3}, 180)};
    for (TransferPoint& point : scene.volumes[0].transfer.points) point.colour = white;
    for (const Medium& medium :
         {Medium{.anisotropy = -0.5}, Medium{.anisotropy = 0.7, .roughness = 0.7, .gloss = 20}}) {
        scene.volumes[0].medium = medium;
        EXPECT_NEAR(mean_of(traced(renderer(), scene, 128)).g, 1, 0.01) << medium.gloss;
    }
}

TEST_P(EveryBackend, PathAbsorbingSlabFollowsBeerLambert) {
    const VolumeInfo slab = grid({9, 16, 9}, VoxelType::uint8, spaced({1, 0.5, 2}));
    for (const double depth : {0.1, 1.0, 3.0}) {
        Scene scene = path_scene(orthographic({0, -30, 0}, 4), {medium_of(slab, black, depth / 8)});
        EXPECT_NEAR(mean_of(traced(renderer(), scene, 64)).r, std::exp(-depth), 0.01) << depth;
        scene.clip = {{.point = {0, -2, 0}, .normal = {0, -1, 0}}};
        EXPECT_NEAR(mean_of(traced(renderer(), scene, 64)).r, std::exp(-0.75 * depth), 0.01) << depth;
    }
}

/// With a black albedo only the camera's ray counts, and it is stopped as often as dvr says.
TEST_P(EveryBackend, PathExtinctionIsThatOfDvr) {
    const Layer hill = hill_scene().volumes[0];
    Layer cubic = hill;
    cubic.cubic = true;
    Layer by_gradient = hill;
    by_gradient.transfer.gradient = {{8, 0}, {30, 1}};
    Layer spike = hill;
    spike.transfer.points = {{99, red, 0}, {100, red, 0.999}, {101, red, 0}};
    VolumeInfo label_grid = grid({20, 20, 20}, VoxelType::uint8, oblique());
    label_grid.kind = VolumeKind::labels;
    const Layer labels = layer_of(label_grid, [](const dvec3& p) { return std::floor(hills(p) / 50); },
                                  {{0, red, 0}, {1, red, 0.2}, {2, green, 0}, {3, blue, 0.5}});
    Layer shell = hill;
    shell.shell = Shell();
    const std::vector<std::vector<Layer>> cases{{hill}, {cubic}, {spike}, {by_gradient}, {labels}, {shell}};
    for (std::size_t i = 0; i < cases.size(); ++i) {
        Scene scene = path_scene(hill_scene().camera, cases[i]);
        scene.path.bounces = 0;
        const LinearImage picture = traced(renderer(), scene, 64, 16, {.transparent = true});
        scene.mode = Mode::dvr;
        const Image expected = renderer().render(scene, 16, 16, {.samples = 32, .transparent = true});
        double alpha = 0;
        for (std::size_t part = 3; part < expected.rgba.size(); part += 4) alpha += expected.rgba[part] / (255.0 * 256);
        EXPECT_GT(alpha, 0.02) << i;
        EXPECT_NEAR(mean_of(picture).a, alpha, 0.005) << i;
    }
}

TEST_P(EveryBackend, PathEmissionOfOverlappingLayersAddsUp) {
    const VolumeInfo box = grid({8, 8, 8});
    Scene scene = path_scene(orthographic({0, -30, 0}, 4), {medium_of(box, {0.5, 0, 0}, 0.05)});
    scene.volumes[0].medium.emission = 2;
    VolumeInfo coloured = grid({8, 8, 8}, VoxelType::uint8);
    coloured.kind = VolumeKind::rgb;
    const auto level = [](double value) { return [=](const dvec3&) { return value; }; };
    scene.volumes.push_back(layer_of(coloured, {level(0), level(255), level(0)}, {{0, white, 1 - std::exp(-0.15)}}));
    scene.volumes[1].medium.emission = 1;
    scene.path.bounces = 0;
    scene.path.environment.colour = blue;
    const glm::dvec4 mean = mean_of(traced(renderer(), scene, 128));
    const double stopped = 1 - std::exp(-1.6);
    EXPECT_NEAR(mean.r, stopped * 0.25 * 2 * linear_from_srgb(0.5), 0.004);
    EXPECT_NEAR(mean.g, stopped * 0.75, 0.012);
    EXPECT_NEAR(mean.b, 1 - stopped, 0.01);
}

TEST_P(EveryBackend, PathSingleScatteringInABallMatchesQuadrature) {
    constexpr double radius = 10;
    constexpr double extinction = 0.12;
    const Layer ball = layer_of(grid({44, 44, 44}, VoxelType::float32, glm::dmat3(0.5)),
                                [](const dvec3& p) { return radius - glm::length(p); },
                                {{0, dvec3(0.8), 0}, {0, dvec3(0.8), 1 - std::exp(-extinction)}});
    const dvec3 sun = glm::normalize(dvec3(2, 1, 1));
    Scene scene = path_scene(orthographic({0, -30, 0}, 1e-3), {ball});
    scene.path.bounces = 1;
    scene.path.environment.colour = black;
    scene.path.lights = {sun_from(sun)};

    constexpr int steps = 2000;
    double lit = 0;
    for (int step = 0; step < steps; ++step) {
        const dvec3 place(0, radius * (2 * (step + 0.5) / steps - 1), 0);
        const double along = glm::dot(place, sun);
        const double way_out = std::sqrt(radius * radius - glm::dot(place, place) + along * along) - along;
        lit += extinction * std::exp(-extinction * (place.y + radius + way_out)) * 2 * radius / steps;
    }
    for (const double g : {0.0, 0.6}) {
        scene.volumes[0].medium.anisotropy = g;
        const double phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * sun.y, 1.5));
        const double expected = linear_from_srgb(0.8) * phase * pi * lit;
        EXPECT_NEAR(mean_of(traced(renderer(), scene, 256)).r / expected, 1, 0.025) << g;
    }
}

TEST_P(EveryBackend, PathDeepMediumReflectsAsChandrasekharSays) {
    // Under an even sky, isotropic scattering sends 1 - H(1) sqrt(1 - albedo) straight back. H is from his tables.
    constexpr double albedo = 0.9;
    constexpr double h_of_one = 1.8501;
    const dvec3 colour(1.055 * std::pow(albedo, 1 / 2.4) - 0.055);
    Scene scene = path_scene(orthographic({0, -30, 0}, 1), {medium_of(grid({12, 12, 12}), colour, 5)});
    for (const auto& [bounces, tolerance] : {std::pair(8, 0.025), std::pair(200, 0.012)}) {
        scene.path.bounces = bounces;
        EXPECT_NEAR(mean_of(traced(renderer(), scene, 64)).r, 1 - h_of_one * std::sqrt(1 - albedo), tolerance)
            << bounces;
    }
}

TEST_P(EveryBackend, PathErrorFallsAsTheRootOfTheSamples) {
    Scene scene = hills_in_daylight();
    const auto error_after = [&](int samples) {
        scene.path.seed = 1;
        const LinearImage one = traced(renderer(), scene, samples, 24);
        scene.path.seed = 2;
        return distance_between(one, traced(renderer(), scene, samples, 24));
    };
    const double gain = error_after(4) / error_after(64);
    EXPECT_GT(gain, 3.3);
    EXPECT_LT(gain, 8);  // Even samples may do somewhat better.
}

TEST_P(EveryBackend, PathAgreesWithTheProcessorAndWithOneMajorant) {
    Scene scene = hills_in_daylight();
    const std::unique_ptr<Renderer> processor = open_renderer({.backend = "cpu"}).renderer;
    const LinearImage expected = traced(*processor, scene, 64, 16);
    scene.path.seed = 1;
    const double noise = distance_between(expected, traced(*processor, scene, 64, 16));
    scene.path.seed = 2;
    for (const bool local : {true, false}) {
        const LinearImage picture = traced(renderer(), scene, 64, 16, {.local_majorants = local});
        EXPECT_LT(distance_between(expected, picture), 1.4 * noise) << local;
        EXPECT_LT(glm::distance(mean_of(expected), mean_of(picture)), 4 * std::sqrt(3.0) * noise / 16) << local;
    }
}

TEST_P(EveryBackend, PathLocalMajorantsSaveFetches) {
    const auto pearl = [](const dvec3& p) { return glm::length(p) < 4 ? 200 : 20; };
    const Scene scene =
        path_scene(orthographic({20, -90, 10}, 40),
                   {layer_of(grid({48, 48, 48}, VoxelType::uint8), pearl, {{20, white, 0.002}, {200, white, 0.9}})});
    const std::unique_ptr<Canvas> canvas = renderer().make_canvas(16, 16);
    Progress progress;
    const auto fetches = [&](bool local) {
        return renderer().draw(scene, {.count_fetches = true, .local_majorants = local}, *canvas, progress).fetches;
    };
    EXPECT_GT(fetches(false), 20 * fetches(true));
}

TEST_P(EveryBackend, PathDependsOnlyOnSeedPlaceAndSample) {
    Scene scene = hills_in_daylight();
    scene.path.aperture = 0.05;
    const LinearImage whole = traced(renderer(), scene, 5, 16);

    traced(renderer(), scene, 2, 16, {.keep_samples = true});
    tap().fetches_per_launch = 1;
    EXPECT_EQ(traced(renderer(), scene, 3, 16, {.first_sample = 2, .keep_samples = true}), whole);
    tap().fetches_per_launch.reset();

    const LinearImage tile = traced(renderer(), scene, 5, 6, {.tile = Tile{7, 4, 16, 16}});
    for (int i = 0; i < 36; ++i) EXPECT_EQ(pixel_of(tile, i % 6, i / 6), pixel_of(whole, 7 + i % 6, 4 + i / 6)) << i;

    scene.path.seed = 1;
    EXPECT_NE(traced(renderer(), scene, 5, 16), whole);
}

TEST_P(EveryBackend, PathFollowsEveryEdit) {
    const std::vector<std::function<void(Scene&)>> edits{
        [](Scene& scene) { scene.volumes[0].transfer.offset = -15; },
        [](Scene& scene) { scene.volumes[0].density = 300; },
        [](Scene& scene) { scene.volumes[0].cubic = true; },
        [](Scene& scene) { scene.volumes[0].transform.scale.x = 0.5; },
        [](Scene& scene) { scene.volumes[0].voxels = even_layer(scene.volumes[0].voxels->info(), red, 1).voxels; },
        [](Scene& scene) { scene.path.lights[0].direction.x = 1; },
        [](Scene& scene) { scene.path = with_studio(scene.path, "dramatic"); }};
    Scene scene = hills_in_daylight();
    scene.volumes[0].transfer.points.front().value = 14;
    for (std::size_t i = 0; i < edits.size(); ++i) {
        const LinearImage before = traced(renderer(), scene, 1);
        edits[i](scene);
        const LinearImage after = traced(renderer(), scene, 1);
        EXPECT_NE(after, before) << i;
        draw({});
        EXPECT_EQ(after, traced(renderer(), scene, 1)) << i;
    }
}

TEST_P(EveryBackend, PathStaysFiniteForAnyTransferFunction) {
    std::mt19937 random(8);
    const auto one_of = [&](std::initializer_list<double> numbers) {
        return numbers.begin()[random() % numbers.size()];
    };
    const auto with_gaps = [](const dvec3& p) { return p.x > 2 && p.z > 0 ? std::nan("") : hills(p); };
    Scene scene = hills_in_daylight();
    scene.volumes = {layer_of(grid({9, 7, 8}, VoxelType::float32, spaced({1, 2, 1.5})), with_gaps, {})};
    Layer& layer = scene.volumes[0];
    for (int trial = 0; trial < 40; ++trial) {
        layer.transfer.points.clear();
        double value = -10;
        for (int point = 0; point <= trial % 5; ++point) {
            value += one_of({0, 1e-9, 3, 70});
            layer.transfer.points.push_back(
                {value, {one_of({0, 1}), 1, one_of({0, 0.5})}, one_of({0, 0, 1e-12, 0.3, 1, 1})});
        }
        layer.density = one_of({0, 1e-30, 1, 1, 1e3, 1e300});
        layer.medium = {one_of({-1, 0, 1}), one_of({0, 1}), one_of({0, 100}), one_of({0, 1e9})};
        scene.camera.position = hill_scene().camera.position * one_of({0.01, 0.5});
        for (const float part : traced(renderer(), scene, 1, 8).rgba) ASSERT_TRUE(std::isfinite(part)) << trial;
    }
}

}  // namespace
}  // namespace raylume::test
