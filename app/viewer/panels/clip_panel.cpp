#include <fmt/format.h>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/crop_editor.h"
#include "app/viewer/panels/mask_editor.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/tools/cut_tools.h"
#include "app/viewer/tools/marks.h"
#include "scene/framing.h"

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

/// Returns true if the user removes it.
bool draw_lasso(Lasso& lasso, std::size_t number, Camera& camera) {
    const std::string name = fmt::format("Lasso {}", number);
    const float width = shared_width(1) - 2 * ImGui::GetFrameHeight();
    if (list_row(static_cast<int>(number),
                 {.words = name, .detail = lasso.keeps_inside ? "erases outside" : "erases inside", .width = width})) {
        camera = lasso.camera;
    }
    tooltip("Click to look from where it was drawn.");
    ImGui::SameLine(0, 0);
    if (icon_button(icon::flip, fmt::format("Invert lasso {}", number).c_str(), "Erase the other side")) {
        lasso.keeps_inside = !lasso.keeps_inside;
    }
    ImGui::SameLine(0, 0);
    return icon_button(icon::trash, fmt::format("Remove lasso {}", number).c_str(), "Bring back what it erases");
}

class ClipPanel final : public Panel {
public:
    explicit ClipPanel(Session& session) : session_(session), crop_(session), mask_(session) {}

    void draw() override {
        Scene& scene = session_.document.scene;
        heading("Crop and clip");
        crop_.draw();
        if (bool shown = shows_cut_handles(session_);
            toggle("Handles in the view", shown, "For dragging the crop box's faces and the planes (B).")) {
            show_handles(shown);
        }
        toggle("Cut faces", scene.cuts.faces,
               "Where the crop box or a plane cuts a volume, shows the data as a slice.");
        draw_planes(scene);
        draw_lassos(scene);
        heading("Mask");
        mask_.draw();
    }

private:
    void show_handles(bool shown) {
        session_.cut_handles = shown;
        if (shown) session_.mouse_mode = MouseMode::navigate;
    }

    void draw_planes(Scene& scene) {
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
            scene.clip.push_back({cropped_bounds(scene).centre(), normal});
            if (window_is_roomy()) show_handles(true);
        }
        tooltip("A plane cuts away one side of the scene, to show what is inside.");
        ImGui::EndDisabled();

        for (std::size_t i = 0; i < scene.clip.size(); ++i) {
            ImGui::PushID(static_cast<int>(i));
            if (draw_plane(scene.clip[i], i + 1, box)) {
                scene.clip.erase(scene.clip.begin() + static_cast<std::ptrdiff_t>(i));
            }
            ImGui::PopID();
        }
    }

    void draw_lassos(Scene& scene) {
        heading("Lassos");
        const bool armed = session_.mouse_mode == MouseMode::lasso;
        ImGui::BeginDisabled(scene.volumes.empty() && !armed);
        if (armed ? primary_button("Stop drawing", shared_width(1))
                  : button("Draw a lasso", "Erases what lies inside or outside an outline that you draw (L).",
                           shared_width(1))) {
            session_.mouse_mode = armed ? MouseMode::navigate : MouseMode::lasso;
        }
        ImGui::EndDisabled();
        std::vector<Lasso>& lassos = scene.cuts.lassos;
        for (std::size_t i = 0; i < lassos.size(); ++i) {
            if (draw_lasso(lassos[i], i + 1, scene.camera))
                lassos.erase(lassos.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }

    Session& session_;
    CropEditor crop_;
    MaskEditor mask_;
};

}  // namespace

std::unique_ptr<Panel> make_clip_panel(Session& session) { return std::make_unique<ClipPanel>(session); }

}  // namespace raylume::viewer
