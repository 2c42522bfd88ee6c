// What a picture is: each mode and each kind of volume against the reference, or against a formula.
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

constexpr std::array all_modes{Mode::dvr, Mode::mip, Mode::minip, Mode::average, Mode::iso};

std::string_view name_of(Mode mode) { return mode_names.at(static_cast<std::size_t>(mode)); }

/// The hills, with a transfer function that shows what the mode finds.
Scene scene_for(Mode mode) {
    Scene scene = hill_scene(mode);
    TransferFunction& transfer = scene.volumes[0].transfer;
    if (mode == Mode::average) transfer.scale = 3;
    if (mode == Mode::minip) {
        const auto valleys = [](const dvec3& p) { return 240 - hills(p); };
        scene.volumes[0].voxels = layer_of(grid({25, 22, 23}), valleys, {}).voxels;
    }
    return scene;
}

Layer second_layer() {
    const auto ball = [](const dvec3& p) { return 200 - 3 * glm::dot(p - dvec3(3, -4, 3), p - dvec3(3, -4, 3)); };
    Layer layer = layer_of(grid({17, 15, 13}, VoxelType::int16, oblique(), {3, -4, 3}), ball,
                           {{0, {0.8, 0.1, 0.1}, 0}, {200, {1, 0.9, 0.2}, 0.3}});
    layer.iso = 130;
    return layer;
}

/// A ray that grazes a surface may miss it at any finite step.
constexpr int grazing_rays = 4;

#define EXPECT_AS_DEFINED(scene)                                                                                    \
    EXPECT_TRUE((scene).mode == Mode::iso ? alike(draw(scene), exact(scene), 4, grazing_rays) : is_accurate(scene)) \
        << name_of((scene).mode)

TEST_P(EveryBackend, AnEmptySceneIsItsBackground) {
    EXPECT_TRUE(all_of_colour(draw({}), black, 0));
    for (const Mode mode : all_modes) {
        const Image image = draw({.mode = mode, .background = dvec3(0.2, 0.4, 1)});
        EXPECT_TRUE(all_of_colour(image, {0.2, 0.4, 1}, 0));
        for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) ASSERT_EQ(image.rgba[alpha], 255);
    }
}

TEST_P(EveryBackend, EachModeWithEachCamera) {
    for (const Mode mode : all_modes) {
        Scene scene = scene_for(mode);
        EXPECT_AS_DEFINED(scene);
        scene.camera = orthographic({-30, -20, 25}, 26);
        EXPECT_AS_DEFINED(scene);
    }
}

TEST_P(EveryBackend, RowZeroIsTheTopAndRightIsRight) {
    const auto corner = [](const dvec3& p) { return p.x > 0 && p.z > 0 ? 1 : 0; };
    const Layer layer = layer_of(grid({8, 8, 8}), corner, {{0, white, 0}, {1, white, 0.9}});
    const Picture picture = draw({.camera = orthographic({0, -20, 0}, 6), .volumes = {layer}});
    EXPECT_TRUE(same_colour(picture.at(width - 8, 2), white));
    for (const auto& [x, y] : {std::pair{7, 2}, {7, height - 3}, {width - 8, height - 3}}) {
        EXPECT_TRUE(same_colour(picture.at(x, y), black));
    }
}

TEST_P(EveryBackend, ShadingFollowsTheMaterial) {
    Scene scene = hill_scene();
    Layer& layer = scene.volumes[0];
    layer.shading = true;
    EXPECT_TRUE(is_accurate(scene));
    layer.material = {.ambient = 0.1, .diffuse = 0.5, .specular = 0.6, .shininess = 3};
    EXPECT_TRUE(is_accurate(scene));
    scene.mode = Mode::iso;
    EXPECT_AS_DEFINED(scene);
}

TEST_P(EveryBackend, ShadingOfEightBitAndFloatVoxels) {
    for (const VoxelType type : {VoxelType::uint8, VoxelType::float32}) {
        Scene scene = hill_scene();
        scene.volumes = {layer_of(grid({24, 24, 24}, type), hills, hill_colours())};
        scene.volumes[0].shading = true;
        EXPECT_TRUE(is_accurate(scene)) << raylume::name_of(type);
    }
}

TEST_P(EveryBackend, DensityBrightnessUnitOffsetAndScale) {
    for (const Mode mode : {Mode::dvr, Mode::mip}) {
        Scene scene = hill_scene(mode);
        Layer& layer = scene.volumes[0];
        layer.density = 2.5;
        layer.brightness = 1.4;
        layer.transfer.unit = 4;
        layer.transfer.offset = 15;
        layer.transfer.scale = 1.6;
        EXPECT_AS_DEFINED(scene);
        layer.transfer.offset = 200;
        layer.transfer.scale = -0.5;
        EXPECT_AS_DEFINED(scene);
    }
}

TEST_P(EveryBackend, FullOpacityIsHeldBelowOne) {
    Layer layer = even_layer(grid({4, 4, 4}), white, 1);
    layer.transfer.unit = 40;
    EXPECT_TRUE(all_of_colour(draw({.camera = orthographic({0, -9, 0}, 2), .volumes = {layer}}),
                              dvec3(1 - std::pow(0.0001, 0.1))));
}

TEST_P(EveryBackend, AStepInTheTransferFunction) {
    Scene scene = hill_scene();
    scene.volumes[0].transfer.points = {{60, red, 0}, {60, red, 0.2}, {140, red, 0.2}, {140, green, 0.7}};
    EXPECT_TRUE(is_accurate(scene));
}

TEST_P(EveryBackend, SeveralLayersInEachMode) {
    for (const Mode mode : all_modes) {
        Scene scene = scene_for(mode);
        scene.volumes[0].shading = true;
        scene.volumes.push_back(second_layer());
        EXPECT_AS_DEFINED(scene);
    }
}

TEST_P(EveryBackend, EightLayersDrawAndAHiddenOneDoesNotCount) {
    Scene scene = hill_scene();
    scene.volumes.clear();
    for (int i = 0; i < 9; ++i) {
        const VolumeInfo info = grid({5, 6, 7}, VoxelType::uint8, glm::dmat3(1), dvec3(i - 4, i % 3, i % 4) * 2.0);
        scene.volumes.push_back(even_layer(info, dvec3(i / 8.0, i % 2, i % 3 / 2.0), 0.1));
    }
    EXPECT_EQ(refusal(scene), "9 volumes are visible, and the most is 8");
    scene.volumes[3].visible = false;
    EXPECT_TRUE(is_accurate(scene));
}

TEST_P(EveryBackend, ALayerShowsItsOwnChannelAndFrame) {
    VolumeInfo info = grid({4, 4, 4}, VoxelType::uint8);
    info.frames = 2;
    std::vector<Formula> grids;
    for (const int value : {40, 80, 120, 160}) grids.emplace_back([value](const dvec3&) { return value; });
    Scene scene{.mode = Mode::mip, .camera = orthographic({0, -9, 0}, 2)};
    Layer& layer = scene.volumes.emplace_back(layer_of(info, grids, {{0, black, 1}, {255, white, 1}}));
    for (int i = 0; i < 4; ++i) {
        layer.channel = i % 2;
        layer.frame = i / 2;
        EXPECT_TRUE(all_of_colour(draw(scene), dvec3(40.0 * (i + 1) / 255)));
    }
    layer.channel = 2;
    EXPECT_EQ(refusal(scene), "made.nrrd: has no channel 2 in frame 1");
}

TEST_P(EveryBackend, ClipPlanesInEachMode) {
    for (const Mode mode : all_modes) {
        Scene scene = scene_for(mode);
        scene.clip = {{{0, -1, 0}, {0.3, -2, 0.2}}, {{0, 0, 5}, {0, 0, 1}}, {{-6, 0, 0}, {-1, 0.1, 0}}};
        EXPECT_AS_DEFINED(scene);
    }
}

TEST_P(EveryBackend, AClipPlaneAlongTheRaysAndTooManyPlanes) {
    Scene scene = hill_scene();
    scene.camera = orthographic({0, -40, 0}, 24);
    scene.clip.assign(most_clip_planes, {{0, 0, 50}, {0, 0, 1}});
    scene.clip.back() = {{-2.2, 0, 0}, {1, 0, 0}};
    EXPECT_TRUE(is_accurate(scene));
    scene.clip.emplace_back();
    EXPECT_EQ(refusal(scene), "17 clip planes are more than 16");
}

TEST_P(EveryBackend, AnRgbVolumeHasItsOwnColours) {
    VolumeInfo info = grid({24, 22, 20}, VoxelType::uint8);
    info.kind = VolumeKind::rgb;
    const std::vector<Formula> channels{[](const dvec3& p) { return hills(p) * (0.5 + p.x / 24); }, hills,
                                        [](const dvec3& p) { return hills(p) * (0.5 - p.z / 20); }};
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::average, Mode::iso}) {
        Scene scene = hill_scene(mode);
        scene.volumes = {layer_of(info, channels, {{10, red, 0}, {200, red, 0.8}})};
        scene.volumes[0].iso = 70.3;
        // Luminance is kept in 8 bits, which roughens the normals.
        EXPECT_TRUE(mode == Mode::iso ? alike(draw(scene), exact(scene), 12, grazing_rays) : is_accurate(scene))
            << name_of(mode);
    }
}

TEST_P(EveryBackend, ALabelMapIsClassifiedAndThenBlended) {
    VolumeInfo info = grid({20, 20, 20}, VoxelType::uint8, oblique());
    info.kind = VolumeKind::labels;
    const auto labels = [](const dvec3& p) { return hills(p) < 40 ? 0 : (p.x < 0 ? 5 : 9); };
    Scene scene = hill_scene();
    scene.volumes = {layer_of(info, labels, {{0, black, 0}, {5, green, 0.2}, {7, red, 1}, {9, blue, 0.5}})};
    EXPECT_TRUE(is_accurate(scene));
    scene.volumes.push_back(second_layer());
    EXPECT_TRUE(is_accurate(scene));
}

TEST_P(EveryBackend, SpheresAreTheSameFromEitherMemory) {
    for (const Camera& camera : {orthographic({0, -2000, 0}, 1024), Camera{.position = {900, -1700, 600}}}) {
        const Scene scene{.camera = camera, .spheres = {RandomSpheres{}}};
        const Image constant = renderer().render(scene, 161, 127, {.memory = SphereMemory::constant});
        EXPECT_TRUE(alike(constant, reference_picture(scene, 161, 127), 1.5, 2));
        EXPECT_TRUE(constant == renderer().render(scene, 161, 127, {.memory = SphereMemory::global}));
    }
}

TEST_P(EveryBackend, ConstantMemoryHoldsWhatItSaysAndRefusesMore) {
    const std::int64_t limit = std::min<std::int64_t>(renderer().constant_sphere_limit(), 5000);
    Scene scene{.camera = orthographic({0, -2000, 0}, 1024),
                .spheres = {RandomSpheres{.count = limit - 1, .least_radius = 2, .greatest_radius = 6},
                            std::vector<Sphere>{{{0, -900, 0}, 200, red}}}};
    const Image constant = draw(scene, {.memory = SphereMemory::constant});
    EXPECT_TRUE(same_colour(Picture(constant).centre(), red));
    EXPECT_TRUE(constant == draw(scene, {.memory = SphereMemory::global}));
    if (limit < renderer().constant_sphere_limit()) return;

    ++std::get<RandomSpheres>(scene.spheres[0]).count;
    EXPECT_NE(refusal(scene, {.memory = SphereMemory::constant}).find("do not fit in the constant"), std::string::npos);
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), red));
}

TEST_P(EveryBackend, SpheresAndVolumesHideEachOther) {
    for (const Mode mode : all_modes) {
        Scene scene = scene_for(mode);
        // In front, within, behind, and one that the plane removes whole though it only reaches its centre.
        scene.spheres = {std::vector<Sphere>{
            {{9, -16, 9}, 2.5, red}, {{-2, -1, 1}, 4, white}, {{-4, 16, -9}, 6, green}, {{0, 0, 9.5}, 3, blue}}};
        scene.clip = {{{0, 0, 9.2}, {0, 0, 1}}};
        EXPECT_AS_DEFINED(scene);
    }
}

TEST_P(EveryBackend, AnySizeIsDrawnToItsEdges) {
    Scene scene = hill_scene();
    for (const auto& [columns, rows] : {std::pair{1, 1}, {1, 37}, {67, 1}, {17, 33}, {32, 16}}) {
        scene.camera = orthographic({21, -43, 17}, 20.0 * rows / std::max(columns, rows));
        EXPECT_TRUE(alike(renderer().render(scene, columns, rows), reference_picture(scene, columns, rows), 5))
            << columns << "x" << rows;
    }
    EXPECT_TRUE(all_of_colour(renderer().render({.background = green}, 641, 479), green, 0));
    EXPECT_TRUE(all_of_colour(renderer().render({.background = blue}, largest_image_side, 1), blue, 0));
    for (const auto& [columns, rows] : {std::pair{0, 0}, {0, 300}, {-1, 5}, {largest_image_side + 1, 1}}) {
        EXPECT_THROW(renderer().render(scene, columns, rows), Error);
    }
}

}  // namespace
}  // namespace raylume::test
