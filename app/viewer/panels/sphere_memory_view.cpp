#include "app/viewer/panels/sphere_memory_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/viewer/gui/widgets.h"
#include "app/viewer/scene_edits.h"
#include "render/memory_modes.h"
#include "render/sphere_film.h"

namespace raylume::viewer {
namespace {

constexpr std::array<std::string_view, sphere_memory_names.size()> explanations{
    "Takes what is fastest for so many spheres.",
    "Every ray tests every sphere, read from the 64 KB of constant memory.",
    "Every ray tests every sphere, read from the device's main memory.",
    "Each tile of pixels puts the spheres that it may see in shared memory, and tests only those.",
    "Rays walk a tree of boxes, and test only the spheres near them."};

constexpr ImU32 upload_tint = colour::warning;
constexpr ImU32 build_tint = IM_COL32(214, 132, 196, 255);
constexpr ImU32 kernel_tint = colour::accent;
constexpr ImU32 read_back_tint = colour::good;

struct Part {
    const char* name;
    double MemoryTiming::* milliseconds;
    ImU32 tint;
};

/// Bars of two parts for each mode, on one scale.
struct Chart {
    const char* title;
    std::array<Part, 2> parts;
    bool sums = false;  ///< Else the figure beside a bar is its first part.

    [[nodiscard]] double total(const MemoryTiming& timing) const {
        return timing.*parts[0].milliseconds + timing.*parts[1].milliseconds;
    }
};

constexpr std::array charts{
    Chart{"Each frame",
          {{{"Kernel", &MemoryTiming::kernel_ms, kernel_tint},
            {"Read-back", &MemoryTiming::read_back_ms, read_back_tint}}}},
    Chart{"When spheres change",
          {{{"Upload", &MemoryTiming::upload_ms, upload_tint}, {"Build", &MemoryTiming::build_ms, build_tint}}},
          true}};

/// Kernels over a few spheres differ by microseconds.
std::string fine_duration(double milliseconds) {
    return milliseconds < 0.1 ? fmt::format("{:.3f} ms", milliseconds) : duration(milliseconds);
}

void draw_bar(const Chart& chart, const MemoryTiming& timing, double longest, bool chosen) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = shared_width(1);
    const float name_width = em(4.2F);
    const float figure_width = em(4.3F);
    ImGui::Dummy({width, em(1)});
    draw_text(corner, name_width, memory_name(timing.memory), chosen ? colour::text : colour::muted);
    if (!timing.refusal.empty()) {
        draw_text({corner.x + name_width, corner.y}, width - name_width, "not timed", colour::muted);
        tooltip(timing.refusal);
        return;
    }
    std::string details = memory_label(timing.memory, timing.used);
    float left = corner.x + name_width;
    for (const Part& part : chart.parts) {
        const double milliseconds = timing.*part.milliseconds;
        if (milliseconds <= 0) continue;
        const float length =
            std::max(static_cast<float>(milliseconds / longest) * (width - name_width - figure_width), 1.0F);
        ImGui::GetWindowDrawList()->AddRectFilled({left, corner.y + em(0.15F)}, {left + length, corner.y + em(0.85F)},
                                                  part.tint);
        left += length;
        details += fmt::format("\n{}: {}", part.name, fine_duration(milliseconds));
    }
    const std::string figure = fine_duration(chart.sums ? chart.total(timing) : timing.*chart.parts[0].milliseconds);
    draw_text({corner.x + width - text_width(figure), corner.y}, width, figure,
              chart.sums ? colour::text : chart.parts[0].tint);
    tooltip(details);
}

void draw_chart(const Chart& chart, const std::vector<MemoryTiming>& timings, SphereMemory chosen) {
    heading(chart.title);
    for (const Part& part : chart.parts) {
        if (&part != chart.parts.data()) ImGui::SameLine(0, em(1));
        text(part.name, part.tint);
    }
    double longest = 0;
    for (const MemoryTiming& timing : timings) longest = std::max(longest, chart.total(timing));
    for (const MemoryTiming& timing : timings) draw_bar(chart, timing, longest, timing.memory == chosen);
}

}  // namespace

void SphereMemoryView::draw_choice() {
    const Scene& scene = session_.document.scene;
    const std::int64_t count = sphere_count(scene);
    std::array<Segment, sphere_memory_names.size()> modes;
    std::string reason;
    for (std::size_t i = 0; i < modes.size(); ++i) {
        const auto refusal = memory_refusal(static_cast<SphereMemory>(i), count,
                                            session_.device()->constant_sphere_limit, spheres_are_lit(scene));
        modes.at(i) = {sphere_memory_names.at(i), refusal.value_or(std::string(explanations.at(i))), !refusal};
        if (refusal && reason.empty()) reason = *refusal + '.';
    }
    if (const auto memory = segments(modes, static_cast<std::size_t>(session_.draw.memory))) {
        session_.draw.memory = static_cast<SphereMemory>(*memory);
    }
    if (!reason.empty()) paragraph(reason);
}

void SphereMemoryView::draw() {
    if (!session_.device()) return;
    heading("Read from memory");
    draw_choice();
    if (const auto& frame = session_.frame()) {
        fact("In use", fmt::format("{}, {}", memory_name(frame->report.memory),
                                   fine_duration(frame->report.kernel_ms / frame->pass.samples)));
    }
    if (button("Compare", "Times each mode on this device and this scene. All give the same pixels.",
               shared_width(1))) {
        session_.time_sphere_memories();
    }
    name_control("Time both");
    const std::vector<MemoryTiming>& timings = session_.history().comparison();
    if (timings.empty()) return;
    for (const Chart& chart : charts) draw_chart(chart, timings, session_.draw.memory);
}

}  // namespace raylume::viewer
