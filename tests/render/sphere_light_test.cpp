// Shadows and ambient occlusion on spheres, against their geometry.
#include <cmath>
#include <numbers>

#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

constexpr dvec3 grey{0.6};
const Sphere floor_sphere{{0, 0, -2000}, 2000, grey};

/// A level floor seen from above, one world unit to a pixel, with the camera below whatever hangs over it.
Scene floor_under(const std::vector<Sphere>& others, const Shadows& shadows) {
    return {.camera = {.position = {0, 0, 1}, .up = {0, 1, 0}, .height = 35},
            .spheres = {std::vector{floor_sphere}, others},
            .shadows = shadows};
}

TEST_P(EveryBackend, AHardShadowIsTheEllipseThatTheLightProjects) {
    const Shadows light{.cast = true, .direction = dvec3(1, 0, 1)};
    const Picture open = draw(floor_under({}, light));
    const Picture shaded = draw(floor_under({{{30, 0, 30}, 8, red}}, light));
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const double from_the_axis =
                std::hypot((x - width / 2.0 + 0.5) / std::numbers::sqrt2, y - height / 2.0 + 0.5);
            if (from_the_axis < 7.8) {
                ASSERT_LT(shaded.at(x, y).x, 0.7 * open.at(x, y).x) << x << ", " << y;
            }
            if (from_the_axis > 8.2) {
                ASSERT_TRUE(same_colour(shaded.at(x, y), open.at(x, y))) << x << ", " << y;
            }
        }
    }
}

/// Where the middle pixel lies from having a share of 0 of its light, under a sphere that hides all, to a share of 1.
double share_seen(Renderer& renderer, const Sphere& above, const Sphere& hiding_all, const Shadows& shadows,
                  int samples) {
    const auto brightness = [&](const std::vector<Sphere>& others) {
        return Picture(renderer.render(floor_under(others, shadows), 9, 9, {.samples = samples})).centre().x;
    };
    const double dark = brightness({hiding_all});
    return (brightness({above}) - dark) / (brightness({}) - dark);
}

const Sphere dome{{0, 0, 0}, 200, red};

TEST_P(EveryBackend, ASoftShadowHidesItsShareOfTheLight) {
    const Shadows light{.cast = true, .softness = 60, .direction = dvec3(0, 0, 1)};
    const double hidden = std::pow(std::tan(std::asin(0.4)) / std::tan(std::numbers::pi / 6), 2);
    EXPECT_NEAR(share_seen(renderer(), {{0, 0, 500}, 200, red}, dome, light, 16), 1 - hidden, 0.03);
}

TEST_P(EveryBackend, OcclusionIsTheSquaredSineOfWhatHangsAbove) {
    const Sphere above{{0, 0, 500}, 350, red};
    const Shadows sky{.occlusion = true, .reach = 1000};
    EXPECT_NEAR(share_seen(renderer(), above, dome, sky, 16), 1 - 0.49, 0.02);
    EXPECT_NEAR(share_seen(renderer(), above, dome, sky, 1), 1 - 0.49, 0.09) << "the first sample is near already";
    EXPECT_NEAR(share_seen(renderer(), above, {{}, 100, red}, {.occlusion = true, .reach = 140}, 2), 1, 0.01)
        << "out of reach";
}

TEST_P(EveryBackend, ALoneSphereDoesNotShadeItself) {
    for (const double radius : {1.0, 1e-4}) {
        // The second sphere is far to the side, and only makes the scene large.
        const Scene scene{.camera = {.position = {0, -3 * radius, 0}, .height = radius},
                          .spheres = {std::vector<Sphere>{{{}, radius, grey}, {{-4, 4, 0}, 1e-3, grey}}},
                          .shadows = {.cast = true, .occlusion = true}};
        Scene hard = scene;
        hard.shadows.reach = 1e-9;
        const Picture picture = draw(scene);
        EXPECT_TRUE(alike(picture, draw(hard), 1));
        EXPECT_GT(picture.centre().x, 0.9 * grey.x);
    }
}

TEST_P(EveryBackend, LitSpheresAreTheSameInBandsAndInTiles) {
    const Scene scene{.camera = {.position = {900, -1700, 600}},
                      .spheres = {RandomSpheres{.count = 300}},
                      .shadows = {.cast = true, .softness = 20, .occlusion = true}};
    const Image whole = draw(scene);
    const Picture corner = renderer().render(scene, 20, 16, {.tile = Tile{13, 9, width, height}});
    const Picture all = whole;
    for (int y = 0; y < corner.height; ++y) {
        for (int x = 0; x < corner.width; ++x) ASSERT_EQ(corner.at(x, y), all.at(x + 13, y + 9)) << x << ", " << y;
    }
    tap().fetches_per_launch = 2e5;
    EXPECT_TRUE(draw(scene) == whole);
}

}  // namespace
}  // namespace raylume::test
