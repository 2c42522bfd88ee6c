#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/cut_geometry.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/tools/cut_tools.h"
#include "app/viewer/tools/marks.h"
#include "scene/framing.h"

namespace raylume::viewer {
namespace {

// In ems.
constexpr float arm_length = 4.5F;
constexpr float dot_reach = 0.55F;
constexpr float ring_radius = 0.75F;
constexpr float ring_reach = 1.05F;

constexpr glm::dvec2 upwards(1, -1);

enum class Grip : std::uint8_t { dot, ring };

/// A dot in the plane that moves it, and at the end of its normal a ring that turns it.
struct Gizmo {
    WorldRay axis;
    glm::dvec2 dot;
    glm::dvec2 ring;
    bool faces_camera;

    static std::optional<Gizmo> of(const ClipPlane& plane, const Box& box, const Viewport& view) {
        const WorldRay axis{pivot_of(plane, box), glm::normalize(plane.normal)};
        const std::optional<glm::dvec2> dot = view.pixel_of(axis.origin);
        if (!dot) return std::nullopt;
        const glm::dvec3 seen = axis.direction * glm::dmat3(view.camera.inverse_view());
        return Gizmo{axis, *dot, *dot + glm::dvec2(seen) * upwards * double{em(arm_length)}, seen.z >= 0};
    }

    [[nodiscard]] std::optional<Grip> grip_at(const glm::dvec2& mouse) const {
        if (glm::distance(mouse, dot) < em(dot_reach)) return Grip::dot;
        return glm::distance(mouse, ring) < em(ring_reach) ? std::optional(Grip::ring) : std::nullopt;
    }

    void draw(std::size_t index, std::optional<Grip> lit) const {
        const double length = glm::distance(dot, ring);
        if (length > em(ring_radius)) mark_line(dot, glm::mix(ring, dot, em(ring_radius) / length), colour::warning);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddCircle(on_screen(ring), em(ring_radius), mark_rim, 0, em(0.32F));
        list.AddCircle(on_screen(ring), em(ring_radius), lit == Grip::ring ? colour::text : colour::warning, 0,
                       em(lit == Grip::ring ? 0.22F : 0.15F));
        mark_handle(dot, colour::warning, lit == Grip::dot);
        if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        name_place(fmt::format("Move plane {}", index + 1), on_screen(dot).x, on_screen(dot).y);
        name_place(fmt::format("Turn plane {}", index + 1), on_screen(ring).x + em(ring_radius), on_screen(ring).y);
    }
};

class PlaneTool final : public Tool {
public:
    explicit PlaneTool(Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        if (view.slice) return false;
        Scene& scene = session_.document.scene;
        if (!view.held || (drag_ && drag_->plane >= scene.clip.size())) drag_.reset();
        if (scene.clip.empty() || !shows_cut_handles(session_)) return false;
        const Box box = cropped_bounds(scene);
        if (drag_ && view.mouse != drag_->last_mouse) follow_mouse(view, scene.clip[drag_->plane], box);

        bool free = view.hovered && !drag_ && (view.pressed || !view.held);
        for (std::size_t i = 0; i < scene.clip.size(); ++i) {
            const std::optional<Gizmo> gizmo = Gizmo::of(scene.clip[i], box, view);
            std::optional<Grip> lit = gizmo && free ? gizmo->grip_at(view.mouse) : std::nullopt;
            if (lit && view.pressed && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
                drag_ = Drag{i, *lit, *gizmo, view.mouse, view.mouse};
            }
            free = free && !lit;
            if (drag_ && drag_->plane == i) lit = drag_->grip;
            for (const BoxFace& face : box_faces) {
                const auto ends = box.empty() ? std::nullopt : section_of(box, face, scene.clip[i]);
                if (ends) mark_line(view, ends->front(), ends->back(), faded(colour::warning, lit ? 1 : 0.6F));
            }
            if (gizmo) gizmo->draw(i, lit);
        }
        return drag_.has_value();
    }

private:
    struct Drag {
        std::size_t plane;
        Grip grip;
        Gizmo start;
        glm::dvec2 first_mouse;
        glm::dvec2 last_mouse;
    };

    void follow_mouse(const Viewport& view, ClipPlane& plane, const Box& box) {
        drag_->last_mouse = view.mouse;
        const Gizmo& start = drag_->start;
        const glm::dvec2 moved = view.mouse - drag_->first_mouse;
        if (drag_->grip == Grip::ring) {
            const glm::dvec2 seen = (start.ring + moved - start.dot) * upwards / double{em(arm_length)};
            plane = {start.axis.origin, direction_seen_as(view.camera, seen, start.faces_camera)};
            return;
        }
        std::optional<double> distance = nearest_along(start.axis, view.ray_at(start.dot + moved));
        if (glm::distance(start.dot, start.ring) < em(arm_length) / 4) {
            // Seen head on, the plane goes away as the pointer goes up.
            distance =
                moved.y / view.size.y * height_at(view.camera, start.axis.origin) * (start.faces_camera ? 1 : -1);
        }
        if (!distance) return;
        const double middle = glm::dot(box.centre() - start.axis.origin, start.axis.direction);
        const double reach = box.empty() ? 1 : glm::dot(glm::abs(start.axis.direction), box.high - box.low) / 2;
        plane.point =
            start.axis.at(std::clamp(*distance, std::min(middle - reach, 0.0), std::max(middle + reach, 0.0)));
    }

    Session& session_;
    std::optional<Drag> drag_;
};

}  // namespace

std::unique_ptr<Tool> make_plane_tool(Session& session) { return std::make_unique<PlaneTool>(session); }

}  // namespace raylume::viewer
