#include "app/viewer/tools/light_tools.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/light_edits.h"
#include "app/viewer/tools/marks.h"
#include "app/viewer/tools/picker.h"
#include "scene/light_direction.h"

namespace raylume::viewer {
namespace {

constexpr ImU32 faint_line = IM_COL32(255, 255, 255, 70);
constexpr ImU32 dark_line = IM_COL32(0, 0, 0, 150);
constexpr float marker_radius = 0.8F;  // In ems.

/// Light on dark, so that it shows on any picture.
void draw_ring(const glm::dvec2& centre, float radius, ImU32 tint) {
    ImGui::GetWindowDrawList()->AddCircle(on_screen(centre), radius, dark_line, 0, em(0.2F));
    ImGui::GetWindowDrawList()->AddCircle(on_screen(centre), radius, tint, 0, em(0.08F));
}

bool left_button_alone() { return ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::GetIO().KeyShift; }

class LightTool final : public Tool {
public:
    explicit LightTool(Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        if (view.slice || session_.mouse_mode != MouseMode::light) return false;
        centre_ = view.corner + view.size / 2.0;
        radius_ = 0.44 * std::min(view.size.x, view.size.y);
        const std::vector<Light> lights = shown_lights();
        std::size_t selected = std::min(session_.document.selected_light, lights.size() - 1);

        if (view.pressed && left_button_alone()) {
            for (std::size_t i = 0; i < lights.size(); ++i) {
                if (glm::distance(pixel_of(lights[i], view), view.mouse) > em(marker_radius)) continue;
                session_.document.selected_light = selected = i;
            }
            grip_ = lights.empty() ? glm::dvec2(0) : pixel_of(lights[selected], view) - view.mouse;
        }
        if (!view.held) grip_.reset();
        const ImVec2 moved = ImGui::GetIO().MouseDelta;
        if (grip_ && !view.pressed && (moved.x != 0 || moved.y != 0)) {
            if (lights.empty()) {
                double& turn = session_.document.scene.path.environment.turn;
                turn = std::remainder(turn + 180 * moved.x / radius_, 360.0);
            } else {
                const glm::dvec2 place = (view.mouse + *grip_ - centre_) / glm::dvec2(radius_, -radius_);
                store(selected, pointed_in_view(lights[selected], direction_on_dial(place), view.camera));
            }
        }
        draw(view, selected);
        return grip_.has_value();
    }

private:
    /// Outside path mode there is one, which casts the shadows.
    [[nodiscard]] std::vector<Light> shown_lights() const {
        const Scene& scene = session_.document.scene;
        if (scene.mode == Mode::path) return scene.path.lights;
        return {{.direction = light_direction(scene), .follows_camera = false}};
    }

    void store(std::size_t index, const Light& light) {
        Scene& scene = session_.document.scene;
        if (scene.mode == Mode::path) {
            scene.path.lights[index] = light;
        } else {
            scene.shadows.direction = light.direction;
        }
    }

    [[nodiscard]] glm::dvec2 pixel_of(const Light& light, const Viewport& view) const {
        return centre_ + place_on_dial(direction_in_view(light, view.camera)) * glm::dvec2(radius_, -radius_);
    }

    void draw(const Viewport& view, std::size_t selected) const {
        const std::vector<Light> lights = shown_lights();
        if (lights.empty()) return;
        for (const double share : {0.5, 1.0}) {
            const char* words = share < 1 ? "beside" : "behind";
            const ImVec2 foot = on_screen(centre_ + glm::dvec2(0, radius_ * share));
            ImGui::GetWindowDrawList()->AddCircle(on_screen(centre_), static_cast<float>(radius_ * share), faint_line,
                                                  96);
            const float reach = text_width(words) / 2 + em(0.3F);
            ImGui::GetWindowDrawList()->AddRectFilled({foot.x - reach, foot.y - em(0.6F)},
                                                      {foot.x + reach, foot.y + em(0.6F)}, colour::raised, em(0.3F));
            draw_text({foot.x - text_width(words) / 2, foot.y - em(0.5F)}, em(5), words, colour::muted);
        }
        ImDrawList& list = *ImGui::GetWindowDrawList();
        for (std::size_t i = 0; i < lights.size(); ++i) {
            const glm::dvec2 pixel = pixel_of(lights[i], view);
            const ImVec2 at = on_screen(pixel);
            const glm::dvec3 tint = glm::convertLinearToSRGB(glm::clamp(lights[i].colour, 0.2, 1.0));
            list.AddLine(on_screen(centre_), at, faint_line);
            list.AddCircleFilled(at, em(marker_radius), packed(tint));
            draw_ring(pixel, em(marker_radius + (i == selected ? 0.2F : 0)),
                      i == selected ? colour::accent : colour::text);
            const std::string name = lights.size() > 1 ? fmt::to_string(i + 1) : icon::bulb;
            draw_text({at.x - text_width(name) / 2, at.y - em(0.5F)}, em(2), name, colour::bar);
        }
    }

    Session& session_;
    glm::dvec2 centre_{0};
    double radius_ = 1;
    std::optional<glm::dvec2> grip_;  ///< From the mouse to the light that it drags.
};

class FocusTool final : public Tool {
public:
    explicit FocusTool(Session& session) : session_(session), picker_(session) {}

    bool use(const Viewport& view) override {
        if (view.slice) return false;
        if (session_.mouse_mode != MouseMode::focus) {
            focused_.reset();
            return false;
        }
        if (view.pressed && left_button_alone()) pressed_at_ = view.mouse;
        // A drag is left to the camera.
        if (pressed_at_ && glm::distance(*pressed_at_, view.mouse) > em(0.25F)) pressed_at_.reset();
        if (pressed_at_ && !view.held) {
            picker_.ask(view.ray_at(*pressed_at_), [this](const std::optional<Pick>& pick) { focus_on(pick); });
            pressed_at_.reset();
        }
        if (const auto pixel = focused_ ? view.pixel_of(*focused_) : std::nullopt)
            draw_ring(*pixel, em(0.7F), colour::accent);
        return false;
    }

private:
    void focus_on(const std::optional<Pick>& pick) {
        Scene& scene = session_.document.scene;
        if (scene.mode != Mode::path) return session_.set_status("Only a cinematic picture has a focus: press I");
        const glm::dvec3 forward = glm::normalize(scene.camera.target - scene.camera.position);
        const double distance = pick ? glm::dot(pick->position - scene.camera.position, forward) : 0;
        if (distance <= 0) return session_.set_status("There is nothing to focus on there");
        scene.path.focus = distance;
        // Through a pinhole all is sharp, and the click would seem to do nothing.
        constexpr double modest_aperture = 0.05;
        if (scene.path.aperture == 0) scene.path.aperture = modest_aperture;
        focused_ = pick->position;
    }

    Session& session_;
    Picker picker_;
    std::optional<glm::dvec2> pressed_at_;
    std::optional<glm::dvec3> focused_;
};

}  // namespace

std::unique_ptr<Tool> make_light_tool(Session& session) { return std::make_unique<LightTool>(session); }

std::unique_ptr<Tool> make_focus_tool(Session& session) { return std::make_unique<FocusTool>(session); }

}  // namespace raylume::viewer
