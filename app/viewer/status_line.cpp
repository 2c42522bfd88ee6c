#include "app/viewer/status_line.h"

#include <fmt/format.h>

#include <algorithm>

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
