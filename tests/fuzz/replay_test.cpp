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
