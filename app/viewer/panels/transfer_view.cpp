#include "app/viewer/panels/transfer_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/widgets.h"
#include "scene/value_sample.h"

namespace raylume::viewer {
namespace {

constexpr int most_bins = 128;

ImU32 packed(const glm::dvec4& look, float alpha) {
    return ImGui::ColorConvertFloat4ToU32(
        {static_cast<float>(look.r), static_cast<float>(look.g), static_cast<float>(look.b), alpha});
}

double greatest_opacity(const TransferFunction& transfer) {
    double greatest = 0;
    for (const TransferPoint& point : transfer.points) greatest = std::max(greatest, point.opacity);
    return greatest > 0 ? greatest : 1;
}

}  // namespace

TransferView::Histogram TransferView::gather(const Layer& layer, Progress& progress) {
    const ValueSample sample = layer.kind == VolumeKind::rgb
                                   ? sample_luminance(*layer.voxels, layer.channel, layer.frame, progress)
                                   : sample_values(*layer.voxels, layer.channel, layer.frame, progress);
    // A few wild values must not squeeze all others into one bar.
    const double usual_low = sample.quantile(0.0005);
    const double usual_high = sample.quantile(0.9995);
    const double margin = usual_high - usual_low;
    Histogram histogram{margin > 0 ? std::max(sample.min(), usual_low - margin) : sample.min(),
                        margin > 0 ? std::min(sample.max(), usual_high + margin) : sample.max()};
    if (!(histogram.high > histogram.low)) {
        const double half = std::max(std::abs(histogram.low) / 2, 0.5);
        histogram = {histogram.low - half, histogram.low + half};
    }
    const int bins = static_cast<int>(std::clamp<std::size_t>(sample.entries().size(), 15, most_bins));
    const std::vector<std::int64_t> counts = sample.histogram(histogram.low, histogram.high, bins);
    const double tallest = std::log1p(std::max<std::int64_t>(std::ranges::max(counts), 1));
    for (const std::int64_t count : counts)
        histogram.heights.push_back(static_cast<float>(std::log1p(count) / tallest));
    return histogram;
}

void TransferView::follow(const Layer& layer) {
    const bool same_voxels = voxels_.lock() == layer.voxels;
    if (same_voxels && channel_ == layer.channel && frame_ == layer.frame) return;
    voxels_ = layer.voxels;
    channel_ = layer.channel;
    frame_ = layer.frame;
    if (!same_voxels) {
        const std::vector<TransferPoint>& points = layer.transfer.points;
        histogram_ = points.size() > 1 ? Histogram{points.front().value, points.back().value} : Histogram{};
    }
    sampling_.start(
        [this, layer](Progress& progress) {
            return [this, histogram = gather(layer, progress)] { histogram_ = histogram; };
        },
        // Drawing reads the same voxels, and reports what is wrong with them.
        [this](const std::string& /*cause*/) { histogram_.heights.clear(); });
}

void TransferView::draw(const Layer& layer) {
    follow(layer);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = shared_width(1);
    const float top = corner.y + em(0.4F);
    const float base = corner.y + em(4.5F);
    const float bottom = base + em(0.6F);
    ImGui::Dummy({width, bottom - corner.y + em(1.1F)});
    const auto value_at = [&](float x) { return std::lerp(low(), high(), static_cast<double>(x / width)); };
    const double pointed = value_at(ImGui::GetIO().MousePos.x - corner.x);
    tooltip(
        fmt::format("Opacity and colour by value, over how many voxels have each value.\nAt {:.4g}, opacity is {:.3g}.",
                    pointed, layer.transfer.at(pointed).a));

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + width, base}, colour::bar, em(0.25F), ImDrawFlags_RoundCornersTop);
    const float bar_width = width / static_cast<float>(std::max<std::size_t>(histogram_.heights.size(), 1));
    for (float left = corner.x; const float height : histogram_.heights) {
        list.AddRectFilled({left, std::lerp(base, top, height)}, {left + bar_width, base}, IM_COL32(70, 79, 96, 255));
        left += bar_width;
    }

    const double ceiling = greatest_opacity(layer.transfer);
    for (int column = 0; column < static_cast<int>(width); ++column) {
        const float x = corner.x + static_cast<float>(column);
        const glm::dvec4 look = layer.transfer.at(value_at(static_cast<float>(column) + 0.5F));
        const float y = std::lerp(base, top, static_cast<float>(look.a / ceiling));
        list.AddRectFilled({x, y}, {x + 1, base}, packed(look, 0.2F));
        list.AddRectFilled({x, base}, {x + 1, bottom}, packed(look, 1));
        list.PathLineTo({x, y});
    }
    list.PathStroke(colour::text, ImDrawFlags_None, em(0.09F));

    const std::string last = fmt::format("{:.5g}", high());
    draw_text({corner.x, bottom + em(0.1F)}, width, fmt::format("{:.5g}", low()), colour::muted);
    draw_text({corner.x + width - text_width(last), bottom + em(0.1F)}, width, last, colour::muted);
}

}  // namespace raylume::viewer
