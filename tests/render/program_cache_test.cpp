#include "render/program_cache.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

constexpr ProgramKey key{.device = "device", .driver = "driver", .options = "options", .source = "source"};

std::vector<fs::path> files_in(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

TEST(ProgramCache, ReturnsAnyBytesForTheirKeyAlone) {
    const test::ScratchFolder folder;
    const std::string binary = "\n\0\r\n\xFF binary\n"s;
    ProgramCache(folder / "not/made/yet").store(key, binary);

    const ProgramCache cache(folder / "not/made/yet");
    EXPECT_EQ(cache.load(key), binary);
    for (const auto field : {&ProgramKey::device, &ProgramKey::driver, &ProgramKey::options, &ProgramKey::source}) {
        ProgramKey other = key;
        other.*field = "newer";
        EXPECT_FALSE(cache.load(other)) << key.*field;
    }
    EXPECT_FALSE(cache.load({.device = "devic", .driver = "edriver", .options = "options", .source = "source"}));
}

TEST(ProgramCache, EveryChangedByteAndEveryCutIsAMiss) {
    const test::ScratchFolder folder;
    const ProgramCache cache(folder.path());
    cache.store(key, "a built program");
    const fs::path file = files_in(folder.path()).at(0);
    const std::string whole = test::read_file(file);
    for (std::size_t i = 0; i < whole.size(); ++i) {
        std::string changed = whole;
        changed[i] ^= 1;
        folder.write(file, changed);
        EXPECT_FALSE(cache.load(key)) << "byte " << i;
        folder.write(file, whole.substr(0, i));
        EXPECT_FALSE(cache.load(key)) << i << " bytes";
    }
    cache.store(key, "built again");
    EXPECT_EQ(cache.load(key), "built again");
    EXPECT_EQ(files_in(folder.path()).size(), 1);
}

TEST(ProgramCache, AFolderThatCannotBeWrittenIsNoError) {
    const test::ScratchFolder folder;
    for (const fs::path& place : {folder.write("a file", "") / "below it", fs::path()}) {
        const ProgramCache cache(place);
        cache.store(key, "a built program");
        EXPECT_FALSE(cache.load(key));
    }
}

TEST(ProgramCache, TheOldestProgramsMakeRoom) {
    const test::ScratchFolder folder;
    const fs::file_time_type now = fs::file_time_type::clock::now();
    for (std::size_t age = 1; age <= ProgramCache::most_programs; ++age) {
        fs::last_write_time(folder.write(std::to_string(age), "old"), now - std::chrono::hours(age));
    }
    const ProgramCache cache(folder.path());
    cache.store(key, "new");
    EXPECT_EQ(cache.load(key), "new");
    EXPECT_EQ(files_in(folder.path()).size(), ProgramCache::most_programs);
    EXPECT_FALSE(fs::exists(folder / std::to_string(ProgramCache::most_programs)));
}

}  // namespace
}  // namespace raylume
