#include <cmath>

#include "scene/picking.h"
#include "tests/render/path_scenes.h"

namespace raylume::test {
namespace {

using glm::dvec3;

/// Around all that lies at x > 0 for a camera on the -y axis.
Lasso right_half() { return {orthographic({0, -50, 0}, 10), {{0, -9}, {9, -9}, {9, 9}, {0, 9}}}; }

/// The largest difference in the columns from `first` up to `end`.
double largest_difference(const Picture& a, const Picture& b, int first, int end) {
    double largest = 0;
    for (int y = 0; y < a.height; ++y) {
        for (int x = first; x < end; ++x) largest = std::max(largest, glm::distance(a.at(x, y), b.at(x, y)));
    }
    return largest;
}

TEST_P(EveryBackend, ALassoAndAMaskLeaveTheBackgroundInEveryModeAndKind) {
    const VolumeInfo info = grid({20, 20, 20}, VoxelType::uint8);
    const std::vector<TransferPoint> opaque{{0, blue, 0.2}, {240, red, 0.6}};
    Layer labels = layer_of(info, [](const dvec3& world) { return world.z > 0 ? 2 : 0; }, opaque);
    labels.kind = VolumeKind::labels;
    Layer colours = layer_of(info, {hills, [](const dvec3&) { return 90; }, hills}, opaque);
    colours.kind = VolumeKind::rgb;
    Layer map = layer_of(grid({12, 12, 12}, VoxelType::uint8, spaced(dvec3(2))),
                         [](const dvec3& world) { return world.x > 0 ? 7 : 3; }, {});
    map.visible = false;

    for (Layer layer : {layer_of(info, hills, hill_colours()), layer_of(info, hills, opaque), labels, colours}) {
        layer.iso = 60;
        for (const Mode mode : {Mode::dvr, Mode::mip, Mode::minip, Mode::average, Mode::iso}) {
            SCOPED_TRACE(testing::Message()
                         << "mode " << static_cast<int>(mode) << ", kind " << static_cast<int>(layer.kind));
            Scene scene{
                .mode = mode, .background = green, .camera = orthographic({0, -50, 0}, 17.5), .volumes = {layer, map}};
            const Picture whole = draw(scene);
            const Picture empty = draw({.background = green});
            Scene masked = scene;
            masked.volumes[0].mask = Mask{1, {3}};
            scene.cuts.lassos = {right_half()};
            // A voxel is two pixels wide, and the cut is in the middle of column 22.
            for (const Scene& cut : {scene, masked}) {
                const Picture picture = draw(cut);
                EXPECT_LT(largest_difference(picture, whole, 0, 17), 0.04);
                EXPECT_EQ(largest_difference(picture, empty, 26, width), 0);
            }
        }
    }
}

TEST_P(EveryBackend, PathsPassWhereALassoHasErased) {
    const VolumeInfo slab = grid({10, 8, 10}, VoxelType::uint8);
    Scene scene = path_scene(orthographic({0, -30, 0}, 8), {medium_of(slab, black, 1.0 / 8)});
    scene.cuts.lassos = {right_half()};
    const LinearImage picture = traced(renderer(), scene, 128);
    double left = 0;
    for (int y = 0; y < picture.height; ++y) {
        left += (pixel_of(picture, 1, y).r + pixel_of(picture, 2, y).r) / (2 * picture.height);
        EXPECT_NEAR(pixel_of(picture, 10, y).r, 1, 1e-3) << y;
    }
    EXPECT_NEAR(left, std::exp(-1.0), 0.04);
}

TEST_P(EveryBackend, AnErasedVolumeIsUploadedOncePerCut) {
    Scene scene = hill_scene();
    scene.cuts.lassos = {right_half()};
    draw(scene);
    scene.volumes[0].density *= 2;
    scene.camera = orbited(scene.camera, {0, 0, 1}, 1);
    draw(scene);
    EXPECT_EQ(tap().uploads, 1);
    scene.cuts.lassos[0].keeps_inside = true;
    draw(scene);
    EXPECT_EQ(tap().uploads, 2);
}

TEST_P(EveryBackend, PickingFindsSomethingWhereThePictureShowsIt) {
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::iso}) {
        Scene scene = hill_scene(mode);
        scene.background = green;
        scene.volumes[0].transform = {.rotation = {10, 20, 30}, .translation = {1, 0, -1}};
        scene.cuts.lassos = {right_half()};
        const Picture picture = draw(scene);
        int shown = 0;
        int disagreements = 0;
        for (int i = 0; i < width * height; i += 2) {
            const glm::ivec2 pixel(i % width, i / width);
            const double change = glm::distance(dvec3(picture.at(pixel.x, pixel.y)), green);
            const glm::dvec2 place =
                (glm::dvec2(pixel) - glm::dvec2(width - 1, height - 1) / 2.0) / glm::dvec2(height, -height);
            const bool picked = pick(scene, ray_through(scene.camera, place)).has_value();
            shown += change > 0.2 ? 1 : 0;
            disagreements += (picked ? change == 0 : change > 0.2) ? 1 : 0;
        }
        EXPECT_GT(shown, 15);
        EXPECT_LE(disagreements, shown / 5) << "only along the cut's edge, in mode " << static_cast<int>(mode);
    }
}

}  // namespace
}  // namespace raylume::test
