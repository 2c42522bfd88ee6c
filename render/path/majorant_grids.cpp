#include "render/path/majorant_grids.h"

#include <algorithm>
#include <bit>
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

float top_majorant(const rays::LayerFrame& layer) {
    const glm::dmat3 to_voxel(layer.to_voxel_x, layer.to_voxel_y, layer.to_voxel_z);
    const double diagonal = glm::length(glm::dvec3(layer.size) * glm::inverse(to_voxel));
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
    const auto take = [&](std::size_t bytes, std::size_t addressed_by) {
        const std::size_t end = layout.pages + (bytes + page_bytes - 1) / page_bytes;
        if (end * page_bytes / addressed_by > std::numeric_limits<int>::max()) {
            throw Error("the volumes have too many voxels for path mode");
        }
        return std::exchange(layout.pages, static_cast<int>(end));
    };
    const auto count = [](const Grid& grid) {
        return static_cast<std::size_t>(grid.cells.x) * grid.cells.y * grid.cells.z;
    };

    std::size_t most_cells = 0;
    std::size_t most_looks = TransferTables::most_texture_entries;
    for (std::size_t i = 0; i < launch.volumes.size(); ++i) {
        const rays::LayerFrame& layer = launch.frame.layers[i];
        Grid& grid = layout.grids.emplace_back();
        if (layer.shell != 0) continue;
        grid.cells = glm::ivec3(layer.size) / MAJORANT_VOXELS + 2;
        grid.cells.x = (grid.cells.x + 3) / 4 * 4;
        grid.codes = take(count(grid), 1);
        most_cells = std::max(most_cells, count(grid));
        most_looks = std::max(most_looks, looks_of(cache.tables_of(*launch.volumes[i]), layer).size());
    }
    layout.spare_codes = take(most_cells, sizeof(float));
    layout.maxima = take(most_looks * std::bit_width(most_looks) * sizeof(float), sizeof(float));
    for (Grid& grid : layout.grids) grid.ranges = take(count(grid) * sizeof(glm::vec2), sizeof(float));
    return layout;
}

void MajorantGrids::run(Launch& pass, int program, int columns, Canvas& canvas, Progress& progress) {
    constexpr double fetches_per_cell = 400;
    constexpr double most_rows = 1 << 17;
    rays::Frame& frame = pass.frame;
    const double rows = device_.fetches_per_launch() / (fetches_per_cell * frame.layers[0].majorant_row);
    const auto band = static_cast<int>(std::clamp(rows, 1.0, most_rows));
    pass.program = program;
    frame.width = columns;
    for (frame.first_row = 0; frame.first_row < frame.height; frame.first_row += band) {
        progress.throw_if_cancelled();
        frame.end_row = std::min(frame.first_row + band, frame.height);
        device_.cast(pass, canvas);
    }
}

void MajorantGrids::prepare(std::span<const Layer> layers, const LayerCache& cache, Launch& launch, Canvas& canvas,
                            Progress& progress) {
    if (Layout layout = lay_out(launch, cache); !store_ || layout != layout_) {
        store_.reset();
        store_ = device_.make_store(layout.pages * page_bytes);
        layout_ = std::move(layout);
        built_for_.assign(layers.size(), std::nullopt);
    }
    launch.stores[STORE_GRIDS] = store_.get();

    for (std::size_t i = 0; i < layers.size(); ++i) {
        const Grid& grid = layout_.grids[i];
        rays::LayerFrame& layer = launch.frame.layers[i];
        layer.majorant_row = grid.cells.x;
        layer.majorant_slice = grid.cells.x * grid.cells.y;
        layer.first_majorant = static_cast<int>(grid.codes * page_bytes);
        layer.top_majorant = layer.shell != 0 ? 0 : top_majorant(layer);
        if (layer.top_majorant == 0 || built_for_[i] == layers[i]) continue;

        Launch pass;
        pass.frame.layers[0] = layer;
        pass.frame.layer_count = 1;
        pass.frame.height = grid.cells.y * grid.cells.z;
        pass.volumes = {launch.volumes[i]};
        pass.stores[STORE_GRIDS] = store_.get();
        glm::vec4& places = pass.frame.pass_values[0];

        const std::optional<Layer> before = std::exchange(built_for_[i], std::nullopt);
        if (!before || !same_values(*before, layers[i])) {
            places = glm::vec4(0, grid.ranges, 0, 0);
            run(pass, PROGRAM_MAJORANT_RANGES, grid.cells.x, canvas, progress);
        }
        const std::span<const glm::vec4> looks = looks_of(cache.tables_of(*launch.volumes[i]), layer);
        const std::vector<float> maxima = running_maxima(looks);
        store_->write(std::as_bytes(std::span(maxima)), layout_.maxima * page_bytes);
        places = glm::vec4(grid.ranges, layout_.spare_codes, 0, 0);
        pass.frame.pass_values[1] = glm::vec4(layout_.maxima, looks.size(), 0, 0);
        run(pass, PROGRAM_MAJORANTS, grid.cells.x / 4, canvas, progress);

        places = glm::vec4(layout_.spare_codes, grid.codes, 0, 0);
        for (const float axis : {0.0F, 1.0F, 2.0F}) {
            pass.frame.pass_values[1].z = axis;
            run(pass, PROGRAM_MAJORANT_SPREAD, grid.cells.x / 4, canvas, progress);
            std::swap(places.x, places.y);
        }
        built_for_[i] = layers[i];
    }
}

}  // namespace raylume
