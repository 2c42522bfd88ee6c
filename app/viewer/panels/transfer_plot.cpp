#include "app/viewer/panels/transfer_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {
namespace {

// In ems.
constexpr float plot_height = 7.5F;
constexpr float strip_height = 1;
constexpr float reading_height = 0.9F;
constexpr float plot_margin = 0.45F;
constexpr float handle_radius = 0.25F;
constexpr float handle_reach = 0.5F;

constexpr ImU32 grid_colour = IM_COL32(255, 255, 255, 20);
constexpr ImU32 grid_text_colour = IM_COL32(146, 155, 171, 170);

}  // namespace

std::vector<float> histogram_heights(const ValueSample& sample, const ValueRange& range) {
    const std::size_t distinct = sample.within(range.low, range.high).entries().size();
    const int bins = static_cast<int>(std::clamp<std::size_t>(distinct, 15, 128));
    const std::vector<std::int64_t> counts = sample.histogram(range.low, range.high, bins);
    const double tallest = std::log1p(std::max<std::int64_t>(std::ranges::max(counts), 1));
    std::vector<float> heights;
    heights.reserve(counts.size());
    for (const std::int64_t count : counts) heights.push_back(static_cast<float>(std::log1p(count) / tallest));
    return heights;
}

TransferPlot::TransferPlot(const ValueRange& range)
    : range_(range),
      corner_(ImGui::GetCursorScreenPos()),
      end_(corner_.x + shared_width(1), corner_.y + em(plot_height + strip_height)),
      left_(corner_.x + em(plot_margin)),
      right_(end_.x - em(plot_margin)),
      top_(corner_.y + em(reading_height + plot_margin)),
      base_(corner_.y + em(plot_height - plot_margin)),
      strip_(corner_.y + em(plot_height)) {}

double TransferPlot::value_at(float x) const { return range_.low + range_.span() * ((x - left_) / (right_ - left_)); }

float TransferPlot::x_of(double value) const {
    return std::lerp(left_, right_, static_cast<float>(std::clamp((value - range_.low) / range_.span(), -1.0, 2.0)));
}

// Height is the square root of opacity, since an opacity of 0.01 already makes a thick haze.
float TransferPlot::y_of(double opacity) const {
    return std::lerp(base_, top_, static_cast<float>(std::sqrt(opacity)));
}

double TransferPlot::opacity_at(float y) const {
    const double height = std::clamp((base_ - y) / (base_ - top_), 0.0F, 1.0F);
    return height * height;
}

std::optional<ImVec2> TransferPlot::handle_of(const TransferFunction& transfer, std::size_t point) const {
    const float x = x_of(value_of(transfer, point));
    if (!(x >= corner_.x && x <= end_.x)) return std::nullopt;
    return ImVec2(x, y_of(transfer.points[point].opacity));
}

std::optional<std::size_t> TransferPlot::point_at(const TransferFunction& transfer, ImVec2 place,
                                                  std::size_t preferred) const {
    std::optional<std::size_t> nearest;
    float least = em(handle_reach);
    for (std::size_t i = 0; i < transfer.points.size(); ++i) {
        const std::optional<ImVec2> handle = handle_of(transfer, i);
        if (!handle) continue;
        const float away = std::hypot(handle->x - place.x, is_on_strip(place) ? 0 : handle->y - place.y) -
                           (i == preferred ? em(0.1F) : 0);
        if (away < least) {
            least = away;
            nearest = i;
        }
    }
    return nearest;
}

void TransferPlot::paint(const TransferFunction& transfer, const std::vector<float>& histogram) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner_, {end_.x, strip_}, colour::bar, em(0.25F), ImDrawFlags_RoundCornersTop);
    const float bar_width = (right_ - left_) / static_cast<float>(std::max<std::size_t>(histogram.size(), 1));
    for (float left = left_; const float height : histogram) {
        list.AddRectFilled({left, std::lerp(base_, top_, height)}, {left + bar_width, base_}, colour::histogram);
        left += bar_width;
    }
    for (const double opacity : {0.1, 0.5}) {
        const float y = std::round(y_of(opacity));
        list.AddRectFilled({corner_.x, y}, {end_.x, y + 1}, grid_colour);
        list.AddText(nullptr, em(0.75F), {left_, y - em(0.8F)}, grid_text_colour, fmt::to_string(opacity).c_str());
    }
    for (int column = 0; column < static_cast<int>(size().x); ++column) {
        const float x = corner_.x + static_cast<float>(column);
        const glm::dvec4 look = transfer.at(value_at(x + 0.5F));
        const float y = y_of(look.a);
        list.AddRectFilled({x, y}, {x + 1, base_}, packed(look, 0.25F));
        list.AddRectFilled({x, strip_}, {x + 1, end_.y}, packed(look));
        list.PathLineTo({x + 0.5F, y});
    }
    list.PathStroke(colour::text, ImDrawFlags_None, em(0.09F));
}

void TransferPlot::paint_reading(const std::string& words) const {
    ImGui::GetWindowDrawList()->AddText(nullptr, em(0.8125F), {left_, corner_.y + em(0.1F)}, colour::muted,
                                        words.c_str());
}

void TransferPlot::paint_handle(ImVec2 handle, ImU32 fill, ImU32 rim, float radius) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const ImVec2 centre : {handle, ImVec2(handle.x, (strip_ + end_.y) / 2)}) {
        list.AddCircleFilled(centre, radius + em(0.07F), colour::bar);
        list.AddCircleFilled(centre, radius, rim);
        list.AddCircleFilled(centre, radius - em(0.09F), fill);
    }
}

void TransferPlot::paint_handles(const TransferFunction& transfer, std::size_t selected,
                                 std::optional<std::size_t> lit) const {
    std::optional<ImVec2> last;
    for (std::size_t i = 0; i < transfer.points.size(); ++i) {
        const std::optional<ImVec2> handle = handle_of(transfer, i);
        // Of points that would cover each other, zooming in shows the rest.
        if (!handle || (last && std::hypot(handle->x - last->x, handle->y - last->y) < em(2 * handle_radius))) continue;
        paint_handle(*handle, packed(transfer.points[i].colour), colour::text, em(handle_radius));
        last = handle;
    }
    for (const std::size_t point : {lit.value_or(selected), selected}) {
        if (const auto handle = point < transfer.points.size() ? handle_of(transfer, point) : std::nullopt) {
            paint_handle(*handle, packed(transfer.points[point].colour),
                         point == selected ? colour::accent : colour::text, em(1.45F * handle_radius));
            if (point == selected) name_place("Selected point", handle->x, handle->y);
        }
    }
}

}  // namespace raylume::viewer
