#include <fmt/format.h>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/panel.h"

namespace raylume::viewer {
namespace {

/// Returns true if the user removes it.
bool draw_plane(ClipPlane& plane, std::size_t number, const Box& box) {
    ImGui::Dummy({0, em(0.25F)});
    const float buttons_left = ImGui::GetCursorPosX() + shared_width(1) - 2 * ImGui::GetFrameHeight();
    ImGui::AlignTextToFramePadding();
    ImGui::PushFont(bold_font());
    text(fmt::format("Plane {}", number));
    ImGui::PopFont();
    ImGui::SameLine(buttons_left);
    if (icon_button(icon::flip, "Flip plane", "Keep the other side")) plane.normal = -plane.normal;
    ImGui::SameLine(0, 0);
    const bool removed = icon_button(icon::trash, "Remove plane", "Remove this plane");

    const glm::dvec3 direction = glm::normalize(plane.normal);
    const double reach = box.empty() ? 1 : glm::dot(glm::abs(direction), box.high - box.low) / 2;
    const double before = glm::dot(plane.point - box.centre(), direction);
    double distance = before;
    if (slider("Distance", distance, {-reach, reach, false, "%.4g"},
               "From the centre of the scene, along the normal.")) {
        plane.point += (distance - before) * direction;
    }
    glm::dvec3 normal = plane.normal;
    if (vector_field("Normal", normal, "Points to the side that is removed.") && std::isnormal(glm::length(normal))) {
        plane.normal = normal;
    }
    return removed;
}

class ClipPanel final : public Panel {
public:
    explicit ClipPanel(Session& session) : session_(session) {}

    void draw() override {
        Scene& scene = session_.document.scene;
        const Box box = bounds(scene);
        heading("Add a clip plane");
        constexpr std::array<std::string_view, 4> directions{"Across X", "Across Y", "Across Z", "Facing me"};
        ImGui::BeginDisabled(scene.clip.size() >= most_clip_planes);
        if (const auto added = segments(directions, directions.size())) {
            // The half that is nearer to the camera goes, so that the cut is seen.
            const glm::dvec3 backward(scene.camera.inverse_view()[2]);
            glm::dvec3 normal = backward;
            if (const int axis = static_cast<int>(*added); axis < 3) {
                normal = glm::dvec3(0);
                normal[axis] = backward[axis] < 0 ? -1 : 1;
            }
            scene.clip.push_back({box.centre(), normal});
        }
        ImGui::EndDisabled();
        if (scene.clip.empty()) paragraph("A plane cuts away one side of the scene, to show what is inside.");

        for (std::size_t i = 0; i < scene.clip.size(); ++i) {
            ImGui::PushID(static_cast<int>(i));
            if (draw_plane(scene.clip[i], i + 1, box)) {
                scene.clip.erase(scene.clip.begin() + static_cast<std::ptrdiff_t>(i));
            }
            ImGui::PopID();
        }
    }

private:
    Session& session_;
};

}  // namespace

std::unique_ptr<Panel> make_clip_panel(Session& session) { return std::make_unique<ClipPanel>(session); }

}  // namespace raylume::viewer
