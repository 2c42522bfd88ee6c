#include "app/viewer/transfer_edits.h"

#include <algorithm>
#include <cmath>

namespace raylume::viewer {
namespace {

double place_of(const TransferFunction& transfer, double value) { return (value - transfer.offset) * transfer.scale; }

std::size_t insert_point(std::vector<TransferPoint>& points, const TransferPoint& point) {
    const auto at = points.insert(std::ranges::upper_bound(points, point.value, {}, &TransferPoint::value), point);
    return static_cast<std::size_t>(at - points.begin());
}

}  // namespace

bool ValueRange::usable() const {
    constexpr double least_share = 1e-13;
    return std::isnormal(span()) && span() > least_share * std::max(std::abs(low), std::abs(high));
}

ValueRange zoomed(const ValueRange& range, double pivot, double factor) {
    const ValueRange wanted{pivot + (range.low - pivot) * factor, pivot + (range.high - pivot) * factor};
    return wanted.usable() ? wanted : range;
}

double value_of(const TransferFunction& transfer, std::size_t point) {
    const double place = transfer.points[point].value;
    return transfer.scale != 0 ? place / transfer.scale + transfer.offset : place;
}

ValueRange range_of_points(const TransferFunction& transfer) {
    const double first = value_of(transfer, 0);
    const double last = value_of(transfer, transfer.points.size() - 1);
    return {std::min(first, last), std::max(first, last)};
}

std::size_t add_point(TransferFunction& transfer, double value) {
    const glm::dvec4 look = transfer.points.empty() ? glm::dvec4(1, 1, 1, 0) : transfer.at(value);
    return insert_point(transfer.points, {place_of(transfer, value), glm::dvec3(look), look.a});
}

std::size_t move_point(TransferFunction& transfer, std::size_t point, double value) {
    TransferPoint moved = transfer.points[point];
    moved.value = place_of(transfer, value);
    // The two points of a step keep their order.
    if (value == value_of(transfer, point) || !std::isfinite(moved.value)) return point;
    transfer.points.erase(transfer.points.begin() + static_cast<std::ptrdiff_t>(point));
    return insert_point(transfer.points, moved);
}

std::size_t remove_point(TransferFunction& transfer, std::size_t point) {
    if (transfer.points.size() > 1) transfer.points.erase(transfer.points.begin() + static_cast<std::ptrdiff_t>(point));
    return std::min(point, transfer.points.size() - 1);
}

TransferFunction windowed(TransferFunction transfer, double pivot, double factor, double shift) {
    const double offset = transfer.offset + (transfer.offset - pivot) * (factor - 1) + shift;
    const double scale = transfer.scale / factor;
    if (std::isfinite(offset) && std::isnormal(scale)) {
        transfer.offset = offset;
        transfer.scale = scale;
    }
    return transfer;
}

void restyle_labels(TransferFunction& transfer, std::span<const double> labels,
                    const std::function<void(std::size_t label, TransferPoint& point)>& restyle) {
    std::vector<TransferPoint> points;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const glm::dvec4 look = transfer.at(labels[i]);
        restyle(i, points.emplace_back(TransferPoint{labels[i], glm::dvec3(look), look.a}));
    }
    // The other points may serve the labels of other frames.
    for (std::size_t i = 0; i < transfer.points.size(); ++i) {
        TransferPoint point = transfer.points[i];
        point.value = value_of(transfer, i);
        if (std::isfinite(point.value) && !std::ranges::binary_search(labels, point.value)) points.push_back(point);
    }
    std::ranges::stable_sort(points, {}, &TransferPoint::value);
    transfer.points = std::move(points);
    transfer.offset = 0;
    transfer.scale = 1;
}

}  // namespace raylume::viewer
