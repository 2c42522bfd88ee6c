// Volumes and spheres lie where the world says, whatever their storage, scale or distance.
#include <algorithm>

#include "scene/default_look.h"
#include "scene/pyramid.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

/// Three unequal arms that meet in a corner of a 5x7x9 grid around the origin.
double arms(const dvec3& world) {
    const glm::ivec3 at(glm::round(world + dvec3(2, 3, 4)));
    if (at.y == 1 && at.z == 1 && at.x >= 1) return 100;
    if (at.x == 1 && at.z == 1 && at.y >= 1) return 160;
    return at.x == 1 && at.y == 1 && at.z >= 1 ? 220 : 0;
}

/// The hills and a sphere, with every length multiplied by `scale` and moved to `origin`.
Scene moved_scene(double scale, const dvec3& origin) {
    const auto field = [&](const dvec3& p) { return hills((p - origin) / scale); };
    Layer layer = layer_of(grid({24, 24, 24}, VoxelType::float32, glm::dmat3(scale), origin), field, hill_colours());
    layer.transfer.unit = scale;
    layer.shading = true;
    Scene scene{.camera = {.position = {2, -4, 1}},
                .volumes = {layer},
                .spheres = {std::vector<Sphere>{{origin + dvec3(5, -6, 5) * scale, 3 * scale, red}}},
                .clip = {{origin + dvec3(0, 0, 7) * scale, {0, 0, 1}}}};
    scene.camera = fitted(scene.camera, bounds(scene), 1.3);
    return scene;
}

TEST_P(EveryBackend, AllOrdersAndFlipsOfTheAxesLookAlike) {
    Scene scene{.camera = {.position = {11, -17, 8}}};
    std::optional<Picture> first;
    std::array order{0, 1, 2};
    do {
        for (unsigned flips = 0; flips < 8; ++flips) {
            glm::dmat3 steps(0);
            Extent size{};
            for (int axis = 0; axis < 3; ++axis) {
                steps[axis][order.at(axis)] = (flips >> axis & 1U) != 0 ? -1 : 1;
                size.at(axis) = 5 + 2 * order.at(axis);
            }
            scene.volumes = {layer_of(grid(size, VoxelType::uint8, steps), arms, hill_colours())};
            scene.volumes[0].shading = true;
            scene.volumes[0].step = 0.1;  // Steps are chosen cell by cell, and cells are counted from index 0.
            if (!first) {
                ASSERT_TRUE(is_accurate(scene));
                first = draw(scene);
            }
            ASSERT_TRUE(alike(draw(scene), *first, 3)) << order[0] << order[1] << order[2] << ", flips " << flips;
        }
    } while (std::ranges::next_permutation(order).found);
}

TEST_P(EveryBackend, ABallIsRoundAtAnySpacing) {
    const auto depth = [](const dvec3& p) { return 10 - glm::length(p); };
    const Layer layer = layer_of(grid({57, 29, 7}, VoxelType::float32, spaced({0.5, 1, 4})), depth,
                                 {{0, white, 0}, {0.01, white, 0.9}});
    for (const dvec3& eye : {dvec3(50, 0, 0), dvec3(0, 50, 0), dvec3(0, 0, 50)}) {
        const Picture picture = renderer().render({.camera = orthographic(eye, 25.25), .volumes = {layer}}, 101, 101);
        int across = 0;
        int down = 0;
        for (int i = 0; i < 101; ++i) {
            across += picture.at(i, 50).x > 0.5 ? 1 : 0;
            down += picture.at(50, i).x > 0.5 ? 1 : 0;
        }
        EXPECT_NEAR(across / 4.0, 20, 0.5);
        EXPECT_NEAR(down / 4.0, 20, 0.5);
    }
}

TEST_P(EveryBackend, NormalsAreThoseOfTheWorld) {
    const glm::dmat3 sheared = oblique() * glm::dmat3({1, 0, 0}, {0.4, 1, 0}, {0.5, -1, 4});
    const dvec3 colour(1, 0.6, 0.2);
    for (const glm::dmat3& steps : {spaced({1, 1, 4}), sheared}) {
        // Solid only near the plane x + z = 0, far from the faces, where differences are one-sided.
        Layer layer = layer_of(grid({32, 32, 12}, VoxelType::float32, steps), [](const dvec3& p) { return p.x + p.z; },
                               {{-2, colour, 0}, {-1, colour, 1}, {1, colour, 1}, {2, colour, 0}});
        layer.shading = true;
        for (const dvec3& eye : {dvec3(60, 0, 60), dvec3(80, 0, 0), dvec3(-20, 30, -70)}) {
            const double k = std::abs(glm::dot(glm::normalize(eye), glm::normalize(dvec3(1, 0, 1))));
            const dvec3 expected = colour * (0.3 + 0.7 * k) + 0.2 * std::pow(std::max(2 * k * k - 1, 0.0), 20);
            for (const Mode mode : {Mode::dvr, Mode::iso}) {
                const Image image = draw({.mode = mode, .camera = orthographic(eye, 3), .volumes = {layer}});
                EXPECT_TRUE(all_of_colour(image, glm::min(expected, 1.0), 2)) << eye.x;
            }
        }
    }
}

TEST_P(EveryBackend, AnEvenRegionGetsTheAmbientTermAlone) {
    for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::float32}) {
        Layer layer = even_layer(grid({16, 16, 16}, type, oblique()), white, 0.9);
        layer.shading = true;
        EXPECT_TRUE(all_of_colour(draw({.camera = orthographic({9, -40, 5}, 6), .volumes = {layer}}), dvec3(0.3)));
    }
}

TEST_P(EveryBackend, TheUnitOfLengthDoesNotMatter) {
    ASSERT_TRUE(is_accurate(moved_scene(1, {})));
    const Picture usual = draw(moved_scene(1, {}));
    for (const double scale : {1e-9, 1e9}) EXPECT_TRUE(alike(draw(moved_scene(scale, {})), usual, 1)) << scale;
}

TEST_P(EveryBackend, TheDefaultPictureIsTheSameInAnyUnit) {
    const auto picture = [&](double scale) {
        Progress progress;
        Scene scene{.volumes = {with_default_look(moved_scene(scale, {}).volumes[0], Mode::dvr, progress)}};
        scene.camera = default_camera(scene, 1.3);
        return draw(scene);
    };
    const Picture usual = picture(1);
    for (const double scale : {1e-9, 1e9}) EXPECT_TRUE(alike(picture(scale), usual, 1)) << scale;
}

TEST_P(EveryBackend, AFarOriginDoesNotMatter) {
    EXPECT_TRUE(alike(draw(moved_scene(0.01, {7e5, 5e6, 0})), draw(moved_scene(0.01, {})), 1));
}

TEST_P(EveryBackend, ADistantCameraWithALongLens) {
    Scene scene = hill_scene();
    scene.camera = {.position = dvec3(21, -43, 17) * 1e5, .fov = 3e-4};
    EXPECT_TRUE(is_accurate(scene));
}

TEST_P(EveryBackend, AVoxelAndASphereAtItsPositionCoincide) {
    const dvec3 place(2, 3, 4);
    const auto spot = [&](const dvec3& p) { return p == place ? 1 : 0; };
    const Layer layer =
        layer_of(grid({8, 8, 8}, VoxelType::uint8, glm::dmat3(1), dvec3(3.5)), spot, {{0, white, 0}, {1, white, 0.7}});
    const auto centroid = [](const Picture& picture) {
        dvec3 sum(0);
        for (int y = 0; y < picture.height; ++y) {
            for (int x = 0; x < picture.width; ++x) sum += dvec3(x, y, 1) * picture.at(x, y).x;
        }
        return glm::dvec2(sum) / sum.z;
    };
    for (const dvec3& eye : {dvec3(3, -30, 3), dvec3(30, 3, 3)}) {
        const Camera camera{.position = eye, .target = dvec3(3), .height = 5};
        const glm::dvec2 of_voxel = centroid(draw({.camera = camera, .volumes = {layer}}));
        const glm::dvec2 of_sphere = centroid(draw({.camera = camera, .spheres = {std::vector<Sphere>{{place, 0.8}}}}));
        EXPECT_LT(glm::distance(of_voxel, of_sphere), 0.1) << "in pixels, 7 to a voxel";
    }
}

TEST_P(EveryBackend, ACoarserGridFillsTheSameBox) {
    Scene fine{.camera = {.position = {9, -21, 7}}, .volumes = {even_layer(grid({8, 8, 8}), white, 0.2)}};
    Scene coarse = fine;
    coarse.volumes = {even_layer(grid({4, 4, 4}, VoxelType::float32, glm::dmat3(2)), white, 0.2)};
    EXPECT_TRUE(alike(draw(coarse), draw(fine), 1));
    const Levels levels = levels_of(fine.volumes[0].voxels, 2);
    ASSERT_GT(levels.size(), 1U);
    for (const auto& level : levels) {
        coarse.volumes[0].voxels = level;
        EXPECT_TRUE(alike(draw(coarse), draw(fine), 1)) << level->info().size[0];
    }
}

TEST_P(EveryBackend, ASliceARowAndAVoxelAreOneVoxelThick) {
    for (const Extent& size : {Extent{16, 16, 1}, Extent{1, 1, 16}, Extent{1, 1, 1}}) {
        Scene scene{.camera = orthographic({0, 0, 40}, 0.7), .volumes = {even_layer(grid(size), white, 0.3)}};
        EXPECT_TRUE(all_of_colour(draw(scene), dvec3(1 - std::pow(0.7, size[2]))));
        scene.volumes[0].shading = true;
        scene.camera = fitted({.position = {1, -2, 3}}, bounds(scene), 1.3);
        EXPECT_TRUE(alike(draw(scene), exact(scene), 1));
    }
}

TEST_P(EveryBackend, TheCameraMayBeInsideOrOnAFace) {
    Scene scene{.volumes = {even_layer(grid({16, 16, 16}), white, 0.1)}};
    const std::array cameras{Camera{.position = {}, .target = {0, 1, 0}, .fov = 130},
                             Camera{.position = {0, -8, 0}, .fov = 130},
                             Camera{.position = {3, 5, -2}, .target = {-1, -1, 0}, .fov = 90},
                             Camera{.position = {}, .target = {1, 0, 0}, .height = 21}};
    for (const Camera& camera : cameras) {
        scene.camera = camera;
        EXPECT_TRUE(alike(draw(scene), exact(scene), 1)) << camera.position.y;
    }
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), dvec3(1 - std::pow(0.9, 8))));

    // The middle row runs within the top face, and may fall on either side of it.
    scene.camera = {.position = {0, -30, 8}, .target = {0, 0, 8}, .height = 7};
    const Picture grazing = draw(scene);
    const dvec3 within(1 - std::pow(0.9, 16));
    EXPECT_TRUE(same_colour(grazing.centre(), black) || same_colour(grazing.centre(), within));
    EXPECT_TRUE(same_colour(grazing.at(width / 2, height / 2 - 1), black));
    EXPECT_TRUE(same_colour(grazing.at(width / 2, height / 2 + 1), within));

    Scene among_hills = hill_scene();
    among_hills.camera = {.position = {3, 0, 4}, .target = {0, 0, 0}, .fov = 100};
    EXPECT_TRUE(is_accurate(among_hills));
}

TEST_P(EveryBackend, SpheresBehindAroundBesideAndFarFromTheEye) {
    const auto seeing = [](const Sphere& sphere, double fov) {
        return Scene{.camera = {.position = {}, .target = {0, 1, 0}, .fov = fov}, .spheres = {std::vector{sphere}}};
    };
    EXPECT_TRUE(all_of_colour(draw(seeing({{0, -5, 0}, 2}, 90)), black, 0));
    EXPECT_TRUE(all_of_colour(draw(seeing({{}, 2, red}, 90)), red));
    Scene distant = seeing({{0, 1e4, 0}, 1}, 0.015);
    for (const Scene& scene : {seeing({{1, 1, 0}, 2}, 120), seeing({{6, 3, 0}, 4}, 60), distant}) {
        EXPECT_TRUE(alike(draw(scene), exact(scene), 1.5));
    }
    // With a second sphere behind the eye, the scene is as large as the distance.
    distant.spheres.emplace_back(std::vector<Sphere>{{{0, -5, 0}, 1}});
    EXPECT_TRUE(alike(draw(distant), exact(distant), 1.5));
}

}  // namespace
}  // namespace raylume::test
