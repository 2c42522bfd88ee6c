// Steps, thin things, overlap, and what the renderer keeps from one frame to the next.
#include <glm/trigonometric.hpp>

#include "scene/pyramid.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

TEST_P(EveryBackend, SlabOpacityDoesNotDependOnTheStep) {
    Scene scene{.camera = orthographic({0, -50, 0}, 4), .volumes = {even_layer(grid({8, 32, 8}), white, 0.05)}};
    for (const double step : {0.25, 0.5, 1.0, 1.7}) {  // 1.7 leaves a short last step.
        scene.volumes[0].step = step;
        for (const bool long_steps : {true, false}) {
            EXPECT_TRUE(all_of_colour(draw(scene, {.long_steps = long_steps}), dvec3(1 - std::pow(0.95, 32)))) << step;
        }
    }
}

TEST_P(EveryBackend, ANarrowPeakShowsNoRings) {
    Layer layer = layer_of(grid({40, 40, 40}), [](const dvec3& p) { return glm::length(p); },
                           {{14.8, white, 0}, {15, white, 0.8}, {15.2, white, 0}});
    layer.step = 1;
    const Scene scene{.camera = orthographic({0, -60, 0}, 16), .volumes = {layer}};
    const Picture expected = reference_picture(scene, width, height, {.step = 1.0 / 64});
    ASSERT_FALSE(alike(reference_picture(scene, width, height, {.step = 1}), expected, 50)) << "fixed steps show rings";
    const Image image = draw(scene);
    EXPECT_TRUE(alike(image, expected, 4));
    EXPECT_TRUE(draw(scene) == image);
    const Image jittered = draw(scene, {.samples = 16});
    EXPECT_TRUE(alike(jittered, expected, 4));
    EXPECT_TRUE(draw(scene, {.samples = 16}) == jittered);
}

TEST_P(EveryBackend, ASlabOfATenthOfAVoxelFollowsItsChord) {
    Scene scene{.volumes = {even_layer(grid({16, 16, 16}), white, 0.9)},
                .clip = {{{0, 0.37, 0}, {0, 1, 0}}, {{0, 0.27, 0}, {0, -1, 0}}}};
    for (const double degrees : {0, 20, 45, 60, 75}) {
        const double angle = glm::radians(degrees);
        scene.camera = orthographic(dvec3(std::sin(angle), -std::cos(angle), 0) * 40.0, 1.5);
        Scene cropped{.camera = scene.camera, .volumes = scene.volumes, .cuts = {Box{{-8, 0.27, -8}, {8, 0.37, 8}}}};
        for (const Scene& thin : {scene, cropped}) {
            EXPECT_TRUE(all_of_colour(draw(thin), dvec3(1 - std::pow(0.1, 0.1 / std::cos(angle))))) << degrees;
        }
    }
}

TEST_P(EveryBackend, ASheetInEmptySpaceFollowsItsChord) {
    const auto sheet = [](const dvec3& p) { return p.y == 0.5 ? 255 : 0; };
    Layer layer = layer_of(grid({128, 128, 128}, VoxelType::uint8), sheet, {{0, white, 0}, {255, white, 0.3}});
    // The integral of -ln(1 - 0.3 (1 - |y|)) from -1 to 1.
    const double depth = 2 * (1 + 0.7 * std::log(0.7) / 0.3);
    for (const double degrees : {0, 20, 45, 70}) {
        const double angle = glm::radians(degrees);
        const Scene scene{.camera = orthographic(dvec3(std::sin(angle), -std::cos(angle), 0) * 300.0, 20),
                          .volumes = {layer}};
        const Image skipping = draw(scene);
        EXPECT_TRUE(all_of_colour(skipping, dvec3(1 - std::exp(-depth / std::cos(angle))), 3)) << degrees;
        EXPECT_GT(psnr(draw(scene, {.skip_empty_space = false}), skipping), 70) << degrees;
    }
}

TEST_P(EveryBackend, OverlappingVolumesMixWhateverTheirOrder) {
    const Layer one = even_layer(grid({6, 10, 6}), red, 0.1);
    const Layer other = even_layer(grid({3, 5, 3}, VoxelType::uint8, glm::dmat3(2)), green, 0.1);
    const double each = (1 - std::pow(0.9, 20)) / 2;
    for (const std::vector<Layer>& volumes : {std::vector{one, other}, std::vector{other, one}}) {
        EXPECT_TRUE(all_of_colour(draw({.camera = orthographic({0, -30, 0}, 4), .volumes = volumes}), {each, each, 0}));
    }
}

TEST_P(EveryBackend, TheNearerVolumeIsInFront) {
    const Layer one = even_layer(grid({6, 4, 6}, VoxelType::uint8, glm::dmat3(1), {0, -7, 0}), red, 0.4);
    const Layer other = even_layer(grid({6, 4, 6}, VoxelType::uint8, glm::dmat3(1), {0, 7, 0}), green, 0.4);
    const double front = 1 - std::pow(0.6, 4);
    const double back = front * (1 - front);
    for (const std::vector<Layer>& volumes : {std::vector{one, other}, std::vector{other, one}}) {
        EXPECT_TRUE(
            all_of_colour(draw({.camera = orthographic({0, -30, 0}, 4), .volumes = volumes}), {front, back, 0}));
        EXPECT_TRUE(all_of_colour(draw({.camera = orthographic({0, 30, 0}, 4), .volumes = volumes}), {back, front, 0}));
    }
}

TEST_P(EveryBackend, NoLabelAppearsBetweenTwoThatTouch) {
    VolumeInfo info = grid({12, 12, 12}, VoxelType::uint32, oblique());
    info.kind = VolumeKind::labels;
    // In a float, 2^24 + 1 would become the red label.
    for (const auto& [low, high] : {std::pair{1.0, 3.0}, {1000.0, 0x1p24 + 1}}) {
        const auto halves = [ids = std::pair(low, high)](const dvec3& p) {
            return p.x + 0.3 * p.y < 0 ? ids.first : ids.second;
        };
        const Layer layer = layer_of(info, halves, {{low, green, 0.5}, {high - 1, red, 1}, {high, blue, 0.5}});
        for (const Mode mode : {Mode::dvr, Mode::mip, Mode::minip, Mode::average}) {
            const Picture picture = draw({.mode = mode, .camera = orthographic({3, -40, 5}, 14), .volumes = {layer}});
            dvec3 most(0);
            for (const dvec3& colour : picture.colours) most = glm::max(most, colour);
            EXPECT_TRUE(same_colour(most, dvec3(0, 1, 1) * (mode == Mode::dvr ? 1 : 0.5))) << static_cast<int>(mode);
        }
    }
}

TEST_P(EveryBackend, NoLabelAppearsAtACoarserLevel) {
    VolumeInfo info = grid({12, 12, 12}, VoxelType::uint32);
    info.kind = VolumeKind::labels;
    for (const auto& [low, high] : {std::pair{1.0, 3.0}, {1000.0, 0x1p24 + 1}}) {
        const auto halves = [ids = std::pair(low, high)](const dvec3& p) { return p.x < 1 ? ids.first : ids.second; };
        Layer layer =
            layer_of(info, halves, {{low, green, 0.5}, {low + 1, red, 1}, {high - 1, red, 1}, {high, blue, 0.5}});
        const Levels levels = levels_of(layer.voxels, 3);
        ASSERT_GT(levels.size(), 1U);
        for (const auto& level : levels) {
            layer.voxels = level;
            const Picture picture = draw({.camera = orthographic({0, -40, 0}, 14), .volumes = {layer}});
            dvec3 most(0);
            for (const dvec3& colour : picture.colours) most = glm::max(most, colour);
            EXPECT_TRUE(same_colour(most, {0, 1, 1})) << level->info().size[0];
        }
    }
}

TEST_P(EveryBackend, ALabelMapWithHundredsOfLabels) {
    VolumeInfo info = grid({20, 2, 20}, VoxelType::uint16, glm::dmat3(1), dvec3(9.5));
    info.kind = VolumeKind::labels;
    std::vector<TransferPoint> points;
    points.reserve(400);
    for (int id = 0; id < 400; ++id)
        points.push_back({3.0 * id, dvec3(id % 2, id % 3 / 2.0, id % 5 / 4.0), id % 7 / 8.0});
    const Layer layer = layer_of(info, [](const dvec3& p) { return 3 * (p.x + 20 * p.z); }, points);
    EXPECT_TRUE(
        is_accurate({.camera = {.position = {9.5, -20, 9.5}, .target = dvec3(9.5), .height = 21}, .volumes = {layer}}));
}

TEST_P(EveryBackend, TheSurfaceOfALabelMapHasItsLabelsColours) {
    VolumeInfo info = grid({16, 16, 16}, VoxelType::uint8);
    info.kind = VolumeKind::labels;
    const auto blocks = [](const dvec3& p) { return std::abs(p.y) > 3 ? 0 : (p.x < 0 ? 1 : 3); };
    const Layer layer = layer_of(info, blocks, {{0, black, 0}, {1, green, 0.5}, {2, red, 1}, {3, blue, 0.5}});
    const Picture picture = draw({.mode = Mode::iso, .camera = orthographic({0, -40, 0}, 10), .volumes = {layer}});
    EXPECT_TRUE(same_colour(picture.at(5, 9), {0.2, 1, 0.2}));
    EXPECT_TRUE(same_colour(picture.at(width - 6, 9), {0.2, 0.2, 1}));
}

/// Each changes the picture of the scene that the ones before it leave.
const std::vector<std::pair<const char*, void (*)(Scene&)>> edits{
    {"camera", [](Scene& s) { s.camera = orbited(s.camera, {0, 0, 1}, 0.5); }},
    {"background", [](Scene& s) { s.background = dvec3(0, 0.3, 0); }},
    {"opacity", [](Scene& s) { s.volumes[0].transfer.points[0].opacity = 0.02; }},
    {"colour", [](Scene& s) { s.volumes[0].transfer.points[1].colour = red; }},
    {"offset", [](Scene& s) { s.volumes[0].transfer.offset = 30; }},
    {"scale", [](Scene& s) { s.volumes[0].transfer.scale = 2; }},
    {"unit", [](Scene& s) { s.volumes[0].transfer.unit = 4; }},
    {"density", [](Scene& s) { s.volumes[0].density = 9; }},
    {"brightness", [](Scene& s) { s.volumes[0].brightness = 1.5; }},
    {"shading", [](Scene& s) { s.volumes[0].shading = true; }},
    {"material", [](Scene& s) { s.volumes[0].material.ambient = 0; }},
    {"step", [](Scene& s) { s.volumes[0].step = 4; }},
    {"spheres", [](Scene& s) { s.spheres = {std::vector<Sphere>{{{12, -12, 0}, 3}}}; }},
    {"a sphere", [](Scene& s) { std::get<0>(s.spheres[0])[0].colour = blue; }},
    {"clip", [](Scene& s) { s.clip = {{{4, 0, 0}, {1, 0, 0}}}; }},
    {"mip", [](Scene& s) { s.mode = Mode::mip; }},
    {"average", [](Scene& s) { s.mode = Mode::average; }},
    {"minip", [](Scene& s) { s.mode = Mode::minip; }},
    {"iso", [](Scene& s) { s.mode = Mode::iso; }},
    {"level", [](Scene& s) { s.volumes[0].iso = 150; }},
    {"dvr", [](Scene& s) { s.mode = Mode::dvr; }},
    {"reload",
     [](Scene& s) { s.volumes[0].voxels = layer_of(grid({16, 16, 16}, VoxelType::uint8), hills, {}).voxels; }},
    {"kind", [](Scene& s) { s.volumes[0].kind = VolumeKind::labels; }},
    {"a layer", [](Scene& s) { s.volumes.push_back(even_layer(grid({4, 30, 4}), white, 0.3)); }},
    {"visible", [](Scene& s) { s.volumes[0].visible = false; }},
};

TEST_P(EveryBackend, NothingStaleSurvivesAnEdit) {
    Scene scene = hill_scene();
    Image before = draw(scene);
    for (const auto& [name, edit] : edits) {
        edit(scene);
        const Image after = draw(scene);
        EXPECT_FALSE(after == before) << name;
        draw({});  // Frees all that the renderer keeps of a scene.
        ASSERT_EQ(renderer().memory_use().ours, 0);
        before = draw(scene);
        EXPECT_TRUE(after == before) << name;
    }
}

TEST_P(EveryBackend, NothingStaleSurvivesACutALightOrAResize) {
    Scene scene = hill_scene();
    const auto mirrored = [](const dvec3& p) { return hills(-p); };
    VolumeInfo info = grid({20, 20, 20}, VoxelType::uint8);
    info.channels = 2;
    Layer& layer = scene.volumes[0] = layer_of(info, std::vector<Formula>{hills, mirrored}, hill_colours());
    DrawOptions options;
    int columns = width;
    const std::vector<std::pair<const char*, std::function<void()>>> changes{
        {"size", [&] { columns = 21; }},
        {"samples", [&] { options.samples = 2; }},
        {"channel", [&] { layer.channel = 1; }},
        {"transform", [&] { layer.transform.rotation.z = 40; }},
        {"gradient", [&] { layer.transfer.gradient = {{0, 0.1}, {40, 1}}; }},
        {"crop", [&] { scene.cuts.crop = Box{dvec3(-20), {20, 20, 2}}; }},
        {"lasso", [&] { scene.cuts.lassos = {{scene.camera, {{0, 0}, {1, 0}, {0, -1}}}}; }},
        {"cubic", [&] { layer.cubic = true; }},
        {"shadows", [&] { scene.shadows = {.cast = true, .direction = dvec3(0, 0, 1)}; }},
        {"light", [&] { scene.shadows.direction = dvec3(0, 0, -1); }},
        {"density in the light", [&] { layer.density = 3; }},
    };
    const auto picture = [&] { return renderer().render(scene, columns, height, options); };
    Image before = picture();
    for (const auto& [name, change] : changes) {
        change();
        const Image after = picture();
        EXPECT_FALSE(after == before) << name;
        draw({});
        before = picture();
        EXPECT_TRUE(after == before) << name;
    }
}

TEST_P(EveryBackend, OnlyNewVoxelsAreUploaded) {
    Scene scene = hill_scene();
    draw(scene);
    for (const auto& [name, edit] : edits) {
        if (std::string_view(name) == "reload") break;
        edit(scene);
        draw(scene);
    }
    renderer().render(scene, 9, 9);
    EXPECT_EQ(tap().uploads, 1);
}

}  // namespace
}  // namespace raylume::test
