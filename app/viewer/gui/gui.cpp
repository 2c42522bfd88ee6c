#include "app/viewer/gui/gui.h"

#include <backends/imgui_impl_opengl3.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/theme.h"

namespace raylume::viewer {
namespace {

constexpr const char* glsl_version = "#version 330 core";

/// While input waits to be taken, the screen gets no more than a frame in this time.
constexpr double hurried_frame_ms = 30;

using Places = std::map<std::string, std::string>;

/// Like ImGui's own state, it is within every widget's reach.
struct FrameState {
    std::optional<double> redraw_within;
    int frames_to_settle = 0;
    Clock::time_point presented;
    bool logs_controls = false;
    bool had_input = false;  ///< Since the window last settled.
    Places controls;
    Places logged_controls;
} state;

void log_moved_controls(const Log& log) {
    for (const auto& [name, place] : state.logged_controls) {
        if (!state.controls.contains(name)) log.tell(fmt::format("control '{}' gone", name));
    }
    for (const auto& [name, place] : state.controls) {
        if (state.logged_controls[name] != place) log.tell(fmt::format("control '{}' at {}", name, place));
    }
    state.logged_controls = std::exchange(state.controls, {});
}

}  // namespace

Gui::Gui(Window& window, const Log& log) : window_(window), log_(log) {
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    input_ = std::make_unique<InputFeed>(window.handle());
    ImGui_ImplOpenGL3_Init(glsl_version);
    state = {.logs_controls = std::getenv("RAYLUME_LOG_CONTROLS") != nullptr};
    redraw_until_settled();
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    input_.reset();
    ImGui::DestroyContext();
}

void Gui::begin_frame() {
    const float content_scale = window_.content_scale();
    const float pixel_ratio = window_.pixel_ratio();
    if (content_scale != content_scale_ || std::abs(pixel_ratio - pixel_ratio_) > 0.05F) {
        content_scale_ = content_scale;
        pixel_ratio_ = pixel_ratio;
        // To have the new fonts uploaded. If only its objects are destroyed, 1.86 goes on with their old sizes.
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplOpenGL3_Init(glsl_version);
        apply_theme(content_scale, pixel_ratio);
    }
    state.redraw_within.reset();
    state.frames_to_settle = std::max(state.frames_to_settle - 1, 0);
    if (input_->pending()) {
        state.frames_to_settle = std::max(state.frames_to_settle, 1);
        state.had_input = true;
    }
    ImGui_ImplOpenGL3_NewFrame();
    input_->new_frame();
    // ImGui asks for both sizes itself, and in a resize they may be of different moments.
    if (pixel_ratio == 1) ImGui::GetIO().DisplayFramebufferScale = {1, 1};
    ImGui::NewFrame();
    skip_fades();
}

void Gui::end_frame() {
    ImGui::Render();
    // Each press and release takes a frame of its own, and need not also wait for the screen.
    if (!input_->pending() || milliseconds_since(state.presented) > hurried_frame_ms) {
        window_.clear();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        window_.present();
        state.presented = Clock::now();
    }
    if (!state.logs_controls) return;
    log_moved_controls(log_);
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) log_.tell(fmt::format("OpenGL error {:#06x}", error));
    const bool is_settled = !input_->pending() && state.frames_to_settle == 0;
    if (is_settled && std::exchange(state.had_input, false)) log_.tell("input taken");
}

std::optional<double> Gui::seconds_to_next_frame() const {
    return input_->pending() || state.frames_to_settle > 0 ? 0 : state.redraw_within;
}

void redraw_within(double seconds) { state.redraw_within = std::min(seconds, state.redraw_within.value_or(seconds)); }

void redraw_until_settled() { state.frames_to_settle = 2; }

void name_control(std::string_view name) {
    // A window that has just appeared is still being measured, in the wrong place.
    const ImGuiWindow& window = *ImGui::GetCurrentWindowRead();
    if (!state.logs_controls || !ImGui::IsItemVisible() || window.Hidden || window.RootWindow->Hidden) return;
    const ImVec2 corner = ImGui::GetItemRectMin();
    const ImVec2 size = ImGui::GetItemRectSize();
    state.controls.emplace(name, fmt::format("{:.0f} {:.0f} {:.0f} {:.0f}", corner.x, corner.y, size.x, size.y));
}

void name_area(std::string_view name, const ImVec2& low, const ImVec2& high) {
    if (!state.logs_controls) return;
    state.controls.emplace(name,
                           fmt::format("{:.0f} {:.0f} {:.0f} {:.0f}", low.x, low.y, high.x - low.x, high.y - low.y));
}

void name_place(std::string_view name, float x, float y) {
    if (state.logs_controls) state.controls.emplace(name, fmt::format("{:.0f} {:.0f} 0 0", x, y));
}

}  // namespace raylume::viewer
