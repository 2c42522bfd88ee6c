#include "scene/voxel_reading.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "scene/corners.h"
#include "scene/picking.h"
#include "scene/statistics.h"
#include "scene/value_sample.h"
#include "tests/scene/made_volume.h"

namespace raylume::test {
namespace {

TEST(VoxelReading, AVoxelIsPickedAcrossItsWholeWidth) {
    const auto spot = [](int x, int y, int z, int) -> std::uint8_t { return x == 2 && y == 3 && z == 4 ? 200 : 0; };
    const Scene scene{.mode = Mode::mip,
                      .volumes = {{.voxels = made_volume({.size = {8, 8, 8}}, spot),
                                   .transfer = {.points = {{0, glm::dvec3(1), 0}, {200, glm::dvec3(1), 1}}}}}};
    const glm::dvec3 centre(2, 3, 4);
    const auto index_at = [&](const glm::dvec3& point) { return read_voxels_at(scene, point).at(0).index; };
    for (const glm::dvec3& corner : corners_of(Box{centre - 0.49, centre + 0.49}, glm::dmat4(1))) {
        EXPECT_EQ(index_at(corner), (Extent{2, 3, 4}));
        EXPECT_NE(index_at(centre + (corner - centre) * 1.05), (Extent{2, 3, 4}));
        const std::optional<Pick> picked = pick(scene, {{corner.x, -20, corner.z}, {0, 1, 0}});
        ASSERT_TRUE(picked);
        EXPECT_EQ(index_at(picked->position), (Extent{2, 3, 4}));
    }
}

template <typename Voxel>
void expect_true_values(VoxelType type, Voxel base, Voxel rise) {
    const auto ramp = [&](int x, int, int, int) { return static_cast<Voxel>(base + rise * static_cast<Voxel>(x)); };
    const Scene scene{.volumes = {{.voxels = made_volume({.type = type, .size = {256, 1, 1}}, ramp)}}};
    for (const int x : {0, 1, 255}) {
        EXPECT_EQ(read_voxels_at(scene, {x, 0, 0}).at(0).values.at(0), static_cast<long double>(ramp(x, 0, 0, 0)))
            << name_of(type);
    }
}

TEST(VoxelReading, WideTypesGiveTheirTrueValues) {
    expect_true_values<std::uint32_t>(VoxelType::uint32, 4'000'000'000, 1);
    expect_true_values<std::int64_t>(VoxelType::int64, std::int64_t{1} << 40U, 1);
    expect_true_values<double>(VoxelType::float64, 1, 1e-12);
    expect_true_values<std::int16_t>(VoxelType::int16, -32768, 1);
}

TEST(VoxelReading, TheRangeOfHalfFloatsIsThatOfTheirFiniteValues) {
    constexpr std::array<std::uint16_t, 6> bits{0x3C00, 0xC000, 0x7BFF, 0x0001, 0x7C00, 0x7E00};
    const auto volume = made_volume({.type = VoxelType::float16, .size = {6, 1, 1}},
                                    [&](int x, int, int, int) { return Half{bits.at(static_cast<std::size_t>(x))}; });
    Progress progress;
    const VolumeStatistics exact = exact_statistics(*volume, progress);
    const ValueSample sample = sample_values(*volume, 0, 0, progress);
    EXPECT_EQ((std::array{exact.min, exact.max, sample.min(), sample.max()}),
              (std::array{-2.0, 65504.0, -2.0, 65504.0}));
    EXPECT_EQ(sample.histogram(sample.min(), sample.max(), 2), (std::vector<std::int64_t>{3, 1}));
}

TEST(VoxelReading, AConstantVolumeHasAHistogram) {
    for (const float value : {0.0F, 7.0F}) {
        const auto volume =
            made_volume({.type = VoxelType::float32, .size = {2, 2, 2}}, [&](int, int, int, int) { return value; });
        Progress progress;
        const ValueSample sample = sample_values(*volume, 0, 0, progress);
        EXPECT_EQ(std::ranges::max(sample.histogram(sample.min(), sample.max(), 16)), 8);
    }
}

}  // namespace
}  // namespace raylume::test
