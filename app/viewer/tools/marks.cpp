#include "app/viewer/tools/marks.h"

#include <utility>

#include "app/viewer/gui/theme.h"

namespace raylume::viewer {

ImU32 faded(ImU32 tint, float opacity) {
    ImVec4 parts = ImGui::ColorConvertU32ToFloat4(tint);
    parts.w *= opacity;
    return ImGui::ColorConvertFloat4ToU32(parts);
}

void mark_line(const glm::dvec2& from, const glm::dvec2& to, ImU32 tint) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddLine(on_screen(from), on_screen(to), faded(mark_rim, ImGui::ColorConvertU32ToFloat4(tint).w), em(0.2F));
    list.AddLine(on_screen(from), on_screen(to), tint, em(0.09F));
}

void mark_line(const Viewport& view, glm::dvec3 from, glm::dvec3 to, ImU32 tint) {
    if (height_at(view.camera, from) > height_at(view.camera, to)) std::swap(from, to);
    const double nearer = height_at(view.camera, from);
    const double farther = height_at(view.camera, to);
    if (!(farther > 0)) return;
    if (const double nearest = farther / 1000; nearer < nearest) {
        from = glm::mix(from, to, (nearest - nearer) / (farther - nearer));
    }
    const std::optional<glm::dvec2> start = view.pixel_of(from);
    const std::optional<glm::dvec2> end = view.pixel_of(to);
    if (start && end) mark_line(*start, *end, tint);
}

void mark_handle(const glm::dvec2& pixel, ImU32 tint, bool lit) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float radius = em(lit ? 0.42F : 0.32F);
    list.AddCircleFilled(on_screen(pixel), radius + em(0.16F), mark_rim);
    list.AddCircleFilled(on_screen(pixel), radius + em(0.08F), colour::text);
    list.AddCircleFilled(on_screen(pixel), radius, tint);
}

bool window_is_roomy() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    return size.x >= em(42) && size.y >= em(20);
}

}  // namespace raylume::viewer
