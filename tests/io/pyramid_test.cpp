#include "scene/pyramid.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <random>
#include <set>
#include <thread>

#include "io/pyramid/with_pyramid.h"
#include "scene/error.h"
#include "scene/forwarding_volume.h"
#include "scene/halved_volume.h"
#include "scene/host_limits.h"
#include "scene/region_buffer.h"
#include "scene/stored_bounds.h"
#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {

using enum VoxelType;
using namespace std::chrono_literals;
namespace fs = std::filesystem;
using Bytes = std::vector<std::uint8_t>;

/// Counts the voxels that are read, and lets a test hold reads up or make them fail.
class Observed final : public ForwardingVolume {
public:
    using ForwardingVolume::ForwardingVolume;

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        if (before) before(region);
        voxels += voxel_count(region.size);
        source()->read(region, out);
    }
    bool read_quickly(const VoxelRegion& region, std::span<std::byte> out) const override {
        read(region, out);
        return true;
    }

    std::function<void(const VoxelRegion&)> before;
    mutable std::atomic<std::int64_t> voxels = 0;
};

/// Ones, but for a cube of twos in the first corner. It may say so.
class Corner final : public VoxelSource {
public:
    Corner(std::int64_t side, std::int64_t corner, bool tells)
        : info_{.size = {side, side, side}}, corner_{.size = {corner, corner, corner}}, tells_(tells) {}

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        std::memset(out.data(), 1, out.size());
        constexpr std::byte two{2};
        RegionBuffer{region, 1, out.data()}.fill(overlap_of(region, corner_), &two);
    }
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        if (!tells_) return std::nullopt;
        return StoredBounds{1, voxel_count(overlap_of(region, corner_).size) > 0 ? 2.0L : 1.0L};
    }

private:
    VolumeInfo info_;
    VoxelRegion corner_;
    bool tells_;
};

Bytes voxels_of(const Source& level, std::int64_t channel = 0) {
    Bytes bytes(static_cast<std::size_t>(voxel_count(level->info().size)) * size_of(level->info().type));
    level->read({{}, level->info().size, channel}, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

struct Quick {
    Bytes voxels;
    bool exact = false;
};

Quick quickly(const Source& level, std::int64_t channel = 0) {
    Quick got{Bytes(static_cast<std::size_t>(voxel_count(level->info().size)) * size_of(level->info().type))};
    got.exact = level->read_quickly({{}, level->info().size, channel}, std::as_writable_bytes(std::span(got.voxels)));
    return got;
}

TEST(Levels, HalveEachAxisOrNotAndFillTheSameBoxDownToTheTop) {
    std::mt19937 random(1);
    for (int turn = 0; turn < 50; ++turn) {
        const auto side = [&] { return static_cast<std::int64_t>(random() % 40 + 1); };
        const auto step = [&] { return std::exp2(static_cast<double>(random() % 80) / 10 - 4); };
        const Source volume = std::make_shared<MemoryVolume>(
            VolumeInfo{.size = {side(), side(), side()}, .index_to_world = aligned({step(), step(), step()})});
        const Levels levels = levels_of(volume, 8);
        for (std::size_t i = 0; i < levels.size(); ++i) {
            const VolumeInfo& info = levels[i]->info();
            EXPECT_EQ(std::ranges::max(info.size) <= 8, i + 1 == levels.size());
            EXPECT_LT(glm::distance(info.bounds(0.5).high, volume->info().bounds(0.5).high), 1e-9);
            EXPECT_LT(glm::distance(info.bounds(0.5).low, volume->info().bounds(0.5).low), 1e-9);
            for (std::size_t axis = 0; i > 0 && axis < 3; ++axis) {
                const std::int64_t before = levels[i - 1]->info().size.at(axis);
                EXPECT_THAT(info.size.at(axis), testing::AnyOf(before, (before + 1) / 2));
            }
        }
    }
}

TEST(Levels, HoldTheMeansOfEveryType) {
    for (const VoxelType type : all_types()) {
        const Volume made = random_volume({.type = type, .size = {38, 4, 2}});
        const Source half = std::make_shared<HalvedVolume>(made, Extent{19, 2, 1});
        for_each_place({.size = {19, 2, 1}}, [&](const Extent& at) {
            double mean = 0;
            double largest = 0;
            for_each_place({{2 * at[0], 2 * at[1], 0}, {2, 2, 2}}, [&](const Extent& fine) {
                mean += value_at(made, fine) / 8;
                largest = std::max(largest, std::abs(value_at(made, fine)));
            });
            const double allowed = is_integer(type) ? 0.5 + largest * 1e-14 : largest * (type == float16 ? 1e-3 : 1e-6);
            EXPECT_NEAR(value_at(half, at), mean, allowed) << name_of(type);
        });
    }
}

TEST(Levels, OfAHugeVolumeReadLittleAtATimeAndNothingThatIsKnown) {
    const auto sparse = std::make_shared<Observed>(std::make_shared<Corner>(16384, 100, true));
    sparse->before = [](const VoxelRegion& region) { EXPECT_LE(voxel_count(region.size), 2 << 20); };
    const Levels levels = levels_of(sparse, 256);
    ASSERT_EQ(levels.size(), 7U);
    Bytes row(256);
    levels.back()->read({.size = {256, 1, 1}}, std::as_writable_bytes(std::span(row)));
    EXPECT_EQ(row[0], 2);
    EXPECT_EQ(std::count(row.begin() + 2, row.end(), 1), 254);
    EXPECT_LT(sparse->voxels, 16384 * 64 * 64 / 4);

    const auto dense = std::make_shared<Observed>(std::make_shared<Corner>(1 << 20, 1 << 19, false));
    const Quick top = quickly(levels_of(dense, 8).back());
    EXPECT_TRUE(top.exact);
    EXPECT_EQ(std::ranges::count(top.voxels, 2), 64);
    EXPECT_EQ(dense->voxels, 512);
}

TEST(StoredBounds, AreThoseOfTheFiniteValues) {
    constexpr float endless = std::numeric_limits<float>::infinity();
    const std::array values{-endless, -2.5F, std::nanf(""), -1.0F, 7.0F, endless};
    const auto of = [&](std::int64_t first, std::int64_t count) {
        const StoredBounds bounds = bounds_of({{first, 0, 0}, {count, 1, 1}}, {.size = {6, 1, 1}},
                                              std::as_bytes(std::span(values)).data(), float32);
        return std::tuple<float, float, bool>(bounds.least, bounds.greatest, bounds.has_gaps);
    };
    EXPECT_EQ(of(0, 4), std::tuple(-2.5F, -1.0F, true));
    EXPECT_EQ(of(3, 2), std::tuple(-1.0F, 7.0F, false));
    EXPECT_EQ(of(5, 1), std::tuple(endless, -endless, true));
}

class PyramidCache : public testing::Test {
protected:
    PyramidCache() {
        if (const char* outer = std::getenv("XDG_CACHE_HOME")) outer_cache = outer;
        setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
    }
    ~PyramidCache() override {
        outer_cache ? setenv("XDG_CACHE_HOME", outer_cache->c_str(), 1) : unsetenv("XDG_CACHE_HOME");
        unsetenv("RAYLUME_PYRAMID_CACHE_MIB");
    }

    /// As if `file` had been opened and held `made`. Returns level 1.
    Source opened(const std::function<void(const VoxelRegion&)>& before = {}) {
        observed = std::make_shared<Observed>(made);
        observed->before = before;
        volume = with_pyramid(observed, {Probe(file), {}, made->info(), {}, std::chrono::system_clock::now()}, 1 << 18);
        return volume->coarser();
    }

    static Bytes built(const Source& level, std::int64_t channel = 0) {
        quickly(level, channel);
        while (level->share_built() < 1) std::this_thread::sleep_for(1ms);
        const Quick got = quickly(level, channel);
        EXPECT_TRUE(got.exact);
        return got.voxels;
    }

    [[nodiscard]] Bytes expected(std::int64_t channel = 0) const { return voxels_of(levels_of(made, 8)[1], channel); }

    [[nodiscard]] std::vector<fs::path> entries() const {
        std::error_code ignored;
        return {fs::directory_iterator(cache / "raylume/pyramids", ignored), {}};
    }

    std::optional<std::string> outer_cache;
    ScratchFolder cache;
    ScratchFolder folder;
    fs::path file = folder.write("scan.raw", "voxels");
    Volume made = random_volume({.size = {131, 66, 35}, .channels = 2});
    std::shared_ptr<Observed> observed;
    Source volume;
};

TEST_F(PyramidCache, IsBuiltOnlyForAQuickReadAndThenFoundAtOnce) {
    const Source level = opened();
    EXPECT_EQ(voxels_of(level, 1), expected(1));
    EXPECT_EQ(level->share_built(), 1);
    EXPECT_TRUE(entries().empty());

    EXPECT_EQ(built(opened([](const VoxelRegion& region) { EXPECT_EQ(region.channel, 1); }), 1), expected(1));
    EXPECT_EQ(entries().size(), 1U);

    const Quick again = quickly(opened(), 1);
    EXPECT_TRUE(again.exact);
    EXPECT_EQ(again.voxels, expected(1));
    EXPECT_EQ(observed->voxels, 0);
    EXPECT_EQ(built(opened()), expected());
    EXPECT_EQ(entries().size(), 2U);
}

TEST_F(PyramidCache, KnowsTheBoundsOfTheSource) {
    std::ranges::fill(made->bytes(), std::byte{9});
    made->bytes()[100] = std::byte{200};
    built(opened());
    const std::optional<StoredBounds> even = volume->known_bounds({.size = {96, 66, 35}});
    const std::optional<StoredBounds> all = volume->known_bounds({.size = made->info().size});
    ASSERT_TRUE(even && all);
    EXPECT_TRUE(even->least == 9 && even->greatest == 9 && all->least == 9 && all->greatest == 200);
    EXPECT_FALSE(volume->known_bounds({{}, {1, 1, 1}, 1}));
}

TEST_F(PyramidCache, GivesPointSamplesMeanwhileAndLeavesNothingIfClosed) {
    std::atomic<bool> held = false;
    std::atomic<bool> closing = false;
    Source level = opened([&](const VoxelRegion& region) {
        if (region.size[1] == 1) return;
        held = true;
        while (!closing) std::this_thread::sleep_for(1ms);
        throw Cancelled();
    });
    quickly(level);
    while (!held) std::this_thread::sleep_for(1ms);
    const Quick rough = quickly(level);
    EXPECT_FALSE(rough.exact);
    EXPECT_THAT(volume->share_built(), testing::AllOf(testing::Gt(0), testing::Lt(1)));
    EXPECT_EQ(rough.voxels.at((8 * 33 + 5) * 66 + 3), value_at(made, {6, 11, 16}));
    EXPECT_THAT(entries(), testing::Each(testing::Property(&fs::path::extension, testing::Ne(".pyramid"))));
    closing = true;
    level.reset();
    volume.reset();
    EXPECT_TRUE(entries().empty());
}

TEST_F(PyramidCache, MayBeBuiltTwiceAtOnce) {
    const Source first = opened();
    const Source second = opened();
    quickly(first);
    EXPECT_EQ(built(second), expected());
    EXPECT_EQ(built(first), expected());
    EXPECT_EQ(entries().size(), 1U);
}

TEST_F(PyramidCache, IsNotTakenForAChangedFile) {
    built(opened());
    std::ranges::reverse(made->bytes());
    folder.write("scan.raw", "other voxels");
    EXPECT_EQ(built(opened()), expected());
    EXPECT_EQ(entries().size(), 2U);

    const Source level = opened();
    std::this_thread::sleep_for(20ms);  // Files' times are coarse.
    folder.write("scan.raw", "changed while open");
    built(level);
    EXPECT_EQ(entries().size(), 2U);
}

TEST_F(PyramidCache, IsRebuiltIfDamaged) {
    built(opened());
    const fs::path entry = entries().at(0);
    const std::string sound = test::read_file(entry);
    for (const std::size_t place : {std::size_t{5}, sound.size() - 300, sound.size() - 6}) {
        std::string damaged = sound;
        damaged[place] ^= 1;
        folder.write(entry, place == sound.size() - 6 ? damaged.substr(0, 9) : damaged);
        EXPECT_EQ(built(opened()), expected());
        EXPECT_GT(observed->voxels, 0);
        EXPECT_EQ(quickly(opened()).voxels, expected());
        EXPECT_EQ(observed->voxels, 0);
    }
}

TEST_F(PyramidCache, ServesFromMemoryIfTheDiskIsFullOrCannotBeWritten) {
    rlimit usual{};
    ::getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{1000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &small);
    const Bytes got = built(opened());
    ::setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(got, expected());
    EXPECT_TRUE(entries().empty());

    setenv("XDG_CACHE_HOME", file.c_str(), 1);
    const Source level = opened();
    EXPECT_EQ(built(level), expected());
    observed->voxels = 0;
    quickly(level);
    EXPECT_EQ(observed->voxels, 0);
}

TEST_F(PyramidCache, DropsItsOwnLeastRecentlyUsedEntriesAndNothingElse) {
    setenv("RAYLUME_PYRAMID_CACHE_MIB", "1", 1);
    built(opened());
    const fs::path used = entries().at(0);
    const auto aged = [&](const fs::path& name, int hours, std::size_t bytes) {
        fs::path path = used.parent_path() / name;
        if (bytes > 0) cache.write(path, std::string(bytes, 'x'));
        fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
        return path;
    };
    aged(used, 9, 0);
    const fs::path oldest = aged("00000000000000aa.pyramid", 2, 600'000);
    const fs::path newer = aged("00000000000000bb.pyramid", 1, 600'000);
    const fs::path foreign = aged("holiday.pyramid", 99, 2'000'000);
    quickly(opened());
    built(opened(), 1);
    EXPECT_FALSE(fs::exists(oldest));
    EXPECT_THAT(entries(), testing::IsSupersetOf({used, newer, foreign}));
    EXPECT_EQ(entries().size(), 4U);
}

TEST_F(PyramidCache, KeepsAllButWhatCannotBeReadAndIsThenNotSaved) {
    made = random_volume({.size = {260, 130, 68}});
    const Source level = opened([](const VoxelRegion& region) {
        if (region.first == Extent{}) throw FileError("chunk-7", "is damaged");
    });
    Bytes got = built(level->coarser());
    Bytes whole = voxels_of(levels_of(made, 8)[2]);
    EXPECT_EQ(got[0], 0);
    for (Bytes* voxels : {&got, &whole}) {
        constexpr std::byte zero{};
        RegionBuffer{{.size = {65, 33, 17}}, 1, reinterpret_cast<std::byte*>(voxels->data())}.fill(
            {.size = {10, 10, 10}}, &zero);
    }
    EXPECT_EQ(got, whole);
    EXPECT_THAT([&] { quickly(level); }, testing::ThrowsMessage<FileError>(testing::HasSubstr("chunk-7")));
    volume.reset();
    EXPECT_THAT(entries(), testing::Each(testing::Property(&fs::path::extension, testing::Ne(".pyramid"))));
}

TEST_F(PyramidCache, InventsNoLabelInAVolumeThatIsOnlyDrawnAsLabels) {
    for (std::uint8_t& voxel : made->voxels<std::uint8_t>()) voxel = voxel < 128 ? 10 : 200;
    built(opened());
    for (const Source& source : {volume, Source(made)}) {
        for (const Source& level : levels_of(source, 8, VolumeKind::labels)) {
            const Bytes labels = built(level);
            EXPECT_THAT(std::set(labels.begin(), labels.end()), testing::IsSubsetOf({10, 200}));
        }
    }
    EXPECT_EQ(entries().size(), 2U);
}

TEST_F(PyramidCache, FollowsTheDataFileOfAHeaderAndANewSpacing) {
    const fs::path header = folder.write(
        "big.nhdr", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 260 256 256\nencoding: raw\ndata file: scan.raw\n");
    for (const char value : {'\x10', '\x20'}) {
        folder.write("scan.raw", std::string(std::size_t{260} * 256 * 8, value));
        fs::resize_file(file, std::uintmax_t{260} * 256 * 256);
        std::this_thread::sleep_for(20ms);
        const Source level = open(header, {.spacing = glm::dvec3(2)})->coarser();
        EXPECT_TRUE(placed_at(level, aligned({4, 4, 4}, {1, 1, 1})));
        EXPECT_EQ(built(level->coarser()).front(), value);
    }
    EXPECT_EQ(entries().size(), 2U);
}

TEST(GroupLimits, AreTheTightestOfNestedGroupsInEitherVersion) {
    const ScratchFolder mounts;
    const auto limits = [&](const char* membership) {
        const GroupLimits read = read_group_limits(mounts.path(), mounts.write("own", membership));
        return fmt::format("{} {}", read.memory_bytes.value_or(0), read.cores.value_or(0));
    };
    mounts.write("user.slice/memory.max", "5000\n");
    mounts.write("user.slice/cpu.max", "max 100000\n");
    mounts.write("user.slice/a:b.scope/memory.max", "max\n");
    mounts.write("user.slice/a:b.scope/cpu.max", "250000 100000\n");
    mounts.write("memory/slurm/job/memory.limit_in_bytes", "7000\n");
    mounts.write("memory/slurm/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    mounts.write("cpu/slurm/cpu.cfs_quota_us", "-1\n");
    mounts.write("cpu/slurm/job/cpu.cfs_quota_us", "150000\n");
    mounts.write("cpu/slurm/job/cpu.cfs_period_us", "50000\n");
    EXPECT_EQ(limits("0::/user.slice/a:b.scope\n"), "5000 2.5");
    EXPECT_EQ(limits("5:cpuset:/\n4:memory:/slurm/job/step\n2:cpu,cpuacct:/slurm/job\n1:name=systemd:/user.slice\n"),
              "7000 3");
    EXPECT_EQ(limits("0::/elsewhere\n"), "0 0");
}

}  // namespace
}  // namespace raylume::sample
