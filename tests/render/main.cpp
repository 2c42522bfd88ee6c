#include "tests/render/every_backend.h"

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    raylume::test::close_renderers();
    // Tells ctest that a whole back end was skipped. Looking for the word in the output would hide failures.
    constexpr int all_skipped = 77;
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    return tests.skipped_test_count() > 0 && tests.skipped_test_count() == tests.test_to_run_count() ? all_skipped
                                                                                                     : status;
}
