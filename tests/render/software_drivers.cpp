// Mesa's and PoCL's drivers spend far longer on compiling the tests' kernels than on their small pictures.
#include <gtest/gtest.h>

#include <cstdlib>

namespace raylume::test {
namespace {

class QuickCompilers : public testing::Environment {
public:
    void SetUp() override {
        constexpr int unless_set = 0;
        setenv("GALLIVM_PERF", "nopt", unless_set);
        setenv("LP_NATIVE_VECTOR_WIDTH", "128", unless_set);
        setenv("POCL_WORK_GROUP_METHOD", "loops", unless_set);
        setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", unless_set);
    }
};

[[maybe_unused]] const testing::Environment* const quick_compilers =
    testing::AddGlobalTestEnvironment(new QuickCompilers);

}  // namespace
}  // namespace raylume::test
