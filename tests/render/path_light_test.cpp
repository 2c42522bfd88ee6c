// Lights, environments, spheres and the camera in path mode, against formulas.
#include <cmath>
#include <numbers>

#include "scene/colour.h"
#include "tests/render/path_scenes.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using std::numbers::pi;

SphereGroup ball(const Sphere& sphere, const SphereMaterial& material = {}) {
    SphereGroup group(std::vector{sphere});
    group.material = material;
    return group;
}

/// Looks at one point of a ball, where the normal is `side`.
Scene point_on_a_ball(const dvec3& side, const SphereMaterial& material = {}) {
    Scene scene = path_scene(orthographic(side * 5.0, 1e-3), {});
    scene.spheres = {ball({}, material)};
    scene.path.environment.colour = black;
    return scene;
}

TEST_P(EveryBackend, PathLightsHaveTheStrengthThatTheySay) {
    Scene scene = point_on_a_ball({0, -1, 0});
    for (const double size : {0.0, 20.0, 60.0}) {
        scene.path.lights = {sun_from({std::sqrt(0.5), -std::sqrt(0.5), 0}, size), sun_from({0, -1, 0}, size)};
        scene.path.lights[1].colour = {2, 0, 0};
        const glm::dvec4 mean = mean_of(traced(renderer(), scene, 32));
        EXPECT_NEAR(mean.r, std::sqrt(0.5) + 2, 0.02) << size;
        EXPECT_NEAR(mean.g, std::sqrt(0.5), 0.02) << size;
    }
    // The scene's radius is the root of 3, and the point is 1 nearer to the light than the centre is.
    scene.path.lights = {{.direction = {0, 0, 1}, .follows_camera = true, .distance = 2, .size = 30}};
    const double nearer = 2 * std::sqrt(3.0) / (2 * std::sqrt(3.0) - 1);
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 32)).r, nearer * nearer, 0.02);
}

TEST_P(EveryBackend, PathEnvironmentIsSeenAndLightsTheRightWayRound) {
    // One bright texel in a dim sky: on the horizon, a quarter of the way across, which is towards +y.
    LinearImage image{66, 33, std::vector<float>(std::size_t{66} * 33 * 4, 0.25F)};
    constexpr double bright = 300;
    image.rgba[std::size_t{4} * (16 * 66 + 16)] += bright;
    const double from_the_texel = bright * (2 * pi / 66) * (pi / 33) / pi;

    for (const auto& [turn, side] : {std::pair(0.0, dvec3(0, 1, 0)), std::pair(90.0, dvec3(-1, 0, 0))}) {
        Scene scene = point_on_a_ball(side);
        scene.path.environment = {.image = std::make_shared<LinearImage>(image), .strength = 2, .turn = turn};
        const LinearImage picture = traced(renderer(), scene, 64);
        EXPECT_NEAR(mean_of(picture).r, 2 * (0.25 + from_the_texel), 0.04) << turn;
        EXPECT_NEAR(mean_of(picture).g, 0.5, 0.005) << turn;
        // Without shadow rays, the texel would be found by one sample in 350.
        EXPECT_NEAR(pixel_of(picture, 3, 3).r / mean_of(picture).r, 1, 0.3) << turn;

        scene.spheres.clear();
        scene.camera.position = -side;
        EXPECT_NEAR(mean_of(traced(renderer(), scene, 1)).r / (2 * bright), 1, 0.02) << turn;
    }
}

TEST_P(EveryBackend, PathWhiteSpheresOfAnyFinishVanish) {
    Scene scene = path_scene(orthographic({0, -9, 0}, 3), {medium_of(grid({2, 2, 2}), white, 0.5)});
    for (const Finish finish : {Finish::diffuse, Finish::metal, Finish::glass}) {
        const SphereMaterial material{.finish = finish, .roughness = 0.6};
        scene.spheres = {ball({{-0.7, 0, 0}}, material), ball({{0.7, -0.5, 0.3}}, material)};
        for (const float part : traced(renderer(), scene, 2).rgba) ASSERT_NEAR(part, 1, 1e-3);
    }
}

TEST_P(EveryBackend, PathMetalAndGlassReflectAsTheyShould) {
    Scene scene = point_on_a_ball({0, -1, 0}, {.finish = Finish::metal, .roughness = 0});
    scene.spheres = {ball({.colour = dvec3(0.5)}, scene.spheres[0].material)};
    scene.path.lights = {sun_from({0, -1, 0}, 60)};
    constexpr double radiance = 4;
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 16)).r, radiance * linear_from_srgb(0.5), 0.01);

    // Head on, each face reflects 4%, and the light goes to and fro between the two.
    scene.spheres = {ball({}, {.finish = Finish::glass, .roughness = 0})};
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 64)).r / radiance, 0.08 / 1.04, 0.006);

    // A ray half a radius off the middle is turned by twice the difference of its angles.
    const double turn = 2 * (std::asin(0.5) - std::asin(0.5 / 1.5));
    scene.camera.position.x = scene.camera.target.x = 0.5;
    scene.path.lights = {sun_from({-std::sin(turn), std::cos(turn), 0}, 10)};
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 16)).r * std::pow(std::sin(pi / 36), 2), 0.92, 0.025);
}

TEST_P(EveryBackend, PathSpheresAndVolumesLightAndShadowEachOther) {
    Scene scene = point_on_a_ball({0, -1, 0});
    const dvec3 towards = glm::normalize(dvec3(1, -1, 0));
    const SphereMaterial glowing{.finish = Finish::emissive, .emission = 9};
    scene.spheres.push_back(ball({dvec3(0, -1, 0) + towards * 6.0, 2}, glowing));
    scene.path.bounces = 1;
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 16)).r, std::sqrt(0.5), 0.01);

    // With too many lamps to aim at, the light is the same.
    Scene crowded = scene;
    crowded.spheres.emplace_back(std::vector<Sphere>(70, {.centre = {0, 3, 0}})).material = glowing;
    EXPECT_NEAR(mean_of(traced(renderer(), crowded, 64)).r, std::sqrt(0.5), 0.04);

    scene.spheres.pop_back();
    scene.path.lights = {sun_from(towards)};
    scene.volumes = {medium_of(grid({2, 20, 4}, VoxelType::uint8, glm::dmat3(1), {3, 0, 0}), black, 0.4)};
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 64)).r, std::sqrt(0.5) * std::exp(-0.8 * std::numbers::sqrt2), 0.01);

    scene.volumes = {medium_of(grid({1, 1, 1}), white, 1)};
    scene.spheres = {ball({towards * 4.0, 1, black})};
    EXPECT_EQ(mean_of(traced(renderer(), scene, 4)).r, 0);
    scene.spheres.clear();
    EXPECT_GT(mean_of(traced(renderer(), scene, 4)).r, 0.05);
}

TEST_P(EveryBackend, PathGroundShowsOnlyShadows) {
    // A ball that rests on the ground hides (1 + d²)^-1.5 of the sky's light at a distance d.
    Scene scene = point_on_a_ball({0, 0, 1});
    scene.camera.position.x = scene.camera.target.x = 1.2;
    scene.path.environment.colour = dvec3(0.5);
    EXPECT_EQ(mean_of(traced(renderer(), scene, 1, 12, {.transparent = true})), glm::dvec4(0));
    scene.path.ground = true;
    const double hidden = std::pow(1 + 1.2 * 1.2, -1.5);
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 32, 12, {.transparent = true})).a, hidden, 0.01);
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 32)).r, 0.5 * (1 - hidden), 0.01);

    scene.path.environment.colour = black;
    scene.path.lights = {sun_from({-1.2, 0, 1})};
    scene.background = white;
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 4)).r, 0, 0.01);
    scene.path.lights = {sun_from({1.2, 0, 1})};
    EXPECT_EQ(mean_of(traced(renderer(), scene, 4)).r, 1);
}

TEST_P(EveryBackend, PathLensBlursWhatIsOutOfFocus) {
    Scene scene = path_scene({.position = {0, -100, 0}, .fov = 1e-3}, {});
    scene.spheres = {ball({.colour = black})};
    scene.path.aperture = 0.08;
    EXPECT_EQ(mean_of(traced(renderer(), scene, 16)).r, 0);
    // The lens has a radius of 2, and so has the circle of its rays at twice the distance in focus.
    scene.path.focus = 50;
    EXPECT_NEAR(mean_of(traced(renderer(), scene, 16)).r, 0.75, 0.015);
}

TEST_P(EveryBackend, PathExposureToneCurveAndBackground) {
    Scene scene = path_scene({}, {});
    scene.path.environment.colour = dvec3(linear_from_srgb(0.4) / 4);
    scene.path.exposure = 2;
    EXPECT_TRUE(all_of_colour(draw(scene), dvec3(0.4), 1));

    scene.path.tonemap = Tonemap::agx;
    for (const auto& [light, level] : {std::pair(0.0, 0.0), std::pair(0.18, 0.5), std::pair(17.0, 1.0)}) {
        scene.path.environment.colour = dvec3(light / 4);
        EXPECT_TRUE(all_of_colour(draw(scene), dvec3(level), 1)) << light;
    }
    scene.background = dvec3(0.2, 0.6, 1);
    EXPECT_TRUE(all_of_colour(draw(scene), *scene.background, 1));

    draw({});
    EXPECT_THROW(static_cast<void>(renderer().linear_picture()), Error);
}

}  // namespace
}  // namespace raylume::test
