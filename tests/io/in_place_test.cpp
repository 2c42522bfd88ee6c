#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "io/bulk/box_runs.h"
#include "io/bulk/file_volume.h"
#include "io/draft.h"
#include "io/open_volume.h"
#include "io/write_volume.h"
#include "scene/statistics.h"
#include "tests/io/dicom_samples.h"
#include "tests/io/small_budget.h"
#include "tests/io/tiff_samples.h"

namespace raylume::sample {
namespace {

namespace fs = std::filesystem;
using enum VoxelType;

std::string nrrd_of(const Extent& size, std::string_view encoding, std::string_view endian = "little") {
    return fmt::format("NRRD0004\ntype: uint16\ndimension: 3\nsizes: {}\nendian: {}\nencoding: {}\n\n",
                       fmt::join(size, " "), endian, encoding);
}

void overwrite(const fs::path& path, std::uint64_t offset, std::string_view bytes) {
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(static_cast<std::streamoff>(offset))
        << bytes;
}

TEST(FileVolume, ReadsAnyBoxInAnyOrderOfAxes) {
    const ScratchFolder folder;
    // The second has gaps that are too long to read through, and more values than are staged at once.
    for (const Extent size : {Extent{7, 5, 6}, Extent{2100, 9, 4}}) {
        const Volume volume = random_volume({.type = uint16, .size = size, .channels = 2});
        std::string axes = "cxyz";
        int form = 0;
        do {
            if (size[0] > 7 && ++form % 5 != 1) continue;
            const std::endian order = axes[1] == 'x' || axes[1] == 'y' ? std::endian::big : std::endian::little;
            const std::string bytes = stored_bytes(volume, axes + 't', order);
            const std::size_t share = bytes.size() / 2;
            StoredVoxels stored{.files = {{folder.write("a" + axes, "abc" + bytes.substr(0, share)), 3},
                                          {folder.write("b" + axes, bytes.substr(share))}},
                                .byte_order = order};
            for (const char letter : axes) {
                const std::size_t role = std::string_view("xyzc").find(letter);
                stored.order.push_back({static_cast<AxisRole>(role), role == 3 ? 2 : size.at(role)});
            }
            ASSERT_TRUE(same_in_any_box(std::make_shared<FileVolume>(volume->info(), stored), volume)) << axes;
        } while (std::ranges::next_permutation(axes).found);
    }
}

TEST(FileVolume, ReadsThroughGapsOfLessThanAPageOnly) {
    const auto calls = [](const Extent& box, std::int64_t side) {
        return BoxRuns(walks_over(box, {1, side, side * side}), 2).count();
    };
    EXPECT_EQ(calls({74, 74, 74}, 1024), 74);
    EXPECT_EQ(calls({74, 74, 74}, 8192), 74 * 74);
    EXPECT_EQ(calls({512, 512, 4}, 512), 1);
}

TEST(FileVolume, ThatShrinksGivesAnErrorAndNoHole) {
    const ScratchFolder folder;
    const fs::path path = folder.write("a_4096x64x64_uint16.raw", "");
    fs::resize_file(path, 32 << 20);
    const Source got = open(path);
    fs::resize_file(path, 1 << 20);
    const VoxelRegion lost{{100, 0, 10}, {50, 50, 50}};
    EXPECT_THROW(voxels_in(got, lost), FileError);
    EXPECT_FALSE(got->known_bounds(lost));
}

TEST(FileVolume, KnowsTheHolesOfASparseFileAndReachesItsLastVoxel) {
    const ScratchFolder folder;
    const Extent size{2048, 1024, 1025};
    const fs::path path = folder.write("sparse", "");
    fs::resize_file(path, static_cast<std::uint64_t>(voxel_count(size)));
    const std::array<Extent, 2> marks{{{2047, 1023, 1024}, {700, 300, 500}}};
    for (const auto& [x, y, z] : marks) overwrite(path, static_cast<std::uint64_t>((z * 1024 + y) * 2048 + x), "\7");
    const VolumeInfo info{.size = size};
    const Source got = std::make_shared<FileVolume>(info, StoredVoxels{{{path}}, planar_order(info)});
    EXPECT_EQ(voxels_in(got, {{1974, 950, 951}, {74, 74, 74}}).back(), std::byte{7});

    std::mt19937 random;
    for (int i = 0; i < 2000; ++i) {
        const VoxelRegion box = random_box(info, random);
        const auto holds = [&](const Extent& mark) {
            return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](unsigned axis) {
                return mark.at(axis) >= box.first.at(axis) && mark.at(axis) < box.first.at(axis) + box.size.at(axis);
            });
        };
        ASSERT_FALSE(std::ranges::any_of(marks, holds) && got->known_bounds(box));
    }
    if (InputFile(path).filled_stretches().front().begin == 0) GTEST_SKIP() << "this file system has no holes";
    const std::optional<StoredBounds> beside = got->known_bounds({{0, 600, 0}, {2048, 100, 1000}});
    ASSERT_TRUE(beside);
    EXPECT_EQ(beside->least, 0);
    EXPECT_EQ(beside->greatest, 0);
}

TEST(Unpacking, PastTheBudgetGoesIntoAFileWithoutAName) {
    const ScratchFolder folder;
    const Extent size{40, 30, 20};
    const Volume volume = random_volume({.type = uint16, .size = size});
    std::ranges::fill(volume->bytes().first(20000), std::byte{0});
    const std::string big = stored_bytes(volume, "xyzct", std::endian::big);
    const std::string vti = fmt::format(
        R"(<VTKFile type="ImageData"><ImageData><Piece Extent="0 39 0 29 0 19"><PointData><DataArray type="UInt16" )"
        R"(format="ascii">{}</DataArray></PointData></Piece></ImageData></VTKFile>)",
        stored_text(volume));
    for (const std::string& bytes :
         {nrrd_of(size, "gzip", "big") + gzip(big.substr(0, 30001)) + gzip(big.substr(30001)),
          nrrd_of(size, "ascii") + stored_text(volume), vti}) {
        const SmallBudget budget(4096);
        const Source got = open(folder, "a", bytes);
        fs::remove(folder / "a");
        EXPECT_TRUE(same_voxels(got, volume));
        ASSERT_TRUE(budget.used_the_disk());
        EXPECT_TRUE(fs::is_empty(budget.cache / "raylume"));
    }
}

TEST(Unpacking, CountsTheVolumesThatAreOpenAlready) {
    const ScratchFolder folder;
    const SmallBudget budget(100000);
    const Extent size{40, 30, 20};
    const fs::path path = folder.write("a", nrrd_of(size, "gzip") + gzip(std::string(48000, 'a')));
    open(path);
    const Source second = open(path);
    EXPECT_FALSE(budget.used_the_disk());
    open(path);
    EXPECT_TRUE(budget.used_the_disk());
}

TEST(Unpacking, RefusesACutStreamABombAndAFolderThatCannotBeWritten) {
    const ScratchFolder folder;
    const SmallBudget budget(4096);
    const Extent size{40, 30, 20};
    const std::string whole = nrrd_of(size, "gzip") + gzip(stored_bytes(random_volume({.type = uint16, .size = size})));
    EXPECT_TRUE(refused(folder.write("cut", whole.substr(0, whole.size() / 2)), "truncated"));
    EXPECT_TRUE(refused(folder.write("bomb", nrrd_of({20000, 20000, 20000}, "bzip2") + "BZh9"), "unpack it first"));
    fs::remove_all(budget.cache / "raylume");
    budget.cache.write("raylume", "a file");
    EXPECT_TRUE(refused(folder.write("whole", whole), "XDG_CACHE_HOME"));
}

TEST(TiffOnDemand, GivesAnyBoxOfEveryLayout) {
    const ScratchFolder folder;
    for (int layout = 0; layout < 12; ++layout) {
        const std::int64_t samples = layout % 3 == 0 ? 1 : 3;
        const Volume volume = random_volume({.type = uint16, .size = {37, 35, 4}, .channels = samples});
        const TiffStyle style{.mode = layout % 2 == 0 ? "wl8" : "wb",
                              .compression = layout < 6 ? COMPRESSION_NONE : COMPRESSION_ADOBE_DEFLATE,
                              .tiled = layout % 6 >= 3,
                              .planar = layout % 3 == 2};
        const fs::path path = write_tiff(folder / "a.tif", pages_of(volume, "czt", samples), style);
        const SmallBudget budget(4096);
        ASSERT_TRUE(same_in_any_box(open(path), volume)) << layout;
        EXPECT_EQ(budget.used_the_disk(), layout >= 6) << layout;
    }
}

TEST(TiffOnDemand, JoinsSeveralPiecesOfAPage) {
    const ScratchFolder folder;
    const Volume volume = random_volume({.type = float64, .size = {300, 150, 3}});
    for (const bool tiled : {false, true}) {
        const fs::path path =
            write_tiff(folder / "a.tif", pages_of(volume), {.compression = COMPRESSION_PACKBITS, .tiled = tiled});
        for (const bool room_for_all : {false, true}) {
            const SmallBudget budget(room_for_all ? 4000000 : 1000000);
            ASSERT_TRUE(same_in_any_box(open(path), volume)) << tiled << room_for_all;
            EXPECT_NE(budget.used_the_disk(), room_for_all);
        }
    }
}

TEST(TiffOnDemand, DecodesAWidePageOnceForAllRowsOfBricks) {
    const ScratchFolder folder;
    const Volume volume = random_volume({.size = {100, 100, 20}});
    const fs::path path = write_tiff(folder / "a.tif", pages_of(volume), {.compression = COMPRESSION_PACKBITS});
    const SmallBudget budget(100000);
    const Source got = open(path);
    Progress progress;
    EXPECT_EQ(exact_statistics(*got, progress).mean, exact_statistics(*volume, progress).mean);
    EXPECT_FALSE(budget.used_the_disk());

    voxels_in(got, {{}, {10, 10, 20}});
    fs::remove(path);
    EXPECT_TRUE(same_voxels(got, volume));
}

TEST(TiffOnDemand, NamesTheDamagedPage) {
    const ScratchFolder folder;
    const Volume volume = random_volume({.size = {40, 16, 5}});
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_ADOBE_DEFLATE}) {
        const fs::path path = write_tiff(folder / "a.tif", pages_of(volume), {.compression = compression});
        TIFF* file = TIFFOpen(path.c_str(), "r");
        TIFFSetDirectory(file, 3);
        const std::uint64_t strip = TIFFGetStrileOffset(file, 0);
        TIFFClose(file);
        overwrite(path, strip, "damage");
        if (compression != COMPRESSION_NONE) {
            EXPECT_TRUE(refused(path, "page 4: "));
        }
        const SmallBudget budget(1024);
        const Source got = open(path);
        if (compression == COMPRESSION_NONE) fs::resize_file(path, strip);
        EXPECT_TRUE(fails_at(got, {0, 0, 3}, "a.tif: page 4: "));
        EXPECT_EQ(value_at(got, {5, 5, 2}), value_at(volume, {5, 5, 2}));
    }
}

TEST(TiffOnDemand, OffersTheLevelsThatHangOffItsPages) {
    const ScratchFolder folder;
    const std::array levels{random_volume({.size = {64, 48, 3}}), random_volume({.size = {32, 24, 3}}),
                            random_volume({.size = {16, 12, 3}})};
    std::vector<Volume> pages;
    for (std::int64_t z = 0; z < 3; ++z) {
        for (const Volume& level : levels) pages.push_back(slice_of(level, z));
    }
    const auto link_levels = [](TIFF* file, std::size_t page) {
        std::array<std::uint64_t, 2> offsets{};
        page % 3 == 0 ? TIFFSetField(file, TIFFTAG_SUBIFD, 2, offsets.data())
                      : TIFFSetField(file, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    };
    const std::string xml = R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image><Pixels )"
                            R"(SizeX="64" SizeY="48" SizeZ="3"/></Image></OME>)";
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
        Source got =
            open(write_tiff(folder / "a.ome.tif", pages,
                            {.compression = compression, .tiled = true, .description = xml, .more_tags = link_levels}));
        const Box box = got->info().bounds(0.5);
        for (const Volume& level : levels) {
            ASSERT_TRUE(got);
            EXPECT_TRUE(same_voxels(got, level));
            EXPECT_EQ(got->info().bounds(0.5).low, box.low);
            EXPECT_EQ(got->info().bounds(0.5).high, box.high);
            got = got->coarser();
        }
        EXPECT_FALSE(got);
    }
}

TEST(DicomOnDemand, ReadsSliceBySlice) {
    const Volume volume = random_volume({.type = int16, .size = {12, 10, 9}, .frames = 2});
    for (const std::string& syntax : {dicom::explicit_vr, dicom::deflated}) {
        const ScratchFolder folder;
        for (std::int64_t i = 0; i < 18; ++i) {
            folder.write(fmt::format("IM{}", i), dicom::file_bytes(dicom::picture(volume, i % 9, i / 9), syntax));
        }
        const SmallBudget budget(1024);
        EXPECT_TRUE(same_in_any_box(open(folder.path()), volume));
        const Source got = open(folder.path());
        fs::remove(folder / "IM4");
        EXPECT_TRUE(fails_at(got, {0, 0, 4}, "IM4"));
    }
}

TEST(DicomOnDemand, UnpacksOnlyADeflatedFileOfManyFrames) {
    const Volume volume = random_volume({.type = uint16, .size = {12, 10, 9}});
    for (const std::string& syntax : {dicom::explicit_vr, dicom::deflated}) {
        const ScratchFolder folder;
        const SmallBudget budget(1024);
        const Source got = open(folder, "all", dicom::file_bytes(dicom::multi_frame(volume), syntax));
        EXPECT_EQ(budget.used_the_disk(), syntax == dicom::deflated);
        EXPECT_TRUE(same_in_any_box(got, volume));
    }
}

TEST(Converting, WithATinyBudgetGivesTheSameVoxels) {
    const ScratchFolder folder;
    const Volume volume = random_volume({.type = uint16, .size = {130, 70, 5}});
    const fs::path input = write_tiff(folder / "a.tif", pages_of(volume), {.compression = COMPRESSION_PACKBITS});
    const SmallBudget budget(4096);
    for (const char* name : {"a.ome.zarr", "a.nrrd", "a.nii.gz"}) {
        Progress progress;
        write_volume(*open(input), folder / name, progress);
        EXPECT_TRUE(same_voxels(open(folder / name), volume)) << name;
    }
}

TEST(Drafts, ThatWereAbandonedAreClearedAwayAndNoOthers) {
    for (const char* output : {"a.ome.zarr", "a.nrrd"}) {
        const ScratchFolder folder;
        const Draft live_folder(folder / "b", Draft::Kind::folder, "b");
        const Draft live_file(folder / "c", Draft::Kind::file, "c");
        const fs::path abandoned_folder = Draft(folder / "d", Draft::Kind::folder, "d").path();
        const fs::path abandoned_file = Draft(folder / "e", Draft::Kind::file, "e").path();
        const fs::path link = Draft(folder / "f", Draft::Kind::file, "f").path();
        folder.write(abandoned_folder / "0/0", "a chunk");
        folder.write(abandoned_file, "half a picture");
        fs::create_directory_symlink(folder.write("kept/file", "").parent_path(), link);
        std::string other_computers = abandoned_file.filename();
        other_computers[9] = other_computers[9] == '0' ? '1' : '0';
        const std::array kept{live_folder.path(), live_file.path(), link / "file", folder.write(other_computers, ""),
                              folder.write(draft_name_beside(folder / "g"), "")};

        Progress progress;
        write_volume(*random_volume(uint8), folder / output, progress);
        EXPECT_FALSE(fs::exists(abandoned_folder));
        EXPECT_FALSE(fs::exists(abandoned_file));
        for (const fs::path& path : kept) EXPECT_TRUE(fs::exists(path)) << path;
    }
}

}  // namespace
}  // namespace raylume::sample
