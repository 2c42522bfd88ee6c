#include "io/dicom/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/bulk/placement.h"
#include "scene/error.h"

namespace raylume::dicom {
namespace {

/// Where each slice truly lies, in the index space of the evenly spaced volume.
std::vector<glm::dvec3> true_indices(const Stack& stack, const VolumeInfo& info) {
    const glm::dmat4 world_to_index = glm::inverse(info.index_to_world);
    std::vector<glm::dvec3> indices;
    indices.reserve(stack.positions.size());
    for (const glm::dvec3& position : stack.positions) indices.emplace_back(world_to_index * glm::dvec4(position, 1));
    return indices;
}

/// Interpolates slices at uneven depths on demand, so that the finer grid takes no memory.
class ResampledSlices final : public VoxelSource {
public:
    ResampledSlices(std::shared_ptr<const VoxelSource> slices, std::vector<double> depths, VolumeInfo info)
        : slices_(std::move(slices)), depths_(std::move(depths)), info_(std::move(info)) {}

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        const std::size_t slice_bytes = static_cast<std::size_t>(region.size[0] * region.size[1]) * size_of(info_.type);
        std::vector<std::byte> next(slice_bytes);
        VoxelRegion source = region;
        source.size[2] = 1;
        for (std::int64_t z = region.first[2]; z < region.first[2] + region.size[2]; ++z) {
            const auto depth = static_cast<double>(z);
            const auto above = std::upper_bound(depths_.begin() + 1, depths_.end() - 1, depth);
            const double weight = (depth - above[-1]) / (above[0] - above[-1]);
            constexpr double negligible = 1e-3;
            source.first[2] = above - depths_.begin() - (weight > 1 - negligible ? 0 : 1);
            slices_->read(source, out.first(slice_bytes));
            if (weight >= negligible && weight <= 1 - negligible) {
                ++source.first[2];
                slices_->read(source, next);
                blend(out.first(slice_bytes), next, weight);
            }
            out = out.subspan(slice_bytes);
        }
    }

private:
    void blend(std::span<std::byte> into, std::span<const std::byte> other, double weight) const {
        visit_type(info_.type, [&]<typename Voxel>(Voxel) {
            if constexpr (std::is_arithmetic_v<Voxel>) {
                auto* a = reinterpret_cast<Voxel*>(into.data());
                const auto* b = reinterpret_cast<const Voxel*>(other.data());
                for (std::size_t i = 0; i < into.size() / sizeof(Voxel); ++i) {
                    const double mixed = static_cast<double>(a[i]) * (1 - weight) + static_cast<double>(b[i]) * weight;
                    if constexpr (std::is_integral_v<Voxel>) {
                        // As doubles, the largest 64-bit integers round up to what their type cannot hold.
                        const Voxel greater = std::max(a[i], b[i]);
                        const Voxel lesser = std::min(a[i], b[i]);
                        a[i] = mixed >= static_cast<double>(greater) ? greater
                               : mixed <= static_cast<double>(lesser)
                                   ? lesser
                                   : static_cast<Voxel>(mixed + std::copysign(0.5, mixed));
                    } else {
                        a[i] = static_cast<Voxel>(mixed);
                    }
                }
            }
        });
    }

    std::shared_ptr<const VoxelSource> slices_;
    std::vector<double> depths_;  ///< Of the stored slices, as indices of this volume.
    VolumeInfo info_;
};

/// The finest spacing that the series uses. Positions are rounded, so gaps near the smallest are averaged.
double finest_gap(std::span<const double> gaps) {
    const double smallest = std::ranges::min(gaps);
    std::vector<double> fine;
    std::ranges::copy_if(gaps, std::back_inserter(fine), [&](double gap) { return gap < 1.2 * smallest; });
    return std::accumulate(fine.begin(), fine.end(), 0.0) / static_cast<double>(fine.size());
}

}  // namespace

void place_stack(const Stack& stack, VolumeInfo& info) {
    const Picture& first = stack.slices.front().front();
    const Frame& frame = first.frame();
    const Orientation axes = frame.orientation.value_or(Orientation{{{1, 0, 0}, {0, 1, 0}}});
    const glm::dvec2 pixel = frame.pixel_spacing.value_or(glm::dvec2(1));
    std::vector<glm::dvec3> steps{axes[0] * pixel.x, axes[1] * pixel.y};
    if (stack.positions.size() > 1) {
        steps.push_back((stack.positions.back() - stack.positions.front()) / static_cast<double>(info.size[2] - 1));
    } else if (frame.nominal_slice_step && frame.pixel_spacing) {
        // Only in nuclear medicine does the sign say which way the frames run.
        const double step =
            first.instance->modality == "NM" ? *frame.nominal_slice_step : std::abs(*frame.nominal_slice_step);
        steps.push_back(glm::normalize(glm::cross(axes[0], axes[1])) * step);
    }
    place_volume(info, steps,
                 stack.positions.empty() ? frame.position.value_or(glm::dvec3(0)) : stack.positions.front());
    info.spacing_known = frame.pixel_spacing && (steps.size() == 3 || info.size[2] == 1);
    info.anatomical = frame.orientation.has_value();
    if (frame.pixel_spacing) info.length_unit = "mm";

    const auto aside = [](const glm::dvec3& index) { return std::hypot(index.x, index.y) > 1; };
    if (std::ranges::any_of(true_indices(stack, info), aside)) {
        info.notes.emplace_back("some slices are shifted sideways against the others, and are drawn in line with them");
    }
}

std::shared_ptr<const VoxelSource> with_even_slices(const Stack& stack, std::shared_ptr<const VoxelSource> slices) {
    VolumeInfo info = slices->info();
    std::vector<double> depths;
    std::vector<double> gaps;
    bool even = true;
    for (const glm::dvec3& index : true_indices(stack, info)) {
        constexpr double rounding = 0.1;
        even = even && std::abs(index.z - static_cast<double>(depths.size())) <= rounding;
        if (!depths.empty()) gaps.push_back(index.z - depths.back());
        depths.push_back(index.z);
    }
    if (even) return slices;
    if (!std::ranges::all_of(gaps, [](double gap) { return gap > 0; })) {
        throw Error("the slices' positions are too far apart, or too far aside, to put them in order");
    }

    constexpr double most_growth = 8;  // Two slices that nearly coincide must not make thousands.
    const auto old_gaps = static_cast<double>(gaps.size());
    const double new_gaps = std::round(old_gaps * std::min(1 / finest_gap(gaps), most_growth));
    const double mean_gap = info.spacing().z;
    const auto [narrowest, widest] = std::ranges::minmax_element(gaps);
    const Picture& before_widest = stack.slices.at(static_cast<std::size_t>(widest - gaps.begin())).front();
    info.notes.push_back(fmt::format(
        "slices are missing or unevenly spaced, {:.4g} to {:.4g} mm apart (widest after {}); resampled to {:.4g} mm",
        *narrowest * mean_gap, *widest * mean_gap, before_widest.instance->path.filename().string(),
        mean_gap * old_gaps / new_gaps));
    info.size[2] = static_cast<std::int64_t>(new_gaps) + 1;
    info.index_to_world[2] *= old_gaps / new_gaps;
    for (double& depth : depths) depth *= new_gaps / old_gaps;
    return std::make_shared<ResampledSlices>(std::move(slices), std::move(depths), std::move(info));
}

}  // namespace raylume::dicom
