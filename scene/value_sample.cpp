#include "scene/value_sample.h"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>

#include "scene/corners.h"
#include "scene/large_volume.h"
#include "scene/layer_probe.h"
#include "scene/survey_sample.h"

namespace raylume {
namespace {

using Entry = ValueSample::Entry;

constexpr std::int64_t sample_voxels = 1 << 19;
constexpr std::int64_t probe_length = 128;
constexpr std::int64_t sampled_slab_voxels = 1 << 16;
constexpr std::int64_t closer_look = 16;

/// Where rows are cheap to read, a volume of up to so many voxels is read whole if probes find nothing.
constexpr std::int64_t most_voxels_read_whole = std::int64_t{1} << 32U;

/// It does not own the voxels.
Layer layer_on(const VoxelSource& voxels, VolumeKind kind, std::int64_t channel, std::int64_t frame) {
    return {.voxels = {std::shared_ptr<void>(), &voxels}, .kind = kind, .channel = channel, .frame = frame};
}

VoxelRegion whole_of(const Layer& layer) { return {{}, layer.voxels->info().size, layer.channel, layer.frame}; }

/// There, scattered rows would each cost a chunk.
bool needs_a_survey(const Layer& layer) {
    return is_large(layer.voxels->info()) && decodes_in_chunks(layer.voxels->info());
}

/// Short pieces of rows that hold about `voxels` in all.
std::vector<VoxelRegion> probes_holding(const VoxelRegion& whole, std::int64_t voxels) {
    return spread_probes(whole, probe_length, std::max<std::int64_t>(voxel_count(whole.size) / voxels, 1));
}

using EntriesOf = std::function<std::vector<Entry>(const VoxelRegion&)>;

struct Gathered {
    ValueSample sample;
    std::exception_ptr failure;  ///< Set if no region could be read.

    ValueSample or_throw() && {
        if (failure) std::rethrow_exception(failure);
        return std::move(sample);
    }
};

/// Turns each region's values into entries, on all cores.
Gathered gather(std::span<const VoxelRegion> regions, const EntriesOf& entries_of, Progress& progress) {
    progress.begin("Looking at the values", regions.size());
    std::vector<std::vector<Entry>> parts(regions.size());
    const std::exception_ptr failure =
        for_each_readable(regions.size(), [&](std::size_t i) { parts[i] = entries_of(regions[i]); }, progress);
    std::vector<Entry> entries;
    for (const std::vector<Entry>& part : parts) entries.insert(entries.end(), part.begin(), part.end());
    return {ValueSample(std::move(entries)), failure};
}

ValueSample gather_all(const VoxelRegion& whole, const EntriesOf& entries_of, Progress& progress) {
    Gathered slabs = gather(split_into_slabs(whole, sampled_slab_voxels), entries_of, progress);
    if (!slabs.failure) return std::move(slabs.sample);
    // One damaged chunk may reach into every slab. A little of each of many parts must then do.
    constexpr int halvings = 6;
    std::vector<VoxelRegion> parts{whole};
    for (int i = 0; i < halvings; ++i) {
        for (const VoxelRegion& part : std::exchange(parts, {})) {
            if (voxel_count(part.size) < 2) continue;
            for (const VoxelBlock& half : VoxelBlock{part.first, part.size}.halves(glm::dvec3(1))) {
                parts.push_back({half.first, half.size, whole.channel, whole.frame});
            }
        }
    }
    std::vector<VoxelRegion> pieces;
    pieces.reserve(parts.size());
    for (const VoxelRegion& part : parts) pieces.push_back(split_into_slabs(part, sampled_slab_voxels).front());
    return pieces.empty() ? std::move(slabs).or_throw() : gather(pieces, entries_of, progress).or_throw();
}

std::vector<Entry> runs_in(const Layer& layer, const VoxelRegion& region) {
    return finite_runs(read_layer_values(layer, region));
}

std::vector<Entry> runs_in_slab(const Layer& layer, const VoxelRegion& slab) {
    const std::optional<double> value = known_layer_value(layer, {slab.first, slab.size});
    if (!value) return runs_in(layer, slab);
    return std::isfinite(*value) ? std::vector<Entry>{{*value, voxel_count(slab.size)}} : std::vector<Entry>();
}

Box box_of(const VoxelBlock& block) { return {block.low() - 0.5, block.high() + 0.5}; }

/// The first and the last voxel that shows in each probe.
std::vector<Box> shown_in_probes(const Layer& layer, const std::function<bool(double)>& shows, Progress& progress) {
    const std::vector<VoxelRegion> probes = probes_holding(whole_of(layer), sample_voxels);
    progress.begin("Finding the outline", probes.size());
    tbb::concurrent_vector<Box> boxes;
    const auto read = [&](std::size_t i) {
        const std::vector<double> values = read_layer_values(layer, probes[i]);
        const auto first = std::find_if(values.begin(), values.end(), shows);
        if (first == values.end()) return;
        const auto last = std::find_if(values.rbegin(), values.rend(), shows).base() - 1;
        const auto [x, y, z] = probes[i].first;
        for (const auto end : {first, last}) boxes.push_back(box_of({{x + (end - values.begin()), y, z}, {1, 1, 1}}));
    };
    for_each_readable(probes.size(), read, progress);
    return {boxes.begin(), boxes.end()};
}

}  // namespace

std::vector<Entry> finite_runs(std::span<const double> values) {
    std::vector<Entry> runs;
    for (auto first = values.begin(); first != values.end();) {
        const auto end = std::find_if(first + 1, values.end(), [&](double value) { return value != *first; });
        if (std::isfinite(*first)) runs.push_back({*first, end - first});
        first = end;
    }
    return runs;
}

std::vector<double> read_layer_values(const Layer& layer, const VoxelRegion& region) {
    return read_layer_values(layer_on(*layer.voxels, layer.kind, region.channel, region.frame),
                             VoxelBlock{region.first, region.size});
}

ValueSample::ValueSample(std::vector<Entry> entries, double evenness, double coverage)
    : ValueSample(std::move(entries)) {
    evenness_ = evenness;
    coverage_ = coverage;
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
    return {{inside.begin(), inside.end()}, evenness_, coverage_};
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
    return sample_values(layer_on(voxels, VolumeKind::scalar, channel, frame), progress);
}

ValueSample sample_values(const Layer& layer, Progress& progress) {
    if (needs_a_survey(layer)) return sample_survey(layer, survey_of(layer, progress), progress);
    const VoxelRegion whole = whole_of(layer);
    ValueSample found;
    // Probes cost more for each voxel than slabs do, so a third look takes everything.
    for (const std::int64_t voxels : {sample_voxels, sample_voxels * closer_look}) {
        if (voxel_count(whole.size) < 2 * voxels) break;
        found = gather(probes_holding(whole, voxels), std::bind_front(runs_in, std::cref(layer)), progress).or_throw();
        if (found.count() - found.commonest().count >= fewest_telling_voxels) return found;
    }
    if (voxel_count(whole.size) <= most_voxels_read_whole) {
        return gather_all(whole, std::bind_front(runs_in_slab, std::cref(layer)), progress);
    }
    const Survey survey = survey_of(layer, progress);
    return survey.unoccupied.empty() ? found : sample_survey(layer, survey, progress);
}

ValueSample sample_edges(const Layer& layer, Progress& progress) {
    const auto [width, height, depth] = layer.voxels->info().size;
    std::vector<VoxelRegion> edges;
    const std::int64_t length = std::min(width, needs_a_survey(layer) ? probe_length : sampled_slab_voxels);
    for (const std::int64_t corner : {0, 1, 2, 3}) {
        Extent first{0, corner % 2 * (height - 1), corner / 2 * (depth - 1)};
        edges.push_back({first, {length, 1, 1}, layer.channel, layer.frame});
        first[0] = width - length;
        if (needs_a_survey(layer)) edges.push_back({first, {length, 1, 1}, layer.channel, layer.frame});
    }
    return gather(edges, std::bind_front(runs_in, std::cref(layer)), progress).sample;
}

std::vector<Box> sample_shown_boxes(const Layer& layer, const std::function<bool(double)>& shows, Progress& progress) {
    std::vector<Box> boxes = needs_a_survey(layer) ? std::vector<Box>() : shown_in_probes(layer, shows, progress);
    if (!boxes.empty() || !is_large(layer.voxels->info())) return boxes;
    const Survey survey = survey_of(layer, progress);
    if (!needs_a_survey(layer) && survey.unoccupied.empty()) return boxes;
    for (const VoxelBlock& cell : shown_cells(layer, survey, shows, progress)) boxes.push_back(box_of(cell));
    return boxes;
}

std::vector<glm::dvec3> sample_outline(const Layer& layer, Progress& progress) {
    const glm::dmat4 to_world = index_to_world(layer);
    const glm::dvec3 middle = VoxelBlock{.size = layer.voxels->info().size}.high() / 2.0;
    const auto shows = [&](double value) { return std::isfinite(value) && layer.transfer.at(value).a > 0; };
    std::vector<glm::dvec3> outline;
    for (const Box& box : sample_shown_boxes(layer, shows, progress)) {
        if (box.high - box.low == glm::dvec3(1)) {
            const glm::dvec3 outer_corner = box.centre() + 0.5 * glm::sign(box.centre() - middle);
            outline.emplace_back(to_world * glm::dvec4(outer_corner, 1));
        } else {
            std::ranges::copy(corners_of(box, to_world), std::back_inserter(outline));
        }
    }
    return outline;
}

ValueSample count_values(const VoxelSource& voxels, std::int64_t channel, std::int64_t frame, Progress& progress) {
    const Layer layer = layer_on(voxels, VolumeKind::labels, channel, frame);
    const auto entries_of = [](const ValueSample& sample) {
        return std::vector(sample.entries().begin(), sample.entries().end());
    };
    if (!is_large(voxels.info())) {
        const auto distinct_values = [&](const VoxelRegion& slab) {
            return entries_of(ValueSample(runs_in_slab(layer, slab)));
        };
        return gather_all(whole_of(layer), distinct_values, progress);
    }
    const ValueSample sample = sample_values(layer, progress);
    std::vector<Entry> entries = entries_of(sample);
    for (const LabelInfo& label : voxels.info().labels) {
        if (label.channel == channel) entries.push_back({static_cast<double>(label.value), 1});
    }
    return {std::move(entries), sample.evenness(), sample.coverage()};
}

}  // namespace raylume
