#pragma once
#include <memory>

#include "app/viewer/session.h"

namespace raylume::viewer {

class FileDialog;
class Looks;

/// The contents of one tab beside the picture. It edits the session, and keeps only what is its own.
class Panel {
public:
    virtual ~Panel() = default;
    virtual void draw() = 0;
};

std::unique_ptr<Panel> make_volume_panel(Session& session, Looks& looks, FileDialog& file_dialog);
std::unique_ptr<Panel> make_spheres_panel(Session& session);
std::unique_ptr<Panel> make_clip_panel(Session& session);
std::unique_ptr<Panel> make_slices_panel(Session& session);
std::unique_ptr<Panel> make_camera_panel(Session& session);
std::unique_ptr<Panel> make_light_panel(Session& session, FileDialog& file_dialog);
std::unique_ptr<Panel> make_device_panel(Session& session);
std::unique_ptr<Panel> make_performance_panel(Session& session);

}  // namespace raylume::viewer
