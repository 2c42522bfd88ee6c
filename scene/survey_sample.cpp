#include "scene/survey_sample.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "scene/large_volume.h"
#include "scene/layer_probe.h"

namespace raylume {
namespace {

using Entry = ValueSample::Entry;

constexpr double most_occupied_voxels_read = 1 << 28;
constexpr std::size_t most_shown_cells = 4096;

/// What the counts of an estimate add up to.
constexpr double counted = 0x1p40;

struct Estimate {
    ValueSample sample;
    std::int64_t telling_voxels = 0;  ///< Those read that lack the commonest value.
};

double voxels_of(const auto& parts) {
    double voxels = 0;
    for (const auto& part : parts) voxels += part.voxels;
    return voxels;
}

Estimate estimate(const Layer& layer, std::span<const Survey::Constant> constants,
                  std::span<const Survey::Patch> patches, VoxelBlock Survey::Patch::* part, Progress& progress) {
    progress.begin("Looking at the values", patches.size());
    std::vector<ValueSample> samples(patches.size());
    const auto read = [&](std::size_t i) {
        samples[i] = ValueSample(finite_runs(read_layer_values(layer, patches[i].*part)));
    };
    if (const std::exception_ptr failure = for_each_readable(patches.size(), read, progress)) {
        std::rethrow_exception(failure);
    }

    const double varied = voxels_of(patches);
    const double constant = voxels_of(constants);
    const double constant_share = varied > 0 && constant > varied ? varied / constant : 1;
    const double total = varied + constant * constant_share;
    std::vector<Entry> entries;
    double nonzero = 0;
    double repeats = 0;
    const auto add = [&](double value, double voxels, double evenness) {
        entries.push_back({value, std::llround(voxels / total * counted) + 1});
        if (value == 0) return;
        nonzero += voxels;
        repeats += voxels * evenness;
    };
    for (const auto& [value, voxels] : constants) {
        if (std::isfinite(value)) add(value, voxels * constant_share, 1);
    }
    for (std::size_t i = 0; i < patches.size(); ++i) {
        const double weight = patches[i].voxels / static_cast<double>(voxel_count((patches[i].*part).size));
        for (const auto& [value, count] : samples[i].entries()) {
            add(value, static_cast<double>(count) * weight, samples[i].evenness());
        }
    }

    Estimate found{ValueSample(std::move(entries), nonzero > 0 ? repeats / nonzero : 0, total / (varied + constant))};
    const double commonest = found.sample.commonest().value;
    for (const ValueSample& sample : samples) {
        found.telling_voxels += sample.count() - sample.within(commonest, commonest).count();
    }
    return found;
}

}  // namespace

ValueSample sample_survey(const Layer& layer, const Survey& survey, Progress& progress) {
    Estimate first = estimate(layer, survey.constants, survey.patches, &Survey::Patch::slices, progress);
    if (first.telling_voxels >= fewest_telling_voxels || survey.occupied.empty()) return std::move(first.sample);

    double occupied = 0;
    for (const VoxelBlock& block : survey.occupied) occupied += static_cast<double>(voxel_count(block.size));
    if (occupied > most_occupied_voxels_read) {
        return estimate(layer, survey.constants, survey.patches, &Survey::Patch::block, progress).sample;
    }
    return estimate(layer, survey.unoccupied, patches_covering(survey.occupied), &Survey::Patch::block, progress)
        .sample;
}

std::vector<VoxelBlock> shown_cells(const Layer& layer, const Survey& survey, const std::function<bool(double)>& shows,
                                    Progress& progress) {
    if (std::ranges::any_of(survey.constants, shows, &Survey::Constant::value)) {
        return {{.size = layer.voxels->info().size}};
    }
    progress.begin("Finding the outline", survey.patches.size());
    std::array<std::atomic<bool>, Survey::bins> shown{};
    const auto read = [&](std::size_t i) {
        const Survey::Patch& patch = survey.patches[i];
        if (!shown[patch.bin] && std::ranges::any_of(read_layer_values(layer, patch.slices), shows)) {
            shown[patch.bin] = true;
        }
    };
    for_each_readable(survey.patches.size(), read, progress);

    const auto is_shown = [&](const Survey::Cell& cell) { return shown[cell.bin].load(); };
    // An odd stride cannot fall in step with the rows of cells.
    const auto stride = static_cast<std::size_t>(std::ranges::count_if(survey.cells, is_shown)) / most_shown_cells | 1U;
    std::vector<VoxelBlock> blocks;
    std::size_t seen = 0;
    for (const Survey::Cell& cell : survey.cells) {
        if (is_shown(cell) && seen++ % stride == 0) blocks.push_back(cell.block);
    }
    return blocks;
}

}  // namespace raylume
