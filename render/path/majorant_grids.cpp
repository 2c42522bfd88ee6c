#include "render/path/majorant_grids.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/matrix.hpp>
#include <limits>
#include <numbers>
#include <utility>

#include "render/rays/path/layout.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr std::size_t page_bytes = GRID_PAGE * sizeof(std::int32_t);

/// Extinction is traced up to this much for each voxel, and within these amounts across the whole volume. Light would
/// get no further into anything denser, while the proposals at its edge would take ever longer.
constexpr double densest_voxel = 64;
constexpr double least_densest_volume = 1 << 10;
constexpr double most_densest_volume = 1 << 18;

/// In cells. Each is at most twice the one before; they are odd in number, so that the last pass ends in the grid.
constexpr std::array reaches{1, 2, 3, 5, 8, 14, 28};

/// What a proposal costs, against a step from one box to the next.
constexpr double strides_in_a_proposal = 4;

/// Its columns are the rows of the matrix from scene space to voxel space.
glm::dmat3 to_voxels(const rays::LayerFrame& layer) {
    return glm::dmat3(layer.to_voxel_x, layer.to_voxel_y, layer.to_voxel_z);
}

float top_majorant(const rays::LayerFrame& layer) {
    const double diagonal = glm::length(glm::dvec3(layer.size) * glm::inverse(to_voxels(layer)));
    const double densest =
        std::clamp(densest_voxel / layer.spacing, least_densest_volume / diagonal, most_densest_volume / diagonal);
    // Anything thinner stops no ray in a lifetime of samples.
    if (layer.depth_scale * diagonal < 1e-20) return 0;
    return static_cast<float>(std::min<double>(layer.depth_scale, densest * std::numbers::log2e));
}

std::span<const glm::vec4> looks_of(const TransferTables& tables, const rays::LayerFrame& layer) {
    return layer.kind == KIND_LABELS ? std::span(tables.tables).subspan(layer.table_entries) : tables.texture;
}

/// Row k holds the greatest extinction in the 2^k entries from each one on.
std::vector<float> running_maxima(std::span<const glm::vec4> looks) {
    std::vector<float> maxima;
    maxima.reserve(looks.size() * std::bit_width(looks.size()));
    for (const glm::vec4& look : looks) maxima.push_back(look.w);
    for (std::size_t half = 1; 2 * half <= looks.size(); half *= 2) {
        const std::size_t row = maxima.size() - looks.size();
        for (std::size_t i = 0; i < looks.size(); ++i) {
            maxima.push_back(std::max(maxima[row + i], maxima[row + std::min(i + half, looks.size() - 1)]));
        }
    }
    return maxima;
}

bool same_values(const Layer& a, const Layer& b) {
    return a.voxels == b.voxels && a.kind == b.kind && a.channel == b.channel && a.frame == b.frame &&
           a.cubic == b.cubic;
}

}  // namespace

MajorantGrids::Layout MajorantGrids::lay_out(const Launch& launch, const LayerCache& cache) {
    Layout layout;
    const auto take = [&](std::size_t words) {
        const std::size_t end = layout.pages + (words + GRID_PAGE - 1) / GRID_PAGE;
        if (end > std::numeric_limits<int>::max() / GRID_PAGE)
            throw Error("the volumes have too many voxels for path mode");
        return std::exchange(layout.pages, static_cast<int>(end));
    };
    std::size_t most_cells = 0;
    std::size_t most_looks = 0;
    for (std::size_t i = 0; i < launch.volumes.size(); ++i) {
        const rays::LayerFrame& layer = launch.frame.layers[i];
        Grid& grid = layout.grids.emplace_back();
        if (layer.shell != 0) continue;
        const std::size_t looks = std::max<std::size_t>(TransferTables::most_texture_entries,
                                                        looks_of(cache.tables_of(*launch.volumes[i]), layer).size());
        if (layer.first_page != 0) {
            grid.maxima = take(looks * std::bit_width(looks));
            continue;
        }
        grid.cells = glm::ivec3(layer.size) / MAJORANT_VOXELS + 2;
        const std::size_t cells = static_cast<std::size_t>(grid.cells.x) * grid.cells.y * grid.cells.z;
        grid.words = take(cells);
        grid.ranges = take(2 * cells);
        most_cells = std::max(most_cells, cells);
        most_looks = std::max(most_looks, looks);
    }
    layout.spare_words = take(most_cells);
    layout.maxima = take(most_looks * std::bit_width(most_looks));
    return layout;
}

void MajorantGrids::build(const Grid& grid, bool new_values, const TransferTables& tables, PassRunner& passes) {
    const rays::LayerFrame& layer = passes.frame().layers[0];
    glm::vec4& places = passes.frame().pass_values[0];
    glm::vec4& settings = passes.frame().pass_values[1];
    const glm::ivec2 threads(grid.cells.x, grid.cells.y * grid.cells.z);
    if (new_values) {
        places = glm::vec4(0, grid.ranges, 0, 0);
        passes.run(PROGRAM_MAJORANT_RANGES, threads, std::pow(MAJORANT_VOXELS + 3, 3));
    }

    const std::span<const glm::vec4> looks = looks_of(tables, layer);
    const std::vector<float> maxima = running_maxima(looks);
    store_->write(std::as_bytes(std::span(maxima)), layout_.maxima * page_bytes);
    places = glm::vec4(grid.ranges, layout_.spare_words, 0, 0);
    settings = glm::vec4(layout_.maxima, looks.size(), 0, 0);
    passes.run(PROGRAM_MAJORANTS, threads, 8);

    const double cell_length = MAJORANT_VOXELS / std::cbrt(std::abs(glm::determinant(to_voxels(layer))));
    const double proposals = strides_in_a_proposal * layer.top_majorant * std::numbers::ln2 * cell_length;
    places = glm::vec4(layout_.spare_words, grid.words, 0, 0);
    int before = 0;
    for (const int reach : reaches) {
        settings = glm::vec4(reach, reach - before, proposals, 0);
        passes.run(PROGRAM_MAJORANT_SPREAD, threads, 32);
        std::swap(places.x, places.y);
        before = reach;
    }
}

void MajorantGrids::keep_maxima(std::size_t index, const TransferTables& tables, rays::LayerFrame& layer) {
    const std::span<const glm::vec4> looks = looks_of(tables, layer);
    const int page = layout_.grids[index].maxima;
    layer.first_majorant = page * GRID_PAGE;
    layer.majorant_row = static_cast<int>(looks.size());
    if (std::ranges::equal(looks, maxima_for_[index])) return;
    const std::vector<float> maxima = running_maxima(looks);
    store_->write(std::as_bytes(std::span(maxima)), page * page_bytes);
    maxima_for_[index].assign(looks.begin(), looks.end());
}

double MajorantGrids::prepare(std::span<const Layer> layers, const LayerCache& cache, Launch& launch, Canvas& canvas,
                              Progress& progress) {
    if (Layout layout = lay_out(launch, cache); !store_ || layout != layout_) {
        store_.reset();
        store_ = device_.make_store(std::max(layout.pages, 1) * page_bytes);
        layout_ = std::move(layout);
        built_for_.assign(layers.size(), std::nullopt);
        maxima_for_.assign(layers.size(), {});
    }
    launch.stores[STORE_GRIDS] = store_.get();

    double kernel_ms = 0;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const Grid& grid = layout_.grids[i];
        rays::LayerFrame& layer = launch.frame.layers[i];
        layer.majorant_row = grid.cells.x;
        layer.majorant_slice = grid.cells.x * grid.cells.y;
        layer.first_majorant = grid.words * GRID_PAGE;
        layer.top_majorant = layer.shell != 0 ? 0 : top_majorant(layer);
        if (layer.first_page != 0 && layer.shell == 0) keep_maxima(i, cache.tables_of(*launch.volumes[i]), layer);
        if (layer.first_page != 0 || layer.top_majorant == 0 || built_for_[i] == layers[i]) continue;

        Launch alone{.volumes = {launch.volumes[i]}};
        alone.frame.layers[0] = layer;
        alone.frame.layer_count = 1;
        alone.stores[STORE_GRIDS] = store_.get();
        PassRunner passes(device_, alone, canvas, progress);
        const std::optional<Layer> before = std::exchange(built_for_[i], std::nullopt);
        build(grid, !before || !same_values(*before, layers[i]), cache.tables_of(*launch.volumes[i]), passes);
        built_for_[i] = layers[i];
        kernel_ms += passes.kernel_ms();
    }
    return kernel_ms;
}

}  // namespace raylume
