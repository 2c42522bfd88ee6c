#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// How the finite values of one channel and frame are distributed, after slope and intercept.
/// Exact for a small volume; of a large one it holds a share that is spread evenly through it.
class ValueSample {
public:
    struct Entry {
        double value = 0;
        std::int64_t count = 0;
    };

    ValueSample() = default;
    /// `runs` are stretches of neighbouring voxels that have one value, in the order in which they were read.
    explicit ValueSample(std::vector<Entry> runs);
    /// For counts that are estimates.
    ValueSample(std::vector<Entry> entries, double evenness, double coverage);

    /// Each value once, in ascending order.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] std::int64_t count() const { return count_; }

    /// These three are 0 for an empty sample.
    [[nodiscard]] double min() const { return empty() ? 0 : entries_.front().value; }
    [[nodiscard]] double max() const { return empty() ? 0 : entries_.back().value; }
    [[nodiscard]] double quantile(double fraction) const;

    /// The value that most voxels have, and how many they are.
    [[nodiscard]] Entry commonest() const;

    /// Among voxels that are not zero, the share that repeat the voxel before them: near 1 in a label map.
    [[nodiscard]] double evenness() const { return evenness_; }

    /// The share of the volume that the sample stands for: 1, unless it is large and nearly all known to be empty.
    [[nodiscard]] double coverage() const { return coverage_; }

    /// The share of the sample, from 0 to 1, that lies in [low, high].
    [[nodiscard]] double share(double low, double high) const;

    /// The part of the sample that lies in [low, high].
    [[nodiscard]] ValueSample within(double low, double high) const;

    /// Counts in `bins` equal parts of [low, high]. Values outside are left out.
    [[nodiscard]] std::vector<std::int64_t> histogram(double low, double high, int bins) const;

private:
    [[nodiscard]] std::span<const Entry> entries_within(double low, double high) const;

    std::vector<Entry> entries_;
    std::int64_t count_ = 0;
    double evenness_ = 0;
    double coverage_ = 1;
};

/// A sample with fewer voxels than this outside its commonest value says too little about them.
inline constexpr std::int64_t fewest_telling_voxels = 256;

/// The stretches of equal values, without those that are not finite.
std::vector<ValueSample::Entry> finite_runs(std::span<const double> values);

/// Samples a channel in a time that does not grow with the volume. If next to nothing turns up it looks closer: at
/// every voxel, if they are few enough. It passes over damaged parts. Throws Cancelled, or FileError if nothing can be
/// read.
ValueSample sample_values(const VoxelSource& voxels, std::int64_t channel, std::int64_t frame, Progress& progress);

/// Counts every voxel of a channel. Meant for label maps: its memory grows with the number of distinct values.
/// Of a large volume it gives a sample, and the labels that the file names.
ValueSample count_values(const VoxelSource& voxels, std::int64_t channel, std::int64_t frame, Progress& progress);

/// What a layer's transfer function reads in a region: its channel, or the luminance of an RGB layer.
std::vector<double> read_layer_values(const Layer& layer, const VoxelRegion& region);

/// Samples what a layer's transfer function reads: its channel, or the luminance of an RGB layer.
ValueSample sample_values(const Layer& layer, Progress& progress);

/// Likewise, but only along the four edges of its box that run along x. They seldom hold anything but background.
ValueSample sample_edges(const Layer& layer, Progress& progress);

/// World positions that outline what the layer's transfer function shows, as far as a sample of the voxels tells.
std::vector<glm::dvec3> sample_outline(const Layer& layer, Progress& progress);

/// Boxes of voxel indices, out to the voxels' faces, in which such a sample finds values that show.
std::vector<Box> sample_shown_boxes(const Layer& layer, const std::function<bool(double)>& shows, Progress& progress);

}  // namespace raylume
