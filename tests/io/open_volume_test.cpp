#include "io/open_volume.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <locale>
#include <random>
#include <thread>

#include "io/bulk/checks.h"
#include "io/bulk/memory_limit.h"
#include "io/bulk/storage_order.h"
#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;
namespace fs = std::filesystem;

std::string nrrd_header(const Volume& volume, std::string_view encoding, std::string_view more = "") {
    return fmt::format("NRRD0004\ntype: {}\ndimension: 3\nsizes: {}\nendian: little\nencoding: {}\n{}\n",
                       name_of(volume->info().type), fmt::join(volume->info().size, " "), encoding, more);
}

class OpenVolume : public testing::Test {
protected:
    ScratchFolder folder;
    Volume volume = random_volume(int16);
    std::string bytes = stored_bytes(volume);
    std::string nrrd = nrrd_header(volume, "raw") + bytes;
};

TEST_F(OpenVolume, ContentDecidesBeforeTheName) {
    for (const char* name : {"a.nii", "a.MHA", "a.raw", "a.txt", "a"})
        EXPECT_TRUE(same_voxels(open(folder, name, nrrd), volume)) << name;
}

TEST_F(OpenVolume, AStatedLayoutYieldsOnlyToContentAndNameTogether) {
    const OpenOptions options{.raw = RawLayout{{std::ssize(nrrd), 1, 1}, uint8}};
    EXPECT_EQ(open(folder, "a.bin", nrrd, options)->info().format, "raw");
    EXPECT_EQ(open(folder, "a.nrrd", nrrd, options)->info().format, "nrrd");
}

TEST_F(OpenVolume, RefusesWhatIsNoVolume) {
    EXPECT_TRUE(refused(folder / "missing.nrrd", "No such file"));
    EXPECT_TRUE(refused(folder.write("empty.nii", ""), "empty"));
    EXPECT_TRUE(refused(folder.write("letter.txt", "Dear all"), "--raw"));
    for (const char* name : {"a.nrrd", "a.NII", "a.nii.gz", "a.hdr", "a.mha", "a.mrc", "a.vtk", "a.vti", "a.npy"}) {
        EXPECT_TRUE(refused(folder.write(name, "<html>Not Found</html>"), "not ")) << name;
    }
    EXPECT_TRUE(refused(folder.write("a.nrrd.gz", gzip(nrrd)), "unpack"));
    fs::create_directory(folder / "nothing");
    EXPECT_TRUE(refused(folder / "nothing", "folder"));
    ASSERT_EQ(::mkfifo((folder / "pipe.nrrd").c_str(), 0600), 0);
    EXPECT_TRUE(refused(folder / "pipe.nrrd", "not a regular file"));
}

TEST_F(OpenVolume, RefusesAnEndlessHeaderAndMoreThanMemoryHolds) {
    const fs::path endless = folder.write("a.nrrd", "NRRD0004\n#");
    fs::resize_file(endless, 2 * most_header_bytes);
    EXPECT_TRUE(refused(endless, "limit of 16 MiB"));
    const std::string header = replaced(nrrd_header(volume, "bzip2"), "5 7 6", "100000 100000 100000");
    EXPECT_TRUE(refused(folder.write("a.nrrd", header + "BZh9"), "GiB of memory"));
}

TEST_F(OpenVolume, SpacingReplacesTheVoxelSizeAndKeepsDirectionsAndOrigin) {
    const std::string geometry = "space: LPS\nspace directions: (0,-2,0) (3,0,4) (0,0,1)\nspace origin: (7,8,9)\n";
    const Source got =
        open(folder, "a.nrrd", nrrd_header(volume, "raw", geometry) + bytes, {.spacing = glm::dvec3(1, 10, 0.5)});
    EXPECT_TRUE(same_voxels(got, volume));
    EXPECT_TRUE(placed_at(got, {{0, -1, 0, 0}, {6, 0, 8, 0}, {0, 0, 0.5, 0}, {7, 8, 9, 1}}));
    EXPECT_TRUE(open(folder, "a.nrrd", nrrd, {.spacing = glm::dvec3(1e-9)})->info().spacing_known);
    EXPECT_TRUE(refused(folder / "a.nrrd", "above zero", {.spacing = glm::dvec3(1, 0, 1)}));
}

TEST_F(OpenVolume, JoinsGzipMembersWhereverTheyMeet) {
    std::string named = gzip(bytes.substr(0, 101));
    named[3] = 8;  // The header holds a file name.
    named.insert(10, std::string("voxels.raw") + '\0');
    const std::string members = named + gzip("") + gzip(bytes.substr(101)) + std::string(50, '\0');
    EXPECT_TRUE(same_voxels(open(folder, "a.nrrd", nrrd_header(volume, "gzip") + members), volume));

    const Volume large = random_volume({.type = uint16, .size = {150, 100, 80}});
    const std::string plain = stored_bytes(large);
    std::string file = nrrd_header(large, "gzip");
    for (std::size_t at = 0; at < plain.size(); at += 4093) file += gzip(std::string_view(plain).substr(at, 4093));
    EXPECT_TRUE(same_voxels(open(folder, "a.nrrd", file), large));
}

TEST_F(OpenVolume, NoticesAWrongChecksum) {
    std::string packed = gzip(bytes);
    packed[packed.size() - 6] ^= 1;
    EXPECT_TRUE(refused(folder.write("a.nrrd", nrrd_header(volume, "gzip") + packed), "damaged"));
}

TEST_F(OpenVolume, ReportsProgressAndCanBeCancelled) {
    const fs::path path = folder.write("a.nrrd", nrrd_header(volume, "gzip") + gzip(bytes));
    Progress progress;
    open_volume(path, {}, progress);
    EXPECT_EQ(progress.state().stage, "Reading a.nrrd");
    EXPECT_EQ(progress.state().fraction, 1);
    progress.cancel();
    EXPECT_THROW(open_volume(path, {}, progress), Cancelled);
}

TEST_F(OpenVolume, ManyThreadsReadInPlaceAndAFileThatShrinksIsAnError) {
    const Volume wide = random_volume({.type = int32, .size = {3000, 30, 3}});
    const fs::path path = folder.write("a.nrrd", nrrd_header(wide, "raw") + stored_bytes(wide));
    const Source got = open(path);
    {
        std::array<std::jthread, 4> threads;
        for (std::jthread& thread : threads) thread = std::jthread([&] { EXPECT_TRUE(same_voxels(got, wide)); });
    }
    fs::resize_file(path, 1000);
    EXPECT_THROW(value_at(got, {0, 0, 2}), FileError);
}

TEST_F(OpenVolume, AListOfFilesNeedsFewDescriptors) {
    const Volume tall = random_volume({.type = uint8, .size = {2, 2, 1500}});
    const std::string plain = stored_bytes(tall);
    for (std::size_t z = 0; z < 1500; ++z) folder.write(std::to_string(z), plain.substr(4 * z, 4));
    const fs::path header = folder.write("a.nhdr", nrrd_header(tall, "raw", "data file: %d 0 1499 1\n"));
    rlimit usual{};
    ASSERT_EQ(::getrlimit(RLIMIT_NOFILE, &usual), 0);
    const rlimit few{64, usual.rlim_max};
    ASSERT_EQ(::setrlimit(RLIMIT_NOFILE, &few), 0);
    EXPECT_NO_THROW(EXPECT_TRUE(same_voxels(open(header), tall)));
    ::setrlimit(RLIMIT_NOFILE, &usual);
}

TEST_F(OpenVolume, FindsDataBesideItsHeaderFromAnyWorkingFolder) {
    folder.write("größe 体积/daten ä.raw", bytes);
    const fs::path header =
        folder.write("größe 体积/kopf.nhdr", nrrd_header(volume, "raw", "data file: daten ä.raw\n"));
    EXPECT_TRUE(same_voxels(open(header), volume));
    EXPECT_TRUE(same_voxels(open(fs::relative(header)), volume));
}

TEST_F(OpenVolume, NumbersDoNotDependOnTheLocale) {
    struct DecimalComma : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
    };
    const fs::path path = folder.write("a.nrrd", nrrd_header(volume, "raw", "spacings: 0.878906 3.5 1\n") + bytes);
    const std::locale usual = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
    EXPECT_NO_THROW(EXPECT_TRUE(placed_at(open(path), aligned({0.878906, 3.5, 1}), 0)));
    std::locale::global(usual);
}

TEST_F(OpenVolume, SaysWhatToDoWithAFormatThatIsNotRead) {
    EXPECT_TRUE(refused(folder.write("study.ZIP", "PK"), "unpack it first"));
    EXPECT_TRUE(refused(folder.write("cells.czi", "ZISRAWFILE"), "OME-TIFF"));
    EXPECT_TRUE(same_voxels(open(folder.write("named.zip", nrrd_header(volume, "raw", "") + bytes)), volume));
}

TEST(MemoryLimit, IsAContainersWhereThatIsLess) {
    const ScratchFolder groups;
    const std::uint64_t whole = memory_limit(groups.path());
    EXPECT_GT(whole, 1U << 24U);
    groups.write("memory.max", "max\n");
    groups.write("memory/memory.limit_in_bytes", "9223372036854771712\n");
    EXPECT_EQ(memory_limit(groups.path()), whole);
    groups.write("memory/memory.limit_in_bytes", "8192\n");
    EXPECT_EQ(memory_limit(groups.path()), 8192U);
    groups.write("memory.max", "4096\n");
    EXPECT_EQ(memory_limit(groups.path()), 4096U);
}

TEST(StorageOrder, AnyRunOfAnyAxisOrderLandsInPlace) {
    const Volume made = random_volume({.type = uint16, .size = {3, 4, 2}, .channels = 2, .frames = 3});
    const StorageOrder planar = planar_order(made->info());
    std::minstd_rand random(1);
    std::string axes = "ctxyz";
    do {
        StorageOrder order;
        for (const char letter : axes) order.push_back(planar[std::string_view("xyzct").find(letter)]);
        const std::string bytes = stored_bytes(made, axes, std::endian::native);
        const auto got = std::make_shared<MemoryVolume>(made->info());
        std::ranges::fill(got->bytes(), std::byte{0});
        for (std::size_t at = 0; at < bytes.size();) {
            const std::string_view run = std::string_view(bytes).substr(at, 2 * (1 + random() % 60));
            scatter_values(order, static_cast<std::int64_t>(at / 2), std::as_bytes(std::span(run)), *got);
            at += run.size();
        }
        ASSERT_TRUE(same_voxels(got, made)) << axes;
    } while (std::ranges::next_permutation(axes).found);
}

}  // namespace
}  // namespace raylume::sample
