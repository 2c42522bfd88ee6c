// Shadows and ambient occlusion in dvr mode.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "render/cpu/cpu_backend.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

constexpr double view_height = 35;  // A unit to a pixel.

/// The red of the pixel that shows (x, y) from above.
double seen_at(const Picture& picture, int x, int y) {
    return picture.at(picture.width / 2 + x, picture.height / 2 - y).r;
}

/// An opaque white floor whose top is at z = -8, with a block of that opacity over part of it, seen from above.
Scene floor_scene(const dvec3& block_centre, const dvec3& block_reach, double opacity) {
    const auto solid = [=](const dvec3& p) {
        return p.z < -8 ? 1 : (glm::all(glm::lessThan(glm::abs(p - block_centre), block_reach)) ? opacity : 0);
    };
    Layer layer = layer_of(grid({48, 36, 24}), solid, {{0, white, 0}, {1, white, 1}});
    layer.material = {.ambient = 0.2, .diffuse = 0.8, .specular = 0};
    return {.camera = orthographic({0, 0, 60}, view_height), .volumes = {layer}};
}

/// The block, 16 above the floor and to the right, shadows the floor from x = -14 to 2.
Scene shadow_scene(double opacity) {
    Scene scene = floor_scene({10, 0, 8}, {8, 10, 2}, opacity);
    scene.shadows = {.cast = true, .direction = dvec3(1, 0, 1)};
    return scene;
}

TEST_P(EveryBackend, AVolumeShadowsItselfByBeerAndLambert) {
    for (const double opacity : {0.1, 0.25, 1.0}) {
        const Picture picture = draw(shadow_scene(opacity));
        const double through = std::pow(1 - opacity, 4 * std::sqrt(2.0));
        EXPECT_NEAR(seen_at(picture, -6, 0), 0.2 + 0.8 * through, 0.02) << opacity;
        EXPECT_NEAR(seen_at(picture, -21, 0), 1, 0.02);
        EXPECT_NEAR(seen_at(picture, -6, 15), 1, 0.02);
    }
}

TEST_P(EveryBackend, ShadowsFallFromOneLayerOnAnotherAndFollowCuts) {
    Scene scene = shadow_scene(0);
    scene.volumes.push_back(
        even_layer(grid({8, 10, 4}, VoxelType::float32, spaced({2, 2, 1}), {10, 0, 8}), blue, 0.25));
    for (int order = 0; order < 2; ++order) {
        EXPECT_NEAR(seen_at(draw(scene), -6, 0), 0.2 + 0.8 * std::pow(0.75, 4 * std::sqrt(2.0)), 0.03);
        std::swap(scene.volumes[0], scene.volumes[1]);
    }
    scene.clip = {{.point = {0, 0, 0}, .normal = {0, 0, 1}}};
    EXPECT_NEAR(seen_at(draw(scene), -6, 0), 1, 0.02);
}

TEST_P(EveryBackend, ASoftLightWidensTheEdgeOfAShadow) {
    Scene scene = shadow_scene(1);
    const auto half_lit = [&] {
        const Picture picture = draw(scene);
        int count = 0;
        for (int y = 0; y <= 17; ++y) count += std::abs(seen_at(picture, -6, y) - 0.6) < 0.35 ? 1 : 0;
        return count;
    };
    EXPECT_LE(half_lit(), 3);
    scene.shadows.softness = 30;
    EXPECT_GE(half_lit(), 7);
}

TEST_P(EveryBackend, SpheresShadowVolumes) {
    Scene scene = shadow_scene(0);
    scene.spheres = {std::vector<Sphere>{{.centre = {34, 0, 32}, .radius = 6}}};
    const Picture picture = draw(scene);
    EXPECT_NEAR(seen_at(picture, -6, 0), 0.2, 0.02);
    EXPECT_NEAR(seen_at(picture, -6, 10), 1, 0.02);
}

TEST_P(EveryBackend, VolumesShadowSpheres) {
    Scene scene = shadow_scene(0);
    scene.spheres = {std::vector<Sphere>{{.centre = {-2, 0, -6}, .radius = 2}}};
    const double in_the_open = seen_at(draw(scene), -2, 0);
    scene.volumes = shadow_scene(1).volumes;
    const double shadowed = seen_at(draw(scene), -2, 0);
    EXPECT_LT(shadowed, in_the_open - 0.2);
    // The block's shadow is as deep as that of a sphere in its place.
    scene.volumes = shadow_scene(0).volumes;
    scene.spheres.emplace_back(std::vector<Sphere>{{.centre = {10, 0, 8}, .radius = 5}});
    EXPECT_NEAR(shadowed, seen_at(draw(scene), -2, 0), 0.02);
}

TEST_P(EveryBackend, OcclusionDarkensCornersWithinItsReach) {
    Scene scene = floor_scene({16, 0, 0}, {10, 30, 30}, 1);
    scene.shadows = {.occlusion = true, .reach = 12};
    const Picture picture = draw(scene);
    EXPECT_NEAR(seen_at(picture, -15, 0), 1, 0.05);
    EXPECT_LT(seen_at(picture, 4, 0), 0.75);
    EXPECT_GT(seen_at(picture, 4, 0), 0.3);
    scene.shadows.reach = 3;
    EXPECT_GT(seen_at(draw(scene), 0, 0), seen_at(picture, 0, 0) + 0.05);
}

TEST_P(EveryBackend, ABallHasNoShadowsOfItsOwnOnItsLitSide) {
    const auto distance = [](const dvec3& p) { return glm::length(p); };
    Layer ball = layer_of(grid({40, 40, 20}, VoxelType::float32, oblique() * spaced({1, 1, 2})), distance,
                          {{14, white, 1}, {14.5, white, 0}});
    ball.shading = true;
    ball.material = {.ambient = 0.1, .diffuse = 0.7, .specular = 0};
    const dvec3 light = glm::normalize(dvec3(1, 0.5, 1));
    const Scene scene{.camera = orthographic({0, 0, 60}, view_height),
                      .volumes = {ball},
                      .shadows = {.cast = true, .direction = light, .occlusion = true}};
    const Picture picture = draw(scene);
    for (int y = -9; y <= 9; ++y) {
        for (int x = -9; x <= 9; ++x) {
            const dvec3 normal = dvec3(x, y, std::sqrt(14.2 * 14.2 - x * x - y * y)) / 14.2;
            const double expected = 0.1 + 0.7 * (0.3 * normal.z + 0.95 * std::max(glm::dot(normal, light), 0.0));
            ASSERT_NEAR(seen_at(picture, x, y), expected, 0.04) << x << ", " << y;
        }
    }
}

TEST_P(EveryBackend, TheLightVolumeIsRebuiltOnlyWhenTheLightChanges) {
    Scene scene = shadow_scene(1);
    draw(scene);
    int launches = 0;
    tap().on_launch = [&](int, int) { ++launches; };
    scene.camera.position.x += 5;
    draw(scene);
    EXPECT_EQ(launches, 1);

    scene.camera.position.x -= 5;
    scene.shadows.direction = dvec3(0, 0, 1);
    EXPECT_NEAR(seen_at(draw(scene), -6, 0), 1, 0.02);
    const std::uint64_t with_light = renderer().memory_use().ours;
    scene.shadows = {};
    draw(scene);
    EXPECT_LT(renderer().memory_use().ours, with_light);
}

TEST_P(EveryBackend, ACameraPastTheRangeOfFloatsSeesTheBackground) {
    Scene scene = shadow_scene(0.25);
    scene.volumes.push_back(scene.volumes[0]);
    scene.volumes[0].shell = Shell();
    scene.camera = {.position = {1e99, -6, 0.5}};
    const Image corner = renderer().render(scene, 2, 2);
    scene.volumes.clear();
    EXPECT_EQ(corner, renderer().render(scene, 2, 2));
}

TEST_P(EveryBackend, TheLightVolumeKeepsToTheBudget) {
    const Scene scene = shadow_scene(1);
    constexpr std::uint64_t budget = 400'000;
    EXPECT_NEAR(seen_at(draw(scene, {.budget_bytes = budget}), -6, 0), 0.2, 0.1);
    EXPECT_LE(renderer().memory_use().ours, budget);
}

TEST(CpuLightVolume, PacketsMatchTheSharedCode) {
    Renderer shared(cpu::open_with({}, cpu::Loops::shared));
    Renderer packets(cpu::open_with({}, cpu::Loops::packets));
    Scene scene = hill_scene();
    for (const bool shading : {false, true}) {
        for (const bool cast : {false, true}) {
            scene.volumes[0].shading = shading;
            scene.shadows = {.cast = cast, .occlusion = true};
            EXPECT_TRUE(alike(packets.render(scene, 37, 26), shared.render(scene, 37, 26), 1, 3));
        }
    }
}

}  // namespace
}  // namespace raylume::test
