#include "app/viewer/output/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "api/output/measures.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "scene/animation.h"

namespace raylume::viewer {
namespace {

constexpr double seconds_between_keyframes = 2;
constexpr double keyframes_a_second = 10;  ///< Where they can be put.

// In ems.
constexpr float padding = 0.4F;
constexpr float track_height = 2.3F;
constexpr float marker_radius = 0.42F;

double snapped(double seconds, double steps) { return std::round(seconds * steps) / steps; }

bool button_if(bool enabled, const char* glyph, const char* name, std::string_view tip) {
    ImGui::BeginDisabled(!enabled);
    const bool clicked = icon_button(glyph, name, tip);
    ImGui::EndDisabled();
    ImGui::SameLine(0, 0);
    return clicked;
}

}  // namespace

struct Timeline::Track {
    ImVec2 start;  ///< Of its line.
    float width = 1;
    double length = 1;

    [[nodiscard]] float x_of(double seconds) const { return start.x + width * static_cast<float>(seconds / length); }
    [[nodiscard]] double seconds_at(float x) const { return std::clamp((x - start.x) / width, 0.0F, 1.0F) * length; }
};

void Timeline::follow_scene() {
    if (std::exchange(epoch_, session_.epoch()) != session_.epoch()) {
        started_.reset();
        if (keyframes().empty()) seconds_ = 0;
        shown |= !keyframes().empty();
    }
    if (!shown || keyframes().size() < 2) started_.reset();
    if (started_) play_on();
}

float Timeline::height() const { return shown ? 2 * padding + 1.5F + track_height : 0; }

std::optional<std::size_t> Timeline::keyframe_at(double seconds) const {
    const auto found = std::ranges::find(keyframes(), seconds, &Keyframe::seconds);
    return found == keyframes().end() ? std::nullopt : std::optional<std::size_t>(found - keyframes().begin());
}

/// Moving about beyond the keyframes leaves the scene alone, since it may be set up for the next one.
void Timeline::go_to(double seconds) {
    const double before = std::exchange(seconds_, seconds);
    if (keyframes().empty()) return;
    const double first = keyframes().front().seconds;
    const double last = keyframes().back().seconds;
    if ((seconds > last && before >= last) || (seconds < first && before <= first)) return;
    scene() = scene_at(scene(), seconds);
}

void Timeline::play_on() {
    const double last = keyframes().back().seconds;
    go_to(std::min(ImGui::GetTime() - *started_, last));
    if (seconds_ >= last) started_.reset();
    redraw_within(1.0 / 60);
}

void Timeline::add_keyframe() {
    seconds_ = snapped(seconds_, keyframes_a_second);
    if (keyframe_at(seconds_)) {
        seconds_ = std::min(keyframes().back().seconds + seconds_between_keyframes, longest_movie_seconds);
    }
    set_keyframe(scene(), seconds_);
}

void Timeline::share_look() {
    Scene look = scene();
    look.animation = {};
    for (Keyframe& keyframe : keyframes()) {
        look.camera = keyframe.scene->camera;
        keyframe.scene = std::make_shared<Scene>(look);
    }
}

void Timeline::draw() {
    ImGui::SetCursorPos({em(padding), em(padding)});
    draw_buttons();

    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        const double last = std::max(keyframes().empty() ? 0 : keyframes().back().seconds, seconds_ - 2);
        length_ = std::clamp(5 * std::ceil((1.1 * last + 2) / 5), 10.0, longest_movie_seconds);
    }
    ImGui::SetCursorPos({0, em(padding + 1.5F)});
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = std::max(ImGui::GetWindowWidth(), em(3));
    ImGui::InvisibleButton("track", {width, em(track_height)});
    name_control("Track");
    const Track track{{corner.x + em(1.15F), corner.y + em(0.8F)}, width - em(2.3F), length_};
    use_track(track);
    draw_track(track);
}

void Timeline::draw_buttons() {
    const std::optional<std::size_t> here = playing() ? std::nullopt : keyframe_at(seconds_);
    if (button_if(keyframes().size() > 1, playing() ? icon::pause : icon::play, "Play keyframes",
                  "Plays the keyframes.")) {
        const bool within = seconds_ >= keyframes().front().seconds && seconds_ < keyframes().back().seconds;
        const double from = within ? seconds_ : keyframes().front().seconds;
        started_ = playing() ? std::nullopt : std::optional(ImGui::GetTime() - from);
    }
    if (button_if(!playing() && keyframes().size() < most_keyframes, icon::plus, "Add keyframe",
                  "Keeps the camera and the scene as a keyframe: at this time, or two seconds after the last.")) {
        add_keyframe();
    }
    if (button_if(here.has_value(), icon::check, "Update keyframe",
                  "Puts the camera and the scene into this keyframe.")) {
        set_keyframe(scene(), seconds_);
    }
    if (button_if(here.has_value(), icon::trash, "Delete keyframe", "Deletes this keyframe.")) {
        keyframes().erase(keyframes().begin() + static_cast<std::ptrdiff_t>(*here));
    }
    if (button_if(!playing() && !keyframes().empty(), icon::brush, "Share look",
                  "Gives every keyframe the scene as it is now. They keep their cameras.")) {
        share_look();
    }

    const float close_x = ImGui::GetWindowWidth() - em(padding) - ImGui::GetFrameHeight();
    const ImVec2 pen = ImGui::GetCursorScreenPos();
    const std::string words = keyframes().size() > 1 ? fmt::format("{:.2f} s", seconds_)
                              : keyframes().empty()  ? "Set up a view, then add a keyframe with +"
                                                     : "Now change the view, and add another";
    draw_text({pen.x + em(0.5F), pen.y + ImGui::GetStyle().FramePadding.y}, close_x - ImGui::GetCursorPosX() - em(0.5F),
              words, colour::muted);
    ImGui::SetCursorPosX(close_x);
    if (icon_button(icon::close, "Hide timeline", "Hides the timeline (A).")) shown = false;
}

void Timeline::use_track(const Track& track) {
    tooltip("Drag to move through time. Click a keyframe to go to it, and drag it to move it.");
    if (!ImGui::IsItemActive()) return;
    const float x = ImGui::GetMousePos().x;
    if (ImGui::IsItemActivated()) {
        started_.reset();
        const auto away = [&](const Keyframe& keyframe) { return std::abs(track.x_of(keyframe.seconds) - x); };
        const auto nearest = std::ranges::min_element(keyframes(), {}, away);
        const bool on_the_line = std::abs(ImGui::GetMousePos().y - track.start.y) < em(1.3F * marker_radius);
        drags_keyframe_ = on_the_line && nearest != keyframes().end() && away(*nearest) < em(1.3F * marker_radius);
        if (drags_keyframe_) return go_to(nearest->seconds);
    }
    if (!drags_keyframe_) {
        const double seconds = snapped(track.seconds_at(x), scene().animation.frames_per_second);
        if (seconds != seconds_) go_to(seconds);
        return;
    }
    const double seconds = snapped(track.seconds_at(x), keyframes_a_second);
    const std::optional<std::size_t> dragged = keyframe_at(seconds_);
    if (dragged && ImGui::IsMouseDragging(ImGuiMouseButton_Left) && !keyframe_at(seconds)) {
        move_keyframe(scene().animation, *dragged, seconds);
        seconds_ = seconds;
    }
}

void Timeline::draw_track(const Track& track) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float y = track.start.y;
    const auto bar = [&](double from, double to, ImU32 tint) {
        list.AddRectFilled({track.x_of(from), y - em(0.14F)}, {track.x_of(to), y + em(0.14F)}, tint, em(0.14F));
    };
    bar(0, track.length, colour::field);
    if (!keyframes().empty()) bar(keyframes().front().seconds, keyframes().back().seconds, colour::selected);
    for (const Tick& tick : round_ticks(0, track.length, static_cast<int>(track.width / em(3)) + 1)) {
        const float x = track.x_of(tick.share * track.length);
        draw_text({std::round(x - text_width(tick.text) / 2), y + em(0.55F)}, em(4), tick.text, colour::muted);
    }
    const float now = std::round(track.x_of(seconds_));
    list.AddRectFilled({now - em(0.0625F), y - em(0.7F)}, {now + em(0.0625F), y + em(0.6F)}, colour::accent);

    const float radius = em(marker_radius);
    for (std::size_t i = 0; i < keyframes().size(); ++i) {
        const float x = std::round(track.x_of(keyframes()[i].seconds));
        list.AddQuadFilled({x, y - radius}, {x + radius, y}, {x, y + radius}, {x - radius, y},
                           keyframes()[i].seconds == seconds_ ? colour::accent : colour::text);
        name_place(fmt::format("Keyframe {}", i + 1), x, y);
    }
}

}  // namespace raylume::viewer
