#include "scene/value_sample.h"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace raylume {
namespace {

using Entry = ValueSample::Entry;

/// Reads a region's values as doubles.
using ReadValues = std::function<std::vector<double>(const VoxelRegion&)>;

constexpr std::int64_t sample_voxels = 1 << 19;
constexpr std::int64_t probe_length = 128;
constexpr std::int64_t slab_voxels = 1 << 16;

/// A sample with fewer voxels than this outside its commonest value says too little about them.
constexpr std::int64_t fewest_telling_voxels = 256;
constexpr std::int64_t closer_look = 16;

std::vector<double> read_values(const VoxelSource& voxels, const VoxelRegion& region) {
    const VolumeInfo& info = voxels.info();
    std::vector<double> values(static_cast<std::size_t>(voxel_count(region.size)));
    visit_type(info.type, [&](auto zero) {
        std::vector<decltype(zero)> stored(values.size());
        voxels.read(region, std::as_writable_bytes(std::span(stored)));
        std::ranges::transform(stored, values.begin(), [slope = info.slope, intercept = info.intercept](auto voxel) {
            return slope * static_cast<double>(voxel) + intercept;
        });
    });
    return values;
}

std::vector<double> read_luminance(const VoxelSource& voxels, VoxelRegion region) {
    std::vector<double> luminance(static_cast<std::size_t>(voxel_count(region.size)));
    for (const double weight : {0.2126, 0.7152, 0.0722}) {
        const std::vector<double> values = read_values(voxels, region);
        for (std::size_t i = 0; i < values.size(); ++i) luminance[i] += weight * values[i];
        ++region.channel;
    }
    return luminance;
}

VoxelRegion whole_of(const Layer& layer) { return {{}, layer.voxels->info().size, layer.channel, layer.frame}; }

std::vector<Entry> finite_runs(std::span<const double> values) {
    std::vector<Entry> runs;
    for (auto first = values.begin(); first != values.end();) {
        const auto end = std::find_if(first + 1, values.end(), [&](double value) { return value != *first; });
        if (std::isfinite(*first)) runs.push_back({*first, end - first});
        first = end;
    }
    return runs;
}

/// Short pieces of rows that hold about `voxels` in all: one at a random place in each equal part of the volume, since
/// a regular pattern could fall in step with the data.
std::vector<VoxelRegion> spread_probes(const VoxelRegion& whole, std::int64_t voxels) {
    const auto [width, height, depth] = whole.size;
    const std::int64_t per_row = (width + probe_length - 1) / probe_length;
    const std::int64_t places = per_row * height * depth;
    const std::int64_t stride = std::max<std::int64_t>(voxel_count(whole.size) / voxels, 1);
    std::mt19937_64 random;
    std::vector<VoxelRegion> probes;
    for (std::int64_t part = 0; part < places; part += stride) {
        const auto choices = static_cast<std::uint64_t>(std::min(stride, places - part));
        const std::int64_t place = part + static_cast<std::int64_t>(random() % choices);
        const std::int64_t x = place % per_row * probe_length;
        const std::int64_t row = place / per_row;
        probes.push_back(
            {{x, row % height, row / height}, {std::min(probe_length, width - x), 1, 1}, whole.channel, whole.frame});
    }
    return probes;
}

/// Turns each region's values into entries, on all cores.
ValueSample gather(std::span<const VoxelRegion> regions,
                   const std::function<std::vector<Entry>(const VoxelRegion&)>& entries_of, Progress& progress) {
    progress.begin("Looking at the values", regions.size());
    std::vector<std::vector<Entry>> parts(regions.size());
    tbb::parallel_for(std::size_t{0}, regions.size(), [&](std::size_t i) {
        parts[i] = entries_of(regions[i]);
        progress.advance(1);
    });
    std::vector<Entry> entries;
    for (const std::vector<Entry>& part : parts) entries.insert(entries.end(), part.begin(), part.end());
    return ValueSample(std::move(entries));
}

ValueSample sample(const VoxelRegion& whole, const ReadValues& read, Progress& progress) {
    const auto runs_of = [&](const VoxelRegion& region) { return finite_runs(read(region)); };
    // Probes cost more for each voxel than slabs do, so a third look takes everything.
    for (const std::int64_t voxels : {sample_voxels, sample_voxels * closer_look}) {
        if (voxel_count(whole.size) < 2 * voxels) break;
        ValueSample found = gather(spread_probes(whole, voxels), runs_of, progress);
        if (found.count() - found.commonest().count >= fewest_telling_voxels) return found;
    }
    return gather(split_into_slabs(whole, slab_voxels), runs_of, progress);
}

}  // namespace

std::vector<double> read_layer_values(const Layer& layer, const VoxelRegion& region) {
    return layer.kind == VolumeKind::rgb ? read_luminance(*layer.voxels, region) : read_values(*layer.voxels, region);
}

ValueSample::ValueSample(std::vector<Entry> runs) {
    std::int64_t nonzero = 0;
    std::int64_t repeats = 0;
    tbb::parallel_sort(runs, [](const Entry& a, const Entry& b) { return a.value < b.value; });
    for (const Entry& run : runs) {
        if (entries_.empty() || entries_.back().value != run.value) entries_.push_back({run.value, 0});
        entries_.back().count += run.count;
        count_ += run.count;
        if (run.value == 0) continue;
        nonzero += run.count;
        repeats += run.count - 1;
    }
    if (nonzero > 0) evenness_ = static_cast<double>(repeats) / static_cast<double>(nonzero);
}

double ValueSample::quantile(double fraction) const {
    const double wanted = fraction * static_cast<double>(count_);
    std::int64_t seen = 0;
    for (const Entry& entry : entries_) {
        seen += entry.count;
        if (static_cast<double>(seen) >= wanted) return entry.value;
    }
    return max();
}

Entry ValueSample::commonest() const { return empty() ? Entry{} : std::ranges::max(entries_, {}, &Entry::count); }

std::span<const Entry> ValueSample::entries_within(double low, double high) const {
    const auto first = std::ranges::lower_bound(entries_, low, {}, &Entry::value);
    return {first, std::ranges::upper_bound(first, entries_.end(), high, {}, &Entry::value)};
}

double ValueSample::share(double low, double high) const {
    std::int64_t inside = 0;
    for (const Entry& entry : entries_within(low, high)) inside += entry.count;
    return empty() ? 0 : static_cast<double>(inside) / static_cast<double>(count_);
}

ValueSample ValueSample::within(double low, double high) const {
    const std::span<const Entry> inside = entries_within(low, high);
    ValueSample part({inside.begin(), inside.end()});
    part.evenness_ = evenness_;
    return part;
}

std::vector<std::int64_t> ValueSample::histogram(double low, double high, int bins) const {
    std::vector<std::int64_t> counts(static_cast<std::size_t>(bins));
    const double half_width = high / 2 - low / 2;  // The whole width may overflow.
    for (const Entry& entry : entries_within(low, high)) {
        const double place = half_width > 0 ? (entry.value / 2 - low / 2) / half_width : 0.5;
        counts[std::min(static_cast<std::size_t>(place * bins), counts.size() - 1)] += entry.count;
    }
    return counts;
}

ValueSample sample_values(const VoxelSource& voxels, std::int64_t channel, std::int64_t frame, Progress& progress) {
    const auto read = [&](const VoxelRegion& region) { return read_values(voxels, region); };
    return sample({{}, voxels.info().size, channel, frame}, read, progress);
}

ValueSample sample_luminance(const VoxelSource& voxels, std::int64_t first_channel, std::int64_t frame,
                             Progress& progress) {
    const auto read = [&](const VoxelRegion& region) { return read_luminance(voxels, region); };
    return sample({{}, voxels.info().size, first_channel, frame}, read, progress);
}

ValueSample sample_values(const Layer& layer, Progress& progress) {
    return sample(
        whole_of(layer), [&](const VoxelRegion& region) { return read_layer_values(layer, region); }, progress);
}

ValueSample sample_edges(const Layer& layer, Progress& progress) {
    const auto [width, height, depth] = layer.voxels->info().size;
    std::vector<VoxelRegion> edges;
    for (const std::int64_t corner : {0, 1, 2, 3}) {
        const Extent first{0, corner % 2 * (height - 1), corner / 2 * (depth - 1)};
        edges.push_back({first, {std::min(width, slab_voxels), 1, 1}, layer.channel, layer.frame});
    }
    return gather(
        edges, [&](const VoxelRegion& edge) { return finite_runs(read_layer_values(layer, edge)); }, progress);
}

std::vector<glm::dvec3> sample_outline(const Layer& layer, Progress& progress) {
    const std::vector<VoxelRegion> probes = spread_probes(whole_of(layer), sample_voxels);
    const VolumeInfo& info = layer.voxels->info();
    const glm::dmat4 to_world = index_to_world(layer);
    const glm::dvec3 middle = (glm::dvec3(info.size[0], info.size[1], info.size[2]) - 1.0) / 2.0;
    const auto shown = [&](double value) { return std::isfinite(value) && layer.transfer.at(value).a > 0; };
    progress.begin("Finding the outline", probes.size());
    tbb::concurrent_vector<glm::dvec3> outline;
    tbb::parallel_for(std::size_t{0}, probes.size(), [&](std::size_t i) {
        progress.advance(1);
        const std::vector<double> values = read_layer_values(layer, probes[i]);
        const auto first = std::find_if(values.begin(), values.end(), shown);
        if (first == values.end()) return;
        const auto last = std::find_if(values.rbegin(), values.rend(), shown).base() - 1;
        const auto [x, y, z] = probes[i].first;
        for (const auto end : {first, last}) {
            const glm::dvec3 index(x + (end - values.begin()), y, z);
            const glm::dvec3 outer_corner = index + 0.5 * glm::sign(index - middle);
            outline.emplace_back(to_world * glm::dvec4(outer_corner, 1));
        }
    });
    return {outline.begin(), outline.end()};
}

ValueSample count_values(const VoxelSource& voxels, std::int64_t channel, std::int64_t frame, Progress& progress) {
    const auto distinct_values = [&](const VoxelRegion& slab) {
        const ValueSample counted(finite_runs(read_values(voxels, slab)));
        return std::vector(counted.entries().begin(), counted.entries().end());
    };
    return gather(split_into_slabs({{}, voxels.info().size, channel, frame}, slab_voxels), distinct_values, progress);
}

}  // namespace raylume
