// Path mode, shadows and occlusion on volumes in bricks.
#include <gmock/gmock.h>

#include "api/backends.h"
#include "render/device.h"
#include "tests/render/brick_scenes.h"
#include "tests/render/path_scenes.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int traced_side = 16;

/// Small bricks, and room for all of them.
constexpr DrawOptions small_bricks_fit{.budget_bytes = 9 * mebibyte / 2, .always_bricks = true};

Scene lit_ripples() {
    const Scene rippled = rippled_scene();
    Scene scene = path_scene(rippled.camera, rippled.volumes);
    scene.path.bounces = 3;
    scene.path.surfaces = true;
    scene.path.lights = {sun_from({1, 0, 1})};
    return scene;
}

/// With one majorant, bricks take the very steps of the whole volume.
DrawOptions in_step(DrawOptions options = {}) {
    options.local_majorants = false;
    return options;
}

/// The share of pixels that differ by more than rounding. That may also tip a collision now and then.
double share_unlike(const LinearImage& a, const LinearImage& b) {
    int unlike = 0;
    for (int y = 0; y < a.height; ++y) {
        for (int x = 0; x < a.width; ++x) unlike += glm::distance(pixel_of(a, x, y), pixel_of(b, x, y)) > 0.005 ? 1 : 0;
    }
    return static_cast<double>(unlike) / (a.width * a.height);
}

TEST_P(EveryBackend, PathsInBricksAreThoseOfTheWholeVolume) {
    Scene scene = lit_ripples();
    scene.path.surfaces = false;
    const LinearImage whole = traced(renderer(), scene, 2, traced_side, in_step());
    ASSERT_GT(glm::distance(pixel_of(whole, traced_side / 2, traced_side / 2), pixel_of(whole, 0, 0)), 0.05);
    EXPECT_LT(share_unlike(traced(renderer(), scene, 2, traced_side, in_step(all_bricks_fit)), whole), 0.05);

    scene.path.surfaces = true;
    const LinearImage many = traced(renderer(), scene, 48, traced_side);
    const LinearImage found = traced(renderer(), scene, 48, traced_side, all_bricks_fit);
    EXPECT_LT(glm::distance(mean_of(found), mean_of(many)), 0.015);
    ++scene.path.seed;
    EXPECT_LT(distance_between(found, many), 1.3 * distance_between(traced(renderer(), scene, 48, traced_side), many));
    EXPECT_THAT(renderer().take_notes(), testing::IsEmpty());
}

TEST_P(EveryBackend, PathsThatDoNotFitKeepTheCamerasDetailAndSaySo) {
    const Scene scene = lit_ripples();
    const LinearImage whole = traced(renderer(), scene, 4, traced_side, in_step());
    LinearImage found = traced(renderer(), scene, 4, traced_side, in_step(few_bricks_fit));
    EXPECT_THAT(renderer().take_notes(), ElementsAre(HasSubstr("scattered light")));
    EXPECT_LT(glm::distance(mean_of(found), mean_of(whole)), 0.03);
    // Only the camera's rays decide on alpha.
    Scene seen = scene;
    seen.path.bounces = 0;
    const LinearImage direct = traced(renderer(), seen, 4, traced_side, in_step({.transparent = true}));
    DrawOptions options = in_step(few_bricks_fit);
    options.transparent = true;
    found = traced(renderer(), scene, 4, traced_side, options);
    int unlike = 0;
    for (std::size_t i = 3; i < found.rgba.size(); i += 4)
        unlike += std::abs(found.rgba[i] - direct.rgba[i]) > 0.01F ? 1 : 0;
    EXPECT_LE(unlike, 3);
}

TEST_P(EveryBackend, ShadowsAndOcclusionOfBricks) {
    Scene scene = rippled_scene();
    constexpr DrawOptions options{.budget_bytes = 2 * mebibyte, .always_bricks = true};
    draw(scene, options);  // No other volume is kept after this.
    const Image unlit = draw(scene);
    const std::uint64_t whole_bytes = renderer().memory_use().ours;
    // The pool leaves an eighth for the grid. The whole volume gets a grid of the same size.
    draw(scene, {.budget_bytes = *options.budget_bytes / 8 * 7, .always_bricks = true});
    const std::uint64_t pool_bytes = renderer().memory_use().ours;
    ASSERT_GT(*options.budget_bytes, pool_bytes);

    scene.shadows = {.cast = true, .direction = dvec3(1, 0, 1), .occlusion = true};
    const Image found = draw(scene, options);
    EXPECT_LE(renderer().memory_use().ours, *options.budget_bytes);
    const Image whole = draw(scene, {.budget_bytes = whole_bytes + *options.budget_bytes - pool_bytes});
    ASSERT_LT(psnr(unlit, whole), 33);
    EXPECT_GT(psnr(found, whole), 50);
}

struct FilmWriter : Renderer {
    using Renderer::Renderer;
    using Renderer::write_film;
};

class LightInBricks : public testing::Test {
protected:
    FilmWriter renderer{open_device({.backend = "cpu"})};
    Renderer other{open_device({.backend = "cpu"})};
};

TEST_F(LightInBricks, ShadowsFollowTheDetailAsItComes) {
    Scene scene = rippled_scene();
    scene.shadows = {.cast = true, .direction = dvec3(1, 0, 1)};
    const Drawn settled = draw_until_settled(renderer, scene, small_bricks_fit);
    EXPECT_EQ(settled.bricks.level, 0);
    EXPECT_GT(psnr(settled.image, other.render(scene, 45, 35, small_bricks_fit)), 36);
}

TEST_F(LightInBricks, SamplesOfStandInsAreTracedAgain) {
    const Scene scene = lit_ripples();
    constexpr int samples = 24;
    DrawOptions options = in_step(small_bricks_fit);
    options.patience_ms = 10'000;
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(traced_side, traced_side);
    Progress progress;
    EXPECT_GT(renderer.draw(scene, options, *canvas, progress).bricks.coming, 0);
    EXPECT_GT(mean_of(renderer.linear_picture()).r, 0.1);
    BrickReport report;
    for (options.first_sample = 1; options.first_sample < samples; ++options.first_sample) {
        report = renderer.draw(scene, options, *canvas, progress).bricks;
    }
    EXPECT_EQ(report.coming, 0);
    EXPECT_LT(
        share_unlike(renderer.linear_picture(), traced(other, scene, samples, traced_side, in_step(small_bricks_fit))),
        0.03);
}

TEST_F(LightInBricks, AViewerThatHasNoRoomStillGathersSamples) {
    const Scene scene = lit_ripples();
    DrawOptions options = few_bricks_fit;
    options.patience_ms = 10'000;
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(traced_side, traced_side);
    Progress progress;
    for (; options.first_sample < 64; ++options.first_sample) renderer.draw(scene, options, *canvas, progress);
    const LinearImage many = traced(other, scene, 128, traced_side);
    EXPECT_LT(distance_between(renderer.linear_picture(), many),
              distance_between(traced(other, scene, 8, traced_side), many));
}

TEST_F(LightInBricks, APictureDoesNotDependOnWhatWasLoadedBefore) {
    Scene scene = lit_ripples();
    scene.path.denoise = true;
    for (const DrawOptions& options : {small_bricks_fit, few_bricks_fit}) {
        const LinearImage cold = traced(renderer, scene, 3, traced_side, options);
        EXPECT_LT(distance_between(traced(renderer, scene, 3, traced_side, options), cold), 2e-3);
    }
}

TEST_F(LightInBricks, SamplesAreAddedToAFilmThatWasWritten) {
    const Scene scene = lit_ripples();
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(traced_side, traced_side);
    Progress progress;
    std::vector<LinearImage> pictures;
    for (DrawOptions options : {in_step(), in_step(all_bricks_fit)}) {
        renderer.write_film(scene, *canvas,
                            std::vector(std::size_t{FILM_DENOISER} * traced_side * traced_side, glm::vec4(0)));
        options.first_sample = 3;
        renderer.draw(scene, options, *canvas, progress);
        pictures.push_back(renderer.linear_picture());
    }
    EXPECT_NEAR(pixel_of(pictures[1], 0, 0).r, 0.25, 0.01);  // The sky, in one sample of four.
    EXPECT_LT(share_unlike(pictures[1], pictures[0]), 0.05);
}

TEST_F(LightInBricks, ShellsLabelsSpheresAndCutFacesAmongPaths) {
    Scene scene = lit_ripples();
    scene.volumes[0].shell.emplace();
    VolumeInfo info = uneven_grid(VoxelType::uint8);
    info.kind = VolumeKind::labels;
    scene.volumes.push_back(
        layer_of(info, [](const dvec3& p) { return p.z > 4 && p.x < 0 ? 1 : 0; }, {{0, black, 0}, {1, green, 0.3}}));
    scene.spheres = {SphereGroup(std::vector{Sphere{{8, -8, 0}, 3, red}})};
    scene.clip = {{.normal = {0.2, 0.1, -1}}};
    scene.cuts.faces = true;
    const Image whole = other.render(scene, traced_side, traced_side, {.samples = 32});
    for (const std::uint64_t budget : {16 * mebibyte, 2 * mebibyte}) {
        EXPECT_GT(psnr(renderer.render(scene, traced_side, traced_side,
                                       {.samples = 32, .budget_bytes = budget, .always_bricks = true}),
                       whole),
                  28)
            << budget;
    }
}

}  // namespace
}  // namespace raylume::test
