// The denoiser: on films made from formulas, and on what the path tracer leaves.
#include "render/path/denoiser.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include "api/backends.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using glm::vec4;

constexpr int film_side = 48;
constexpr std::size_t pixels = std::size_t{film_side} * film_side;

/// What a pixel's samples converge on.
struct Truth {
    float light = 0.4F;
    float albedo = 0.5F;
    glm::vec3 normal{0, 0, 1};
    float depth = 1;
    float noise = 1;  ///< A sample is the light times 1 - noise or 1 + noise.
};
using Truths = std::function<Truth(int x, int y)>;

/// Denoises `samples` of each pixel, and returns the reds before and after.
std::pair<std::vector<float>, std::vector<float>> denoised(const std::string& backend, const Truths& truths,
                                                           int samples) {
    const std::unique_ptr<Device> device = open_device({.backend = backend});
    const Scene scene{.mode = Mode::path};
    const DrawOptions options{.samples = samples};
    std::vector<vec4> film(pixels * Denoiser::film_planes(scene, options));
    std::mt19937 random(3);
    std::vector<float> before;
    for (std::size_t i = 0; i < pixels; ++i) {
        const Truth truth = truths(static_cast<int>(i % film_side), static_cast<int>(i / film_side));
        const float brighter =
            static_cast<float>(std::binomial_distribution(samples)(random)) / static_cast<float>(samples);
        const float low = truth.light * (1 - truth.noise);
        const float high = truth.light * (1 + truth.noise);
        before.push_back(std::lerp(low, high, brighter));
        film[FILM_LIGHT * pixels + i] = {glm::vec3(before.back()), 1};
        film[FILM_ALBEDO * pixels + i] = {glm::vec3(truth.albedo), std::lerp(low * low, high * high, brighter)};
        film[FILM_SHAPE * pixels + i] = {truth.normal, truth.depth};
    }
    const std::unique_ptr<DeviceStore> store = device->make_store(film.size() * sizeof(vec4));
    store->write(std::as_bytes(std::span(film)), 0);

    Launch launch;
    launch.frame.width = launch.frame.height = film_side;
    launch.frame.origin_spread = 0.002F;
    launch.frame.path.exposure = 1;
    launch.stores[STORE_FILM] = store.get();
    const std::unique_ptr<Canvas> canvas = device->make_canvas(film_side, film_side);
    Progress progress;
    PassRunner passes(*device, launch, *canvas, progress);
    const int plane = Denoiser().run(scene, options, passes);
    store->read(std::as_writable_bytes(std::span(film)), 0);
    std::vector<float> after;
    for (const vec4& pixel : std::span(film).subspan(plane * pixels, pixels)) after.push_back(pixel.r);
    return {before, after};
}

double rms_from(const std::vector<float>& found, const std::function<double(std::size_t)>& expected) {
    double sum = 0;
    for (std::size_t i = 0; i < pixels; ++i) sum += std::pow(found[i] - expected(i), 2);
    return std::sqrt(sum / pixels);
}

TEST_P(EveryBackend, TheDenoiserSmoothsAnEvenFilmAndKeepsItsMean) {
    for (const int samples : {1, 16}) {
        const auto [before, after] = denoised(GetParam(), [](int, int) { return Truth(); }, samples);
        const auto level = [](std::size_t) { return 0.4; };
        EXPECT_LT(rms_from(after, level), rms_from(before, level) / 4) << samples;
    }
}

TEST_P(EveryBackend, TheDenoiserLeavesAFilmWithoutNoiseAlone) {
    const auto [before, after] = denoised(GetParam(), [](int, int) { return Truth{.noise = 0}; }, 1);
    EXPECT_EQ(after, before);
    const auto pattern = [](int x, int y) { return Truth{.light = (x + y) % 2 == 0 ? 0.25F : 0.5F, .noise = 0}; };
    const auto [sharp, kept] = denoised(GetParam(), pattern, 64);
    EXPECT_LT(rms_from(kept, [&](std::size_t i) { return sharp[i]; }), 1e-4);
}

TEST_P(EveryBackend, TheDenoiserKeepsEdgesInAlbedoNormalAndDepth) {
    // The step in the light is within the noise, so only the guides can tell the sides apart.
    for (const Truth& right : {Truth{.light = 0.5F, .albedo = 0.02F}, Truth{.light = 0.5F, .normal = {1, 0, 0}},
                               Truth{.light = 0.5F, .depth = 2.5F}}) {
        const std::vector<float> after =
            denoised(GetParam(), [&](int x, int) { return x < film_side / 2 ? Truth() : right; }, 16).second;
        double rise = 0;
        for (std::size_t row = 0; row < pixels; row += film_side)
            rise += (after[row + film_side / 2] - after[row + film_side / 2 - 1]) / film_side;
        EXPECT_NEAR(rise, 0.1, 0.035);
    }
}

TEST_P(EveryBackend, TheDenoiserFadesOutWithSamples) {
    double last = 1;
    for (const int samples : {16, 256, 2048, 4096}) {
        const auto [before, after] = denoised(GetParam(), [](int, int) { return Truth(); }, samples);
        const double change = rms_from(after, [&](std::size_t i) { return before[i]; });
        EXPECT_LT(change, last / 3) << samples;
        last = change;
    }
    EXPECT_EQ(last, 0);
}

TEST_P(EveryBackend, TheDenoiserMakesNoNaN) {
    std::mt19937 random(8);
    const auto wild = [&](int, int) {
        const auto any_size = [&] {
            return random() % 4 == 0 ? 0 : std::pow(10.0F, static_cast<float>(random() % 50) - 30);
        };
        return Truth{any_size(), any_size(), glm::vec3(0), any_size()};
    };
    for (const int samples : {1, 32}) {
        const std::vector<float> after = denoised(GetParam(), wild, samples).second;
        EXPECT_TRUE(std::ranges::all_of(after, [](float light) { return std::isfinite(light) && light >= 0; }));
    }
}

Scene lit_hills() {
    Scene scene = hill_scene(Mode::path);
    scene.path.environment.colour = dvec3(0.3);
    scene.path.lights = {{.direction = {-1, 1, 1}}};
    scene.path.bounces = 3;
    return scene;
}

Scene without_denoising(Scene scene) {
    scene.path.denoise = false;
    return scene;
}

TEST_P(EveryBackend, DenoisingBringsTracedPathsNearerToTheirLimit) {
    const Scene scene = lit_hills();
    const Image limit = draw(without_denoising(scene), {.samples = 256});
    for (const int samples : {1, 8}) {
        EXPECT_GT(psnr(draw(scene, {.samples = samples}), limit),
                  psnr(draw(without_denoising(scene), {.samples = samples}), limit) + 2);
    }
}

TEST_P(EveryBackend, HistoryHelpsWhileTheCameraMovesAndLeavesNoGhostOfAnEdit) {
    Scene scene = lit_hills();
    Image moving;
    for (int frame = 0; frame < 10; ++frame) {
        scene.camera.position.x += 0.5;
        moving = draw(scene, {.reuse_history = true});
    }
    Scene edited = scene;
    for (TransferPoint& point : edited.volumes[0].transfer.points) point.colour = red;
    edited.path.surfaces = false;
    edited.background = black;
    const Picture after_the_edit = draw(edited, {.reuse_history = true});
    EXPECT_GT(after_the_edit.centre().r, 0.1);
    EXPECT_EQ(draw(scene).rgba, draw(scene).rgba);
    // AgX moves a little of a strong red into the other two, evenly.
    EXPECT_NEAR(after_the_edit.centre().g, after_the_edit.centre().b, 1.0 / 255);

    const Image limit = draw(without_denoising(scene), {.samples = 256});
    EXPECT_GT(psnr(moving, limit), psnr(draw(scene), limit) + 1.5);
}

TEST_P(EveryBackend, AFilmIsDevelopedAgainWithoutNewSamples) {
    Scene scene = lit_hills();
    scene.path.exposure = 1;
    const Image expected = draw(scene, {.samples = 3});
    scene.path.exposure = 0;
    draw(scene, {.samples = 3, .keep_samples = true});
    scene.path.exposure = 1;
    EXPECT_EQ(draw(scene, {.first_sample = 3, .samples = 0}).rgba, expected.rgba);
}

}  // namespace
}  // namespace raylume::test
