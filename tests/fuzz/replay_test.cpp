// What fuzzing has found stays fixed. See docs/testing.md.
#include <gtest/gtest.h>

#include "scene/host_budget.h"
#include "tests/fuzz/bundle.h"
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace raylume::fuzz {
namespace {

TEST(Fuzzing, ABundleHoldsArgumentsAndFilesThatStayInTheirFolder) {
    const Bundle bundle("a=1\nb=2\n==> d/one <==\n1\n\n==> ../two <==\n2\n==> /three <==\n3\n==> four <==\n");
    EXPECT_EQ(bundle.arguments, (std::vector<std::string_view>{"a=1", "b=2"}));
    ASSERT_EQ(bundle.files.size(), 2U);
    const test::ScratchFolder folder;
    bundle.unpack(folder.path());
    EXPECT_EQ(test::read_file(folder / "d/one"), "1\n");
    EXPECT_TRUE(std::filesystem::is_empty(folder / "four"));
}

/// Its file is that target's seed.
TEST(Fuzzing, ThePyramidTargetReadsAWholeEntryAndRefusesAChangedOne) {
    const test::ScratchFolder folder;
    const std::filesystem::path entry = folder / "seed.pyramid";
    TileStore tiles(fuzzed_pyramid_shape(), 1, entry);
    const std::array<std::byte, 64> voxels{std::byte{7}};
    tiles.add(1, {}, voxels);
    tiles.add_constant(2, {}, voxels.data());
    tiles.publish(fuzzed_pyramid_identity);

    const Target& target = *target_named("pyramid");
    EXPECT_NO_THROW(target.use({.file = entry}));
    const std::filesystem::path changed = folder.write("changed.pyramid", test::read_file(entry).replace(0, 1, "8"));
    EXPECT_THROW(target.use({.file = changed}), TileFailure);
}

/// Each is named TARGET-WHAT.
TEST(Fuzzing, RegressionsAreReadOrRefused) {
    set_host_budget(fuzzing_budget);
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(RAYLUME_REGRESSIONS)) {
        const std::string name = entry.path().filename().string();
        const Target* target = target_named(name.substr(0, name.find('-')));
        ASSERT_NE(target, nullptr) << name;
        const test::ScratchFolder folder;
        EXPECT_NO_THROW(EXPECT_TRUE(run(*target, test::read_file(entry.path()), folder.path())) << name) << name;
        ++count;
    }
    EXPECT_GT(count, 0);
    set_host_budget({});
}

}  // namespace
}  // namespace raylume::fuzz
