#pragma once
#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "app/viewer/transfer_edits.h"
#include "scene/value_sample.h"

namespace raylume::viewer {

/// The heights of a histogram's bars, from 0 to 1 on a logarithmic scale.
std::vector<float> histogram_heights(const ValueSample& sample, const ValueRange& range);

/// Where values and opacities lie on the screen, and how a transfer function is painted there: opacity over a
/// histogram, and below them a strip of the colours. Each point has a handle on the curve and a stop on the strip.
class TransferPlot {
public:
    /// Fills the rest of the line, from the cursor down.
    explicit TransferPlot(const ValueRange& range);

    [[nodiscard]] ImVec2 size() const { return {end_.x - corner_.x, end_.y - corner_.y}; }
    [[nodiscard]] double value_at(float x) const;
    [[nodiscard]] double opacity_at(float y) const;
    [[nodiscard]] float y_of(double opacity) const;
    [[nodiscard]] bool is_on_strip(ImVec2 place) const { return place.y > strip_; }
    /// The point whose handle or stop is at `place`. Of several that lie together, `preferred` wins.
    [[nodiscard]] std::optional<std::size_t> point_at(const TransferFunction& transfer, ImVec2 place,
                                                      std::size_t preferred) const;

    void paint(const TransferFunction& transfer, const std::vector<float>& histogram) const;
    void paint_handles(const TransferFunction& transfer, std::size_t selected, std::optional<std::size_t> lit) const;
    /// Above the highest that the curve can go.
    void paint_reading(const std::string& words) const;

private:
    [[nodiscard]] float x_of(double value) const;
    /// Nothing for a point that is out of the range.
    [[nodiscard]] std::optional<ImVec2> handle_of(const TransferFunction& transfer, std::size_t point) const;
    void paint_handle(ImVec2 handle, ImU32 fill, ImU32 rim, float radius) const;

    ValueRange range_;
    ImVec2 corner_;
    ImVec2 end_;
    // The range and the opacities stop short of the edges, to leave room for handles.
    float left_;
    float right_;
    float top_;
    float base_;
    float strip_;
};

}  // namespace raylume::viewer
