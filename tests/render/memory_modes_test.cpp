// Every memory mode gives the pixels of the plain loop.
#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

#include "render/compare_memories.h"
#include "render/cpu/cpu_backend.h"
#include "render/tree_shape.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using testing::HasSubstr;

class SphereDice {
public:
    explicit SphereDice(unsigned seed) : random_(seed) {}

    double number(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
    dvec3 point(double low, double high) { return {number(low, high), number(low, high), number(low, high)}; }
    bool one_in(unsigned count) { return random_() % count == 0; }

    /// Within 12 of the origin, like hills(). Some share a centre, and some their radius too.
    std::vector<Sphere> spheres(int count, double least_radius, double greatest_radius) {
        std::vector<Sphere> all;
        for (int i = 0; i < count; ++i) {
            const double radius = least_radius * std::pow(greatest_radius / least_radius, number(0, 1));
            Sphere sphere{point(-12, 12), radius, point(0.1, 1)};
            if (i > 0 && one_in(5)) {
                const Sphere& other = all[random_() % all.size()];
                sphere.centre = other.centre;
                if (one_in(2)) sphere.radius = other.radius;
            }
            all.push_back(sphere);
        }
        return all;
    }

    Scene scene(int count) {
        const double radius = 9 / std::cbrt(count);
        Scene made{.background = dvec3(0.1, 0.2, 0.3),
                   .camera = {.position = one_in(3) ? point(-9, 9) : glm::normalize(point(-1, 1)) * 45.0,
                              .fov = number(25, 70)},
                   .spheres = {spheres(count, radius / (one_in(4) ? 1e6 : 3), radius)}};
        if (one_in(3)) made.camera.height = 26;
        while (one_in(2) && made.clip.size() < 3) made.clip.push_back({point(0, 8), point(0, 1)});
        return made;
    }

private:
    std::mt19937 random_;
};

bool has_content(const Image& image) { return std::set(image.rgba.begin(), image.rgba.end()).size() > 12; }

/// Returns the plain loop's picture.
Image expect_one_picture(Renderer& renderer, const Scene& scene, DrawOptions options = {}) {
    constexpr int columns = 53;
    constexpr int rows = 38;
    options.memory = SphereMemory::global;
    const Image plain = renderer.render(scene, columns, rows, options);
    std::int64_t count = 0;
    for (const SphereGroup& group : scene.spheres) count += sphere_count(group);
    for (const SphereMemory memory :
         {SphereMemory::bvh, SphereMemory::shared, SphereMemory::constant, SphereMemory::automatic}) {
        if (memory == SphereMemory::constant && count > renderer.constant_sphere_limit()) continue;
        options.memory = memory;
        const Image drawn = renderer.render(scene, columns, rows, options);
        EXPECT_TRUE(drawn == plain) << sphere_memory_names.at(static_cast<std::size_t>(memory)) << ": "
                                    << alike(drawn, plain, 0).message();
    }
    return plain;
}

TEST_P(EveryBackend, EveryMemoryModeIsThePlainLoopOnRandomScenes) {
    SphereDice dice(7);
    int with_content = 0;
    for (const int count : {1, 2, 3, 7, 8, 9, 16, 17, 33, 64, 100, 257, 511, 513, 1024, 1025, 2100, 5000, 9000}) {
        SCOPED_TRACE(count);
        with_content += has_content(expect_one_picture(renderer(), dice.scene(count))) ? 1 : 0;
    }
    EXPECT_GT(with_content, 12);
}

TEST_P(EveryBackend, EveryMemoryModeIsThePlainLoopAmongVolumes) {
    SphereDice dice(8);
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::iso}) {
        Scene scene = dice.scene(150);
        scene.mode = mode;
        scene.volumes = hill_scene(mode).volumes;
        EXPECT_TRUE(has_content(expect_one_picture(renderer(), scene, {.samples = 2})));
    }
}

TEST_P(EveryBackend, EveryMemoryModeIsThePlainLoopInLightAndShadow) {
    SphereDice dice(9);
    for (int round = 0; round < 6; ++round) {
        Scene scene = dice.scene(20 + 60 * round);
        scene.shadows = {.cast = round % 3 != 0, .softness = round % 2 * 25.0, .occlusion = round % 3 != 1};
        EXPECT_TRUE(has_content(expect_one_picture(renderer(), scene, {.samples = 2}))) << round;
    }
}

TEST_P(EveryBackend, TheTreeSurvivesAwkwardScenes) {
    SphereDice dice(10);
    const Camera outside{.position = {20, -35, 14}};
    std::vector<Sphere> nested;
    std::vector<Sphere> halving;
    for (int i = 0; i < 300; ++i) {
        nested.push_back({{}, dice.number(1, 9), dice.point(0.1, 1)});
        halving.push_back({dvec3(8 * std::pow(0.9, i)), 2 * std::pow(0.9, i), dice.point(0.1, 1)});
    }
    std::vector<Sphere> on_a_giant = dice.spheres(300, 0.5, 1);
    on_a_giant.push_back({{0, 0, -1e6 - 5}, 1e6, green});
    std::vector<Sphere> far_away = dice.spheres(300, 0.5, 2);
    const dvec3 origin(7e8, -5e9, 3e7);
    for (Sphere& sphere : far_away) sphere.centre += origin;

    for (const Scene& scene :
         {Scene{.camera = outside, .spheres = {nested}},
          Scene{.camera = {.position = {3, 2, 1}, .fov = 120}, .spheres = {nested}},
          Scene{.camera = outside, .spheres = {halving}}, Scene{.camera = outside, .spheres = {on_a_giant}},
          Scene{.camera = orthographic({0, -40, 0}, 25), .spheres = {dice.spheres(300, 0.5, 2)}},
          Scene{.camera = {.position = origin + outside.position, .target = origin}, .spheres = {far_away}}}) {
        EXPECT_TRUE(has_content(expect_one_picture(renderer(), scene)));
    }
}

TEST_P(EveryBackend, OfManyEqualSpheresTheFirstShows) {
    std::vector<Sphere> heap(200'000, {{}, 5, blue});
    heap.front().colour = red;
    const Scene scene{.camera = orthographic({0, -40, 0}, 12), .spheres = {heap}};
    EXPECT_TRUE(same_colour(Picture(draw(scene)).centre(), red));
}

TEST_P(EveryBackend, ACentreOnAClipPlaneIsKept) {
    std::vector<Sphere> lattice(49);
    for (int i = 0; i < 49; ++i) lattice[i] = {glm::ivec3(i % 7, 0, i / 7), 0.45, white};
    Scene scene{.camera = {.position = {3, -20, 3}, .target = {3, 0, 3}, .height = 8},
                .spheres = {lattice},
                .clip = {{{1, 0, 4}, {1, 0, 1}}}};
    const Image clipped = expect_one_picture(renderer(), scene);
    scene.clip[0].point.x += 0.5;
    EXPECT_TRUE(clipped == expect_one_picture(renderer(), scene));
}

TEST_P(EveryBackend, OnlyWhatChangedIsSentAndBuiltAgain) {
    Scene scene{.camera = {.position = {900, -1700, 600}},
                .spheres = {RandomSpheres{3000, 1, 10, 30}, std::vector<Sphere>{{{0, 0, 0}, 100, red}}}};
    const std::unique_ptr<Canvas> canvas = renderer().make_canvas(width, height);
    const auto redraw = [&] {
        Progress progress;
        const FrameReport report = renderer().draw(scene, {.memory = SphereMemory::bvh}, *canvas, progress);
        EXPECT_TRUE(alike(canvas->read(),
                          Renderer(cpu::open_device({})).render(scene, width, height, {.memory = SphereMemory::global}),
                          2, 3));
        return report;
    };
    EXPECT_GT(redraw().upload_ms, 0);
    EXPECT_GE(renderer().memory_use().ours, 3000 * 48);
    scene.camera.position.x = 0;
    const FrameReport turned = redraw();
    EXPECT_EQ(turned.upload_ms + turned.build_ms, 0);
    scene.clip = {{{0, 0, 0}, {0, 0, 1}}};
    EXPECT_EQ(redraw().upload_ms, 0);
    for (const double y : {-400.0, -900.0}) {  // The second grows the scene.
        scene.spheres[1] = std::vector<Sphere>{{{50, y, -30}, 100, green}};
        redraw();
    }
    std::get<RandomSpheres>(scene.spheres[0]).seed = 2;
    redraw();
    draw({});
    EXPECT_EQ(renderer().memory_use().ours, 0);
}

TEST_P(EveryBackend, LoopsOverMillionsAreRefused) {
    const Scene scene{.spheres = {RandomSpheres{.count = 20'000'000}}};
    EXPECT_THAT(refusal(scene, {.memory = SphereMemory::constant}), HasSubstr("do not fit in the constant memory"));
    EXPECT_THAT(refusal(scene, {.memory = SphereMemory::global}), HasSubstr("too many for every ray"));
    EXPECT_THAT(refusal(scene, {.memory = SphereMemory::shared}), HasSubstr("too many for every tile"));
}

TEST_P(EveryBackend, AComparisonTimesEachModeOrSaysWhyNot) {
    const Scene scene{.camera = {.position = {900, -1700, 600}}, .spheres = {RandomSpheres{5000, 1, 5, 20}}};
    Progress progress;
    const std::vector<MemoryTiming> timings = compare_memories(renderer(), scene, {}, {width, height, 1}, progress);
    ASSERT_EQ(timings.size(), 5);
    EXPECT_THAT(timings[0].refusal, HasSubstr("constant memory"));
    for (const MemoryTiming& timing : std::span(timings).subspan(1)) {
        EXPECT_EQ(timing.refusal, "");
        EXPECT_TRUE(timing.same_pixels);
        EXPECT_GT(timing.upload_ms, 0);
        EXPECT_GT(timing.kernel_ms, 0);
        EXPECT_EQ(timing.build_ms > 0, timing.used == SphereMemory::bvh);
    }
}

TEST(TreeShape, HoldsEverySphereInAtMost32BytesEach) {
    for (const int count : {17, 64, 65, 1000, (1 << 20) + 1, 10'000'000, 100'000'000, 250'000'000}) {
        const TreeShape tree(count);
        EXPECT_EQ(tree.first_slot(tree.leaves), count);
        EXPECT_LE(tree.first_slot(1), TreeShape::most_in_a_leaf);
        EXPECT_LE(tree.bytes(), std::size_t{32} * count);
    }
}

}  // namespace
}  // namespace raylume::test
