#include <cmath>
#include <numbers>

#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/slices/slice_edits.h"
#include "app/viewer/slices/slice_marks.h"
#include "app/viewer/slices/slice_tools.h"
#include "app/viewer/slices/view_layout.h"
#include "app/viewer/sphere_edits.h"
#include "app/viewer/tools/picker.h"

namespace raylume::viewer {
namespace {

constexpr double zoom_per_notch = 1.2;
constexpr double grip_distance = 0.3;  // From the crosshair, in the view's shorter sides.

class SliceTool final : public Tool {
public:
    explicit SliceTool(Session& session) : session_(session), picker_(session) {}

    bool use(const Viewport& view) override {
        if (leading_layer(scene()) == nullptr) return false;
        if (!view.slice) return use_in_3d(view);
        if (view.hovered || view.held) session_.slicing.active = *view.slice;
        const std::optional<glm::dvec2> grip = grip_under_mouse(view);
        if (view.pressed) drag_ = drag_for(view, grip.has_value());
        if (view.held) drag(view);
        if (view.hovered) turn_wheel(view);

        if (session_.slicing.shows_crosshair) draw_crosshair(scene(), view);
        for (const glm::dvec2& place : grips_of(view)) {
            draw_grip(place, colour_of(SlicePlane::oblique), place == grip || (view.held && drag_ == Drag::swing));
            name_place(std::string(title_of(view.slice)) + " grip", on_screen(place).x, on_screen(place).y);
        }
        // The views share the window, so one of them is enough to name it.
        const bool names_window = !scene().slices.beside || view.slice == session_.slicing.active;
        draw_slice_caption(scene(), view,
                           names_window ? windowed_layer(scene(), session_.document.selected_layer()) : nullptr);
        return view.held;
    }

private:
    enum class Drag : std::uint8_t { nothing, crosshair, pan, window, tilt, swing };

    Scene& scene() { return session_.document.scene; }

    bool use_in_3d(const Viewport& view) {
        const Slices& slices = scene().slices;
        if (session_.slicing.shows_crosshair && (slices.beside || slices.crosshair)) draw_crosshair(scene(), view);
        if (view.pressed) {
            // Ctrl+click also adds a residue to the selection.
            const bool is_for_atoms = has_atoms(scene()) && !slices.beside;
            const bool places = ImGui::IsMouseDown(ImGuiMouseButton_Left) && ImGui::GetIO().KeyCtrl &&
                                session_.mouse_mode == MouseMode::navigate && !is_for_atoms;
            drag_ = places ? Drag::crosshair : Drag::nothing;
        }
        if (!view.held || drag_ != Drag::crosshair) return false;
        if (view.pressed || (view.mouse != picked_at_ && !picker_.busy())) {
            picked_at_ = view.mouse;
            picker_.ask(view.ray_at(view.mouse), [this](const std::optional<Pick>& found) {
                if (found) place_crosshair(scene(), found->position, std::nullopt);
            });
        }
        return true;
    }

    /// The oblique plane's line in another slice has two, which swing it about the crosshair.
    std::vector<glm::dvec2> grips_of(const Viewport& view) {
        if (scene().slices.shown != SlicePlane::oblique || view.slice == SlicePlane::oblique) return {};
        const std::optional<glm::dvec2> way = trace_of(scene(), SlicePlane::oblique, view);
        if (!way || !session_.slicing.shows_crosshair) return {};
        const glm::dvec2 centre = view.pixel_of(crosshair_of(scene())).value();
        const glm::dvec2 arm = *way * grip_distance * std::min(view.size.x, view.size.y);
        return {centre + arm, centre - arm};
    }

    std::optional<glm::dvec2> grip_under_mouse(const Viewport& view) {
        for (const glm::dvec2& grip : grips_of(view)) {
            if (view.hovered && glm::distance(grip, view.mouse) < em(0.6F)) return grip;
        }
        return std::nullopt;
    }

    Drag drag_for(const Viewport& view, bool on_grip) {
        const ImGuiIO& io = ImGui::GetIO();
        if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) return Drag::window;
        if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) return Drag::pan;
        if (on_grip) return Drag::swing;
        if (io.KeyCtrl && view.slice == SlicePlane::oblique) return Drag::tilt;
        if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return Drag::crosshair;
        if (scene().slices.beside) {
            show_alone(scene(), view.slice);
        } else {
            show_beside(scene(), true);
        }
        redraw_until_settled();
        return Drag::nothing;
    }

    void drag(const Viewport& view) {
        const SlicePlane plane = *view.slice;
        const ImVec2 delta = ImGui::GetIO().MouseDelta;
        const glm::dvec2 before = view.mouse - glm::dvec2(delta.x, delta.y);
        const glm::dvec2 moved = view.place_at(view.mouse) - view.place_at(before);
        if (drag_ == Drag::crosshair) {
            const glm::dvec2 within = glm::clamp(view.mouse, view.corner, view.corner + view.size);
            place_crosshair(scene(), point_on_slice(view.camera, view.place_at(within)), plane);
        }
        if (view.pressed || moved == glm::dvec2(0)) return;
        const glm::dmat3 axes(view.camera.inverse_view());
        if (drag_ == Drag::pan) {
            pan_slice(scene(), plane, view.camera, moved);
        } else if (drag_ == Drag::window) {
            // At one pace whatever the view's size.
            drag_window(moved * view.size.y / static_cast<double>(em(40)));
        } else if (drag_ == Drag::tilt) {
            const glm::dvec3 axis = glm::normalize(axes[0] * moved.y - axes[1] * moved.x);
            turn_oblique_plane(scene(), axis, glm::length(moved) * std::numbers::pi / 2);
        } else if (drag_ == Drag::swing) {
            const glm::dvec2 centre = place_of(view.camera, crosshair_of(scene())).value();
            const glm::dvec2 from = view.place_at(before) - centre;
            const glm::dvec2 to = from + moved;
            turn_oblique_plane(scene(), axes[2], std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to)));
        }
    }

    void drag_window(const glm::dvec2& moved) {
        Layer* layer = windowed_layer(scene(), session_.document.selected_layer());
        const std::optional<ValueWindow> window = layer != nullptr ? known_slice_window(*layer) : std::nullopt;
        if (!window) return;
        const std::optional<WindowChoices> choices = known_window_choices(*layer);
        const bool has_width = (*window)[0] != (*window)[1];
        layer->slice.window = dragged_window(*window,
                                             choices     ? choices->whole
                                             : has_width ? *window
                                                         : ValueWindow{0, 1},
                                             moved);
    }

    void turn_wheel(const Viewport& view) {
        const ImGuiIO& io = ImGui::GetIO();
        if (io.MouseWheel == 0) return;
        if (io.KeyCtrl) {
            zoom_slice(scene(), *view.slice, view.camera, view.place_at(view.mouse),
                       std::pow(zoom_per_notch, io.MouseWheel));
            return;
        }
        // A touchpad sends fractions of a notch.
        double whole = 0;
        wheel_ = std::modf(wheel_ + io.MouseWheel, &whole);
        if (whole != 0) step_slices(scene(), *view.slice, std::llround(whole) * (io.KeyShift ? 10 : 1));
    }

    Session& session_;
    Picker picker_;
    Drag drag_ = Drag::nothing;
    glm::dvec2 picked_at_{0};
    double wheel_ = 0;
};

}  // namespace

std::unique_ptr<Tool> make_slice_tool(Session& session) { return std::make_unique<SliceTool>(session); }

}  // namespace raylume::viewer
