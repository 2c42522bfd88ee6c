// Layers drawn as translucent surfaces.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

/// Unshaded where a ray meets it face on.
Layer shell_of(const Formula& formula, double level, const dvec3& colour, double opacity) {
    Layer layer = layer_of(grid({33, 33, 33}), formula, {{0, white, 1}});
    layer.iso = level;
    layer.shell = Shell{opacity, colour};
    layer.material = {.ambient = 1, .diffuse = 0, .specular = 0};
    return layer;
}

Layer ball_shell(double radius, const dvec3& colour, double opacity) {
    return shell_of([](const dvec3& p) { return glm::length(p); }, radius, colour, opacity);
}

dvec3 over(const dvec3& colour, double opacity, const dvec3& behind) {
    return colour * opacity + behind * (1 - opacity);
}

Scene seen_from_the_front(std::vector<Layer> layers) {
    return {.camera = orthographic({0, -40, 0}, 30), .volumes = std::move(layers)};
}

TEST_P(EveryBackend, ShellsBlendEveryCrossingInOrderOfDepth) {
    Scene scene = seen_from_the_front({ball_shell(6, green, 0.5), ball_shell(12, red, 0.3)});
    const dvec3 four = over(red, 0.3, over(green, 0.5, over(green, 0.5, over(red, 0.3, black))));
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), four));
    std::swap(scene.volumes[0], scene.volumes[1]);
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), four));

    scene.spheres = {std::vector<Sphere>{{.radius = 3, .colour = blue}}};
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), over(red, 0.3, over(green, 0.5, blue))));
}

TEST_P(EveryBackend, AShellLiesWithinAVolume) {
    const Scene scene = seen_from_the_front({even_layer(grid({30, 30, 30}), blue, 0.05), ball_shell(10, red, 0.4)});
    const auto fog = [](double depth, const dvec3& behind) { return over(blue, 1 - std::pow(0.95, depth), behind); };
    EXPECT_TRUE(
        same_colour(Picture(draw(scene)).centre(), fog(5, over(red, 0.4, fog(20, over(red, 0.4, fog(5, black)))))));
}

TEST_P(EveryBackend, AShellIsMoreOpaqueWhereRaysGrazeIt) {
    Scene scene = seen_from_the_front({ball_shell(12, red, 0.2)});
    for (const bool cubic : {false, true}) {
        scene.volumes[0].cubic = cubic;
        const Image image = draw(scene, {.transparent = true});
        for (const int aside : {0, 6, 10, 12}) {
            const double k = std::sqrt(1 - std::pow(aside * 30.0 / height / 12, 2));
            const std::size_t pixel = std::size_t{height / 2} * width + width / 2 + aside;
            EXPECT_NEAR(image.rgba[4 * pixel + 3], 255 * (1 - std::pow(0.8, 2 / k)), 2) << aside;
        }
    }
}

TEST_P(EveryBackend, AShellHasManyCrossingsAndNoneAtGaps) {
    const auto waves = [](const dvec3& p) {
        return p.y > 8.5 ? std::numeric_limits<double>::quiet_NaN() : std::sin(p.y * std::acos(-1.0) / 3 + 0.5);
    };
    Scene scene = seen_from_the_front({shell_of(waves, 0, white, 0.1)});
    // Zeros lie 3 apart, from -15.5 to 5.5.
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), dvec3(1 - std::pow(0.9, 8))));
    scene.clip = {{.point = {0, -2, 0}, .normal = {0, -1, 0}}};
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), dvec3(1 - std::pow(0.9, 3))));
}

TEST_P(EveryBackend, AShellLeavesOtherModesAlone) {
    Scene scene = hill_scene(Mode::mip);
    const Image without = draw(scene);
    scene.volumes[0].shell = Shell();
    EXPECT_EQ(draw(scene).rgba, without.rgba);
}

}  // namespace
}  // namespace raylume::test
