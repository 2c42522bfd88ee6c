#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/sphere_edits.h"
#include "app/viewer/tools/marks.h"
#include "app/viewer/tools/picker.h"
#include "app/viewer/tools/sphere_tools.h"

namespace raylume::viewer {
namespace {

// In ems.
constexpr float knob_radius = 0.3F;
constexpr float ring_gap = 0.2F;
constexpr float least_drag = 0.2F;

/// Where the ray meets the plane through `point` that faces the camera.
glm::dvec3 level_with(const glm::dvec3& point, const Camera& camera, const WorldRay& ray) {
    const glm::dvec3 normal(camera.inverse_view()[2]);
    return ray.at(glm::dot(point - ray.origin, normal) / glm::dot(ray.direction, normal));
}

class SphereTool final : public Tool {
public:
    explicit SphereTool(Session& session) : session_(session), picker_(session, pick_sphere) {}

    bool use(const Viewport& view) override {
        if (view.slice) return false;
        if (session_.mouse_mode != MouseMode::spheres) {
            drag_.reset();
            return false;
        }
        const bool down = ImGui::IsMouseDown(ImGuiMouseButton_Left);
        const std::optional<glm::dvec2> knob = draw_ring(view);
        const bool on_knob = knob && view.hovered && glm::distance(*knob, view.mouse) < em(2 * knob_radius);
        if (on_knob) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        if (view.pressed && down && !ImGui::GetIO().KeyShift) press(view, on_knob);
        if (drag_) {
            if (!drag_->released) drag_->to = view.mouse;
            drag_->released = drag_->released || !down;
            follow_drag(view);
        }
        if (picked() && !drag_ && view.hovered && !ImGui::GetIO().WantTextInput && key_pressed(GLFW_KEY_DELETE)) {
            delete_sphere(scene(), *std::exchange(session_.document.picked_sphere, std::nullopt));
        }
        return drag_.has_value();
    }

private:
    struct Drag {
        glm::dvec2 from{0};
        glm::dvec2 to{0};
        bool resizes = false;
        std::optional<Sphere> start;  ///< Unset until the search for what was pressed has ended.
        bool released = false;
        bool moved = false;
    };

    Scene& scene() { return session_.document.scene; }

    std::optional<Sphere> picked() {
        const std::optional<PickedSphere>& which = session_.document.picked_sphere;
        return which ? editable_sphere(scene(), *which) : std::nullopt;
    }

    /// Returns the place of its knob.
    std::optional<glm::dvec2> draw_ring(const Viewport& view) {
        const std::optional<Sphere> sphere = picked();
        const std::optional<glm::dvec2> centre = sphere ? view.pixel_of(sphere->centre) : std::nullopt;
        if (!centre) return std::nullopt;
        const double radius = sphere->radius / height_at(view.camera, sphere->centre) * view.size.y + em(ring_gap);
        if (!(radius < 10 * view.size.y)) return std::nullopt;
        const glm::dvec2 knob = *centre + glm::dvec2(radius, 0);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddCircle(on_screen(*centre), static_cast<float>(radius), colour::bar, 96, em(0.22F));
        list.AddCircle(on_screen(*centre), static_cast<float>(radius), colour::accent, 96, em(0.1F));
        list.AddCircleFilled(on_screen(knob), em(knob_radius + 0.07F), colour::bar);
        list.AddCircleFilled(on_screen(knob), em(knob_radius), colour::text);
        name_place("Radius knob", on_screen(knob).x, on_screen(knob).y);
        return knob;
    }

    void press(const Viewport& view, bool on_knob) {
        drag_ = Drag{view.mouse, view.mouse, on_knob, on_knob ? picked() : std::nullopt};
        if (on_knob) return;
        const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        const WorldRay ray = view.ray_at(view.mouse);
        picker_.ask(ray, [this, twice, ray](const std::optional<Pick>& found) {
            Document& document = session_.document;
            document.picked_sphere = found ? std::optional(*found->sphere()) : std::nullopt;
            if (!found && twice) {
                const Camera& camera = scene().camera;
                document.picked_sphere =
                    add_sphere(scene(), document.sphere_group, level_with(camera.target, camera, ray));
            }
            if (document.picked_sphere) document.sphere_group = document.picked_sphere->group;
            if (found && !picked()) explain(*found->sphere());
            if (drag_) drag_->start = picked();
        });
    }

    void explain(const PickedSphere& which) {
        if (which.group < scene().spheres.size() &&
            std::holds_alternative<RandomSpheres>(scene().spheres[which.group])) {
            session_.set_status(
                fmt::format("Only groups of up to {} random spheres are edited by hand", most_edited_by_hand));
        }
    }

    void follow_drag(const Viewport& view) {
        Drag& drag = *drag_;
        if (!drag.start && picker_.busy()) return;
        drag.moved = drag.moved || glm::distance(drag.from, drag.to) > em(least_drag);
        if (drag.start && drag.moved && picked()) {
            Sphere sphere = *drag.start;
            const glm::dvec3 from = level_with(sphere.centre, view.camera, view.ray_at(drag.from));
            const glm::dvec3 to = level_with(sphere.centre, view.camera, view.ray_at(drag.to));
            if (drag.resizes) {
                const double growth = glm::distance(to, sphere.centre) - glm::distance(from, sphere.centre);
                sphere.radius = std::max(sphere.radius + growth, height_at(view.camera, sphere.centre) / view.size.y);
            } else {
                sphere.centre += to - from;
            }
            replace_sphere(scene(), *session_.document.picked_sphere, sphere);
        }
        // A press on nothing is the camera's.
        if (drag.released || !drag.start) drag_.reset();
    }

    Session& session_;
    Picker picker_;
    std::optional<Drag> drag_;
};

}  // namespace

std::unique_ptr<Tool> make_sphere_tool(Session& session) { return std::make_unique<SphereTool>(session); }

}  // namespace raylume::viewer
