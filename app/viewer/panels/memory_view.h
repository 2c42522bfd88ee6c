#pragma once
#include "app/viewer/session.h"

namespace raylume::viewer {

/// What the device holds, the budgets, and the pool of bricks.
class MemoryView {
public:
    explicit MemoryView(Session& session) : session_(session) {}

    void draw();

private:
    void draw_budgets();

    Session& session_;
};

}  // namespace raylume::viewer
