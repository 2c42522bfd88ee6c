// Opacity by gradient magnitude.
#include <cmath>

#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

/// A ramp of 5 values per world unit on an uneven grid. Its 8 units along y are seen through, at one opacity.
Scene ramp_scene(VoxelType type, double file_slope) {
    VolumeInfo info = grid({24, 8, 10}, type, spaced({0.5, 1, 2}));
    info.slope = file_slope;
    const auto stored = [=](const dvec3& p) { return (3 * p.x + 4 * p.z) / file_slope + 1000; };
    return {.camera = orthographic({0, -30, 0}, 4), .volumes = {layer_of(info, stored, {{0, white, 0.2}})}};
}

TEST_P(EveryBackend, GradientPointsScaleTheExtinction) {
    const std::vector<std::pair<std::vector<GradientPoint>, double>> factors_at_five{
        {{{0, 0}, {10, 1}}, 0.5},
        {{{0, 1}, {1, 0}, {4, 0.1}, {8, 0.9}, {9, 0}}, 0.3},
        {{{6, 0.25}, {7, 1}}, 0.25},
        {{{1, 0}, {2, 0.75}}, 0.75},
        {{{4.9, 1}, {4.9, 0}}, 0},
        {{{5.1, 1}, {5.1, 0}}, 1},
        {{{0, 0.4}}, 0.4}};
    for (Scene scene : {ramp_scene(VoxelType::float32, 1), ramp_scene(VoxelType::uint16, -0.25)}) {
        for (const auto& [points, factor] : factors_at_five) {
            scene.volumes[0].transfer.gradient = points;
            EXPECT_TRUE(all_of_colour(draw(scene), dvec3(1 - std::pow(0.8, 8 * factor)), 1)) << "factor " << factor;
        }
    }
}

TEST_P(EveryBackend, GradientPointsWithShadingAndOtherLayers) {
    Scene scene = hill_scene();
    scene.volumes[0].transfer.gradient = {{8, 0}, {20, 0.1}, {30, 1}};
    EXPECT_TRUE(is_accurate(scene));
    scene.volumes[0].shading = true;
    EXPECT_TRUE(is_accurate(scene));
    scene.volumes.push_back(even_layer(grid({9, 9, 9}), red, 0.05));
    EXPECT_TRUE(is_accurate(scene));
    std::swap(scene.volumes[0], scene.volumes[1]);
    EXPECT_TRUE(is_accurate(scene));
}

TEST_P(EveryBackend, GradientPointsLeaveProjectionsAlone) {
    Scene scene = hill_scene(Mode::mip);
    const Image without = draw(scene);
    scene.volumes[0].transfer.gradient = {{0, 0}};
    EXPECT_EQ(draw(scene).rgba, without.rgba);
}

}  // namespace
}  // namespace raylume::test
