#pragma once
#include "app/viewer/session.h"

namespace raylume::viewer {

/// The part of the spheres panel that chooses and times the memory which spheres are read from.
class SphereMemoryView {
public:
    explicit SphereMemoryView(Session& session) : session_(session) {}

    void draw();

private:
    void draw_choice();

    Session& session_;
};

}  // namespace raylume::viewer
