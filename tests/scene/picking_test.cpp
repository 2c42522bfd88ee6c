#include "scene/picking.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "scene/default_camera.h"
#include "scene/framing.h"
#include "tests/scene/made_volume.h"

namespace raylume {
namespace {

using glm::dvec3;

constexpr dvec3 white(1);

/// 40 voxels a side, each one unit wide, with its value by x alone.
template <typename Formula>
Layer layer_along_x(Formula formula, std::vector<TransferPoint> points) {
    const auto value = [&](int x, int, int, int) { return static_cast<float>(formula(x)); };
    return {.voxels = test::made_volume({.type = VoxelType::float32, .size = {40, 40, 40}}, value),
            .transfer = {std::move(points)}};
}

Layer fog(double opacity) {
    return layer_along_x([](int) { return 1; }, {{0, white, opacity}});
}

Layer ramp() {
    return layer_along_x([](int x) { return x; }, {{0, white, 0}, {40, white, 1}});
}

/// It enters the layers at x = -0.5.
constexpr WorldRay along_x{{-10, 20, 20}, {1, 0, 0}};

double picked_x(const Scene& scene) {
    const std::optional<Pick> found = pick(scene, along_x);
    return found ? found->position.x : std::nan("");
}

/// Erases from x = -5 to 15.
Lasso lasso_over_the_front() {
    return {{.position = {5, -50, 20}, .target = {5, 0, 20}, .height = 20},
            {{-0.5, -9}, {0.5, -9}, {0.5, 9}, {-0.5, 9}}};
}

TEST(Picking, InAVolumeItIsWhereHalfTheLightIsGone) {
    const double half_depth = std::numbers::ln2 / -std::log(0.9);
    Scene scene{.volumes = {fog(0.1)}};
    EXPECT_NEAR(picked_x(scene), half_depth - 0.5, 0.1);
    scene.volumes.push_back(fog(0.1));
    EXPECT_NEAR(picked_x(scene), half_depth / 2 - 0.5, 0.1) << "extinctions add";
    scene.volumes[0].visible = false;
    scene.volumes[1].transform = {.scale = dvec3(0.5), .translation = {7, 0, 0}};
    EXPECT_NEAR(picked_x(scene), 16.5 + half_depth, 0.1);
    EXPECT_EQ(pick(scene, along_x)->layer()->index, 1);
    EXPECT_FALSE(pick(scene, {along_x.origin, {-1, 0, 0}}));
    EXPECT_NEAR(pick({.volumes = {fog(0.1)}}, {dvec3(20), {0, 0.6, 0.8}})->distance, half_depth, 0.1) << "from inside";
}

TEST(Picking, AFaintVolumeIsPickedAtHalfItsOpacityUnlessASphereShowsThrough) {
    Scene scene{.volumes = {fog(0.005)}};
    const double opacity = 1 - std::pow(0.995, 40);
    EXPECT_NEAR(picked_x(scene), std::log(1 - opacity / 2) / std::log(0.995) - 0.5, 0.1);
    scene.spheres = {std::vector<Sphere>{{{35, 20, 20}, 2}}};
    EXPECT_EQ(picked_x(scene), 33);
    scene.volumes[0].density = 100;
    EXPECT_TRUE(pick(scene, along_x)->layer());
    EXPECT_FALSE(pick({.volumes = {fog(1e-5)}}, along_x));
}

TEST(Picking, EachModeFindsWhatItShows) {
    Scene scene{
        .volumes = {layer_along_x([](int x) { return 20 - std::abs(x - 25); }, {{-9, white, 0.5}, {20, white, 1}})}};
    scene.volumes[0].iso = 7.25;
    scene.mode = Mode::iso;
    EXPECT_NEAR(picked_x(scene), 12.25, 1e-6);
    EXPECT_NEAR(pick(scene, along_x)->layer()->value, 7.25, 1e-6);
    scene.mode = Mode::mip;
    EXPECT_NEAR(picked_x(scene), 25, 0.1);
    scene.mode = Mode::minip;
    EXPECT_LT(picked_x(scene), 0.1);
    scene.mode = Mode::dvr;
    scene.volumes[0].shell = Shell{0.6};
    EXPECT_NEAR(picked_x(scene), 12.25, 1e-6);
    scene.volumes[0].shell = Shell{0.4};
    EXPECT_NEAR(picked_x(scene), 37.75, 1e-6) << "the first crossing lets over half through";
}

TEST(Picking, GradientOpacityAndLabelsCount) {
    Scene scene{.volumes = {layer_along_x([](int x) { return x < 20 ? 1 : 3; }, {{0, white, 0.99}})}};
    scene.volumes[0].transfer.gradient = {{0.5, 0}, {0.6, 1}};
    EXPECT_NEAR(picked_x(scene), 18.7, 0.15);
    scene.volumes[0].kind = VolumeKind::labels;
    scene.volumes[0].transfer.points = {{1, white, 0}, {2, white, 1}, {3, white, 0.999}};
    for (const Mode mode : {Mode::dvr, Mode::iso}) {
        scene.mode = mode;
        EXPECT_NEAR(picked_x(scene), 19.55, 0.15);
        EXPECT_EQ(pick(scene, along_x)->layer()->value, 3);
    }
}

TEST(Picking, WhatIsCutOrErasedIsNotMet) {
    Scene scene{.volumes = {fog(0.999)}, .clip = {{{4, 0, 0}, {-1, 0, 0}}}};
    EXPECT_NEAR(picked_x(scene), 4.1, 0.1);
    scene.cuts.crop = Box{{8, 0, 0}, dvec3(39)};
    EXPECT_NEAR(picked_x(scene), 8.1, 0.1);
    scene.cuts.lassos = {lasso_over_the_front()};
    EXPECT_NEAR(picked_x(scene), 15.1, 0.15);
    scene.volumes.push_back(ramp());
    scene.volumes[1].visible = false;
    scene.volumes[0].mask = Mask{1, {30, 22}};
    EXPECT_NEAR(picked_x(scene), 21.6, 0.15);
    scene.cuts.crop->high.z = 19;
    EXPECT_FALSE(pick(scene, along_x));
}

TEST(Picking, ALassoClosesASurfaceAndACutFaceHidesWhatIsBehind) {
    Scene scene{.mode = Mode::iso, .volumes = {ramp()}, .cuts = {.lassos = {lasso_over_the_front()}}};
    scene.volumes[0].iso = 5;
    EXPECT_NEAR(picked_x(scene), 15, 0.15);
    scene.cuts = {.crop = Box{{2, 0, 0}, dvec3(39)}, .faces = true};
    EXPECT_NEAR(picked_x(scene), 2, 1e-9);
}

TEST(Picking, TheNearestSphereThatIsNotCutAway) {
    const RandomSpheres cloud{.count = 40'000, .least_radius = 5, .greatest_radius = 9};
    const Scene scene{.spheres = {std::vector<Sphere>{}, cloud}, .clip = {{{-100, 0, 0}, {-1, 0, 0}}}};
    std::mt19937 random(3);
    std::uniform_real_distribution<double> across(-400, 400);
    for (int trial = 0; trial < 5; ++trial) {
        const glm::dvec2 line{across(random), across(random)};
        std::pair<double, std::int64_t> first{1e9, -1};
        for (std::int64_t i = 0; i < cloud.count; ++i) {
            const auto [centre, radius, colour] = cloud.at(i);
            const double miss = glm::distance(line, {centre.y, centre.z});
            if (miss >= radius || centre.x < -100) continue;
            first = std::min(first, {centre.x - std::sqrt(radius * radius - miss * miss), i});
        }
        const Pick found = pick(scene, {dvec3(-900, line), {1, 0, 0}}).value();
        EXPECT_EQ(*found.sphere(), (PickedSphere{1, first.second}));
        EXPECT_NEAR(found.position.x, first.first, 1e-9);
    }
    EXPECT_EQ(picked_x({.spheres = {std::vector<Sphere>{{along_x.origin, 3}}}}), -7) << "from inside, the far wall";
}

TEST(Framing, TheOutlineHoldsWhatShowsAndLittleMore) {
    Scene scene{.volumes = {layer_along_x([](int x) { return x >= 10 && x < 30; }, {{0, white, 0}, {1, white, 1}})}};
    Progress progress;
    const auto seen = [&] { return box_around(visible_outline(scene, progress)); };
    EXPECT_EQ(seen(), (Box{{9.5, -0.5, -0.5}, {29.5, 39.5, 39.5}}));
    scene.cuts = {.crop = Box{{0, 2.2, 4}, {99, 8, 6.1}}, .lassos = {lasso_over_the_front()}};
    scene.volumes[0].transform.translation.x = 0.25;
    EXPECT_EQ(seen(), (Box{{14.75, 2.5, 4}, {29.75, 8, 6.1}}));
    scene.spheres = {std::vector<Sphere>{{{60, 5, 5}, 1}, {{200, 5, 5}, 1}}};
    EXPECT_EQ(seen().high.x, 61);
}

TEST(Framing, CamerasFillThePictureWithWhatIsMovedAndCropped) {
    Scene scene{.volumes = {ramp()}};
    scene.volumes[0].transform = {.scale = {3, 1, 1}, .rotation = {0, 20, 30}, .translation = dvec3(500)};
    Progress progress;
    for (const bool cropped : {false, true}) {
        if (cropped) scene.cuts.crop = Box{dvec3(510), dvec3(520)};
        const std::vector<dvec3> outline = visible_outline(scene, progress);
        const auto widest = [&](const Camera& camera) {
            double reach = 0;
            for (const dvec3& point : outline) {
                const glm::dvec2 place = glm::abs(place_of(camera, point).value());
                reach = std::max({reach, place.x / 1.5, place.y});
            }
            return reach;
        };
        EXPECT_NEAR(widest(default_camera(scene, 1.5)), 0.46, 0.04);
        for (const Camera& camera : {Camera{.position = {1, 2, 3}}, Camera{.position = {1, 2, 3}, .height = 1}}) {
            EXPECT_NEAR(widest(framing_outline(camera, scene, 1.5, outline)), 0.5 / 1.08, 1e-9);
        }
    }
}

}  // namespace
}  // namespace raylume
