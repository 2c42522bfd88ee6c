#include "render/texels.h"

#include <gmock/gmock.h>

#include <cstring>

#include "scene/error.h"
#include "scene/memory_volume.h"

namespace raylume::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

struct Streamed {
    TexelFormat format;
    TexelMeaning meaning;
    std::vector<std::byte> bytes;

    template <typename Texel>
    [[nodiscard]] std::vector<Texel> as() const {
        std::vector<Texel> texels(bytes.size() / sizeof(Texel));
        std::memcpy(texels.data(), bytes.data(), bytes.size());
        return texels;
    }

    /// What a fetch at each voxel's centre stands for.
    [[nodiscard]] std::vector<double> values() const {
        std::vector<double> found;
        const auto add = [&](const auto& texels, double full) {
            for (const auto texel : texels)
                found.push_back(static_cast<double>(texel) / full * meaning.scale + meaning.offset);
        };
        if (format == TexelFormat::unorm8) add(as<std::uint8_t>(), 255);
        if (format == TexelFormat::unorm16) add(as<std::uint16_t>(), 65535);
        if (format == TexelFormat::float16) add(as<Half>(), 1);
        if (format == TexelFormat::float32) add(as<float>(), 1);
        return found;
    }
};

Streamed stream(const Layer& layer) {
    Progress progress;
    Texels texels(layer, progress);
    std::vector<std::byte> bytes(texels.bytes());
    std::vector<std::vector<std::byte>> buffers(texels.workers(), std::vector<std::byte>(texels.slab_bytes()));
    const Extent& size = texels.size();
    const std::size_t texel_bytes = size_of(texels.format());
    texels.stream([&](std::size_t worker, const VoxelRegion&) { return buffers.at(worker).data(); },
                  [&](std::size_t worker, const VoxelRegion& slab) {
                      const auto first = static_cast<std::size_t>((slab.first[2] * size[1] + slab.first[1]) * size[0]);
                      std::copy_n(buffers[worker].begin(), voxel_count(slab.size) * texel_bytes,
                                  &bytes.at(first * texel_bytes));
                  });
    return {texels.format(), texels.meaning(), bytes};
}

/// A row of voxels, channel after channel.
template <typename Voxel>
Layer row_of(VolumeInfo info, const std::vector<Voxel>& voxels) {
    info.size = {std::ssize(voxels) / info.channels, 1, 1};
    const auto volume = std::make_shared<MemoryVolume>(info);
    std::ranges::copy(std::as_bytes(std::span(voxels)), volume->bytes().begin());
    return {.path = "row.raw", .voxels = volume, .kind = info.kind};
}

TEST(Texels, NarrowTypesKeepTheirSizeAndTheirValues) {
    const Streamed bytes = stream(row_of<std::int8_t>({.type = VoxelType::int8}, {-128, -1, 0, 127}));
    EXPECT_EQ(bytes.format, TexelFormat::unorm8);
    EXPECT_THAT(bytes.values(), Pointwise(DoubleNear(1e-9), {-128, -1, 0, 127}));

    const VolumeInfo rescaled{.type = VoxelType::int16, .slope = -2, .intercept = 5};
    const Streamed shorts = stream(row_of<std::int16_t>(rescaled, {-32768, 3, 1000}));
    EXPECT_EQ(shorts.format, TexelFormat::unorm16);
    EXPECT_THAT(shorts.values(), Pointwise(DoubleNear(1e-9), {65541, -1, -1995}));
    EXPECT_EQ(shorts.meaning.least, 0);
    EXPECT_DOUBLE_EQ(shorts.meaning.greatest, 33768.0 / 65535);
}

TEST(Texels, WideIntegersInANarrowRangeBecomeExactShorts) {
    constexpr std::int64_t base = std::int64_t{1} << 40;
    const Streamed narrow = stream(row_of<std::int64_t>({.type = VoxelType::int64}, {base + 255, base, base + 1}));
    EXPECT_EQ(narrow.format, TexelFormat::unorm16);
    EXPECT_THAT(narrow.values(), Pointwise(DoubleNear(1e-3), {0x1p40 + 255, 0x1p40, 0x1p40 + 1}));

    const Streamed wide = stream(row_of<std::uint32_t>({.type = VoxelType::uint32}, {0, 1, 65536}));
    EXPECT_EQ(wide.format, TexelFormat::float32);
    EXPECT_THAT(wide.values(), ElementsAre(0, 1, 65536));
}

TEST(Texels, DoublesLoseTheirOffsetBeforeTheyAreNarrowed) {
    const std::vector close{1 + 2e-12, 1.0, 1 + 1e-12};
    EXPECT_THAT(stream(row_of({.type = VoxelType::float64}, close)).values(), Pointwise(DoubleNear(1e-15), close));
    const std::vector huge{-1e300, 0.0, 3e299};
    EXPECT_THAT(stream(row_of({.type = VoxelType::float64}, huge)).values(), Pointwise(DoubleNear(1e293), huge));
}

TEST(Texels, InfinitiesBecomeGapsAndStayOutOfTheRange) {
    const Streamed halves = stream(
        row_of<std::uint16_t>({.type = VoxelType::float16}, {0x3C00, 0xC000, 0x7BFF, 0x0001, 0x7C00, 0xFC00, 0x7E00}));
    EXPECT_THAT(halves.values(),
                ElementsAre(1, -2, 65504, 0x1p-24, testing::IsNan(), testing::IsNan(), testing::IsNan()));
    EXPECT_EQ(halves.meaning.least, -2);
    EXPECT_EQ(halves.meaning.greatest, 65504);
    EXPECT_TRUE(halves.meaning.has_gaps);

    const Streamed negative = stream(row_of<float>({.type = VoxelType::float32}, {-7, -3}));
    EXPECT_EQ(std::pair(negative.meaning.least, negative.meaning.greatest), std::pair(-7.0, -3.0));
    EXPECT_FALSE(negative.meaning.has_gaps);

    const Streamed none = stream(row_of<float>({.type = VoxelType::float32}, {std::nanf("")}));
    EXPECT_EQ(std::pair(none.meaning.least, none.meaning.greatest), std::pair(0.0, 0.0));
}

TEST(Texels, LabelsBecomeRanks) {
    const VolumeInfo info{.type = VoxelType::int32, .kind = VolumeKind::labels};
    const Streamed few = stream(row_of<std::int32_t>(info, {1000, 0, (1 << 24) + 1, 1000, -4}));
    EXPECT_THAT(few.meaning.labels, ElementsAre(-4, 0, 1000, 0x1p24 + 1));
    EXPECT_THAT(few.as<std::uint8_t>(), ElementsAre(2, 1, 3, 2, 0));

    std::vector<std::int32_t> ids(most_labels);
    std::ranges::generate(ids, [id = 0]() mutable { return id += 3; });
    EXPECT_EQ(stream(row_of(info, ids)).as<std::uint16_t>().back(), 65535);
    ids.push_back(1);
    EXPECT_THROW(stream(row_of(info, ids)), FileError);
}

TEST(Texels, ColoursAreLedByTheirLuminance) {
    VolumeInfo info{.channels = 3, .kind = VolumeKind::rgb};
    EXPECT_THAT(stream(row_of<std::uint8_t>(info, {255, 0, 0, 255, 0, 100})).as<std::uint8_t>(),
                ElementsAre(54, 255, 0, 0, 190, 0, 255, 100));
    info.type = VoxelType::float32;
    EXPECT_THAT(stream(row_of<float>(info, {0.2F, 0.2F, 0.2F})).as<std::uint8_t>(), ElementsAre(51, 51, 51, 51));
}

TEST(Texels, EachSlabOfALargeVolumeArrivesInItsPlace) {
    // In the second, one slice is more than a slab.
    for (const Extent& size : {Extent{130, 130, 130}, Extent{1100, 1000, 2}}) {
        const auto volume = std::make_shared<MemoryVolume>(VolumeInfo{.size = size});
        std::ranges::generate(volume->voxels<std::uint8_t>(), [i = 0]() mutable { return ++i % 251; });
        EXPECT_TRUE(std::ranges::equal(stream({.voxels = volume}).bytes, volume->bytes()));
    }
}

TEST(Texels, StreamingCanBeCancelled) {
    const Layer layer = row_of<std::uint8_t>({}, {1, 2});
    Progress progress;
    Texels texels(layer, progress);
    progress.cancel();
    std::array<std::byte, 2> buffer{};
    EXPECT_THROW(texels.stream([&](std::size_t, const VoxelRegion&) { return buffer.data(); },
                               [](std::size_t, const VoxelRegion&) {}),
                 Cancelled);
}

}  // namespace
}  // namespace raylume::test
