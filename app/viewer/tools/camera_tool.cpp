#include "app/viewer/tools/camera_tool.h"

#include <imgui.h>

#include "app/viewer/camera_controls.h"
#include "app/viewer/tools/picker.h"
#include "scene/default_camera.h"

namespace raylume::viewer {
namespace {

glm::dvec2 drag_in(const Viewport& view) {
    const ImVec2 moved = ImGui::GetIO().MouseDelta;
    return view.held && !view.pressed ? glm::dvec2(moved.x, moved.y) / view.size.y : glm::dvec2(0);
}

class CameraTool final : public Tool {
public:
    explicit CameraTool(Session& session) : session_(session), picker_(session) {}

    bool use(const Viewport& view) override {
        if (view.slice) return false;
        Scene& scene = session_.document.scene;
        const ImGuiIO& io = ImGui::GetIO();
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift) {
            turn_with_mouse(session_, view);
        } else if (const glm::dvec2 drag = drag_in(view); drag != glm::dvec2(0)) {
            scene.camera = panned(scene.camera, drag);
        }
        if (view.hovered && io.MouseWheel != 0) {
            scene.camera = zoomed_at(scene.camera, view.place_at(view.mouse), io.MouseWheel, bounds(scene).diagonal());
        }
        if (view.pressed && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) &&
            session_.mouse_mode == MouseMode::navigate) {
            picker_.ask(view.ray_at(view.mouse), [this](const std::optional<Pick>& found) {
                Camera& camera = session_.document.scene.camera;
                if (found) camera = focused_on(camera, found->position);
            });
        }
        return false;
    }

private:
    Session& session_;
    Picker picker_;
};

}  // namespace

std::unique_ptr<Tool> make_camera_tool(Session& session) { return std::make_unique<CameraTool>(session); }

void turn_with_mouse(Session& session, const Viewport& view) {
    const glm::dvec2 drag = drag_in(view);
    if (drag == glm::dvec2(0)) return;
    Scene& scene = session.document.scene;
    scene.camera = session.turning == Turning::trackball
                       ? dragged_around(scene.camera, drag)
                       : dragged_on_turntable(scene.camera, drag, default_camera(scene, 1).up);
}

}  // namespace raylume::viewer
