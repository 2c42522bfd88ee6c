#pragma once
#include <functional>
#include <span>

#include "scene/transfer_function.h"

// Edits of a transfer function. Values are the data's own, whatever the function's offset and scale.
namespace raylume::viewer {

/// The stretch of values that a plot shows.
struct ValueRange {
    double low = 0;
    double high = 1;

    [[nodiscard]] double span() const { return high - low; }
    /// Its ends are finite, and far enough apart to tell the values between them from each other.
    [[nodiscard]] bool usable() const;

    bool operator==(const ValueRange&) const = default;
};

/// Makes the range `factor` times as wide, with `pivot` where it was. A range that would be unusable stays.
ValueRange zoomed(const ValueRange& range, double pivot, double factor);

double value_of(const TransferFunction& transfer, std::size_t point);
/// From the lowest point's value to the highest's. There must be a point.
ValueRange range_of_points(const TransferFunction& transfer);

/// Adds a point that leaves the function as it is. Returns its index.
std::size_t add_point(TransferFunction& transfer, double value);
/// The point may pass others. Returns its new index.
std::size_t move_point(TransferFunction& transfer, std::size_t point, double value);
/// The last one stays, since it holds the colour. Returns the index of a neighbour.
std::size_t remove_point(TransferFunction& transfer, std::size_t point);

/// Window and level: stretches the function `factor` times about `pivot`, then moves it up the values by `shift`.
TransferFunction windowed(TransferFunction transfer, double pivot, double factor, double shift);

/// Gives each of `labels`, which ascend, a point of its own with the look that it has, and lets `restyle` change that.
/// No label thus takes its look from a neighbour's point.
void restyle_labels(TransferFunction& transfer, std::span<const double> labels,
                    const std::function<void(std::size_t label, TransferPoint& point)>& restyle);

}  // namespace raylume::viewer
