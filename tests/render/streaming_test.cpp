// What is read, kept and reported of volumes in bricks. The host's side is the same for every back end.
#include <gmock/gmock.h>

#include "api/backends.h"
#include "api/output/picture.h"
#include "render/bricks/pool_plan.h"
#include "scene/error.h"
#include "tests/render/brick_scenes.h"
#include "tests/render/forwarding_device.h"
#include "tests/support/picture.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using testing::HasSubstr;

class Streaming : public testing::Test {
protected:
    Renderer renderer{open_device({.backend = "cpu"})};
};

Scene scene_of(std::shared_ptr<const VoxelSource> voxels, const Camera& camera) {
    return {.camera = camera,
            .volumes = {{.path = "balls.zarr",
                         .voxels = std::move(voxels),
                         .transfer = {.points = {{50, white, 0}, {150, white, 0.99}}}}}};
}

Camera along_y(const dvec3& at, double height) {
    return {.position = {at.x, -100, at.z}, .target = {at.x, 0, at.z}, .height = height};
}

TEST_F(Streaming, OnlyTheBricksWithSomethingInThemAreReadOfASparseVolume) {
    const dvec3 centre(16000, 9000, 300);
    const auto balls = std::make_shared<Balls>(Extent{16384, 16384, 16384}, std::vector{centre, dvec3(50)}, 10);
    for (const Mode mode : {Mode::dvr, Mode::mip}) {
        Scene scene = scene_of(balls, along_y(centre, 35));
        scene.mode = mode;
        const Picture picture = draw_reporting(renderer, scene, {.budget_bytes = 64 * mebibyte}).image;
        EXPECT_NEAR(lit_pixels(picture, 128), 3.14 * 10 * 10, 30);
    }
    EXPECT_LE(balls->voxels_read(), 4 * 74 * 74 * 74);
}

TEST_F(Streaming, BricksBehindOpaqueOnesAreNotRead) {
    std::vector<dvec3> row(30);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = {32, 32 + 64 * i, 32};
    const auto balls = std::make_shared<Balls>(Extent{64, 2048, 64}, row, 25);
    const Drawn drawn = draw_until_settled(renderer, scene_of(balls, along_y(row[0], 10)), {.always_bricks = true});
    EXPECT_TRUE(all_of_colour(drawn.image, white, 3));
    EXPECT_EQ(drawn.bricks.level, 0);
    EXPECT_LT(drawn.bricks.held, 12);
}

TEST_F(Streaming, ACameraThatMovesOnGetsTheBricksThatComeIntoView) {
    const std::vector<dvec3> centres{{30, 30, 30}, {220, 30, 30}};
    const auto balls = std::make_shared<Balls>(Extent{256, 64, 64}, centres, 10);
    const auto loaded_at = [&](const dvec3& place) {
        const Drawn drawn = draw_reporting(renderer, scene_of(balls, along_y(place, 35)), {.always_bricks = true});
        EXPECT_NEAR(lit_pixels(drawn.image, 128), 3.14 * 10 * 10, 30);
        return drawn.bricks.loaded;
    };
    EXPECT_EQ(loaded_at(centres[0]), 1);
    EXPECT_EQ(loaded_at(centres[0] + 1.0), 0);
    EXPECT_EQ(loaded_at(centres[1]), 1);
    EXPECT_EQ(loaded_at(centres[0]), 0);
}

TEST_F(Streaming, ClearBricksTakeNoSlotEvenIfTheyHadToBeRead) {
    Scene scene = rippled_scene();
    scene.volumes[0].transfer.points = {{190, red, 0}, {200, red, 0.5}};
    const Drawn drawn = draw_reporting(renderer, scene, few_bricks_fit);
    EXPECT_GT(drawn.bricks.held, 0);
    EXPECT_LT(drawn.bricks.loaded, 40);
}

TEST_F(Streaming, TheLevelFollowsThePixelsSize) {
    Scene scene = rippled_scene();
    DrawOptions options = few_bricks_fit;
    options.detail = Detail::pixel;
    // The second level's voxels are 0.54 x 0.66 x 0.45, and the third's 1.07 x 1.3 x 0.9.
    for (const auto& [pixel, level] : {std::pair(0.1, 0), std::pair(0.6, 0), std::pair(0.7, 1), std::pair(1.4, 2)}) {
        scene.camera = orthographic({18, -37, 15}, 35 * pixel);
        const Drawn waited = draw_reporting(renderer, scene, options);
        EXPECT_EQ(waited.bricks.level, level) << pixel;
        EXPECT_GT(psnr(waited.image, renderer.render(scene, 45, 35)), level == 0 ? 50 : 35) << pixel;
    }
}

TEST_F(Streaming, AViewThatDoesNotFitSettlesAndSaysSo) {
    const Scene scene = rippled_scene(Mode::average);
    const Drawn settled = draw_until_settled(renderer, scene, few_bricks_fit);
    EXPECT_TRUE(settled.bricks.overflows);
    // Level 1 has 6 x 5 x 7 bricks, which is too many already. Rays do not step as if there were finer ones.
    EXPECT_EQ(settled.bricks.level, 1);
    EXPECT_GT(settled.bricks.held, settled.bricks.slots * 3 / 4);
    EXPECT_GT(psnr(settled.image, renderer.render(scene, 45, 35)), 35);
}

TEST_F(Streaming, APictureInPartsLoadsItsBricksOnceForAllSamples) {
    const auto reads_for = [&](int samples) {
        std::vector<dvec3> centres;
        centres.reserve(27);
        for (int i = 0; i < 27; ++i) centres.emplace_back(20 + 40 * (i % 3), 20 + 40 * (i / 3 % 3), 20 + 40 * (i / 9));
        const auto balls = std::make_shared<Balls>(Extent{120, 120, 120}, centres, 15);
        Scene scene = scene_of(balls, along_y(dvec3(60), 120));
        scene.mode = Mode::mip;
        Progress progress;
        draw_picture(renderer, scene, {24, 24, {.samples = samples, .budget_bytes = mebibyte}}, progress);
        return balls->voxels_read();
    };
    EXPECT_LT(reads_for(8), 3 * reads_for(1));
}

TEST_F(Streaming, DamageFailsAnExactPictureByNameAndIsAGapInATolerantOne) {
    Scene scene = rippled_scene();
    const Image sound = renderer.render(scene, 45, 35);
    scene.volumes[0].voxels = std::make_shared<Damaged>(scene.volumes[0].voxels, Extent{40, 30, 20});
    const auto draw_exactly = [&] { draw_reporting(renderer, scene, few_bricks_fit); };
    const auto names_the_chunk = testing::ThrowsMessage<FileError>("scan.zarr/0/1/2: is cut short");
    EXPECT_THAT(draw_exactly, names_the_chunk);

    DrawOptions tolerant = few_bricks_fit;
    tolerant.tolerate_damage = true;
    const Drawn drawn = draw_reporting(renderer, scene, tolerant);
    EXPECT_GT(psnr(drawn.image, sound), 25);
    const Gap brick{"scan.zarr/0/1/2: is cut short", 0, {39.5, 23.5, 15.5}, {47.5, 31.5, 23.5}};
    EXPECT_THAT(drawn.bricks.gaps, testing::Contains(brick));
    EXPECT_EQ(std::ranges::count_if(drawn.bricks.gaps, [](const Gap& gap) { return gap.low != gap.high; }), 1);
    EXPECT_THAT(draw_exactly, names_the_chunk);

    // Coarse levels that are lost do not keep the fine ones away.
    tolerant.budget_bytes = *tolerant.budget_bytes + 1;
    EXPECT_GT(psnr(draw_until_settled(renderer, scene, tolerant).image, sound), 25);

    // A volume that would fit goes to bricks too.
    EXPECT_FALSE(draw_reporting(renderer, scene, {.tolerate_damage = true}).bricks.gaps.empty());
}

TEST_F(Streaming, ABudgetThatIsTooSmallEvenForBricksIsRefusedByName) {
    for (const std::uint64_t bytes : {10'000, 120'000}) {
        EXPECT_THAT([&] { draw_reporting(renderer, rippled_scene(Mode::mip), {.budget_bytes = bytes}); },
                    testing::ThrowsMessage<FileError>(testing::AllOf(HasSubstr("made.nrrd"), HasSubstr("budget"))));
    }
    EXPECT_GT(lit_pixels(renderer.render(rippled_scene(), 45, 35), 100), 50);
}

/// Has less memory than it says.
class CrowdedDevice final : public ForwardingDevice {
public:
    explicit CrowdedDevice(std::uint64_t free_bytes)
        : ForwardingDevice(open_device({.backend = "cpu"})), free_bytes_(free_bytes) {}

    std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) override {
        if (texels.bytes() > free_bytes_) throw OutOfDeviceMemory("allocating the volume: out of memory");
        return ForwardingDevice::upload(texels, frame);
    }
    std::unique_ptr<DevicePool> make_pool(TexelFormat format, const Extent& size) override {
        if (static_cast<std::uint64_t>(voxel_count(size)) * size_of(format) > free_bytes_)
            throw OutOfDeviceMemory("allocating the pool: out of memory");
        return ForwardingDevice::make_pool(format, size);
    }

private:
    std::uint64_t free_bytes_;
};

TEST_F(Streaming, RunningOutOfMemoryLowersTheBudgetAndSaysSo) {
    const Scene scene =
        scene_of(std::make_shared<Balls>(Extent{200, 200, 200}, std::vector{dvec3(90)}, 30), along_y(dvec3(100), 100));
    const Image expected = renderer.render(scene, 45, 35);
    EXPECT_THAT(renderer.take_notes(), testing::IsEmpty());

    Renderer crowded(std::make_unique<CrowdedDevice>(3 * mebibyte));
    EXPECT_TRUE(alike(crowded.render(scene, 45, 35), expected, 2));
    EXPECT_THAT(crowded.take_notes(),
                testing::ElementsAre(HasSubstr("ran out of memory, so the budget for voxels is now")));
    EXPECT_TRUE(alike(crowded.render(scene, 45, 35), expected, 2));
    EXPECT_THAT(crowded.take_notes(), testing::IsEmpty());

    Renderer full(std::make_unique<CrowdedDevice>(1000));
    EXPECT_THAT([&] { full.render(scene, 45, 35); }, testing::ThrowsMessage<DeviceError>(HasSubstr("out of memory")));
}

TEST_F(Streaming, MemoryAndSourcesAreLetGoWithTheScene) {
    Scene scene =
        scene_of(std::make_shared<Balls>(Extent{200, 200, 200}, std::vector{dvec3(90)}, 30), along_y(dvec3(100), 100));
    const std::weak_ptr<const VoxelSource> source = scene.volumes[0].voxels;
    draw_reporting(renderer, scene, {.budget_bytes = 4 * mebibyte, .patience_ms = 0});
    EXPECT_GT(renderer.memory_use().ours, 3 * mebibyte);
    scene = {};
    renderer.render(scene, 4, 4);
    EXPECT_EQ(renderer.memory_use().ours, 0);
    EXPECT_TRUE(source.expired());
}

TEST(PoolPlan, KeepsToItsBytesAndToTheLargestTexture) {
    for (const Extent& volume : {Extent{2048, 2048, 2048}, Extent{16384, 16384, 16384}, Extent{50000, 50000, 1},
                                 Extent{20000, 4, 4}, Extent{65, 64, 63}}) {
        for (const std::uint64_t bytes : {16 * mebibyte, 512 * mebibyte, 8192 * mebibyte}) {
            const std::optional<bricks::PoolPlan> plan = bricks::plan_pool(volume, TexelFormat::unorm16, bytes, 2048);
            ASSERT_TRUE(plan);
            EXPECT_LE(plan->bytes(), bytes);
            EXPECT_LE(std::ranges::max(plan->texture_size()), 2048);
        }
    }
    const std::optional<bricks::PoolPlan> roomy =
        bricks::plan_pool({2048, 2048, 2048}, TexelFormat::unorm16, 2048 * mebibyte, 2048);
    EXPECT_EQ(roomy->shape.side, 64);
    EXPECT_GT(roomy->bytes(), 2000 * mebibyte);
}

}  // namespace
}  // namespace raylume::test
