// Tiles, transparency and linear pictures.
#include "api/output/picture.h"
#include "io/png_writer.h"
#include "tests/render/every_backend.h"
#include "tests/support/files.h"
#include "tests/support/png.h"

namespace raylume::test {
namespace {

glm::dvec4 rgba_at(const Image& image, int x, int y) {
    const std::uint8_t* pixel = &image.rgba.at((static_cast<std::size_t>(y) * image.width + x) * 4);
    return glm::dvec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0;
}

Image finished(Renderer& renderer, const Scene& scene, const PictureRequest& request) {
    Progress progress;
    return draw_picture(renderer, scene, request, progress);
}

/// A slab 8 deep that covers the picture's middle, and a ball to the right of it.
Scene slab_scene() {
    return {.background = green,
            .camera = orthographic({0, -50, 0}, 35),
            .volumes = {even_layer(grid({8, 8, 8}), {1, 0.5, 0}, 0.1)},
            .spheres = {std::vector<Sphere>{{{12, 0, 0}, 4, blue}}}};
}

TEST_P(EveryBackend, TilesMakeTheWholePicture) {
    Scene perspective = hill_scene();
    perspective.camera.height.reset();
    perspective.spheres = {std::vector<Sphere>{{{9, -16, 9}, 3, white}}};
    Scene slice = hill_scene();
    slice.slices.shown = SlicePlane::coronal;
    for (const Scene& scene : {perspective, slab_scene(), hill_scene(Mode::mip), slice}) {
        const Image whole = draw(scene, {.samples = 3});
        int launches = 0;
        tap().on_launch = [&](int /*first_row*/, int end_row) { launches += end_row <= 16 ? 1 : 0; };
        EXPECT_TRUE(alike(finished(renderer(), scene, {width, height, {.samples = 3}, {}, true, 16}), whole, 1.01, 2));
        EXPECT_GE(launches, 3 * 3 * 3);
        tap().on_launch = {};
    }
}

TEST_P(EveryBackend, PathTracedTilesShowNoSeams) {
    Scene scene = slab_scene();
    scene.mode = Mode::path;
    scene.path.samples = 2;
    scene.camera.height = 3;
    for (const bool denoise : {false, true}) {
        scene.path.denoise = denoise;
        const Image tiled = finished(renderer(), scene, {.width = 300, .height = 24, .tile_side = 60});
        EXPECT_TRUE(alike(tiled, renderer().render(scene, 300, 24, {.samples = 2}), 2, 8)) << denoise;
    }
}

TEST_P(EveryBackend, AlphaIsWhatThePixelCovers) {
    const Image image = draw(slab_scene(), {.transparent = true});
    EXPECT_EQ(rgba_at(image, 0, 0), glm::dvec4(0));
    EXPECT_LT(glm::distance(rgba_at(image, 22, 17), glm::dvec4(1, 0.5, 0, 1 - std::pow(0.9, 8))), 2.0 / 255);
    EXPECT_LT(glm::distance(rgba_at(image, 34, 17), glm::dvec4(blue, 1)), 1.0 / 255);
}

TEST_P(EveryBackend, ATransparentPictureOverTheBackgroundIsTheOpaqueOne) {
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::average, Mode::iso}) {
        Scene scene = hill_scene(mode);
        scene.volumes[0].material.specular = 0;
        scene.background = {0.9, 0.2, 0.6};
        const Image clear = draw(scene, {.samples = 4, .transparent = true});
        Picture over(width, height);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                over.at(x, y) = glm::mix(*scene.background, glm::dvec3(rgba_at(clear, x, y)), rgba_at(clear, x, y).a);
            }
        }
        EXPECT_TRUE(alike(over, draw(scene, {.samples = 4}), 2)) << static_cast<int>(mode);
    }
}

TEST_P(EveryBackend, APictureKeepsItsAlphaInAPngAndItsLightInLinearForm) {
    const ScratchFolder folder;
    const PictureRequest request{width, height, {.transparent = true}};
    const Image image = finished(renderer(), slab_scene(), request);
    save_png(image, folder / "a.png");
    EXPECT_TRUE(read_png(folder / "a.png") == image);

    Progress progress;
    const LinearImage linear = draw_linear_picture(renderer(), slab_scene(), request, progress);
    const float* middle = &linear.rgba.at((std::size_t{17} * width + 22) * 4);
    const double alpha = 1 - std::pow(0.9, 8);
    EXPECT_LT(glm::distance(glm::dvec4(middle[0], middle[1], middle[2], middle[3]), glm::dvec4(1, 0.214, 0, 1) * alpha),
              0.01);
}

TEST_P(EveryBackend, APictureShowsItsProgressAndCanBeCancelled) {
    Progress progress;
    tap().on_launch = [&](int /*first_row*/, int /*end_row*/) {
        if (progress.state().stage == "Drawing" && progress.state().fraction > 0.5) progress.cancel();
    };
    EXPECT_THROW(draw_picture(renderer(), slab_scene(), {.width = width, .height = height, .tile_side = 16}, progress),
                 Cancelled);
    EXPECT_LT(progress.state().fraction, 0.7);
    tap().on_launch = {};
}

}  // namespace
}  // namespace raylume::test
