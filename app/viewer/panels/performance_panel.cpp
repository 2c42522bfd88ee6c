#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/panel.h"

namespace raylume::viewer {
namespace {

void draw_graph(const std::vector<float>& times, float budget_ms) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end{corner.x + shared_width(1), corner.y + em(5)};
    ImGui::Dummy({end.x - corner.x, end.y - corner.y});
    tooltip("The latest frames, for one ray a pixel. Amber ones took longer than the budget.");
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, end, colour::bar, em(0.25F));
    if (times.empty()) return;

    const float slowest = std::max(std::ranges::max(times), 1e-3F);
    const float bar_width = (end.x - corner.x) / FrameHistory::length;
    float left = end.x - bar_width * static_cast<float>(times.size());
    for (const float time : times) {
        const float top = std::lerp(end.y - 1, corner.y + em(1.5F), time / slowest);
        list.AddRectFilled({left, top}, {left + bar_width, end.y}, time > budget_ms ? colour::warning : colour::accent);
        left += bar_width;
    }
    draw_text({corner.x + em(0.4F), corner.y + em(0.25F)}, end.x - corner.x, "slowest " + duration(slowest),
              colour::muted);
}

void draw_heat_legend() {
    constexpr std::array<ImU32, heat_map_stops.size()> colours{IM_COL32(0, 0, 0, 255), IM_COL32(0, 0, 255, 255),
                                                               IM_COL32(255, 0, 0, 255), IM_COL32(255, 255, 0, 255),
                                                               IM_COL32(255, 255, 255, 255)};
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = shared_width(1);
    const float stride = width / (colours.size() - 1);
    ImGui::Dummy({width, em(1.8F)});
    name_control("Heat map legend");
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const float x = corner.x + stride * static_cast<float>(i);
        if (i + 1 < colours.size()) {
            ImGui::GetWindowDrawList()->AddRectFilledMultiColor({x, corner.y}, {x + stride, corner.y + em(0.7F)},
                                                                colours[i], colours[i + 1], colours[i + 1], colours[i]);
        }
        const std::string count = fmt::to_string(heat_map_stops[i]);
        const float left =
            std::max(corner.x, std::min(x - text_width(count) / 2, corner.x + width - text_width(count)));
        draw_text({left, corner.y + em(0.8F)}, width, count, colour::muted);
    }
}

class PerformancePanel final : public Panel {
public:
    explicit PerformancePanel(Session& session) : session_(session) {}

    void draw() override {
        heading("Frame time");
        draw_graph(session_.history().times(), static_cast<float>(session_.goal.budget_ms));
        if (const std::optional<Frame>& frame = session_.frame()) {
            fact("Kernel", duration(frame->report.kernel_ms / frame->pass.samples));
            fact("Drawn at", fmt::format("{} × {}", frame->pass.width, frame->pass.height));
        }
        draw_pacing();

        DrawOptions& options = session_.draw;
        heading("Speed-ups");
        toggle("Skip empty space", options.skip_empty_space, "Leaps over blocks that are clear.");
        toggle("Long steps", options.long_steps, "Strides where colour and opacity can change little.");
        toggle("End rays early", options.end_rays_early, "Stops a ray once next to no light gets through.");
        draw_fetches(options);
    }

private:
    void draw_pacing() {
        heading("Pacing");
        slider("Budget", session_.goal.budget_ms, {4, 250, true, "%.0f ms"},
               "While the scene changes, the resolution drops so that a frame takes no longer than this.");
        std::int64_t rays = session_.goal.rays_at_rest;
        slider("Rays at rest", rays, 1, 64, "Rays for each pixel of a still picture. More give smoother edges.", true);
        session_.goal.rays_at_rest = static_cast<int>(rays);
        toggle("Vertical sync", session_.vsync, "Shows no more frames than the screen can.");
        toggle("Draw continuously", session_.goal.continuous, "Draws without pause, to measure the frame time.");
    }

    void draw_fetches(DrawOptions& options) const {
        heading("Fetches");
        toggle("Count fetches", options.count_fetches, "Counts filtered reads of the volume, at some cost in speed.");
        const std::optional<Frame>& frame = session_.frame();
        if (options.count_fetches && frame && frame->request->options.count_fetches) {
            const double fetches = static_cast<double>(frame->report.fetches) / frame->pass.samples;
            paragraph(fmt::format("{:.1f} million a frame, {:.1f} a ray", fetches / 1e6,
                                  fetches / frame->pass.width / frame->pass.height),
                      colour::text);
        }
        toggle("Heat map", options.heat_map, "Colours each pixel by the fetches that its ray made.");
        if (options.heat_map) draw_heat_legend();
    }

    Session& session_;
};

}  // namespace

std::unique_ptr<Panel> make_performance_panel(Session& session) { return std::make_unique<PerformancePanel>(session); }

}  // namespace raylume::viewer
