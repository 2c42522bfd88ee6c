#include "tests/viewer/job.h"

#include <fmt/format.h>

#include <cstdlib>

namespace raylume::test {

DrivenViewer& Job::start(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--size", "1280x720", "--ui-scale", std::to_string(GetParam())});
    return viewer_.emplace(folder.path(), arguments);
}

void Job::step_done(std::string_view name) {
    if (std::getenv("RAYLUME_TEST_SHOTS") == nullptr) return;
    viewer_->await_sleep();
    const std::string_view test = testing::UnitTest::GetInstance()->current_test_info()->name();
    viewer_->leave_shot(
        fmt::format("{}-{}-{:02}-{}", test.substr(0, test.find('/')), 100 * GetParam(), ++steps_, name));
}

INSTANTIATE_TEST_SUITE_P(AtScale, Job, testing::Values(1, 2),
                         [](const auto& scale) { return std::to_string(100 * scale.param); });

}  // namespace raylume::test
