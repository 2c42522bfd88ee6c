#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <random>

#include "scene/time_steps.h"
#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

constexpr std::int64_t edge = 32;
constexpr std::uint64_t frame_bytes = edge * edge * edge * 2;

/// A slab that moves along x and grows brighter. It counts the reads of each frame.
class Series final : public VoxelSource {
public:
    explicit Series(std::int64_t frames, std::int64_t unreadable = -1) : unreadable_(unreadable) {
        info_ = grid({edge, edge, edge}, VoxelType::uint16);
        info_.frames = frames;
    }

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        {
            const std::scoped_lock lock(mutex_);
            ++reads_[region.frame];
            was_read_.notify_all();
        }
        if (region.frame == unreadable_) throw FileError("series", "is cut off");
        auto* voxels = reinterpret_cast<std::uint16_t*>(out.data());
        for (std::int64_t i = 0; i < voxel_count(region.size); ++i) {
            const bool inside = (region.first[0] + i % region.size[0]) / 4 == region.frame;
            voxels[i] = static_cast<std::uint16_t>(inside ? 100 + 300 * region.frame : 0);
        }
    }

    [[nodiscard]] bool is_read_soon(std::int64_t frame) const {
        std::unique_lock lock(mutex_);
        return was_read_.wait_for(lock, std::chrono::seconds(60), [&] { return reads_.contains(frame); });
    }

    [[nodiscard]] int reads_of(std::int64_t frame) const {
        const std::scoped_lock lock(mutex_);
        return reads_.contains(frame) ? reads_.at(frame) : 0;
    }

private:
    VolumeInfo info_;
    std::int64_t unreadable_;
    mutable std::mutex mutex_;
    mutable std::condition_variable was_read_;
    mutable std::map<std::int64_t, int> reads_;
};

Scene scene_of(const std::shared_ptr<const Series>& series, std::int64_t frame = 0) {
    return {.camera = orthographic({0, -60, 0}, 40),
            .volumes = {
                {.voxels = series, .frame = frame, .transfer = {{{0, red, 0}, {100, red, 0.1}, {2200, blue, 0.1}}}}}};
}

TEST_P(EveryBackend, FramesAndHiddenLayersAreUploadedOnce) {
    const auto series = std::make_shared<Series>(4);
    for (std::int64_t step = 0; step < 12; ++step) draw(scene_of(series, step % 4));
    Scene scene = scene_of(series, 2);
    const Image shown = draw(scene);
    scene.volumes[0].visible = false;
    EXPECT_FALSE(draw(scene) == shown);
    scene.volumes[0].visible = true;
    EXPECT_TRUE(draw(scene) == shown);
    EXPECT_EQ(tap().uploads, 4);

    draw({});
    EXPECT_EQ(renderer().memory_use().ours, 0);
    EXPECT_EQ(series.use_count(), 2) << "only the test holds it";
}

TEST_P(EveryBackend, TheNextFrameIsReadAheadOnceTimeMoves) {
    const auto series = std::make_shared<Series>(8);
    draw(scene_of(series, 0));
    draw(scene_of(series, 0));
    EXPECT_EQ(series->reads_of(1), 0) << "one picture needs one frame";
    draw(scene_of(series, 1));
    EXPECT_TRUE(series->is_read_soon(2));
    draw(scene_of(series, 2));
    EXPECT_EQ(series->reads_of(2), series->reads_of(1)) << "what was read ahead is not read again";

    draw(scene_of(series, 0));
    draw(scene_of(series, 7));
    EXPECT_TRUE(series->is_read_soon(6)) << "backwards too";
}

TEST_P(EveryBackend, AFrameLooksTheSameHoweverItWasReachedAndKeepsToTheBudget) {
    const auto series = std::make_shared<Series>(8);
    const auto shaded = [&](std::int64_t frame) {
        Scene scene = scene_of(series, frame);
        scene.volumes[0].shading = true;
        return scene;
    };
    const DrawOptions options{.budget_bytes = 12 * frame_bytes};
    std::vector<Image> fresh;
    for (std::int64_t frame = 0; frame < 8; ++frame) {
        draw({});
        fresh.push_back(draw(shaded(frame), options));
    }
    EXPECT_FALSE(fresh[2] == fresh[3]);

    std::mt19937 random(5);
    std::size_t frame = 0;
    for (int move = 0; move < 40; ++move) {
        frame = (frame + (move % 5 == 4 ? random() : 1)) % 8;
        ASSERT_TRUE(draw(shaded(static_cast<std::int64_t>(frame)), options) == fresh[frame]) << "move " << move;
        ASSERT_LE(renderer().memory_use().ours, *options.budget_bytes);
    }
}

TEST_P(EveryBackend, ALoopTooLongForTheBudgetStillKeepsSomeFrames) {
    const auto series = std::make_shared<Series>(8);
    draw(scene_of(series, 0));
    const DrawOptions options{.budget_bytes = renderer().memory_use().ours * 11 / 2};
    for (std::int64_t step = 1; step < 16; ++step) {
        draw(scene_of(series, step % 8), options);
        ASSERT_LE(renderer().memory_use().ours, *options.budget_bytes);
    }
    EXPECT_GT(tap().uploads, 8);
    EXPECT_LE(tap().uploads, 12);
}

TEST_P(EveryBackend, AFrameThatCannotBeReadAheadFailsOnlyWhenItIsDrawn) {
    const auto series = std::make_shared<Series>(4, 2);
    draw(scene_of(series, 0));
    const Image before = draw(scene_of(series, 1));
    ASSERT_TRUE(series->is_read_soon(2));
    EXPECT_TRUE(draw(scene_of(series, 1)) == before);
    EXPECT_THAT(refusal(scene_of(series, 2)), testing::HasSubstr("cut off"));
    EXPECT_THAT(refusal(scene_of(series, 2)), testing::HasSubstr("cut off"));
    EXPECT_TRUE(draw(scene_of(series, 1)) == before);
}

TEST(TimeSteps, MoveAllSeriesTogetherAndAShortOneWaitsAtItsEnd) {
    Scene scene = scene_of(std::make_shared<Series>(3));
    scene.volumes.push_back(scene_of(std::make_shared<Series>(8)).volumes[0]);
    scene.volumes.push_back(scene_of(std::make_shared<Series>(1)).volumes[0]);
    EXPECT_EQ(time_step_count(scene), 8);
    set_time_step(scene, 5);
    EXPECT_EQ(time_step(scene), 5);
    EXPECT_EQ(scene.volumes[0].frame, 2);
    EXPECT_EQ(scene.volumes[2].frame, 0);
    EXPECT_EQ(time_step_count({}), 1);
}

}  // namespace
}  // namespace raylume::test
