// The public API, through the shared library and with no private header.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <raylume/raylume.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "tests/support/files.h"

namespace raylume::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::filesystem::path frozen = std::filesystem::path(RAYLUME_SOURCE) / "tests/compatibility";
const TransferFunction red_haze{{{0, {1, 0, 0}, 0.1}}};

std::array<int, 4> pixel(const Image& image, int x, int y) {
    const std::uint8_t* at = &image.rgba.at((static_cast<std::size_t>(y) * image.width + x) * 4);
    return {at[0], at[1], at[2], at[3]};
}

class Library : public testing::Test {
protected:
    Library() {
        scene.set_transfer(scene.add_volume(Volume::wrap(voxels.data(), VoxelType::uint16, {4, 8, 4})), red_haze);
        scene.set_camera({.position = {1.5, -20, 1.5}, .target = {1.5, 0, 1.5}, .height = 8});
    }

    std::array<int, 4> centre(const Scene& shown, const RenderOptions& options = {}) {
        return pixel(renderer.render(shown, 9, 9, options), 4, 4);
    }

    const std::vector<std::uint16_t> voxels = std::vector<std::uint16_t>(128, 7);
    Scene scene;
    Renderer renderer{"cpu"};
};

TEST_F(Library, ASlabHasTheOpacityOfItsDepth) {
    const double covered = 255 * (1 - std::pow(0.9, 8));
    EXPECT_NEAR(centre(scene)[0], covered, 1);
    EXPECT_THAT(pixel(renderer.render(scene, 9, 9), 0, 0), ElementsAre(0, 0, 0, 255));
    const std::array<int, 4> clear = centre(scene, {.samples = 4, .transparent = true});
    EXPECT_NEAR(clear[0], 255, 1);
    EXPECT_NEAR(clear[3], covered, 1);

    scene.set_transfer(0, {red_haze.points, 4});
    EXPECT_NEAR(centre(scene)[0], 255 * (1 - 0.9 * 0.9), 1);
}

TEST_F(Library, WrappedVoxelsLieWhereTheyArePlacedAndTheirOwnerIsKept) {
    auto owned = std::make_shared<std::vector<float>>(24, 0.F);
    owned->at(1 + 2 * (2 + 3 * 3)) = 1;  // Voxel (1, 2, 3) of 2x3x4.
    const std::weak_ptr<const void> watched = owned;
    const float* const first = owned->data();
    const Placement placement{{2, 1, 3}, {10, 20, 30}, {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}}};
    Scene placed(Mode::mip);
    {
        const Volume volume = Volume::wrap(first, VoxelType::float32, {2, 3, 4}, placement, std::move(owned));
        EXPECT_EQ(volume.type(), VoxelType::float32);
        EXPECT_EQ(volume.placement().axes, placement.axes);
        placed.set_transfer(placed.add_volume(volume), {{{1, {0, 1, 0}, 1}, {0, {0, 1, 0}, 0}}});
    }
    EXPECT_FALSE(watched.expired());
    placed.set_camera({.position = {8, 22, 60}, .target = {8, 22, 39}, .up = {0, 1, 0}, .height = 9});
    const Image image = renderer.render(placed, 9, 9);
    EXPECT_GT(pixel(image, 4, 4)[1], 240);
    EXPECT_EQ(pixel(image, 5, 4)[1], 0);
    EXPECT_NEAR(pixel(image, 4, 5)[1], 128, 8);
}

TEST_F(Library, SetReachesAnyKeyAndLeavesCopiesAlone) {
    const Scene before = scene;
    scene.set("volumes[0].density", "2");
    scene.set("background", "[0, 0, 1]");
    const double through = std::pow(0.9, 16);
    EXPECT_NEAR(centre(scene)[0], 255 * (1 - through), 1);
    EXPECT_NEAR(centre(scene)[2], 255 * through, 1);
    EXPECT_EQ(centre(before)[2], 0);
    EXPECT_EQ(scene.camera().height, 8);
}

TEST_F(Library, APictureWithNoCameraSeesEverything) {
    Scene spheres;
    spheres.add_spheres({{{100, 0, 0}, 10, {0, 1, 0}}, {{140, 0, 0}, 10, {0, 0, 1}}});
    spheres.set("shadows.cast", "false");
    for (const auto& [width, height] : {std::pair(60, 20), std::pair(20, 60)}) {
        const Image image = renderer.render(spheres, width, height);
        std::array<int, 4> most{};
        for (int x = 0; x < width; ++x) {
            for (int part = 0; part < 3; ++part) most[part] = std::max(most[part], pixel(image, x, height / 2)[part]);
        }
        EXPECT_THAT(most, ElementsAre(0, testing::Gt(200), testing::Gt(200), 0));
        EXPECT_EQ(pixel(image, 0, height / 2)[1], 0);
    }
    spheres.set("camera.fov", "50");
    EXPECT_EQ(spheres.camera(3).fov, 50);
    EXPECT_NEAR(spheres.camera().target[0], 120, 1);
}

TEST_F(Library, LoadsFilesAsTheProgramDoes) {
    const Volume volume = Volume::load(frozen / "version1/converted.ome.zarr");
    EXPECT_THAT(volume.size(), ElementsAre(10, 8, 6));
    EXPECT_THAT(volume.placement().spacing, ElementsAre(1, 1.25, 1.5));
    EXPECT_THAT(Volume::load(frozen / "samples/disc").warnings(), ElementsAre(HasSubstr("one of 2 series")));
    EXPECT_THAT(Volume::load(frozen / "samples/disc", {.series = "4"}).warnings(), testing::IsEmpty());
    EXPECT_EQ(Volume::load(frozen / "version1/voxels.raw", {.raw = "10x8x6:int16:be"}).type(), VoxelType::int16);

    Scene loaded = Scene::load(frozen / "version1/plain.json");
    loaded.set("volumes.0.channel", "1");
    Scene made;
    made.set_transfer(made.add_volume(volume, 1), {{{200, {1, 1, 1}, 0}, {900, {1, 1, 1}, 0.5}}});
    made.set_camera(loaded.camera());
    const Image image = renderer.render(made, 32, 24);
    EXPECT_GT(pixel(image, 19, 10)[0], 100);
    EXPECT_EQ(image.rgba, renderer.render(loaded, 32, 24).rgba);

    made.set_preset(0, (frozen / "version1/saved-preset.json").string());
    EXPECT_NE(image.rgba, renderer.render(made, 32, 24).rgba);
    const ScratchFolder folder;
    save_png(image, folder / "a.png");
    EXPECT_EQ(Volume::load(folder / "a.png").size(), (Size{32, 24, 1}));
}

TEST_F(Library, AMistakeIsAnErrorThatChangesNothing) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const auto wrap = [&](const Size& size, const Placement& placement = {}) {
        return Volume::wrap(voxels.data(), VoxelType::uint8, size, placement);
    };
    const std::vector<std::pair<std::string, std::function<void()>>> mistakes{
        {"missing.nrrd", [] { Volume::load("missing.nrrd"); }},
        {"missing.json", [] { Scene::load("missing.json"); }},
        {"null", [] { Volume::wrap(nullptr, VoxelType::uint8, {1, 1, 1}); }},
        {"0", [&] { wrap({4, 0, 4}); }},
        {"spacing", [&] { wrap({1, 1, 1}, {.spacing = {1, -1, 1}}); }},
        {"channel", [&] { scene.add_volume(wrap({1, 1, 1}), 1); }},
        {"no layer 1", [&] { scene.set_transfer(1, red_haze); }},
        {"points", [&] { scene.set_transfer(0, {}); }},
        {"opacity", [&] { scene.set_transfer(0, {{{0, {1, 1, 1}, nan}}}); }},
        {"colour", [&] { scene.add_spheres({{{1.5, -5, 1.5}, 1, {1, 1, 1}}, {{0, 0, 0}, 1, {255, 0, 0}}}); }},
        {"finite", [&] { scene.set_camera({.position = {nan, 0, 0}}); }},
        {"at its target", [&] { scene.set_camera({.position = {0, 0, 0}}); }},
        {"ct-bone", [&] { scene.set_preset(0, "ct-boan"); }},
        {"densty", [&] { scene.set("volumes.0.densty", "2"); }},
        {"density", [&] { scene.set("volumes.0.density", "-1"); }},
        {"16384", [&] { (void)renderer.render(scene, 0, 9); }},
        {"samples", [&] { (void)renderer.render(scene, 9, 9, {.samples = 0}); }},
        {"4 bytes", [] { save_png({2, 2, {}}, "never.png"); }},
        {"vulkan", [] { const Renderer other("vulkan"); }},
    };
    const std::array<int, 4> before = centre(scene);
    for (const auto& [cause, mistake] : mistakes) {
        EXPECT_THAT(mistake, ThrowsMessage<Error>(testing::AllOf(HasSubstr(cause), testing::Not(HasSubstr("--set")))));
    }
    EXPECT_EQ(centre(scene), before);

    while (scene.layer_count() < 8) scene.add_volume(wrap({1, 1, 1}));
    EXPECT_THAT([&] { scene.add_volume(wrap({1, 1, 1})); }, ThrowsMessage<Error>(HasSubstr("only 8")));
    EXPECT_EQ(scene.layer_count(), 8);
}

}  // namespace
}  // namespace raylume::test
