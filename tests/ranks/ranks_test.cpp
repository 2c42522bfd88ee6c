#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <random>

#include "api/backends.h"
#include "app/ranks/block_volume.h"
#include "app/ranks/compositor.h"
#include "app/ranks/node_share.h"
#include "app/ranks/rank_renderer.h"
#include "tests/ranks/thread_team.h"
#include "tests/render/scenes.h"
#include "tests/support/picture.h"

namespace raylume::test {
namespace {

using namespace ranks;

constexpr std::array block_modes{Mode::dvr, Mode::mip, Mode::minip, Mode::average, Mode::iso};
const PictureRequest small{.width = 45, .height = 35, .annotated = false};

std::unique_ptr<Renderer> processor() { return open_renderer({.backend = "cpu", .cores = 1}).renderer; }

Pixels drawn_alone(const Scene& scene, const PictureRequest& request, OutputFormat format = OutputFormat::png) {
    Progress progress;
    return draw_pixels(*processor(), scene, request, format, progress);
}

Pixels drawn_by(int count, const Scene& scene, PictureRequest request, OutputFormat format = OutputFormat::png) {
    request.samples_at_once = true;
    Pixels first;
    ThreadTeam::run(count, [&](Team& team) {
        RankRenderer renderer(std::move(*processor()), team, 1, false);
        Progress progress;
        Pixels pixels = draw_pixels(renderer, scene, request, format, progress);
        if (team.rank() == 0) first = std::move(pixels);
    });
    return first;
}

/// With the colours multiplied by alpha, and alpha as a second picture's grey.
std::array<Picture, 2> covered(const Image& image) {
    std::array pictures{Picture(image), Picture(image)};
    for (std::size_t i = 0; i < pictures[0].colours.size(); ++i) {
        pictures[1].colours[i] = glm::dvec3(image.rgba[4 * i + 3] / 255.0);
        pictures[0].colours[i] *= pictures[1].colours[i];
    }
    return pictures;
}

testing::AssertionResult agree(const Image& found, const Image& expected, double least_db) {
    const auto [colours, alphas] = covered(expected);
    if (std::ranges::count(colours.colours, colours.colours[0]) == std::ssize(colours.colours)) {
        return testing::AssertionFailure() << "the expected picture is blank";
    }
    const double db = std::min(psnr(covered(found)[0], colours), psnr(covered(found)[1], alphas));
    return (db >= least_db ? testing::AssertionSuccess() : testing::AssertionFailure()) << db << " dB";
}

testing::AssertionResult same_by(int count, const Scene& scene, const PictureRequest& request = small,
                                 double least_db = 48) {
    return agree(std::get<Image>(drawn_by(count, scene, request)), std::get<Image>(drawn_alone(scene, request)),
                 least_db)
           << " with " << count << " ranks in " << mode_names.at(static_cast<std::size_t>(scene.mode));
}

/// From 0 to 240, with detail down to a few voxels: pictures of it differ unless rays are sampled at the same places.
double ripples(const glm::dvec3& p) {
    return 120 + 70 * std::sin(0.21 * p.x + 1) * std::cos(0.17 * p.y) * std::sin(0.19 * p.z + 2) +
           50 * std::sin(1.3 * p.x + 0.4 * p.z) * std::sin(1.1 * p.y + 1) * std::cos(0.9 * p.z);
}

Layer ripple_layer(const VolumeInfo& info) {
    Layer layer = layer_of(info, ripples, {{20, green, 0.5}, {110, blue, 0}, {150, red, 0.1}, {240, white, 0.9}});
    layer.transfer.unit = 3;
    layer.iso = 170;
    return layer;
}

Scene ripple_scene(Mode mode) {
    return {.mode = mode,
            .background = glm::dvec3(0.1, 0.2, 0.3),
            .camera = {.position = {70, -100, 50}},
            .volumes = {ripple_layer(grid({44, 40, 36}, VoxelType::uint16))}};
}

TEST(Ranks, AnyNumberDrawsWhatOneProcessDoesFromAnywhere) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> within(-1, 1);
    for (const Mode mode : block_modes) {
        Scene scene = ripple_scene(mode);
        for (const int count : {2, 3, 7, 8, 13}) {
            const glm::dvec3 place(within(random), within(random), within(random));
            scene.camera = {.position = place * (count % 2 == 0 ? 90.0 : 16.0), .fov = count % 2 == 0 ? 30.0 : 100.0};
            scene.volumes[0].shading = count > 3;
            EXPECT_TRUE(same_by(count, scene));
        }
    }
}

TEST(Ranks, RaysMayStartOnFacesAndRunAlongThem) {
    // The blocks meet at the origin, and the picture's sides are odd, so its middle row and column lie in their faces.
    for (const Mode mode : block_modes) {
        Scene scene = ripple_scene(mode);
        for (const Camera& camera :
             {Camera{.position = {0, -90, 0}}, Camera{.position = {0, 0, 0}, .target = {0, 1, 0}, .fov = 120},
              Camera{.position = {0, 0, 9}, .target = {1, 1, 9}, .fov = 90}, orthographic({0, -90, 0}, 35),
              orthographic({5, 0, 0}, 35)}) {
            scene.camera = camera;
            EXPECT_TRUE(same_by(8, scene)) << camera.position.x << " " << camera.position.y << " " << camera.fov;
        }
    }
}

TEST(Ranks, MayOutnumberTheVoxelsAndTheRows) {
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::average}) {
        Scene scene = ripple_scene(mode);
        scene.volumes = {ripple_layer(grid({2, 1, 2}, VoxelType::float32, spaced({20, 20, 20})))};
        EXPECT_TRUE(same_by(11, scene, {.width = 15, .height = 7, .annotated = false}));
    }
}

TEST(Ranks, AnEvenSlabIsAsOpaqueAsItsDepthSays) {
    const Scene scene{.camera = orthographic({0, -90, 0}, 4), .volumes = {even_layer(grid({8, 64, 8}), white, 0.02)}};
    EXPECT_TRUE(all_of_colour(std::get<Image>(drawn_by(5, scene, small)), glm::dvec3(1 - std::pow(0.98, 64))));
}

TEST(Ranks, ASurfaceInTheFaceBetweenTwoBlocksIsDrawnOnce) {
    Layer layer = layer_of(grid({12, 40, 12}), [](const glm::dvec3& p) { return p.y; }, {{0, white, 0}});
    layer.shell = Shell{.opacity = 0.4, .colour = red};
    for (const Mode mode : {Mode::dvr, Mode::iso}) {
        for (const glm::dvec3& position : {glm::dvec3(0, -60, 0), glm::dvec3(9, 60, 5), glm::dvec3(1, -6.618, 0)}) {
            const Scene scene{.mode = mode, .camera = {.position = position, .fov = 20}, .volumes = {layer}};
            const Image found = std::get<Image>(drawn_by(2, scene, small));
            EXPECT_TRUE(alike(found, std::get<Image>(drawn_alone(scene, small)), 2)) << position.y;
        }
    }
}

TEST(Ranks, LayersOnOtherGridsOverlapAmongSpheresAndCuts) {
    for (const Mode mode : block_modes) {
        Scene scene = ripple_scene(mode);
        scene.volumes.push_back(ripple_layer(grid({20, 30, 24}, VoxelType::float32, oblique() * 1.3, {14, 0, 9})));
        scene.volumes.push_back(ripple_layer(grid({16, 16, 16}, VoxelType::uint8, spaced({0.5, 0.5, 0.7}))));
        scene.volumes[0].transform = {.scale = {1, 0.9, 1.1}, .rotation = {10, 20, 30}, .translation = {-3, 0, 0}};
        scene.volumes[1].cubic = true;
        scene.volumes[2].transform.translation = {-30, -9, 5};
        scene.volumes.insert(scene.volumes.begin() + 1, scene.volumes[2])->visible = false;
        scene.spheres = {std::vector<Sphere>{{{0, -12, 0}, 9, green}, {{-20, -36, -14}, 7, red}}};
        scene.clip = {{{0, -10, 12}, {0.2, -1, 1}}};
        scene.cuts.crop = Box{{-40, -45, -22}, {25, 40, 40}};
        EXPECT_TRUE(same_by(5, scene));
        scene.cuts.faces = true;
        scene.cuts.lassos = {{scene.camera, {{0, 0}, {0.3, 0}, {0.2, 0.3}}}};
        EXPECT_TRUE(same_by(6, scene));
    }
}

TEST(Ranks, ShellsLieAmongVolumes) {
    Scene scene = ripple_scene(Mode::dvr);
    scene.volumes.push_back(scene.volumes[0]);
    scene.volumes[1].shell = Shell();
    EXPECT_TRUE(same_by(5, scene, small, 45));
    scene.volumes.erase(scene.volumes.begin());
    EXPECT_TRUE(same_by(8, scene, small, 45));
}

TEST(Ranks, LabelsAndColoursMeanTheSameInEveryBlock) {
    // No block has every label, and only one has the brightest colours.
    constexpr double big = 1 << 25;
    const auto label = [](const glm::dvec3& p) {
        return ripples(p) < 130 ? 0 : big + std::floor((p.x + p.y + 40) / 20);
    };
    std::vector<TransferPoint> looks{{0, white, 0.01}};
    for (const glm::dvec3& colour : {red, green, blue, white}) {
        looks.push_back({big + static_cast<double>(looks.size() - 1), colour, 0.3});
    }
    Layer labels = layer_of(grid({36, 36, 30}, VoxelType::uint32), label, looks);
    labels.kind = VolumeKind::labels;

    const auto shifted = [](double shift) -> Formula {
        return [shift](const glm::dvec3& p) { return ripples(p + shift) * (p.x + p.z + 40) / 4; };
    };
    Layer colours = layer_of(grid({36, 36, 30}, VoxelType::uint16), {shifted(0), shifted(5), shifted(9)},
                             {{200, white, 0}, {2000, white, 0.8}});
    colours.kind = VolumeKind::rgb;
    colours.iso = 1500;

    for (const Mode mode : block_modes) {
        Scene scene = ripple_scene(mode);
        scene.volumes = {labels};
        if (mode == Mode::iso) scene.volumes[0].transfer.points[0].opacity = 0;
        EXPECT_TRUE(same_by(5, scene)) << "labels";
        scene.volumes = {colours};
        EXPECT_TRUE(same_by(4, scene, small, 45)) << "colours";
    }
}

TEST(Ranks, AnAverageIsTakenBeforeTheTransferFunction) {
    // Each block's own values lie where the function is flat, and their mean where it is steep.
    const auto halves = [](const glm::dvec3& p) { return ripples(p * 2.0) / 4 + (p.y > 0 ? 1000 : 0); };
    Scene scene{.mode = Mode::average,
                .camera = orthographic({0, -90, 0}, 20),
                .volumes = {layer_of(grid({20, 80, 20}), halves, {{515, black, 1}, {545, white, 1}})}};
    EXPECT_TRUE(same_by(5, scene));
}

TEST(Ranks, SamplesTransparencyAndTilesAreThoseOfOneProcess) {
    for (const Mode mode : {Mode::dvr, Mode::mip, Mode::iso}) {
        PictureRequest request = small;
        request.draw = {.samples = 3, .transparent = true};
        request.tile_side = 20;
        EXPECT_TRUE(same_by(3, ripple_scene(mode), request));
    }
}

TEST(Ranks, ABlockOverTheBudgetIsDrawnFromBricks) {
    for (const Mode mode : block_modes) {
        const Scene scene = ripple_scene(mode);
        PictureRequest request = small;
        request.draw.always_bricks = true;
        EXPECT_TRUE(
            agree(std::get<Image>(drawn_by(3, scene, request)), std::get<Image>(drawn_alone(scene, small)), 45));
    }
}

TEST(Ranks, WhatCrossesBlocksIsSharedByRows) {
    Scene shadowed = ripple_scene(Mode::dvr);
    shadowed.volumes = {ripple_layer(grid({12, 12, 12}, VoxelType::uint8, spaced({3, 3, 3})))};
    shadowed.shadows.cast = true;
    Scene slice = ripple_scene(Mode::dvr);
    slice.slices.shown = SlicePlane::coronal;
    Scene spheres = ripple_scene(Mode::dvr);
    spheres.volumes.clear();
    spheres.spheres = {std::vector<Sphere>{{{0, 0, 0}, 14, green}, {{9, -14, 9}, 7, red}}};
    spheres.shadows.occlusion = true;
    for (const Scene& scene : {shadowed, slice, spheres}) {
        EXPECT_EQ(sharing_for(scene, false), Sharing::rows);
        EXPECT_TRUE(same_by(3, scene, small, 60));
    }
}

TEST(Ranks, PathsAreTheSameSamplesHoweverTheyAreShared) {
    Scene scene = ripple_scene(Mode::path);
    scene.path = {.samples = 7, .bounces = 2};
    const PictureRequest request{.width = 24, .height = 20, .annotated = false};
    const std::vector<float> expected = std::get<LinearImage>(drawn_alone(scene, request, OutputFormat::exr)).rgba;
    for (const int count : {3, 9}) {
        EXPECT_TRUE(same_by(count, scene, request, 60));
        const std::vector<float> found = std::get<LinearImage>(drawn_by(count, scene, request, OutputFormat::exr)).rgba;
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], 2e-3) << i;
    }
    PictureRequest in_bricks = request;
    in_bricks.draw.always_bricks = true;
    EXPECT_TRUE(same_by(3, scene, in_bricks, 55));
}

/// Counts what is read of another source, and knows that a region's bounds are its first and last x.
struct WatchedVolume final : VoxelSource {
    explicit WatchedVolume(std::shared_ptr<const VoxelSource> watched) : whole(std::move(watched)) {}

    [[nodiscard]] const VolumeInfo& info() const override { return whole->info(); }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        voxels_read += voxel_count(region.size);
        whole->read(region, out);
    }
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        return StoredBounds{static_cast<long double>(region.first[0]), 1e9};
    }

    std::shared_ptr<const VoxelSource> whole;
    mutable std::atomic<std::int64_t> voxels_read = 0;
};

TEST(Ranks, EachReadsItsBlockOnceAndSendsWhatItCovers) {
    const Layer whole = even_layer(grid({64, 64, 64}, VoxelType::uint8), white, 0.02);
    constexpr int side = 96;
    const std::size_t sent = ThreadTeam::run(8, [&](Team& team) {
        const auto watched = std::make_shared<const WatchedVolume>(whole.voxels);
        Scene scene{.camera = orthographic({0, -90, 0}, 192), .volumes = {whole}};
        scene.volumes[0].voxels = watched;
        RankRenderer renderer(std::move(*processor()), team, 1, false);
        for (int frame = 0; frame < 2; ++frame) renderer.render(scene, side, side);
        EXPECT_GE(watched->voxels_read, 37 * 37 * 37);
        EXPECT_LE(watched->voxels_read, 40 * 40 * 40);
    });
    // The volume covers a ninth of the picture, two blocks deep.
    const double least = 2.0 * side * side * (4 + 2.0 * sizeof(Fragment) / 9);
    EXPECT_NEAR(static_cast<double>(sent), 1.05 * least, 0.05 * least);

    Layer watched = whole;
    watched.voxels = std::make_shared<const WatchedVolume>(whole.voxels);
    EXPECT_EQ(BlockVolume(watched, {{24, 0, 0}, {8, 8, 8}}).known_bounds({{3, 0, 0}, {1, 1, 1}})->least, 27);
}

TEST(Blocks, HoldEquallyManyVoxelsOfLayersThatLieApart) {
    const Scene scene{
        .volumes = {even_layer(grid({20, 20, 20}), white, 1),
                    even_layer(grid({20, 20, 10}, VoxelType::float32, glm::dmat3(1), {500, 0, 0}), red, 1)}};
    for (const int count : {2, 3, 7, 12}) {
        for (const Block& block : split_into_blocks(scene, count)) {
            double voxels = 0;
            for (const Layer& layer : scene.volumes) {
                const Box box = bounds(layer);
                const glm::dvec3 sides = glm::max(glm::min(box.high, block.high) - glm::max(box.low, block.low), 0.0);
                voxels += sides.x * sides.y * sides.z;
            }
            EXPECT_NEAR(voxels, 12000.0 / count, 1e-3) << count;
        }
    }
}

TEST(NodeShare, CoresAreSharedHoweverRanksAreBound) {
    const CoreSet all(0xffff);
    EXPECT_EQ(share_of_node(std::vector(8, all), 3, 16).cores, 2);
    EXPECT_EQ(share_of_node(std::vector(3, CoreSet(0x3f)), 0, 6).cores, 2);
    EXPECT_EQ(share_of_node(std::vector(20, all), 19, 16).cores, 1);
    EXPECT_EQ(share_of_node(std::vector(2, all), 1, 6).cores, 3) << "under a quota";
    const std::vector sockets{CoreSet(0xff), CoreSet(0xff00), CoreSet(0xff)};
    EXPECT_EQ(share_of_node(sockets, 0, 8).cores, 4);
    EXPECT_EQ(share_of_node(sockets, 1, 8).cores, 8);
}

TEST(NodeShare, RanksTakeGpusInTurnUnlessOneIsNamed) {
    const std::vector<DeviceInfo> gpus{{.index = 1}, {.index = 2}};
    const DeviceShare third = share_of_devices({}, gpus, {.rank = 2, .ranks = 3, .cores = 5});
    EXPECT_EQ(std::tuple(third.request.index, third.request.cores, third.sharers), std::tuple(1, 5, 2));
    const DeviceShare second = share_of_devices({}, gpus, {.rank = 1, .ranks = 3});
    EXPECT_EQ(std::tuple(second.request.index, second.sharers), std::tuple(2, 1));
    const DeviceShare named = share_of_devices({.index = 0, .cores = 2}, gpus, {.rank = 1, .ranks = 3, .cores = 5});
    EXPECT_EQ(std::tuple(named.request.index, named.request.cores, named.sharers), std::tuple(0, 2, 3));
}

/// Draws the blocks one after the other, so that a back end builds its program once.
class OneAfterAnother final : public Renderer {
public:
    explicit OneAfterAnother(Renderer&& own) : Renderer(std::move(own)) {}

    Image draw_blocks(const Scene& scene, int count, DrawOptions options) {
        const PixelRect whole{0, 0, small.width, small.height};
        const std::unique_ptr<Canvas> canvas = make_canvas(1, 1);
        Progress progress;
        std::vector<std::pair<Scene, Block>> blocks(static_cast<std::size_t>(count));
        ThreadTeam::run(count, [&](Team& team) {
            OwnBlock own(team);
            const Scene cut = own.cut_down(scene, progress);
            blocks[static_cast<std::size_t>(team.rank())] = {cut, own.block()};
        });
        Parcels all;
        for (const auto& [own, block] : blocks) {
            const PixelRect rect = covered_by(block, scene, whole, {whole.width, whole.height});
            std::vector<Fragment> fragments(static_cast<std::size_t>(FragmentPlanes(scene).count) * rect.width *
                                            rect.height);
            options.tile = {rect.left, rect.top, whole.width, whole.height};
            draw_part(own, {scene, block, {rect.width, rect.height}, fragments}, options, *canvas, progress);
            Parcels packed;
            pack_part(fragments, rect, 1, packed);
            all.append(packed.all());
        }
        Compositor compositor(scene, options, whole, 0, 1);
        Image image{whole.width, whole.height, std::vector<std::uint8_t>(compositor.level_bytes())};
        compositor.add_sample(all, std::as_writable_bytes(std::span(image.rgba)));
        return image;
    }
};

class Parts : public testing::TestWithParam<std::tuple<std::string, bool>> {};

TEST_P(Parts, AddUpOnEveryDevice) {
    const auto& [backend, bricks] = GetParam();
    const BackendDevices found = list_devices(backend).front();
    if (found.devices.empty()) GTEST_SKIP() << backend << " has no device: " << found.error;
    OneAfterAnother renderer(std::move(*open_renderer({.backend = backend}).renderer));
    for (const Mode mode : block_modes) {
        Scene scene = ripple_scene(mode);
        scene.spheres = {std::vector<Sphere>{{{0, -16, 0}, 9, green}}};
        // A GPU's filter rounds, which may move a surface's outline by a pixel.
        EXPECT_TRUE(agree(renderer.draw_blocks(scene, 3, {.always_bricks = bricks}),
                          std::get<Image>(drawn_alone(scene, small)), mode == Mode::iso ? 35 : 45))
            << mode_names.at(static_cast<std::size_t>(mode));
    }
}

INSTANTIATE_TEST_SUITE_P(Ranks, Parts, testing::Combine(testing::Values("cuda", "gl", "opencl"), testing::Bool()),
                         [](const auto& test) {
                             return std::get<0>(test.param) + (std::get<1>(test.param) ? "_bricks" : "");
                         });

}  // namespace
}  // namespace raylume::test
