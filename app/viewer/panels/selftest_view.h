#pragma once
#include "api/selftest.h"
#include "app/viewer/session.h"

namespace raylume::viewer {

/// A button that checks every device against the processor, and the results as they come in.
class SelftestView {
public:
    explicit SelftestView(Session& session) : session_(session), testing_(session.mailbox()) {}

    void draw();

private:
    void start();
    void draw_results() const;

    Session& session_;
    std::shared_ptr<std::vector<SelftestResult>> results_;  ///< Each run has its own, so a cancelled one adds nothing.
    bool finished_ = false;
    BackgroundJob testing_;
};

}  // namespace raylume::viewer
