#include "scene/animation.h"

#include <gtest/gtest.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <random>

#include "scene/blend.h"
#include "scene/camera_path.h"
#include "scene/phantom.h"

namespace raylume::test {
namespace {

using glm::dvec3;
constexpr double pi = std::numbers::pi;

Camera from_side(double degrees, double elevation = 0, double distance = 10) {
    const double turn = degrees * pi / 180;
    const double rise = elevation * pi / 180;
    return {.position =
                dvec3(std::sin(turn) * std::cos(rise), -std::cos(turn) * std::cos(rise), std::sin(rise)) * distance};
}

double apart(const Camera& a, const Camera& b) {
    double sum = glm::distance(a.target, b.target);
    for (int column = 0; column < 4; ++column) sum += glm::distance(a.inverse_view()[column], b.inverse_view()[column]);
    return sum;
}

TEST(CameraPath, GoesRoundTheTargetAndNotThroughIt) {
    const std::vector<TimedCamera> stops{{1, from_side(0, 0, 4)}, {3, from_side(180, 0, 16)}};
    EXPECT_EQ(camera_on_path(stops, 0), stops[0].camera);
    EXPECT_EQ(camera_on_path(stops, 3), stops[1].camera);
    EXPECT_LT(apart(camera_on_path(stops, 2), from_side(90, 0, 8)), 1e-9);
}

TEST(CameraPath, KeepsALevelHorizonAndAnEvenSpeed) {
    std::vector<TimedCamera> stops;
    for (int i = 0; i <= 4; ++i) stops.push_back({1.0 * i, from_side(90 * i, 20 * i - 30)});
    for (const double seconds : {1.1, 1.5, 2.25, 2.9}) {
        EXPECT_LT(apart(camera_on_path(stops, seconds), from_side(90 * seconds, 20 * seconds - 30)), 1e-9) << seconds;
    }
}

TEST(CameraPath, RestsBetweenEqualStopsAndCutsBetweenTwoAtOneTime) {
    const std::vector<TimedCamera> stops{
        {0, from_side(0)}, {1, from_side(50)}, {2, from_side(50)}, {2, from_side(120)}, {3, from_side(140)}};
    EXPECT_EQ(camera_on_path(stops, 1.99), from_side(50));
    EXPECT_EQ(camera_on_path(stops, 2), from_side(120));
    EXPECT_LT(apart(camera_on_path(stops, 2.5), from_side(130)), 1e-9);
}

TEST(CameraPath, PassesSmoothlyThroughAnyStops) {
    std::mt19937 random(3);
    std::normal_distribution<double> any;
    const auto vector = [&] { return dvec3(any(random), any(random), any(random)); };
    for (int round = 0; round < 50; ++round) {
        std::vector<TimedCamera> stops(5);
        for (int i = 0; i < 5; ++i) {
            stops[i] = {i + 0.1 * any(random), {vector() * 5.0, vector(), round % 2 == 0 ? vector() : dvec3(0, 0, 1)}};
        }
        for (const auto& [seconds, camera] : stops) {
            constexpr double step = 1e-6;
            const Camera before = camera_on_path(stops, seconds - step);
            const Camera after = camera_on_path(stops, seconds + step);
            EXPECT_LT(apart(before, camera) + apart(after, camera), 1e-3);
            EXPECT_LT(glm::distance(camera.position - before.position, after.position - camera.position) / step, 0.01);
        }
    }
}

TEST(Blend, UnlikeTransferFunctionsFadeIntoOneAnother) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> unit;
    const auto any_function = [&](int count) {
        TransferFunction transfer{.offset = 10 * unit(random), .scale = 4 * unit(random) - 1};
        double value = 0;
        for (int i = 0; i < count; ++i) {
            value += unit(random) < 0.3 ? 0 : 10 * unit(random);
            transfer.points.push_back({value, {unit(random), unit(random), unit(random)}, unit(random)});
        }
        return transfer;
    };
    for (int round = 0; round < 100; ++round) {
        const TransferFunction from = any_function(round % 4);
        const TransferFunction to = any_function(6);
        const TransferFunction between = blended(from, to, 0.3);
        for (int probe = 0; probe < 20; ++probe) {
            const double value = 80 * unit(random) - 20;
            EXPECT_LT(glm::distance(between.at(value), glm::mix(from.at(value), to.at(value), 0.3)), 1e-9);
        }
    }
}

TEST(Blend, AThresholdSlides) {
    const auto ramp = [](double start) { return TransferFunction{{{start, dvec3(1), 0}, {start + 10, dvec3(1), 1}}}; };
    EXPECT_EQ(blended(ramp(0), ramp(100), 0.25), ramp(25));
}

class Keyframes : public testing::Test {
protected:
    Keyframes() {
        scene.volumes = {
            {.voxels = make_phantom(16, std::nullopt), .transfer = {{{0, dvec3(1), 0}, {9, dvec3(1), 1}}}}};
        scene.clip = {{}};
        scene.path.lights = {{}};
        set_keyframe(scene, 1);
    }
    Scene scene;
};

TEST_F(Keyframes, NumbersBlendAndTheRestSwitchesAtTheKeyframe) {
    const Box whole = bounds(scene);
    scene.mode = Mode::mip;
    scene.background = dvec3(1, 0, 0.5);
    scene.volumes[0].density = 3;
    scene.volumes[0].frame = 8;
    scene.clip[0] = {{4, 0, 0}, {0, 1, 0}};
    scene.cuts.crop = Box{dvec3(0), dvec3(10)};
    scene.path.lights[0].strength = 5;
    set_keyframe(scene, 3);

    const Scene middle = scene_at(scene, 2);
    EXPECT_EQ(middle.mode, Mode::dvr);
    EXPECT_EQ(middle.background, dvec3(0.5, 0, 0.25));
    EXPECT_EQ(middle.volumes[0].density, 2);
    EXPECT_EQ(middle.volumes[0].frame, 4);
    EXPECT_EQ(middle.volumes[0].transfer, scene.volumes[0].transfer);
    EXPECT_EQ(middle.clip[0].point, dvec3(2, 0, 0));
    EXPECT_LT(glm::distance(middle.clip[0].normal, glm::normalize(dvec3(1, 1, 0))), 1e-12);
    EXPECT_LT(glm::distance(middle.cuts.crop->low, whole.low / 2.0), 1e-9);
    EXPECT_EQ(middle.path.lights[0].strength, 3);
    EXPECT_EQ(scene_at(scene, 3), scene);
    EXPECT_EQ(scene_at(scene, 0).volumes[0].density, 1);
}

TEST_F(Keyframes, APlaneCanTurnRightRound) {
    scene.clip[0].normal *= -1;
    set_keyframe(scene, 3);
    const dvec3 normal = scene_at(scene, 2).clip[0].normal;
    EXPECT_NEAR(glm::length(normal), 1, 1e-9);
    EXPECT_NEAR(normal.x, 0, 1e-9);
}

TEST_F(Keyframes, AnnotationsFollowTheSceneUnlessTheKeyframesDifferInThem) {
    scene.annotations.captions = {{"second"}};
    set_keyframe(scene, 3);
    scene.annotations = {.scale_bar = true};
    EXPECT_TRUE(scene_at(scene, 2).annotations.scale_bar);
    EXPECT_TRUE(scene_at(scene, 2).annotations.captions.empty());
    EXPECT_EQ(scene_at(scene, 3).annotations.captions.at(0).text, "second");
}

TEST_F(Keyframes, StayInOrderAndHoldNoneOfTheirOwn) {
    EXPECT_EQ(set_keyframe(scene, 0.5), 0U);
    EXPECT_EQ(set_keyframe(scene, 1), 1U);
    EXPECT_EQ(move_keyframe(scene.animation, 0, 2), 1U);
    ASSERT_EQ(scene.animation.keyframes.size(), 2U);
    EXPECT_EQ(scene.animation.keyframes[0].seconds, 1);
    EXPECT_TRUE(scene.animation.keyframes[0].scene->animation.keyframes.empty());
}

TEST_F(Keyframes, AMovieRunsFromTheFirstToTheLast) {
    EXPECT_EQ(frame_count(scene, Motion::keyframes, 0), 1);
    scene.mode = Mode::iso;
    set_keyframe(scene, 1.7);
    const Movie movie{scene, Motion::keyframes};
    ASSERT_EQ(movie.frame_count(), 22);
    EXPECT_EQ(movie.frame(20).mode, Mode::dvr);
    EXPECT_EQ(movie.frame(21).mode, Mode::iso);
}

TEST(Turntable, LoopsWithoutARepeatedFrame) {
    const Movie movie{{.camera = from_side(10, 30), .animation = {.frames_per_second = 4}}, Motion::turntable, 2};
    ASSERT_EQ(movie.frame_count(), 8);
    for (int i = 0; i < 8; ++i) EXPECT_LT(apart(movie.frame(i).camera, from_side(10 + 45 * i, 30)), 1e-9) << i;
}

}  // namespace
}  // namespace raylume::test
