#include "scene/survey.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <iterator>
#include <limits>
#include <random>

#include "scene/large_volume.h"
#include "scene/layer_probe.h"

namespace raylume {
namespace {

constexpr std::int64_t patch_side = 64;
constexpr std::int64_t sliced_voxels = 4096;
constexpr std::size_t most_occupied_blocks = 512;
constexpr std::int64_t least_cell_side = 16;
constexpr std::int64_t most_cells = 1 << 18;
constexpr double most_guide_voxels = 1 << 26;

/// Shared among the bins. Without a guide nothing is known of a place before it is read, so it takes more.
constexpr double guided_patches = 96;
constexpr double blind_patches = 256;

double voxels_in(const VoxelBlock& block) { return static_cast<double>(voxel_count(block.size)); }

bool exceeds_a_patch(const VoxelBlock& block) { return std::ranges::max(block.size) > patch_side; }

std::array<VoxelBlock, 2> halves_across_longest(const VoxelBlock& block) {
    return aligned_halves(block, static_cast<std::size_t>(std::ranges::max_element(block.size) - block.size.begin()));
}

/// Sets aside the constant blocks, and keeps halving the others as long as they are few.
void find_occupied(const Layer& layer, Survey& survey, const Progress& progress) {
    std::vector<VoxelBlock> blocks{{.size = layer.voxels->info().size}};
    while (true) {
        progress.throw_if_cancelled();
        std::vector<std::optional<double>> values(blocks.size());
        tbb::parallel_for(std::size_t{0}, blocks.size(),
                          [&](std::size_t i) { values[i] = known_layer_value(layer, blocks[i]); });
        survey.occupied.clear();
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            if (values[i]) {
                survey.unoccupied.push_back({*values[i], voxels_in(blocks[i])});
            } else {
                survey.occupied.push_back(blocks[i]);
            }
        }
        if (2 * survey.occupied.size() > most_occupied_blocks || std::ranges::none_of(survey.occupied, exceeds_a_patch))
            return;
        blocks.clear();
        for (const VoxelBlock& block : survey.occupied) {
            if (exceeds_a_patch(block)) {
                std::ranges::copy(halves_across_longest(block), std::back_inserter(blocks));
            } else {
                blocks.push_back(block);
            }
        }
    }
}

/// The layer on the finest of its file's own levels in which the blocks are few voxels, if there is one.
std::optional<Layer> guide_for(const Layer& layer, std::span<const VoxelBlock> blocks) {
    const VolumeInfo& info = layer.voxels->info();
    double share = 0;
    for (const VoxelBlock& block : blocks) share += voxels_in(block) / voxels_in({.size = info.size});
    std::optional<Layer> guide;
    for (const std::shared_ptr<const VoxelSource>& level : finished_levels_of(layer.voxels)) {
        const double voxels = share * voxels_in({.size = level->info().size});
        if (level == layer.voxels || level->info().format != info.format || voxels > most_guide_voxels) continue;
        guide = layer;
        guide->voxels = level;
        if (voxels <= most_cells) break;
    }
    return guide;
}

std::int64_t cell_count(const VoxelBlock& block, std::int64_t side) {
    Extent counts{};
    std::ranges::transform(block.size, counts.begin(), [&](std::int64_t size) { return (size - 1) / side + 1; });
    return voxel_count(counts);
}

/// Cuts a block into cubes, and notes the guide's value at the middle of each.
void read_cells(const Layer& guide, const glm::dmat4& to_guide, const VoxelBlock& block, std::int64_t side,
                std::span<Survey::Cell> cells, std::span<double> means) {
    const auto [left, top, front] = block.first;
    const auto [width, height, depth] = block.size;
    auto next = cells.begin();
    for (std::int64_t z = 0; z < depth; z += side) {
        for (std::int64_t y = 0; y < height; y += side) {
            for (std::int64_t x = 0; x < width; x += side) {
                (next++)->block = {{left + x, top + y, front + z},
                                   {std::min(side, width - x), std::min(side, height - y), std::min(side, depth - z)}};
            }
        }
    }
    const glm::dvec3 last = VoxelBlock{.size = guide.voxels->info().size}.high();
    const auto voxel_of = [&](const Survey::Cell& cell) {
        const glm::dvec3 middle = to_guide * glm::dvec4((cell.block.low() + cell.block.high()) / 2.0, 1);
        return glm::vec<3, std::int64_t>(glm::clamp(middle + 0.5, glm::dvec3(0), last));
    };
    const std::size_t per_slice = cells.size() / static_cast<std::size_t>((depth - 1) / side + 1);
    for (std::size_t first = 0; first < cells.size(); first += per_slice) {
        const auto low = voxel_of(cells[first]);
        const auto size = voxel_of(cells[first + per_slice - 1]) - low + std::int64_t{1};
        const std::vector<double> slice =
            read_layer_values(guide, VoxelBlock{{low.x, low.y, low.z}, {size.x, size.y, 1}});
        for (std::size_t i = first; i < first + per_slice; ++i) {
            const auto at = glm::clamp(voxel_of(cells[i]) - low, decltype(low)(0), size - std::int64_t{1});
            means[i] = slice[static_cast<std::size_t>(at.y * size.x + at.x)];
        }
    }
}

/// None if the guide tells no cell from another.
std::vector<Survey::Cell> guided_cells(const Layer& layer, std::span<const VoxelBlock> blocks, Progress& progress) {
    const std::optional<Layer> guide = guide_for(layer, blocks);
    if (!guide) return {};
    std::int64_t side = least_cell_side / 2;
    std::vector<std::size_t> starts(blocks.size() + 1);
    do {
        side *= 2;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            starts[i + 1] = starts[i] + static_cast<std::size_t>(cell_count(blocks[i], side));
        }
    } while (starts.back() > most_cells);

    std::vector<Survey::Cell> cells(starts.back());
    std::vector<double> means(cells.size(), std::numeric_limits<double>::quiet_NaN());
    const glm::dmat4 to_guide = index_to_index(layer.voxels->info(), guide->voxels->info());
    progress.begin("Looking at a coarse level", blocks.size());
    const auto read_block = [&](std::size_t i) {
        const std::size_t count = starts[i + 1] - starts[i];
        read_cells(*guide, to_guide, blocks[i], side, {&cells[starts[i]], count}, {&means[starts[i]], count});
    };
    for_each_readable(blocks.size(), read_block, progress);

    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (double& mean : means) {
        if (!std::isfinite(mean)) continue;
        mean /= 2;  // The whole range may overflow.
        low = std::min(low, mean);
        high = std::max(high, mean);
    }
    if (!(low < high)) return {};
    // The least value has a bin to itself, since it is often all of the background.
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (!std::isfinite(means[i])) continue;
        cells[i].bin = static_cast<std::size_t>(std::ceil((means[i] - low) / (high - low) * (Survey::bins - 1)));
    }
    return cells;
}

double fraction_from(std::mt19937_64& random) { return std::ldexp(static_cast<double>(random() >> 11U), -53); }

/// Spreads each bin's patches evenly over its cells. They are as large as the cells, so far.
std::vector<Survey::Patch> spread_patches(std::span<const Survey::Cell> cells, double count) {
    std::array<double, Survey::bins> voxels{};
    for (const Survey::Cell& cell : cells) voxels[cell.bin] += voxels_in(cell.block);
    // By the root of its size, a common bin gets more patches than a rare one, but not all of them.
    double roots = 0;
    for (const double in_bin : voxels) roots += std::sqrt(in_bin);

    std::mt19937_64 random;
    std::array<double, Survey::bins> stride{};
    std::array<double, Survey::bins> part{};  // Where the stretch of the bin that gets the next patch starts.
    std::array<double, Survey::bins> next{};
    for (std::size_t bin = 0; bin < Survey::bins; ++bin) {
        stride[bin] = voxels[bin] / std::max(std::round(count * std::sqrt(voxels[bin]) / roots), 1.0);
        next[bin] = stride[bin] * fraction_from(random);
    }
    std::vector<Survey::Patch> patches;
    std::array<double, Survey::bins> passed{};
    for (const auto& [block, bin] : cells) {
        for (passed[bin] += voxels_in(block); next[bin] < passed[bin];) {
            patches.push_back({.block = block, .voxels = stride[bin], .bin = bin});
            part[bin] += stride[bin];
            next[bin] = part[bin] + stride[bin] * fraction_from(random);
        }
    }
    return patches;
}

/// Halves a patch down to a chunk, at random where both halves may hold data. A constant half takes its share of the
/// voxels that the patch stands for, which keeps the estimate unbiased.
std::vector<Survey::Constant> narrow_down(const Layer& layer, Survey::Patch& patch, std::mt19937_64 random) {
    std::vector<Survey::Constant> constants;
    VoxelBlock& block = patch.block;
    const auto set_aside = [&](const VoxelBlock& part) {
        const std::optional<double> value = known_layer_value(layer, part);
        if (!value) return false;
        constants.push_back({*value, patch.voxels * (voxels_in(part) / voxels_in(block))});
        patch.voxels -= constants.back().voxels;
        return true;
    };
    while (!set_aside(block) && exceeds_a_patch(block)) {
        const auto [low, high] = halves_across_longest(block);
        if (set_aside(low)) {
            block = high;
        } else {
            block = set_aside(high) || fraction_from(random) * voxels_in(block) < voxels_in(low) ? low : high;
        }
    }

    patch.slices = block;
    patch.slices.size[2] = std::clamp<std::int64_t>(sliced_voxels / (block.size[0] * block.size[1]), 1, block.size[2]);
    const auto choices = static_cast<std::uint64_t>(block.size[2] - patch.slices.size[2] + 1);
    patch.slices.first[2] += static_cast<std::int64_t>(random() % choices);
    return constants;
}

}  // namespace

Survey survey_of(const Layer& layer, Progress& progress) {
    Survey survey;
    find_occupied(layer, survey, progress);
    survey.constants = survey.unoccupied;
    if (survey.occupied.empty()) return survey;
    survey.cells = guided_cells(layer, survey.occupied, progress);
    const bool guided = !survey.cells.empty();
    if (!guided) {
        for (const VoxelBlock& block : survey.occupied) survey.cells.push_back({block});
    }
    survey.patches = spread_patches(survey.cells, guided ? guided_patches : blind_patches);

    std::vector<std::vector<Survey::Constant>> constants(survey.patches.size());
    tbb::parallel_for(std::size_t{0}, constants.size(), [&](std::size_t i) {
        progress.throw_if_cancelled();
        constants[i] = narrow_down(layer, survey.patches[i], std::mt19937_64(i));
    });
    for (const auto& found : constants) std::ranges::copy(found, std::back_inserter(survey.constants));
    std::erase_if(survey.patches, [](const Survey::Patch& patch) { return patch.voxels == 0; });
    return survey;
}

std::vector<Survey::Patch> patches_covering(std::vector<VoxelBlock> blocks) {
    std::vector<Survey::Patch> patches;
    while (!blocks.empty()) {
        const VoxelBlock block = blocks.back();
        blocks.pop_back();
        if (exceeds_a_patch(block)) {
            std::ranges::copy(halves_across_longest(block), std::back_inserter(blocks));
        } else {
            patches.push_back({block, block, voxels_in(block)});
        }
    }
    return patches;
}

}  // namespace raylume
