#include "app/viewer/time_strip.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/keys.h"
#include "app/viewer/gui/widgets.h"
#include "scene/time_steps.h"

namespace raylume::viewer {
namespace {

/// Returns the step that the mouse is dragging it to.
std::optional<std::int64_t> draw_track(float width, std::int64_t step, std::int64_t last) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float radius = em(0.4F);
    const float left = corner.x + radius;
    const float right = corner.x + width - radius;
    const float middle = corner.y + ImGui::GetFrameHeight() / 2;
    ImGui::InvisibleButton("track", {width, ImGui::GetFrameHeight()});
    name_control("Time slider");
    tooltip("The point in time, for all layers and atoms together.");

    std::optional<std::int64_t> dragged;
    if (ImGui::IsItemActive()) {
        const double share = std::clamp((ImGui::GetMousePos().x - left) / (right - left), 0.0F, 1.0F);
        dragged = std::llround(share * static_cast<double>(last));
    }
    const float knob = std::lerp(left, right, static_cast<float>(dragged.value_or(step)) / static_cast<float>(last));
    const float half = em(0.125F);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({left, middle - half}, {right, middle + half}, colour::hovered, half);
    list.AddRectFilled({left, middle - half}, {knob, middle + half}, colour::accent, half);
    list.AddCircleFilled({knob, middle}, radius, ImGui::IsItemHovered() || dragged ? colour::text : colour::accent);
    return dragged;
}

class TimeStrip final : public Strip {
public:
    explicit TimeStrip(Session& session) : scene_(session.document.scene), playback_(session.playback) {}

    [[nodiscard]] float height() const override { return time_step_count(scene_) > 1 ? 2.25F : 0; }

    void draw() override {
        const std::int64_t last = time_step_count(scene_) - 1;
        const std::string of_last = fmt::format("/ {}", last);
        const float gap = ImGui::GetStyle().ItemSpacing.x;
        const float field = std::max(em(2.25F), text_width(of_last));
        const bool is_wide = ImGui::GetWindowWidth() > em(26);
        const float pace = is_wide ? ImGui::GetFrameHeight() + em(2.5F) + text_width("fps") + 3 * gap : 0;

        ImGui::SetCursorPos({em(0.5F), (ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2});
        draw_buttons();
        ImGui::SameLine();
        const float track = shared_width(1) - field - text_width(of_last) - pace - 2 * gap - em(0.75F);
        if (const auto dragged = draw_track(std::max(track, em(2)), time_step(scene_), last)) go_to(*dragged);
        ImGui::SameLine();
        if (auto typed = static_cast<double>(time_step(scene_)); number_field("Time step", typed, field, 9)) {
            go_to(std::llround(std::clamp(typed, 0.0, static_cast<double>(last))));
        }
        tooltip("The time step, counted from 0.");
        ImGui::SameLine();
        text(of_last, colour::muted);
        if (is_wide) draw_pace();
    }

private:
    void go_to(std::int64_t step) {
        playback_.pause();
        set_time_step(scene_, step);
    }

    void draw_buttons() {
        if (icon_button(icon::step_back, "Step back", "The step before (,)")) playback_.step(scene_, -1);
        ImGui::SameLine(0, 0);
        const bool playing = playback_.playing();
        if (icon_button(playing ? icon::pause : icon::play, playing ? "Pause" : "Play", "Play or pause (Space)")) {
            playback_.play_or_pause(scene_);
            redraw_until_settled();
        }
        ImGui::SameLine(0, 0);
        if (icon_button(icon::step_on, "Step on", "The next step (.)")) playback_.step(scene_, 1);
    }

    void draw_pace() {
        ImGui::SameLine();
        if (playback_.loops) {
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            const float side = ImGui::GetFrameHeight();
            ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + side, corner.y + side}, colour::filled,
                                                      ImGui::GetStyle().FrameRounding);
        }
        if (icon_button(icon::loop, "Loop", "Start again at the end")) {
            playback_.loops = !playback_.loops;
            redraw_until_settled();
        }
        ImGui::SameLine();
        if (number_field("Rate", playback_.rate, em(2.5F), 3)) {
            playback_.rate = std::clamp(playback_.rate, Playback::least_rate, Playback::greatest_rate);
        }
        tooltip("Time steps a second. None is skipped, so a slow device plays more slowly.");
        ImGui::SameLine();
        text("fps", colour::muted);
    }

    Scene& scene_;
    Playback& playback_;
};

}  // namespace

std::unique_ptr<Strip> make_time_strip(Session& session) { return std::make_unique<TimeStrip>(session); }

Menu time_menu(Session& session) {
    Scene& scene = session.document.scene;
    Playback& playback = session.playback;
    const bool has_time = time_step_count(scene) > 1;
    return {
        "Time",
        {{"Play", {GLFW_KEY_SPACE}, [&] { playback.play_or_pause(scene); }, playback.playing(), has_time},
         {"Step back", {.key = GLFW_KEY_COMMA, .repeats = true}, [&] { playback.step(scene, -1); }, false, has_time},
         {"Step on", {.key = GLFW_KEY_PERIOD, .repeats = true}, [&] { playback.step(scene, 1); }, false, has_time},
         {"Loop", {}, [&] { playback.loops = !playback.loops; }, playback.loops, has_time}}};
}

void advance_playback(Session& session) {
    Scene& scene = session.document.scene;
    // Else a series in bricks would never get past its coarsest level.
    const bool is_shown = session.drawn() != nullptr && time_step(session.drawn()->scene) == time_step(scene) &&
                          session.frame()->pass.bricks != BrickState::coming;
    if (const auto wait = session.playback.advance(scene, ImGui::GetTime(), is_shown)) redraw_within(*wait);
}

}  // namespace raylume::viewer
