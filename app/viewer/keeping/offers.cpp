#include "app/viewer/keeping/offers.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/menus.h"
#include "app/viewer/scene_edits.h"
#include "io/builtins.h"

namespace raylume::viewer {
namespace {

class RecoveryStrip final : public Strip {
public:
    explicit RecoveryStrip(Session& session) : session_(session) {}

    [[nodiscard]] float height() const override { return session_.recovery_offer && !put_off_ ? 2.5F : 0; }

    void draw() override {
        RecoveryOffer& offer = *session_.recovery_offer;
        const float top = (ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2;
        const float button_width = em(4.75F);
        const float buttons = 2 * (button_width + ImGui::GetStyle().ItemSpacing.x) + ImGui::GetFrameHeight() + em(0.5F);
        const std::string words = fmt::format("Unsaved changes to {} were left when raylume stopped.",
                                              offer.work.title.empty() ? "a scene" : offer.work.title);
        const float room = std::max(em(1.5F), ImGui::GetWindowWidth() - buttons - em(1.25F));

        ImGui::SetCursorPos({em(0.75F), top});
        const ImVec2 pen{ImGui::GetCursorScreenPos().x,
                         ImGui::GetCursorScreenPos().y + ImGui::GetStyle().FramePadding.y};
        ImGui::Dummy({room, ImGui::GetFrameHeight()});
        tooltip(words);
        draw_text(pen, em(2), icon::clock, colour::warning);
        if (room > em(4)) draw_text({pen.x + em(1.5F), pen.y}, room - em(1.5F), words, colour::text);

        ImGui::SetCursorPos({ImGui::GetWindowWidth() - buttons, top});
        if (primary_button("Recover", button_width))
            session_.open({.inputs = {offer.work.draft}, .recovers = offer.work});
        tooltip("Opens the scene as it was then.");
        ImGui::SameLine();
        offer.discarded |= button("Delete", "Throws those changes away for good.", button_width);
        ImGui::SameLine();
        if (icon_button(icon::close, "Later", "Ask again at the next start")) {
            put_off_ = true;
            redraw_until_settled();
        }
    }

private:
    Session& session_;
    bool put_off_ = false;
};

void draw_recent_files(Session& session, std::size_t count) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (std::size_t i = 0; i < count; ++i) {
        const std::filesystem::path& file = session.recent_files[i];
        const std::string folder = short_name(file.parent_path());
        const bool has_room = text_width(folder) < shared_width(1) / 3;
        if (list_row(static_cast<int>(i), {.words = short_name(file),
                                           .detail = has_room ? std::string_view(folder) : "",
                                           .glyph = icon::clock})) {
            session.open({.inputs = {file}});
        }
        tooltip(file.string());
    }
    ImGui::PopStyleVar();
}

}  // namespace

std::unique_ptr<Strip> make_recovery_strip(Session& session) { return std::make_unique<RecoveryStrip>(session); }

void draw_first_screen(Session& session, FileDialog& dialog) {
    const Document& document = session.document;
    const bool is_empty = holds_nothing(document.scene);
    const bool is_sample =
        document.title == builtin_volume_name && !document.is_modified() && !session.recent_files.empty();
    const ImVec2 corner = ImGui::GetWindowPos();
    const ImVec2 size = ImGui::GetWindowSize();
    if (!(is_empty || is_sample) || session.is_loading() || std::min(size.x, size.y) < em(16)) return;

    // Below the invitation in an empty window, and out of the sample's way.
    const float room = (is_empty ? size.y / 2 - em(6) : size.y / 5) / ImGui::GetFrameHeight();
    const std::size_t count = std::min(session.recent_files.size(), static_cast<std::size_t>(std::max(room, 1.0F)));
    const float width = count == 0 ? em(9) : std::min(em(is_empty ? 22 : 14), size.x - em(1.5F));
    if (is_empty) {
        ImGui::SetNextWindowPos({corner.x + size.x / 2, corner.y + size.y / 2 + em(2.25F)}, ImGuiCond_Always,
                                {0.5F, 0});
    } else {
        ImGui::SetNextWindowPos({corner.x + em(0.75F), corner.y + size.y - em(2.75F)}, ImGuiCond_Always, {0, 1});
    }
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, size.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4F), em(0.4F)});
    ImGui::Begin("first screen", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
    if (ImGui::IsWindowAppearing()) redraw_until_settled();
    if (primary_button("Open a file…", shared_width(1))) ask_to_open(session, dialog, false);
    draw_recent_files(session, count);
    ImGui::End();
}

}  // namespace raylume::viewer
