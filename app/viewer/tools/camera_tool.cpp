#include "app/viewer/tools/camera_tool.h"

#include <imgui.h>

#include "app/viewer/camera_controls.h"

namespace raylume::viewer {
namespace {

class CameraTool final : public Tool {
public:
    explicit CameraTool(Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        if (view.slice) return false;
        Scene& scene = session_.document.scene;
        const ImGuiIO& io = ImGui::GetIO();
        if (view.held && !view.pressed && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
            const glm::dvec2 drag(io.MouseDelta.x / view.size.y, io.MouseDelta.y / view.size.y);
            const bool turns = ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift;
            scene.camera = turns ? dragged_around(scene.camera, drag) : panned(scene.camera, drag);
        }
        if (view.hovered && io.MouseWheel != 0) {
            scene.camera = zoomed(scene.camera, io.MouseWheel, bounds(scene).diagonal());
        }
        return false;
    }

private:
    Session& session_;
};

}  // namespace

std::unique_ptr<Tool> make_camera_tool(Session& session) { return std::make_unique<CameraTool>(session); }

}  // namespace raylume::viewer
