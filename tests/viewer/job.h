#pragma once
#include <gtest/gtest.h>

#include "tests/viewer/driven_viewer.h"

namespace raylume::test {

/// A user's whole job, done in a window of 1280x720 at a scale of 100% and of 200%.
class Job : public testing::TestWithParam<int> {
protected:
    DrivenViewer& start(std::vector<std::string> arguments = {});

    /// With RAYLUME_TEST_SHOTS set, leaves a screenshot of the window in that folder, once it has come to rest.
    void step_done(std::string_view name);

    ScratchFolder folder;

private:
    std::optional<DrivenViewer> viewer_;
    int steps_ = 0;
};

}  // namespace raylume::test
