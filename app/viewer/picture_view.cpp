#include "app/viewer/picture_view.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "io/builtins.h"

namespace raylume::viewer {
namespace {

/// Work that is over sooner than this shows no bar, which would only flash.
constexpr double patience_ms = 250;

void draw_centred(std::string_view words, float y, ImU32 tint) {
    const float room = ImGui::GetWindowWidth();
    draw_text({ImGui::GetWindowPos().x + std::max(0.0F, room - text_width(words)) / 2, y}, room, words, tint);
}

void draw_invitation(const Session& session) {
    const Scene& scene = session.document.scene;
    const float top = ImGui::GetWindowPos().y;
    if (scene.volumes.empty() && scene.spheres.empty() && !session.activity()) {
        const float middle = top + ImGui::GetWindowHeight() / 2;
        ImGui::PushFont(bold_font());
        draw_centred("Drop a scan, a folder or a scene here", middle - em(1.2F), colour::text);
        ImGui::PopFont();
        draw_centred("or press Ctrl+O to choose one", middle + em(0.2F), colour::muted);
    } else if (session.document.title == builtin_volume_name) {
        draw_centred("Drag to turn. Drop your own scan here, or press Ctrl+O.", top + ImGui::GetWindowHeight() - em(2),
                     colour::muted);
    }
}

/// `pivot` is 0 for a card that hangs from `anchor`, and 1 for one that stands on it.
void begin_card(const char* id, ImVec2 anchor, float pivot, float width, float most_height) {
    ImGui::SetNextWindowPos(anchor, ImGuiCond_Always, {0.5F, pivot});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, most_height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colour::raised);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);
    if (ImGui::IsWindowAppearing()) redraw_until_settled();
}

void draw_progress(Session& session, const Progress::State& progress) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float button_width = session.can_cancel() ? em(5) : 0;
    const float width = std::max(1.0F, shared_width(1) - button_width - ImGui::GetStyle().ItemSpacing.x);
    draw_text({corner.x, corner.y + ImGui::GetStyle().FramePadding.y}, width, progress.stage, colour::text);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    if (session.can_cancel()) {
        ImGui::SameLine();
        if (button("Cancel", "Keeps the scene that was open (Esc).", button_width)) session.cancel();
    }
    ImGui::ProgressBar(static_cast<float>(progress.fraction), {-1, em(0.35F)}, "");
    name_control("Progress");
}

}  // namespace

void draw_picture(Session& session, const Tools& tools) {
    const ImVec2 corner = ImGui::GetWindowPos();
    const ImVec2 size = ImGui::GetWindowSize();
    const ImVec2 ratio = ImGui::GetIO().DisplayFramebufferScale;
    session.goal.width = std::min(static_cast<int>(std::lround(size.x * ratio.x)), largest_image_side);
    session.goal.height = std::min(static_cast<int>(std::lround(size.y * ratio.y)), largest_image_side);

    ImGui::SetCursorScreenPos(corner);
    ImGui::InvisibleButton(
        "picture", size,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    name_control("Picture");
    Viewport view{.corner = {corner.x, corner.y},
                  .size = {size.x, size.y},
                  .camera = session.document.scene.camera,
                  .mouse = {ImGui::GetMousePos().x, ImGui::GetMousePos().y},
                  .hovered = ImGui::IsItemHovered(),
                  .pressed = ImGui::IsItemActivated(),
                  .held = ImGui::IsItemActive()};

    if (const std::optional<Frame>& frame = session.frame()) {
        // While the window is resized the last frame keeps its shape, at the height that the next will have.
        const PictureGoal& drawn = frame->request->goal;
        const bool resized = drawn.width != session.goal.width || drawn.height != session.goal.height;
        const float margin =
            resized ? (size.x - size.y * static_cast<float>(drawn.width) / static_cast<float>(drawn.height)) / 2 : 0;
        ImGui::GetWindowDrawList()->AddImage(texture_id(frame->texture), {corner.x + margin, corner.y},
                                             {corner.x + size.x - margin, corner.y + size.y});
    }
    for (const std::unique_ptr<Tool>& tool : tools) {
        if (tool->use(view)) view.hovered = view.pressed = view.held = false;
    }
    draw_invitation(session);
}

void draw_picture_cards(Session& session) {
    const ImVec2 corner = ImGui::GetWindowPos();
    const ImVec2 size = ImGui::GetWindowSize();
    const float middle = corner.x + size.x / 2;
    const float width = std::max(em(8), std::min(em(30), size.x - em(2)));

    if (!session.document.notes.empty()) {
        begin_card("notes", {middle, corner.y + em(1)}, 0, width, std::max(em(5), size.y / 3));
        for (const std::string& note : session.document.notes) remark(icon::warning, note, colour::warning);
        if (button("Dismiss", {})) session.document.notes.clear();
        ImGui::End();
    }
    if (const std::optional<Activity> activity = session.activity()) {
        if (!activity->progress.stage.empty() && milliseconds_since(activity->since) > patience_ms) {
            begin_card("progress", {middle, corner.y + size.y - em(3)}, 1, width, em(10));
            draw_progress(session, activity->progress);
            ImGui::End();
        }
    }
}

}  // namespace raylume::viewer
