#include "io/write_volume.h"

#include <libdeflate.h>

#include <cmath>

#include "io/bulk/decompress.h"
#include "scene/error.h"
#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;

/// Zeros of any size, until it is asked for the slice `failing_slice`.
class Zeros final : public VoxelSource {
public:
    explicit Zeros(const Extent& size, std::int64_t failing_slice = -1)
        : info_{.size = size}, failing_slice_(failing_slice) {}
    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        if (region.first[2] == failing_slice_) throw FileError("source", "has gone");
        std::memset(out.data(), 0, out.size());
    }

private:
    VolumeInfo info_;
    std::int64_t failing_slice_;
};

class WriteVolume : public testing::TestWithParam<const char*> {
protected:
    Source written(const Source& source) {
        write_volume(*source, path, progress);
        return open(path);
    }

    ScratchFolder folder;
    std::filesystem::path path = folder / GetParam();
    Progress progress;
};

INSTANTIATE_TEST_SUITE_P(EachFormat, WriteVolume, testing::Values("größe.nrrd", "a.nii", "a.NII.gz"));

TEST_P(WriteVolume, KeepsEveryTypeAndOrientation) {
    const std::vector<VoxelType> types = types_but_half();
    std::size_t turn = 0;
    for (const glm::dmat4& matrix : all_orientations()) {
        const Volume made = random_volume(
            {.type = types[turn++ % types.size()], .size = {5, 7, 6}, .index_to_world = matrix, .anatomical = true});
        ASSERT_TRUE(same_volume(written(made), made)) << turn;
    }
}

TEST_P(WriteVolume, KeepsChannelsFramesAndColour) {
    for (const VoxelType type : {uint8, float32}) {
        for (const VolumeKind kind : {VolumeKind::scalar, VolumeKind::rgb}) {
            for (const std::int64_t frames : {1, 2}) {
                const Volume made =
                    random_volume({.type = type, .size = {5, 7, 1}, .channels = 3, .frames = frames, .kind = kind});
                const Source got = written(made);
                EXPECT_TRUE(same_volume(got, made));
                EXPECT_EQ(got->info().kind, kind);
            }
        }
    }
    const Volume large = random_volume({.type = int16, .size = {101, 90, 70}, .channels = 2, .frames = 2});
    EXPECT_TRUE(same_voxels(written(large), large));
}

TEST_P(WriteVolume, KeepsRescaledAndHalfValues) {
    const std::tuple<VoxelType, double, double> cases[] = {{uint8, 1, -1024},   {uint16, 3, -1024}, {uint32, 2, 0},
                                                           {int16, 0.125, 0.5}, {float16, 1, 0},    {float16, 2, 1}};
    for (const auto& [type, slope, intercept] : cases) {
        const Volume made = random_volume({.type = type, .size = {50, 1, 1}, .slope = slope, .intercept = intercept});
        const Source got = written(made);
        for (std::int64_t x = 0; x < 50; ++x)
            ASSERT_EQ(value_at(got, {x, 0, 0}), value_at(made, {x, 0, 0})) << name_of(type);
    }
}

TEST_P(WriteVolume, KeepsNanAndInfinity) {
    const Volume made = random_volume(float32);
    std::ranges::copy(std::array{NAN, INFINITY, -INFINITY}, made->voxels<float>().begin());
    EXPECT_TRUE(same_voxels(written(made), made));
}

TEST_P(WriteVolume, KeepsShearAFarOriginALongAxisAndTheUnit) {
    const glm::dmat4 far{{0.01, 0, 0, 0}, {0.003, 0.01, 0, 0}, {0, 0, 0.02, 0}, {700000.01, 5000000.02, 0, 1}};
    const Source got = written(random_volume({.size = {2, 2, 2}, .index_to_world = far, .length_unit = "µm"}));
    EXPECT_TRUE(placed_at(got, far, 0));
    EXPECT_EQ(got->info().length_unit, "µm");
    const Volume long_axis = random_volume({.size = {40000, 1, 2}});
    EXPECT_TRUE(same_volume(written(long_axis), long_axis));
}

TEST_P(WriteVolume, KeepsLabels) {
    const std::vector<LabelInfo> labels{{3, 0, "a <b> & \\n {}\nsizes: 1", glm::dvec3(0.1, 0.2, 1)},
                                        {1 << 25, 1, "größe"}};
    const Source got = written(
        random_volume({.type = int32, .size = {2, 2, 2}, .channels = 2, .kind = VolumeKind::labels, .labels = labels}));
    EXPECT_EQ(got->info().kind, VolumeKind::labels);
    const auto parts = [](const LabelInfo& label) {
        return std::tie(label.value, label.channel, label.name, label.colour);
    };
    EXPECT_TRUE(std::ranges::equal(got->info().labels, labels, {}, parts, parts));
}

TEST_P(WriteVolume, MayReplaceItsOwnSource) {
    const Volume made = random_volume(int16);
    EXPECT_TRUE(same_volume(written(written(made)), made));
}

TEST_P(WriteVolume, AFailureLeavesTheOlderFileAndNothingElse) {
    folder.write(GetParam(), "older");
    EXPECT_THROW(write_volume(Zeros({1024, 1024, 8}, 5), path, progress), FileError);
    progress.cancel();
    EXPECT_THROW(write_volume(Zeros({4, 4, 4}), path, progress), Cancelled);
    EXPECT_EQ(test::read_file(path), "older");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(WrittenFile, NeedsANameThatSaysTheFormat) {
    const ScratchFolder folder;
    Progress progress;
    EXPECT_THROW(write_volume(Zeros({1, 1, 1}), folder / "a.gz", progress), FileError);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(WrittenFile, NrrdKeepsWhatIsKnownOfTheChannels) {
    const ScratchFolder folder;
    Progress progress;
    const ChannelInfo channel{"DAPI", glm::dvec3(0, 0.5, 1), std::array{10.0, 200.5}};
    write_volume(
        *random_volume({.channels = 2, .spacing_known = false, .hounsfield = true, .channel_info = {{}, channel}}),
        folder / "a.nrrd", progress);
    const VolumeInfo info = open(folder / "a.nrrd")->info();
    const ChannelInfo& got = info.channel_info.at(1);
    EXPECT_EQ(std::tie(got.name, got.colour, got.window), std::tie(channel.name, channel.colour, channel.window));
    EXPECT_TRUE(info.hounsfield);
    EXPECT_FALSE(info.spacing_known);
}

TEST(WrittenFile, TheQformAloneGivesTheSamePlace) {
    const ScratchFolder folder;
    Progress progress;
    for (const glm::dmat4& matrix : all_orientations()) {
        write_volume(*random_volume({.index_to_world = matrix}), folder / "a.nii", progress);
        std::string bytes = test::read_file(folder / "a.nii");
        put<std::int16_t>(bytes, 254, 0);
        ASSERT_TRUE(placed_at(open(folder, "b.nii", bytes), matrix));
    }
}

TEST(WrittenFile, GzipIsOneMemberThatAnotherLibraryAccepts) {
    const ScratchFolder folder;
    Progress progress;
    const Volume made = random_volume({.type = int16, .size = {101, 100, 150}});
    write_volume(*made, folder / "a.nii", progress);
    write_volume(*made, folder / "a.nii.gz", progress);
    const std::string plain = test::read_file(folder / "a.nii");
    const std::string packed = test::read_file(folder / "a.nii.gz");
    std::string unpacked(plain.size(), '\0');
    libdeflate_decompressor* const decoder = libdeflate_alloc_decompressor();
    EXPECT_EQ(
        libdeflate_gzip_decompress(decoder, packed.data(), packed.size(), unpacked.data(), unpacked.size(), nullptr),
        LIBDEFLATE_SUCCESS);
    libdeflate_free_decompressor(decoder);
    EXPECT_TRUE(unpacked == plain);
}

TEST(WrittenFile, GzipPastFourGibibytesComesBackWhole) {
    const ScratchFolder folder;
    Progress progress;
    write_volume(Zeros({1024, 1024, 4097}), folder / "a.nii.gz", progress);
    EXPECT_EQ(inflate_stream(file_stream(folder / "a.nii.gz"))->skip(UINT64_MAX), 352 + (std::uint64_t{4097} << 20U));
}

}  // namespace
}  // namespace raylume::sample
