#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <utility>

#include "api/output/measures.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/slices/slice_marks.h"
#include "app/viewer/slices/slice_tools.h"
#include "app/viewer/tools/picker.h"
#include "io/scene_parts/annotations.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

struct RulerEnd {
    std::size_t ruler = 0;
    glm::dvec3 Ruler::* end = &Ruler::from;
};

class RulerTool final : public Tool {
public:
    explicit RulerTool(Session& session) : session_(session), clicks_(session), hover_(session) {}

    bool use(const Viewport& view) override {
        const bool armed = session_.mouse_mode == MouseMode::ruler;
        if (std::exchange(epoch_, session_.epoch()) != session_.epoch()) {
            start_.reset();
            press_.reset();
            hover_.forget();
        }
        if (!armed) start_.reset();

        const bool can_grab = armed || session_.mouse_mode == MouseMode::navigate;
        const std::optional<RulerEnd> under = can_grab && !start_ ? mark_ends(view, armed) : std::nullopt;
        if (under && key_pressed(GLFW_KEY_DELETE) && !ImGui::GetIO().WantTextInput && !view.held) {
            rulers().erase(rulers().begin() + static_cast<std::ptrdiff_t>(under->ruler));
            redraw_until_settled();
            return false;
        }
        const bool plain = ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::GetIO().KeyShift;
        if (view.pressed && plain && (armed || under)) begin_press(view, under);

        const bool pressed_here = press_ && press_->slice == view.slice;
        // In the 3D view only clicks measure, and a drag still turns the scene.
        const bool keeps_mouse = pressed_here && (view.slice || press_->grabbed);
        if (pressed_here) follow_press(view);
        if (start_) draw_draft(view, *start_);
        return keeps_mouse;
    }

private:
    struct Press {
        std::optional<SlicePlane> slice;
        glm::dvec2 pixel{0};
        std::optional<RulerEnd> grabbed;
        bool starts = false;  ///< It placed the first point.
        bool moved = false;
    };

    std::vector<Ruler>& rulers() { return session_.document.scene.annotations.rulers; }

    static glm::dvec3 point_in_slice(const Viewport& view) {
        return point_on_slice(view.camera, view.place_at(glm::clamp(view.mouse, view.corner, view.corner + view.size)));
    }

    /// Calls `use` with the point under the mouse, at once in a slice and soon in the 3D view, if there is one.
    void with_point(const Viewport& view, const std::function<void(const glm::dvec3&)>& use) {
        if (view.slice) return use(point_in_slice(view));
        // An answer that is still awaited must not be lost to the next click.
        awaited_.push_back({view.ray_at(view.mouse), use});
        if (!clicks_.busy()) {
            awaited_.erase(awaited_.begin(), awaited_.end() - 1);
            ask_next();
        }
    }

    void ask_next() {
        if (awaited_.empty()) return;
        clicks_.ask(awaited_.front().ray, [this](const std::optional<Pick>& found) {
            if (found) awaited_.front().use(found->position);
            awaited_.pop_front();
            ask_next();
        });
    }

    bool shows(const Viewport& view, const Ruler& ruler) {
        if (!view.slice) return true;
        const Scene& scene = session_.document.scene;
        const SliceStack stack = slice_stack(scene, *view.slice);
        const double reach = std::max(stack.spacing, scene.slices.thickness) / 2;
        const auto near = [&](const glm::dvec3& end) {
            return std::abs(glm::dot(end - view.camera.target, stack.direction)) <= reach;
        };
        return near(ruler.from) && near(ruler.to);
    }

    /// Returns the end under the mouse.
    std::optional<RulerEnd> mark_ends(const Viewport& view, bool all) {
        std::optional<RulerEnd> under;
        for (std::size_t i = 0; i < rulers().size(); ++i) {
            if (!shows(view, rulers()[i])) continue;
            for (const auto end : {&Ruler::from, &Ruler::to}) {
                const std::optional<glm::dvec2> pixel = view.pixel_of(rulers()[i].*end);
                if (!pixel) continue;
                const bool free = view.hovered && (view.pressed || !view.held);
                const bool lit = free && !under && glm::distance(*pixel, view.mouse) < em(0.5F);
                if (lit) under = {i, end};
                if (lit || all) draw_grip(*pixel, colour::accent, lit);
                name_place(fmt::format("{} of ruler {}", end == &Ruler::from ? "Start" : "End", i + 1),
                           on_screen(*pixel).x, on_screen(*pixel).y);
            }
        }
        if (under) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        return under;
    }

    void begin_press(const Viewport& view, const std::optional<RulerEnd>& under) {
        press_ = {view.slice, view.mouse, under, !under && !start_ && view.slice};
        if (press_->starts) add_point(point_in_slice(view));
    }

    void follow_press(const Viewport& view) {
        press_->moved |= glm::distance(view.mouse, press_->pixel) > em(0.25F);
        const Press press = *press_;
        const bool released = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
        if (released) {
            press_.reset();
            redraw_until_settled();
        }
        if (press.grabbed) {
            if (press.moved) drag_end(view, *press.grabbed, released);
        } else if (released && (view.slice ? press.moved || !press.starts : !press.moved)) {
            with_point(view, [this](const glm::dvec3& point) { add_point(point); });
        }
    }

    /// In the 3D view the end moves when it is let go: picks come late, and each would be a step to undo.
    void drag_end(const Viewport& view, const RulerEnd& grabbed, bool released) {
        if (view.slice || released) {
            with_point(view, [this, grabbed](const glm::dvec3& point) {
                if (grabbed.ruler < rulers().size()) rulers()[grabbed.ruler].*grabbed.end = point;
            });
        } else if (grabbed.ruler < rulers().size()) {
            const Ruler& ruler = rulers()[grabbed.ruler];
            draw_draft(view, grabbed.end == &Ruler::from ? ruler.to : ruler.from);
        }
    }

    void add_point(const glm::dvec3& point) {
        if (!start_) {
            if (!bounds(session_.document.scene).empty()) start_ = point;
            return;
        }
        if (point == *start_) return;
        if (rulers().size() < most_rulers) rulers().push_back({*start_, point});
        start_.reset();
    }

    /// From the point that is placed to the mouse.
    void draw_draft(const Viewport& view, const glm::dvec3& from) {
        const std::optional<glm::dvec2> pixel = view.pixel_of(from);
        if (!pixel) return;
        const bool points_here = view.hovered || view.held;
        if (points_here || shows(view, {from, from})) draw_grip(*pixel, colour::accent, false);
        if (!points_here) return;
        ImGui::GetWindowDrawList()->AddLine(on_screen(*pixel), on_screen(view.mouse), colour::accent, em(0.1F));

        const std::optional<Pick> found = view.slice ? std::nullopt : hover_.follow(view.ray_at(view.mouse));
        if (!view.slice && !found) return;
        const std::string length =
            length_text(session_.document.scene, glm::distance(from, found ? found->position : point_in_slice(view)));
        const ImVec2 corner = on_screen(view.mouse + glm::dvec2(em(1), em(0.75F)));
        ImGui::GetWindowDrawList()->AddRectFilled({corner.x - em(0.3F), corner.y - em(0.15F)},
                                                  {corner.x + text_width(length) + em(0.3F), corner.y + em(1.15F)},
                                                  colour::raised, em(0.25F));
        draw_text(corner, em(20), length, colour::text);
    }

    struct Click {
        WorldRay ray;
        std::function<void(const glm::dvec3&)> use;
    };

    Session& session_;
    std::uint64_t epoch_ = 0;
    std::optional<glm::dvec3> start_;  ///< Of the ruler that is being placed.
    std::optional<Press> press_;
    std::deque<Click> awaited_;
    Picker clicks_;
    Picker hover_;
};

}  // namespace

std::unique_ptr<Tool> make_ruler_tool(Session& session) { return std::make_unique<RulerTool>(session); }

}  // namespace raylume::viewer
