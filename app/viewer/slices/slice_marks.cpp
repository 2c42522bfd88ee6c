#include "app/viewer/slices/slice_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/output/measures.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/slices/readout.h"
#include "app/viewer/slices/view_layout.h"
#include "scene/slice_look.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

constexpr ImU32 shadow = IM_COL32(0, 0, 0, 150);
constexpr ImU32 backing = IM_COL32(0, 0, 0, 190);

float line_height() { return std::round(em(1.1F)); }

/// The world's axis that a plane lies across.
int axis_of(SlicePlane plane) { return 2 - static_cast<int>(plane); }

/// Both ways from `centre`, which stays free so that what is pointed at can be seen.
void draw_arms(const glm::dvec2& centre, const glm::dvec2& way, double length, ImU32 tint) {
    const double gap = em(0.6F);
    if (length <= gap) return;
    for (const double sign : {-1.0, 1.0}) {
        ImGui::GetWindowDrawList()->AddLine(on_screen(centre + way * gap * sign),
                                            on_screen(centre + way * length * sign), tint, std::round(em(0.0625F)));
    }
}

void draw_in_slice(const Scene& scene, const Viewport& view, const glm::dvec2& centre) {
    const Slices& slices = scene.slices;
    // Alone, a slice is for reading, and a small cross leaves it clear.
    const double length = slices.beside ? glm::distance(centre, view.corner) + glm::length(view.size) : em(1.4F);
    for (const SlicePlane other : all_slice_planes) {
        const bool is_oblique = other == SlicePlane::oblique;
        if (other == view.slice || (is_oblique && slices.shown != other)) continue;
        const std::optional<glm::dvec2> way = trace_of(scene, other, view);
        if (!way) continue;
        draw_arms(centre, *way, length, faded(colour_of(other), slices.beside && !is_oblique ? 0.6F : 0.9F));
        if (!slices.beside || slices.thickness == 0) continue;

        const double steepness = glm::length(glm::cross(slice_normal(scene, other), slice_normal(scene, *view.slice)));
        const double reach = slices.thickness / 2 / steepness / view.camera.height.value() * view.size.y;
        for (const double side : {-reach, reach}) {
            if (reach < length)
                draw_arms(centre + glm::dvec2(-way->y, way->x) * side, *way, length, faded(colour_of(other), 0.24F));
        }
    }
}

void draw_in_3d(const Viewport& view, const glm::dvec3& point, const glm::dvec2& centre) {
    const double length = height_at(view.camera, point) * em(2.5F) / view.size.y;
    for (const SlicePlane plane : {SlicePlane::axial, SlicePlane::coronal, SlicePlane::sagittal}) {
        for (const double sign : {-1.0, 1.0}) {
            const glm::dvec3 arm = glm::dmat3(1)[axis_of(plane)] * length * sign;
            const std::optional<glm::dvec2> from = view.pixel_of(point + arm * 0.25);
            const std::optional<glm::dvec2> to = view.pixel_of(point + arm);
            if (!from || !to) continue;
            ImGui::GetWindowDrawList()->AddLine(on_screen(*from), on_screen(*to), shadow, em(0.22F));
            ImGui::GetWindowDrawList()->AddLine(on_screen(*from), on_screen(*to), colour_of(plane), em(0.1F));
        }
    }
    ImGui::GetWindowDrawList()->AddCircleFilled(on_screen(centre), em(0.18F), shadow);
    ImGui::GetWindowDrawList()->AddCircleFilled(on_screen(centre), em(0.11F), colour::text);
}

void write_leftwards(float right, float y, std::string_view words, ImU32 tint) {
    const float width = text_width(words);
    const float left = std::round(right - width);
    const float rim = std::round(em(0.25F));
    ImGui::GetWindowDrawList()->AddRectFilled({left - rim, y}, {left + std::round(width) + rim, y + line_height()},
                                              backing);
    draw_text({left, y}, width + 1, words, tint);
}

std::vector<std::string> details_of(const Scene& scene, SlicePlane plane, const Layer* windowed) {
    std::vector<std::string> lines;
    if (plane != SlicePlane::oblique) {
        const std::string unit = length_unit_of(scene);
        lines.push_back(coordinate_text(scene, axis_of(plane), crosshair_of(scene)[axis_of(plane)]));
        if (!unit.empty()) lines.back() += " " + unit;
    }
    if (scene.slices.thickness > 0) {
        constexpr std::array names{"MIP", "MinIP", "Mean"};
        lines.push_back(fmt::format("{} {}", names.at(static_cast<std::size_t>(scene.slices.slab)),
                                    length_text(scene, scene.slices.thickness)));
    }
    if (const std::optional<ValueWindow> window = windowed != nullptr ? known_slice_window(*windowed) : std::nullopt) {
        const auto [low, high] = *window;
        const auto number = [&, width = high - low](double value) {
            return std::abs(width) >= 50 && std::abs(value) < 1e6 ? number_text(std::round(value), 6)
                                                                  : number_text(value, 3);
        };
        lines.push_back(fmt::format("W {}  L {}", number(high - low), number(std::midpoint(low, high))));
    }
    return lines;
}

}  // namespace

ImU32 colour_of(SlicePlane plane) {
    constexpr std::array colours{IM_COL32(245, 110, 100, 255), IM_COL32(120, 210, 130, 255),
                                 IM_COL32(240, 210, 90, 255), IM_COL32(110, 180, 255, 255)};
    return colours.at(static_cast<std::size_t>(plane));
}

std::optional<glm::dvec2> trace_of(const Scene& scene, SlicePlane other, const Viewport& view) {
    const glm::dvec2 normal(slice_normal(scene, other) * glm::dmat3(view.camera.inverse_view()));
    if (glm::length(normal) < 1e-3) return std::nullopt;
    return glm::normalize(glm::dvec2(normal.y, normal.x));
}

void draw_crosshair(const Scene& scene, const Viewport& view) {
    const glm::dvec3 point = crosshair_of(scene);
    const std::optional<glm::dvec2> centre = view.pixel_of(point);
    if (!centre) return;
    if (view.slice) return draw_in_slice(scene, view, glm::floor(*centre));
    draw_in_3d(view, point, *centre);
}

void draw_slice_caption(const Scene& scene, const Viewport& view, const Layer* windowed) {
    const SlicePlane plane = view.slice.value();
    const SliceStack stack = slice_stack(scene, plane);
    const auto right = static_cast<float>(view.corner.x + view.size.x) - em(0.5F);
    float y = std::round(static_cast<float>(view.corner.y) + em(0.35F));
    const std::string number = fmt::format("{} / {}", stack.index_at(crosshair_of(scene)), stack.count - 1);
    const float left = right - text_width(number);
    // In a small view the colour alone tells the planes apart, and the middle of the edge is left to its letter.
    const bool roomy = left - text_width(title_of(plane)) > view.corner.x + view.size.x / 2 + em(1);
    write_leftwards(right, y, roomy ? fmt::format("{}  {}", title_of(plane), number) : number, colour_of(plane));
    if (!roomy) return;
    for (const std::string& line : details_of(scene, plane, windowed)) {
        y += line_height();
        write_leftwards(right, y, line, colour::muted);
    }
}

void draw_grip(const glm::dvec2& pixel, ImU32 tint, bool lit) {
    const float radius = em(lit ? 0.36F : 0.26F);
    ImGui::GetWindowDrawList()->AddCircleFilled(on_screen(pixel), radius + em(0.08F), shadow);
    ImGui::GetWindowDrawList()->AddCircleFilled(on_screen(pixel), radius, tint);
}

}  // namespace raylume::viewer
