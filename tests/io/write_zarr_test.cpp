#include <atomic>
#include <cmath>
#include <limits>

#include "io/output_store.h"
#include "io/pyramid/halved_volume.h"
#include "io/pyramid/levels.h"
#include "io/write_volume.h"
#include "scene/error.h"
#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;
namespace fs = std::filesystem;

/// Calls `before` ahead of each read of another source.
class Watched final : public VoxelSource {
public:
    Watched(Source source, std::function<void(const VoxelRegion&)> before)
        : source_(std::move(source)), before_(std::move(before)) {}
    [[nodiscard]] const VolumeInfo& info() const override { return source_->info(); }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        before_(region);
        source_->read(region, out);
    }

private:
    Source source_;
    std::function<void(const VoxelRegion&)> before_;
};

template <typename Voxel>
std::vector<Voxel> halved_row(VoxelType type, const std::vector<Voxel>& row, VolumeKind kind = VolumeKind::scalar) {
    const Volume fine = random_volume({.type = type, .size = {std::ssize(row), 1, 1}, .kind = kind});
    std::ranges::copy(row, fine->voxels<Voxel>().begin());
    std::vector<Voxel> halved((row.size() + 1) / 2);
    const Extent size{std::ssize(halved), 1, 1};
    HalvedVolume(fine, size).read({.size = size}, std::as_writable_bytes(std::span(halved)));
    return halved;
}

TEST(Pyramid, HalvesTheFinestAxesFirstDownToOneBrick) {
    EXPECT_EQ(pyramid_sizes({.size = {512, 511, 100}, .index_to_world = aligned({1, 1, 4})}),
              (std::vector<Extent>{{512, 511, 100}, {256, 256, 100}, {128, 128, 100}, {64, 64, 50}}));
    EXPECT_EQ(pyramid_sizes({.size = {1024, 1024, 1}, .index_to_world = aligned({1, 1, 0.01})}),
              (std::vector<Extent>{{1024, 1024, 1}, {512, 512, 1}}));
    EXPECT_EQ(brick_size({2048, 2048, 2048}), (Extent{64, 64, 64}));
}

TEST(Pyramid, MeansWeighByShareSkipNanAndNeverOverflow) {
    EXPECT_EQ(halved_row<std::int8_t>(int8, {-90, 0, 30}), (std::vector<std::int8_t>{-60, 20}));
    constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
    EXPECT_EQ(halved_row(uint64, std::vector(7, most)), std::vector(4, most));
    constexpr double largest = std::numeric_limits<double>::max();
    EXPECT_EQ(halved_row(float64, std::vector(7, largest)), std::vector(4, largest));
    EXPECT_EQ(halved_row<Half>(float16, {{0x3C00}, {0x4200}})[0].bits, 0x4000);
    const std::vector<float> floats = halved_row<float>(float32, {NAN, 3, NAN, NAN, INFINITY, 1});
    EXPECT_EQ(floats[0], 3);
    EXPECT_TRUE(std::isnan(floats[1]));
    EXPECT_EQ(floats[2], INFINITY);
}

TEST(Pyramid, LabelsTakeTheLargestShare) {
    EXPECT_EQ(halved_row<std::int32_t>(int32, {2, 9, 4, 9, 1}, VolumeKind::labels), (std::vector{2, 4, 1}));
    EXPECT_EQ(halved_row<std::int32_t>(int32, {0, 7, 7, 0}, VolumeKind::labels), (std::vector{7, 7}));
    const Volume cube = random_volume({.size = {2, 2, 2}, .kind = VolumeKind::labels});
    std::ranges::copy(std::array<std::uint8_t, 8>{9, 9, 3, 1, 3, 8, 3, 1}, cube->voxels<std::uint8_t>().begin());
    EXPECT_EQ(value_at(std::make_shared<HalvedVolume>(cube, Extent{1, 1, 1}), {0, 0, 0}), 3);
}

class WriteZarr : public testing::Test {
protected:
    Source written(const Source& source) {
        write_volume(*source, path, progress);
        return open(path);
    }
    [[nodiscard]] std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

    ScratchFolder folder;
    fs::path path = folder / "größe.ome.Zarr";
    Progress progress;
};

TEST_F(WriteZarr, KeepsEveryTypeAndOrientationAndReplacesAnOlderStore) {
    const std::vector<glm::dmat4> matrices = all_orientations();
    std::size_t turn = 0;
    for (const VoxelType type : all_types()) {
        const Volume made = random_volume(
            {.type = type, .size = {5, 7, 6}, .channels = 2, .frames = 3, .index_to_world = matrices.at(turn)});
        ASSERT_TRUE(same_volume(written(made), made)) << name_of(type);
        turn += 4;
    }
    EXPECT_EQ(entries(), 1);
}

TEST_F(WriteZarr, ReadsEachVoxelOnceAndLeavesOutBlankChunks) {
    const Volume made = random_volume({.size = {70, 65, 66}, .channels = 2, .frames = 2});
    std::ranges::fill(made->bytes(1, 0), std::byte{0});
    std::atomic<std::int64_t> voxels = 0;
    const auto count = [&](const VoxelRegion& region) { voxels += voxel_count(region.size); };
    EXPECT_TRUE(same_volume(written(std::make_shared<Watched>(made, count)), made));
    EXPECT_EQ(voxels, 4 * voxel_count(made->info().size));
    EXPECT_EQ(progress.state().fraction, 1);
    EXPECT_TRUE(fs::exists(path / "0/1/0/1/1/1"));
    EXPECT_FALSE(fs::exists(path / "0/0/1"));
    EXPECT_FALSE(fs::exists(path / "1/0/1"));
}

TEST_F(WriteZarr, RecordsTheBoundsOfChunksUntilTheyAreRewritten) {
    const Volume made = random_volume({.type = int16, .size = {200, 64, 64}});
    const std::span<std::int16_t> voxels = made->voxels<std::int16_t>();
    for (std::size_t i = 0; i < voxels.size(); ++i)
        voxels[i] = static_cast<std::int16_t>(i % 200 / 64 == 2 ? 0 : i % 200 + 10);
    const auto bounds_along_x = [&](std::int64_t first, std::int64_t count) {
        const std::optional<StoredBounds> bounds = open(path)->known_bounds({{first, 0, 0}, {count, 64, 64}});
        return bounds ? std::vector{bounds->least, bounds->greatest} : std::vector<long double>{};
    };
    const auto are = [](long double least, long double greatest) { return std::vector{least, greatest}; };
    EXPECT_EQ(written(made)->coarser()->info().size, (Extent{100, 32, 32}));
    EXPECT_EQ(bounds_along_x(0, 65), are(10, 137));
    EXPECT_EQ(bounds_along_x(195, 1), are(202, 209));
    EXPECT_EQ(bounds_along_x(100, 50), are(0, 137));

    const fs::path row = path / "0/0/0/0/0";
    fs::copy_file(row / "3", row / "2");
    fs::last_write_time(row / "1", fs::last_write_time(row / "1") + std::chrono::seconds(2));
    fs::remove(row / "3");
    EXPECT_EQ(bounds_along_x(0, 64), are(10, 73));
    EXPECT_TRUE(bounds_along_x(64, 1).empty());
    EXPECT_TRUE(bounds_along_x(128, 1).empty());
    EXPECT_EQ(bounds_along_x(195, 1), are(0, 0));

    folder.write(path / "0/.zarray", replaced(test::read_file(path / "0/.zarray"), "<i2", "<u2"));
    EXPECT_TRUE(bounds_along_x(0, 64).empty());
}

TEST_F(WriteZarr, EveryLevelOfARampIsThatRampInTheSameBox) {
    const glm::dmat4 sheared{{0, -0.5, 0, 0}, {0.5, 0.1, 0, 0}, {0, 0, 1.1, 0}, {70, -5, 3, 1}};
    const auto ramp = [](const glm::dvec4& at) { return at.x + 2 * at.y - at.z; };
    for (const glm::dmat4& matrix : {aligned({0.5, 0.5, 1.1}, {70, -5, 3}), sheared}) {
        const Volume made = random_volume({.type = float32, .size = {259, 141, 33}, .index_to_world = matrix});
        float* voxel = made->voxels<float>().data();
        for (int z = 0; z < 33; ++z) {
            for (int y = 0; y < 141; ++y) {
                const double start = ramp(matrix * glm::dvec4(0, y, z, 1));
                const double step = ramp(matrix[0]);
                for (int x = 0; x < 259; ++x) *voxel++ = static_cast<float>(start + step * x);
            }
        }
        ASSERT_EQ(written(made)->info().series.size(), 3U);
        for (const char* name : {"1", "2"}) {
            const Source level = open(path / name);
            const VolumeInfo& info = level->info();
            const auto [width, height, depth] = info.size;
            for (const double side : {0.0, 1.0}) {
                const glm::dvec4 corner(side * glm::dvec3(width, height, depth) - 0.5, 1);
                const glm::dvec4 finest(side * glm::dvec3(259, 141, 33) - 0.5, 1);
                EXPECT_LT(glm::distance(info.index_to_world * corner, matrix * finest), 1e-9);
            }
            for (std::int64_t x = 0; x < width; ++x) {
                const Extent at{x, x % height, x % depth};
                // A voxel that is covered in part counts as constant, which shifts a mean by a little.
                ASSERT_NEAR(value_at(level, at), ramp(info.index_to_world * glm::dvec4(at[0], at[1], at[2], 1)), 0.1);
            }
        }
    }
}

TEST_F(WriteZarr, KeepsLabelsAndInventsNone) {
    const Volume made = random_volume(
        {.size = {67, 66, 65}, .kind = VolumeKind::labels, .labels = {{200, 0, "a \"größe\"", glm::dvec3(0.1, 0, 1)}}});
    for (std::uint8_t& voxel : made->voxels<std::uint8_t>()) voxel = voxel < 128 ? 10 : 200;
    const VolumeInfo info = written(made)->info();
    EXPECT_EQ(info.kind, VolumeKind::labels);
    const auto parts = [](const LabelInfo& label) { return std::tie(label.value, label.name, label.colour); };
    EXPECT_TRUE(std::ranges::equal(info.labels, made->info().labels, {}, parts, parts));
    const Source level = open(path / "1");
    std::vector<std::uint8_t> labels(static_cast<std::size_t>(voxel_count(level->info().size)));
    level->read({.size = level->info().size}, std::as_writable_bytes(std::span(labels)));
    EXPECT_EQ(std::ranges::count(labels, 10) + std::ranges::count(labels, 200), std::ssize(labels));
    EXPECT_TRUE(note_on_zarr_store(info));
}

TEST_F(WriteZarr, KeepsAllThatIsKnownAndSaysMostOfItInTheStandardWay) {
    const ChannelInfo dapi{"DAPI", glm::dvec3(0, 0.2, 1), std::array{10.0, 200.0}};
    const VolumeInfo rich{.channels = 2,
                          .index_to_world = aligned({0.5, 2, 3}, {1, -2, 7}),
                          .slope = 2,
                          .intercept = -10,
                          .anatomical = true,
                          .hounsfield = true,
                          .length_unit = "µm",
                          .channel_info = {{}, dapi}};
    const VolumeInfo plain{.channels = 3, .kind = VolumeKind::rgb, .spacing_known = false};
    const auto facts = [](const VolumeInfo& info) {
        return std::tie(info.slope, info.intercept, info.kind, info.spacing_known, info.anatomical, info.hounsfield,
                        info.length_unit, info.index_to_world);
    };
    const auto parts = [](const ChannelInfo& each) { return std::tie(each.name, each.colour, each.window); };
    for (const VolumeInfo& info : {plain, rich}) {
        const VolumeInfo got = written(random_volume(info))->info();
        EXPECT_TRUE(facts(got) == facts(info));
        EXPECT_TRUE(std::ranges::equal(got.channel_info, info.channel_info, {}, parts, parts));
    }
    EXPECT_FALSE(note_on_zarr_store(plain));

    folder.write(path / ".zattrs", replaced(test::read_file(path / ".zattrs"), "\"raylume\"", "\"other\""));
    const Source standard = open(path);
    EXPECT_TRUE(placed_at(standard, rich.index_to_world));
    EXPECT_EQ(standard->info().length_unit, "µm");
    const ChannelInfo as_stored{dapi.name, dapi.colour, std::array{10.0, 105.0}};
    EXPECT_TRUE(parts(standard->info().channel_info.at(1)) == parts(as_stored));
}

TEST_F(WriteZarr, AFailureOrCancelLeavesTheOlderStoreAndNothingElse) {
    const Volume older = random_volume(int16);
    const Volume made = random_volume(uint8, 1, 8);
    const Watched failing(made, [](const VoxelRegion& region) {
        if (region.frame == 6) throw FileError("source", "has gone");
    });
    const Watched cancelling(made, [&](const VoxelRegion& region) {
        if (region.frame == 6) progress.cancel();
    });
    EXPECT_THROW(write_volume(failing, path, progress), FileError);
    EXPECT_EQ(entries(), 0);
    write_volume(*older, path / "", progress);
    EXPECT_THROW(write_volume(failing, path, progress), FileError);
    EXPECT_THROW(write_volume(cancelling, path, progress), Cancelled);
    EXPECT_TRUE(same_volume(open(path), older));
    EXPECT_EQ(entries(), 1);
}

TEST_F(WriteZarr, ReplacesNothingButAnotherStore) {
    const Volume made = random_volume(uint8);
    const fs::path letter = folder.write("folder.zarr/letter.txt", "keep");
    const fs::path file = folder.write("file.zarr", "keep");
    for (const fs::path& taken : {letter.parent_path(), file, folder / "missing/a.zarr"})
        EXPECT_THROW(write_volume(*made, taken, progress), FileError);
    EXPECT_EQ(test::read_file(letter) + test::read_file(file), "keepkeep");

    written(made);
    fs::create_directory_symlink(path, folder / "link.zarr");
    for (const fs::path& input : {path, path / "", path / "0", path / ".zattrs", folder / "link.zarr"})
        EXPECT_THROW(check_store_output(path, input), FileError) << input;
    EXPECT_NO_THROW(check_store_output(path, file));
    write_volume(*made, folder / "link.zarr", progress);
    EXPECT_TRUE(fs::is_symlink(folder / "link.zarr"));
}

}  // namespace
}  // namespace raylume::sample
