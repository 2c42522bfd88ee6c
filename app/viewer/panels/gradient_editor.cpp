#include "app/viewer/panels/gradient_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/transfer_plot.h"
#include "scene/gradient_sample.h"

namespace raylume::viewer {
namespace {

using Points = std::vector<GradientPoint>;

// In ems.
constexpr float gradient_plot_height = 5;
constexpr float gradient_plot_margin = 0.45F;

/// Points keep their order: none passes a neighbour.
void move_to(Points& points, std::size_t point, double magnitude) {
    if (point > 0) magnitude = std::max(magnitude, points[point - 1].magnitude);
    if (point + 1 < points.size()) magnitude = std::min(magnitude, points[point + 1].magnitude);
    points[point].magnitude = magnitude;
}

}  // namespace

struct GradientEditor::Plot {
    ImVec2 low;  ///< Where the magnitude and the factor are 0.
    ImVec2 high;
    double most;

    [[nodiscard]] ImVec2 place_of(const GradientPoint& point) const {
        return {std::lerp(low.x, high.x, static_cast<float>(std::clamp(point.magnitude / most, 0.0, 1.0))),
                std::lerp(low.y, high.y, static_cast<float>(point.factor))};
    }

    [[nodiscard]] GradientPoint point_at(ImVec2 place) const {
        return {most * std::clamp((place.x - low.x) / (high.x - low.x), 0.0F, 1.0F),
                std::round(100 * std::clamp((place.y - low.y) / (high.y - low.y), 0.0F, 1.0F)) / 100.0};
    }
};

void GradientEditor::follow(const Layer& layer) {
    if (voxels_.lock() == layer.voxels && channel_ == layer.channel && scale_ == layer.transform.scale) return;
    voxels_ = layer.voxels;
    channel_ = layer.channel;
    scale_ = layer.transform.scale;
    histogram_.clear();
    sampling_.start(
        [this, layer](Progress& progress) {
            const ValueSample sample = sample_gradients(layer, progress);
            const ValueSample sloped = sample.within(std::nextafter(0.0, 1.0), sample.max());
            const double most = sloped.empty() ? 1 : sloped.quantile(0.999);
            return [this, most, edge = sloped.empty() ? most : sloped.quantile(0.9),
                    heights = histogram_heights(sample, {0, most})] {
                usual_most_ = most;
                edge_ = edge;
                histogram_ = heights;
            };
        },
        // Drawing reads the same voxels, and reports what is wrong with them.
        [](const std::string& /*cause*/) {});
}

void GradientEditor::draw(Layer& layer) {
    follow(layer);
    Points& points = layer.transfer.gradient;
    ImGui::BeginDisabled(sampling_.running());
    if (bool on = !points.empty(); toggle(
            "Opacity by gradient", on, "Thins the volume where its values hardly change, to leave the boundaries.")) {
        points = on ? Points{{0, 0}, {edge_, 1}} : Points();
        selected_ = 1;
    }
    ImGui::EndDisabled();
    if (points.empty()) return;

    selected_ = std::min(selected_, points.size() - 1);
    if (!dragging_) shown_most_ = std::max(usual_most_, points.back().magnitude);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end{corner.x + shared_width(1), corner.y + em(gradient_plot_height)};
    const Plot plot{{corner.x + em(gradient_plot_margin), end.y - em(gradient_plot_margin)},
                    {end.x - em(gradient_plot_margin), corner.y + em(gradient_plot_margin)},
                    shown_most_};
    ImGui::InvisibleButton("gradient plot", {end.x - corner.x, end.y - corner.y},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    name_control("Gradient function");
    use_mouse(points, plot);
    draw_fields(points);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, colour::bar, em(0.25F));
    paint(points, plot);
}

void GradientEditor::use_mouse(Points& points, const Plot& plot) {
    const ImVec2 mouse = ImGui::GetMousePos();
    dragging_ = dragging_ && ImGui::IsItemActive();
    if (dragging_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.15F))) {
        move_to(points, selected_, plot.point_at(mouse).magnitude);
        points[selected_].factor = plot.point_at(mouse).factor;
    }
    if (!ImGui::IsItemActivated()) return;

    const auto away = [&](const GradientPoint& point) {
        const ImVec2 place = plot.place_of(point);
        return std::hypot(place.x - mouse.x, place.y - mouse.y);
    };
    auto point = std::ranges::min_element(points, {}, away);
    if (away(*point) > em(0.5F)) {
        if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return;
        const GradientPoint added = plot.point_at(mouse);
        point = points.insert(std::ranges::upper_bound(points, added.magnitude, {}, &GradientPoint::magnitude), added);
    }
    selected_ = static_cast<std::size_t>(point - points.begin());
    dragging_ = ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (!dragging_ && points.size() > 1) {
        points.erase(point);
        selected_ = std::min(selected_, points.size() - 1);
    }
}

void GradientEditor::draw_fields(Points& points) {
    const float width = (shared_width(4) * 4 - text_width("MagnitudeFactor")) / 2;
    ImGui::AlignTextToFramePadding();
    text("Magnitude", colour::muted);
    ImGui::SameLine();
    if (double magnitude = points[selected_].magnitude; number_field("Gradient magnitude", magnitude, width, 4)) {
        move_to(points, selected_, std::max(magnitude, 0.0));
    }
    tooltip(
        "Of the selected point, in data values per world unit.\nOn the plot, drag a point, double-click to add one, or "
        "right-click to delete it.");
    ImGui::SameLine();
    text("Factor", colour::muted);
    ImGui::SameLine();
    if (double& factor = points[selected_].factor; number_field("Gradient factor", factor, width, 3))
        factor = std::clamp(factor, 0.0, 1.0);
    tooltip("From 0 to 1. It multiplies how much light the volume stops.");
}

void GradientEditor::paint(const Points& points, const Plot& plot) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const double bar_width = usual_most_ / static_cast<double>(std::max<std::size_t>(histogram_.size(), 1));
    for (double left = 0; const float height : histogram_) {
        list.AddRectFilled(plot.place_of({left, height}), plot.place_of({left + bar_width, 0}), colour::histogram);
        left += bar_width;
    }
    list.PathLineTo(plot.place_of({0, points.front().factor}));
    for (const GradientPoint& point : points) list.PathLineTo(plot.place_of(point));
    list.PathLineTo(plot.place_of({plot.most, points.back().factor}));
    list.PathStroke(colour::text, ImDrawFlags_None, em(0.09F));
    for (const GradientPoint& point : points) list.AddCircleFilled(plot.place_of(point), em(0.22F), colour::text);
    const ImVec2 chosen = plot.place_of(points[selected_]);
    list.AddCircleFilled(chosen, em(0.33F), colour::accent);
    name_place("Selected gradient point", chosen.x, chosen.y);
}

}  // namespace raylume::viewer
