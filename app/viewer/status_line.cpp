#include "app/viewer/status_line.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/detail_notice.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {
namespace {

std::string quality_of(const Frame& frame) {
    const PictureGoal& goal = frame.request->goal;
    if (!frame.pass.fills(goal)) return fmt::format("{}% resolution", 100 * frame.pass.height / goal.height);
    if (frame.request->traces_paths() && !frame.pass.completes(goal)) {
        return fmt::format("{} × {}, {} of {} rays a pixel", goal.width, goal.height, frame.pass.rays(),
                           goal.rays_at_rest);
    }
    return fmt::format("{} × {}, {} {} a pixel", goal.width, goal.height, frame.pass.rays(),
                       frame.pass.rays() == 1 ? "ray" : "rays");
}

/// Against the right end of the room that it has. Returns its width.
float draw_notice(const DetailNotice& notice, float left, float right, float y) {
    const std::string words = fmt::format("{}  {}", notice.lasts ? icon::warning : icon::clock, notice.words);
    const float width = std::max(1.0F, std::min(text_width(words), right - left));
    draw_text({right - width, y}, width + 1, words, notice.lasts ? colour::warning : colour::accent);
    ImGui::SetCursorScreenPos({right - width, y});
    ImGui::Dummy({width, em(1)});
    name_control(notice.name);
    tooltip(notice.explanation);
    if (notice.counts) redraw_within(0.2);
    return width;
}

/// Of the views that show, the one with the most to say.
std::optional<DetailNotice> weightiest_notice(const Session& session) {
    std::vector<const Frame*> frames;
    if (session.frame()) frames.push_back(&*session.frame());
    for (const SideView& side : session.slicing.sides) {
        if (const std::optional<Frame>& frame = session.frame_of(side.slice)) frames.push_back(&*frame);
    }
    return detail_notice(frames, session.share_refined());
}

}  // namespace

void draw_status_line(const Session& session) {
    const ImVec2 corner = ImGui::GetWindowPos();
    const float y = corner.y + (ImGui::GetWindowHeight() - em(1)) / 2;
    float left = corner.x + em(0.75F);
    float right = corner.x + ImGui::GetWindowWidth() - em(0.75F);
    const auto write = [&](std::string_view words, ImU32 tint, float least_width) {
        if (right - left > em(2)) draw_text({left, y}, right - left, words, tint);
        left += std::max(text_width(words), em(least_width)) + em(1.25F);
    };

    if (!session.device()) return write("Starting the device…", colour::muted, 0);
    // It gets its room first: a volume is never blurred without a word.
    if (const auto notice = weightiest_notice(session)) right -= draw_notice(*notice, left, right, y) + em(1.25F);
    write(session.device()->info.backend, colour::accent, 0);
    const std::string& readout = session.slicing.readout;
    if (const std::optional<Frame>& frame = session.frame()) {
        write(duration(frame->milliseconds / frame->pass.samples), colour::text, 3.5F);
        write(readout.empty() ? name_of(frame->route) : readout, readout.empty() ? colour::muted : colour::text, 0);
        const bool has_news = !session.status().empty();
        const std::string last = has_news ? session.status() : quality_of(*frame);
        const float width = std::min(text_width(last), right - left);
        if (width > em(2)) draw_text({right - width, y}, width + 1, last, has_news ? colour::good : colour::muted);
        right -= width + em(1.25F);
    }
    if (readout.empty()) write(session.device()->info.name, colour::muted, 0);
}

}  // namespace raylume::viewer
