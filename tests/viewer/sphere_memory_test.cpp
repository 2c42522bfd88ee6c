#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(SphereMemoryView, LeavesOutAModeThatCannotHoldTheSpheres) {
    const ScratchFolder folder;
    folder.write("many.json", R"({"version": 1, "spheres": [{"random": 4200, "radius": [5, 15]}]})");
    DrivenViewer viewer(folder.path(), {"many.json", "--memory", "constant"});
    EXPECT_THAT(viewer.await_log("Switched from constant memory to auto"), HasSubstr("4200 spheres do not fit"));
    EXPECT_THAT(viewer.await_log("at rest"), HasSubstr("bvh memory"));
    EXPECT_THAT(viewer.log(), Not(HasSubstr(", constant memory,")));
}

}  // namespace
}  // namespace raylume::test
