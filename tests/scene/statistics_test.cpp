#include "scene/statistics.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <random>

#include "scene/error.h"
#include "scene/value_sample.h"
#include "tests/scene/made_volume.h"

namespace raylume::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

VolumeStatistics measured(const VoxelSource& voxels) {
    Progress progress;
    return exact_statistics(voxels, progress);
}

ValueSample sampled(const VoxelSource& voxels) {
    Progress progress;
    return sample_values(voxels, 0, 0, progress);
}

/// Counts the voxels that are read from another source.
class Counted final : public VoxelSource {
public:
    explicit Counted(std::shared_ptr<const VoxelSource> inner) : inner_(std::move(inner)) {}
    [[nodiscard]] const VolumeInfo& info() const override { return inner_->info(); }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        voxels_read += voxel_count(region.size);
        inner_->read(region, out);
    }
    mutable std::atomic<std::int64_t> voxels_read = 0;

private:
    std::shared_ptr<const VoxelSource> inner_;
};

TEST(Statistics, AgreeWithAPlainLoop) {
    std::mt19937 random(1);
    for (const Extent size : {Extent{1, 1, 2}, Extent{7, 5, 3}, Extent{9000, 2, 1}, Extent{700, 400, 2}}) {
        for (const double slope : {0.5, -3.0}) {
            VolumeInfo info{
                .type = VoxelType::int16, .size = size, .channels = 2, .frames = 2, .slope = slope, .intercept = 11};
            info.index_to_world = {{0, 2, 0, 0}, {-1, 0, 0.5, 0}, {0, 0, 3, 0}, {10, 20, 30, 1}};
            double low = 1e9;
            double high = -1e9;
            double sum = 0;
            glm::dvec4 places(0);
            glm::dvec4 weighted(0);
            const auto volume = made_volume(info, [&](int x, int y, int z, int grid) {
                const auto stored = static_cast<std::int16_t>(static_cast<int>(random() % 20000) + x - 5000 * grid);
                const double value = slope * stored + 11;
                low = std::min(low, value);
                high = std::max(high, value);
                sum += value;
                if (grid == 0) places += glm::dvec4(x, y, z, 1);
                if (grid == 0) weighted += value * glm::dvec4(x, y, z, 1);
                return stored;
            });
            weighted -= low * places;

            const VolumeStatistics found = measured(*volume);
            EXPECT_EQ(found.min, low);
            EXPECT_EQ(found.max, high);
            EXPECT_NEAR(found.mean, sum / static_cast<double>(4 * voxel_count(size)), 1e-8);
            EXPECT_LT(glm::distance(found.centroid, glm::dvec3(info.index_to_world * (weighted / weighted.w))), 1e-8);
        }
    }
}

TEST(Statistics, KeepSmallDifferencesBetweenHugeValues) {
    const auto ramp = made_volume({.type = VoxelType::uint64, .size = {4, 1, 1}}, [](int x, int, int, int) {
        return (std::uint64_t{1} << 63U) + static_cast<std::uint64_t>(x);
    });
    EXPECT_DOUBLE_EQ(measured(*ramp).centroid.x, 14.0 / 6);

    const auto extremes = made_volume({.type = VoxelType::float64, .size = {4, 1, 1}},
                                      [](int x, int, int, int) { return x == 0 ? -1.6e308 : 1.6e308; });
    EXPECT_DOUBLE_EQ(measured(*extremes).mean, 0.8e308);
    EXPECT_DOUBLE_EQ(measured(*extremes).centroid.x, 2);
}

TEST(Statistics, SkipValuesThatAreNotFinite) {
    const std::array values{nan, 1.0F, infinity, 5.0F, -infinity};
    const auto volume = made_volume({.type = VoxelType::float32, .size = {5, 1, 1}},
                                    [&](int x, int, int, int) { return values.at(static_cast<std::size_t>(x)); });
    const VolumeStatistics found = measured(*volume);
    EXPECT_EQ(found.finite_count, 2);
    EXPECT_EQ(found.min, 1);
    EXPECT_EQ(found.max, 5);
    EXPECT_EQ(found.mean, 3);
    EXPECT_EQ(found.centroid.x, 3);
    EXPECT_EQ(sampled(*volume).count(), 2);

    const auto nothing =
        made_volume({.type = VoxelType::float32, .size = {5, 1, 1}}, [](int, int, int, int) { return nan; });
    EXPECT_TRUE(std::isnan(measured(*nothing).mean));
    EXPECT_EQ(measured(*nothing).centroid.x, 2);
    EXPECT_TRUE(sampled(*nothing).empty());
}

TEST(Statistics, CanBeCancelled) {
    const auto volume = made_volume({}, [](int, int, int, int) { return std::uint8_t{1}; });
    Progress progress;
    progress.cancel();
    EXPECT_THROW(exact_statistics(*volume, progress), Cancelled);
    EXPECT_THROW(sample_values(*volume, 0, 0, progress), Cancelled);
}

TEST(ValueSample, IsExactForASmallVolume) {
    const ValueSample sample = sampled(*made_volume({.size = {10, 3, 2}, .slope = -2, .intercept = 18},
                                                    [](int x, int, int, int) { return static_cast<std::uint8_t>(x); }));
    EXPECT_EQ(sample.count(), 60);
    EXPECT_EQ(sample.min(), 0);
    EXPECT_EQ(sample.max(), 18);
    EXPECT_EQ(sample.quantile(0.45), 8);
    EXPECT_DOUBLE_EQ(sample.share(2, 6), 0.3);
    EXPECT_EQ(sample.histogram(0, 12, 3), (std::vector<std::int64_t>{12, 12, 18}));
    EXPECT_EQ(sample.histogram(4, 4, 3), (std::vector<std::int64_t>{0, 6, 0}));
}

TEST(ValueSample, ReadsLittleOfALargeVolumeYetSeesEveryPart) {
    // Stripes along each axis would catch a sampling pattern that falls in step with the grid.
    const Counted volume(made_volume({.size = {256, 256, 128}}, [](int x, int y, int z, int) {
        return static_cast<std::uint8_t>(x / 128 + 2 * (y % 2) + 4 * (z % 2));
    }));
    const ValueSample sample = sampled(volume);
    EXPECT_LT(volume.voxels_read, 600'000);
    for (int value = 0; value < 8; ++value) EXPECT_NEAR(sample.share(value, value), 0.125, 0.025) << value;
}

TEST(ValueSample, FindsOneVoxelInAnEmptyVolume) {
    const auto volume = made_volume({.size = {256, 256, 128}}, [](int x, int y, int z, int) {
        return static_cast<std::uint8_t>(x == 255 && y == 255 && z == 127 ? 9 : 0);
    });
    EXPECT_EQ(sampled(*volume).max(), 9);
}

TEST(ValueSample, WeighsLuminance) {
    const auto volume =
        made_volume({.channels = 4}, [](int, int, int, int grid) { return static_cast<std::uint8_t>(50 * grid); });
    Progress progress;
    const Layer colours{.voxels = volume, .kind = VolumeKind::rgb, .channel = 1};
    EXPECT_NEAR(sample_values(colours, progress).max(), 0.2126 * 50 + 0.7152 * 100 + 0.0722 * 150, 1e-9);
}

}  // namespace
}  // namespace raylume::test
