#pragma once
#include "app/viewer/output/exporter.h"
#include "app/viewer/output/timeline.h"
#include "app/viewer/panels/panel.h"

namespace raylume::viewer {

std::unique_ptr<Panel> make_export_panel(Session& session, Exporter& exporter, Timeline& timeline);

}  // namespace raylume::viewer
