#include "app/viewer/panels/transfer_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {
namespace {

constexpr double zoom_per_notch = 1.25;
constexpr float ems_to_double_the_window = 4;

constexpr std::string_view gestures =
    "Opacity and colour by value, over how many voxels have each value.\n"
    "Drag a point, or its stop on the colours.\n"
    "Double-click to add one; right-click to delete it.\n"
    "Drag elsewhere for level (sideways) and window (up and down).\n"
    "The wheel zooms, and the right button pans.";

/// To as many decimals as a step of `resolution` needs, so that a dragged value reads 120 and not 119.7324.
double rounded(double value, double resolution) {
    const double step = std::pow(10.0, std::floor(std::log10(resolution)));
    const double result = step >= 1 ? std::round(value / step) * step : std::round(value / step) / std::round(1 / step);
    return std::isfinite(result) ? result : value;
}

double pixel_span(const TransferPlot& plot) { return plot.value_at(1) - plot.value_at(0); }

/// Half way from the point to the next, or to the one before the last.
double value_beside(const TransferFunction& transfer, std::size_t point, const ValueRange& range) {
    if (transfer.points.size() < 2) return std::midpoint(range.low, range.high);
    const std::size_t first = std::min(point, transfer.points.size() - 2);
    return std::midpoint(value_of(transfer, first), value_of(transfer, first + 1));
}

void field_label(const char* label) {
    ImGui::SameLine();
    text(label, colour::muted);
    ImGui::SameLine();
}

}  // namespace

void TransferEditor::draw(TransferFunction& transfer, const LayerValues& values) {
    const ValueRange range = chosen_range_.value_or(values.range());
    const TransferPlot plot(range);
    ImGui::InvisibleButton("plot", plot.size(), ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    name_control("Transfer function");
    claim_wheel();
    const bool hovered = ImGui::IsItemHovered();
    const bool pressed = ImGui::IsItemActivated();
    if (!ImGui::IsItemActive()) drag_.reset();

    // The fields come first: a click on another point also ends the typing, which was meant for the old one.
    selected_ = std::min(selected_, std::max<std::size_t>(transfer.points.size(), 1) - 1);
    draw_range_row(transfer, range);
    draw_point_row(transfer);

    const ImGuiIO& io = ImGui::GetIO();
    if (pressed) press(transfer, plot, range);
    if (drag_) {
        drag(transfer);
    } else if (hovered && io.MouseWheel != 0) {
        show(zoomed(range, plot.value_at(io.MousePos.x), std::pow(zoom_per_notch, -io.MouseWheel)));
    } else if (hovered && !io.WantTextInput && !transfer.points.empty() && key_pressed(GLFW_KEY_DELETE)) {
        selected_ = remove_point(transfer, selected_);
    }

    plot.paint(transfer, histogram(values, range));
    plot.paint_handles(transfer, selected_,
                       hovered && !drag_ ? plot.point_at(transfer, io.MousePos, selected_) : std::nullopt);
    std::string reading;
    if (hovered && !drag_) {
        const double value = rounded(plot.value_at(io.MousePos.x), pixel_span(plot));
        reading = fmt::format("Value {:.6g}, opacity {:.2g}", value, transfer.at(value).a);
    } else if (!transfer.points.empty()) {
        const ValueRange window = range_of_points(transfer);
        reading = fmt::format("Level {:.4g}, window {:.4g}", std::midpoint(window.low, window.high), window.span());
    }
    plot.paint_reading(reading);
}

void TransferEditor::draw_range_row(TransferFunction& transfer, ValueRange range) {
    const float left = ImGui::GetCursorPosX();
    const float width = shared_width(1);
    const float field = em(4.25F);
    bool typed = number_field("Lowest value", range.low, field, 5);
    tooltip("The value at the left of the plot.");

    ImGui::SameLine(left + (width - 4 * ImGui::GetFrameHeight()) / 2);
    if (icon_button(icon::zoom_out, "Show all values", "Show all of the data's values")) chosen_range_.reset();
    ImGui::SameLine(0, 0);
    if (icon_button(icon::zoom_in, "Zoom to the points", "Zoom to the points") && !transfer.points.empty()) {
        show(range_of_points(transfer));
    }
    ImGui::SameLine(0, 0);
    if (icon_button(icon::plus, "Add point", "Add a point beside the selected one")) {
        selected_ = add_point(transfer, value_beside(transfer, selected_, range));
    }
    // On the plot itself, so long a tooltip would cover the points.
    ImGui::SameLine(0, 0);
    icon_button(icon::info, "How to edit", gestures);

    ImGui::SameLine(left + width - field);
    typed |= number_field("Highest value", range.high, field, 5);
    tooltip("The value at the right of the plot.");
    if (typed) show(range);
}

void TransferEditor::draw_point_row(TransferFunction& transfer) {
    if (transfer.points.empty()) {
        paragraph("Double-click the plot to add a point.");
        return;
    }
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float fields = shared_width(1) - 2 * ImGui::GetFrameHeight() - text_width("ValueOpacity") - 4 * gap;
    colour_field("Point colour", transfer.points[selected_].colour, "The selected point's colour.");

    field_label("Value");
    if (double value = value_of(transfer, selected_); number_field("Point value", value, 0.52F * fields)) {
        selected_ = move_point(transfer, selected_, value);
    }
    tooltip("Where the selected point lies, in the data's own units.");

    field_label("Opacity");
    if (double& opacity = transfer.points[selected_].opacity;
        number_field("Point opacity", opacity, 0.48F * fields, 3)) {
        opacity = std::clamp(opacity, 0.0, 1.0);
    }
    tooltip(fmt::format("From 0 to 1, for a slab {:.3g} world units thick.", transfer.unit));

    ImGui::SameLine(0, 0);
    ImGui::BeginDisabled(transfer.points.size() < 2);
    if (icon_button(icon::trash, "Delete point", "Delete the selected point")) {
        selected_ = remove_point(transfer, selected_);
    }
    ImGui::EndDisabled();
}

void TransferEditor::press(TransferFunction& transfer, const TransferPlot& plot, const ValueRange& range) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    std::optional<std::size_t> point = plot.point_at(transfer, pointer, selected_);
    const bool is_left = ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (point && !is_left) {
        selected_ = remove_point(transfer, *point);
        return;
    }
    if (!point && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        point = add_point(transfer, rounded(plot.value_at(pointer.x), pixel_span(plot)));
        if (!plot.is_on_strip(pointer)) transfer.points[*point].opacity = plot.opacity_at(pointer.y);
    }
    selected_ = point.value_or(selected_);
    const Drag::Of on_point = plot.is_on_strip(pointer) ? Drag::Of::stop : Drag::Of::point;
    const Drag::Of elsewhere = is_left ? Drag::Of::window : Drag::Of::range;
    drag_ = Drag{point ? on_point : elsewhere, transfer, selected_, plot, range, pointer};
}

void TransferEditor::drag(TransferFunction& transfer) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const ImVec2 way{pointer.x - drag_->from.x, pointer.y - drag_->from.y};
    // A hand that slips during a click changes nothing.
    drag_->moved = drag_->moved || std::hypot(way.x, way.y) > em(0.15F);
    if (!drag_->moved) return;

    const TransferPlot& plot = drag_->plot;
    const double grabbed = plot.value_at(drag_->from.x);
    const double shift = plot.value_at(pointer.x) - grabbed;
    if (drag_->of == Drag::Of::range) {
        show({drag_->range.low - shift, drag_->range.high - shift});
    } else if (drag_->of == Drag::Of::window) {
        transfer = windowed(drag_->transfer, grabbed, std::exp2(way.y / em(ems_to_double_the_window)), shift);
    } else {
        transfer = drag_->transfer;
        selected_ = drag_->point;
        if (double& opacity = transfer.points[selected_].opacity; drag_->of == Drag::Of::point && way.y != 0) {
            opacity = plot.opacity_at(plot.y_of(opacity) + way.y);
        }
        if (way.x != 0) {
            const double value = rounded(value_of(transfer, selected_) + shift, pixel_span(plot));
            selected_ = move_point(transfer, selected_, std::clamp(value, drag_->range.low, drag_->range.high));
        }
    }
}

void TransferEditor::show(const ValueRange& range) {
    if (!range.usable() || chosen_range_ == range) return;
    chosen_range_ = range;
    redraw_until_settled();
}

const std::vector<float>& TransferEditor::histogram(const LayerValues& values, const ValueRange& range) {
    const std::pair wanted{values.revision(), range};
    if (std::exchange(histogram_of_, wanted) != wanted) histogram_ = histogram_heights(values.sample(), range);
    return histogram_;
}

}  // namespace raylume::viewer
