// Limits of memory, textures and time.
#include <gmock/gmock.h>
#include <malloc.h>

#include <cstdlib>

#include "render/cpu/cpu_backend.h"
#include "scene/byte_units.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using testing::HasSubstr;

/// Bytes that are all 0 but for the first and the last, and take no memory.
class MarkedEnds final : public VoxelSource {
public:
    explicit MarkedEnds(const Extent& size) : info_{.size = size} {}

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        std::ranges::fill(out, std::byte{0});
        Extent end = region.first;
        std::ranges::transform(end, region.size, end.begin(), std::plus());
        if (region.first == Extent{}) out.front() = std::byte{255};
        if (end == info_.size) out.back() = std::byte{255};
    }

private:
    VolumeInfo info_;
};

Scene marked_ends(const Extent& size) {
    return {.volumes = {{.path = "ends.raw",
                         .voxels = std::make_shared<MarkedEnds>(size),
                         .transfer = {.points = {{0, white, 0}, {255, white, 0.9}}}}}};
}

/// Looks along y at one voxel.
Scene aimed_at(Scene scene, const dvec3& voxel) {
    scene.camera = {.position = {voxel.x, -10, voxel.z}, .target = {voxel.x, 0, voxel.z}, .height = 8};
    return scene;
}

testing::AssertionResult shows_a_dot(const Picture& picture) {
    if (picture.centre().x > 0.6 && lit_pixels(picture) < 100) return testing::AssertionSuccess();
    return testing::AssertionFailure() << lit_pixels(picture) << " pixels are lit, the centre by "
                                       << picture.centre().x;
}

TEST_P(EveryBackendAlone, TheLastOfMoreThanTwoToThe31VoxelsIsDrawn) {
    const DeviceInfo& device = renderer().device_info();
    if (!device.is_gpu && std::getenv("RAYLUME_LARGE_TESTS") == nullptr) GTEST_SKIP() << "set RAYLUME_LARGE_TESTS";
    const Scene scene = aimed_at(marked_ends({2048, 1024, 1025}), {2047, 1023, 1024});
    EXPECT_TRUE(shows_a_dot(draw(scene)));
}

TEST_P(EveryBackend, TheLastOfMoreThanTwoToThe31VoxelsIsDrawnFromBricks) {
    const Scene scene = aimed_at(marked_ends({2048, 1024, 1025}), {2047, 1023, 1024});
    EXPECT_TRUE(shows_a_dot(draw(scene, {.budget_bytes = 64 << 20})));
}

TEST_P(EveryBackend, BothEndsOfAnAxisShowUpToTheTextureLimitAndPastIt) {
    const std::int64_t limit = std::min<std::int64_t>(renderer().device_info().largest_3d_texture, 16384);
    for (const std::int64_t length : {limit, limit + 1}) {
        const Scene longest = marked_ends({length, 4, 4});
        EXPECT_TRUE(shows_a_dot(draw(aimed_at(longest, {0, 0, 0})))) << length;
        EXPECT_TRUE(shows_a_dot(draw(aimed_at(longest, {length - 1, 3, 3})))) << length;
    }
    EXPECT_THAT(refusal(marked_ends({4, (1 << 21) + 1, 4})),
                testing::AllOf(HasSubstr("ends.raw"), HasSubstr("2097152")));
    EXPECT_TRUE(is_accurate(hill_scene()));
}

TEST_P(EveryBackend, AVolumeOverTheBudgetIsDrawnFromBricks) {
    Scene scene = aimed_at(marked_ends({128, 128, 128}), {});
    EXPECT_TRUE(shows_a_dot(draw(scene, {.budget_bytes = 1 << 20})));
    EXPECT_EQ(tap().uploads, 0);
    EXPECT_TRUE(is_accurate(hill_scene(), {.budget_bytes = 1 << 20}));

    // The budget is for all layers together, and holds for what is on the device already.
    scene.volumes.push_back(marked_ends({128, 128, 64}).volumes[0]);
    EXPECT_TRUE(shows_a_dot(draw(scene)));
    EXPECT_GT(renderer().memory_use().ours, 3 << 20);
    EXPECT_TRUE(shows_a_dot(draw(scene, {.budget_bytes = 2 << 20})));
    EXPECT_LT(renderer().memory_use().ours, 3 << 20);
}

TEST_P(EveryBackend, CachesGiveWayToTheBudget) {
    Scene scene = hill_scene();
    scene.volumes[0].shading = true;
    scene.volumes[0].voxels = layer_of(grid({64, 64, 64}, VoxelType::uint16, glm::dmat3(0.4)), hills, {}).voxels;
    const Image unlimited = draw(scene);
    constexpr std::uint64_t voxel_bytes = 64 * 64 * 64 * 2;
    constexpr std::uint64_t budget = voxel_bytes * 3 / 2;
    EXPECT_GT(psnr(draw(scene, {.budget_bytes = budget}), unlimited), 45);
    EXPECT_GE(renderer().memory_use().ours, voxel_bytes);
    EXPECT_LE(renderer().memory_use().ours, budget);
}

TEST_P(EveryBackend, MemoryReturnsAfterAHundredLoads) {
    std::weak_ptr<const VoxelSource> first;
    std::uint64_t for_one = 0;
    for (int load = 0; load < 100; ++load) {
        const Scene scene = marked_ends({16, 16, 16});
        renderer().render(scene, 2, 2);
        if (load == 0) {
            first = scene.volumes[0].voxels;
            for_one = renderer().memory_use().ours;
        }
        ASSERT_EQ(renderer().memory_use().ours, for_one);
    }
    EXPECT_GE(for_one, 16 * 16 * 16);
    EXPECT_TRUE(first.expired());
    draw({});
    EXPECT_EQ(renderer().memory_use().ours, 0);
}

TEST_P(EveryBackend, ASourceThatFailsLeavesTheRendererUsable) {
    struct Vanished final : VoxelSource {
        [[nodiscard]] const VolumeInfo& info() const override { return described; }
        void read(const VoxelRegion& /*region*/, std::span<std::byte> /*out*/) const override {
            throw FileError("gone.raw", "is cut short");
        }
        VolumeInfo described{.size = {160, 160, 160}};
    };
    EXPECT_EQ(refusal({.volumes = {{.voxels = std::make_shared<Vanished>()}}}), "gone.raw: is cut short");
    EXPECT_TRUE(is_accurate(hill_scene()));
}

TEST_P(EveryBackend, BandsOfRowsMakeTheSamePicture) {
    Scene scene = hill_scene();
    scene.spheres = {std::vector<Sphere>{{{9, -16, 9}, 2.5, red}}};
    const DrawOptions options{.samples = 2};
    const Image whole = draw(scene, options);
    for (const double fetches : {1.0, 5e4, 2e5}) {
        std::vector<int> draws_of_row(height);
        int launches = 0;
        tap().fetches_per_launch = fetches;
        tap().on_launch = [&](int first_row, int end_row) {
            ++launches;
            for (int row = first_row; row < end_row; ++row) ++draws_of_row.at(row);
        };
        EXPECT_TRUE(draw(scene, options) == whole) << fetches;
        EXPECT_GT(launches, options.samples) << fetches;
        EXPECT_THAT(draws_of_row, testing::Each(options.samples));
    }
}

TEST_P(EveryBackend, AHugeFrameIsSplitAndCanBeCancelledBetweenLaunches) {
    Scene scene{.camera = {.position = {0, -300, 0}},
                .volumes = {even_layer(grid({128, 128, 128}, VoxelType::uint8), white, 1e-4)}};
    scene.volumes[0].step = 0.01;
    scene.volumes[0].shading = true;
    Progress progress;
    std::vector<int> rows;
    tap().on_launch = [&](int first_row, int end_row) {
        rows.push_back(end_row - first_row);
        progress.cancel();
    };
    const std::unique_ptr<Canvas> canvas = renderer().make_canvas(3840, 2160);
    EXPECT_THROW(renderer().draw(scene, {.samples = 1000}, *canvas, progress), Cancelled);
    EXPECT_THAT(rows, testing::ElementsAre(testing::Lt(2160 / 4)));
    tap() = {};
    EXPECT_TRUE(is_accurate(hill_scene()));
}

TEST(Cpu, ASmallOrEmptyPictureGivesBackWhatALargeOneTook) {
    const auto heap_bytes = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    Renderer renderer(cpu::open_device({}));
    renderer.render({}, 16, 16, {.samples = 2});
    const std::size_t before = heap_bytes();
    if (before == 0) GTEST_SKIP() << "a sanitizer has replaced the heap";
    for (const int samples : {1, 2}) {
        renderer.render({}, 1024, 1024, {.samples = 2});
        renderer.render({}, 16, 16, {.samples = samples});
        EXPECT_LT(heap_bytes(), before + 2 * mebibyte) << samples;
    }
}

}  // namespace
}  // namespace raylume::test
