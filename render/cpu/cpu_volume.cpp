#include <tbb/parallel_for.h>

#include "render/cpu/prelude.h"

namespace raylume::cpu {
namespace {

using Code = rays::Code<PROGRAM_GENERAL, false>;

/// The grid of `pass(resources, x, y, z)` for every cell.
template <typename Pass>
auto map_cells(const CpuVolume& volume, const rays::Frame& frame, Pass pass) {
    const rays::LayerFrame& layer = frame.layers[0];
    std::vector<std::invoke_result_t<Pass, rays::Resources&, int, int, int>> cells(cell_count(layer));
    volume.threads.execute([&] {
        tbb::parallel_for(0, layer.cells_y * layer.cells_z, [&](int row) {
            rays::Resources resources{frame, {&volume}};
            for (int x = 0; x < layer.cells_x; ++x) {
                cells[row * layer.cells_x + x] = pass(resources, x, row % layer.cells_y, row / layer.cells_y);
            }
        });
    });
    return cells;
}

}  // namespace

CpuVolume::CpuVolume(Texels& source, const rays::Frame& frame, tbb::task_arena& arena)
    : threads(arena),
      format(source.format()),
      size(source.size()),
      texels(std::make_unique_for_overwrite<std::byte[]>(source.bytes())) {
    const auto place_of = [&](std::size_t, const VoxelRegion& slab) {
        return texels.get() + static_cast<std::size_t>((slab.first[2] * size[1] + slab.first[1]) * size[0]) * size_of(format);
    };
    source.stream(place_of, [](std::size_t, const VoxelRegion&) {});
    ranges = map_cells(*this, frame, Code::cell_range);
    ranges = map_cells(*this, frame, Code::widened_range);
}

void CpuVolume::classify(const rays::Frame& frame, const TransferTables& new_tables) {
    tables = new_tables;
    guide = map_cells(*this, frame, [](rays::Resources& resources, int x, int y, int z) {
        return static_cast<std::uint8_t>(Code::classify_cell(resources, Code::cell_index(resources, x, y, z)));
    });
    for (int axis = 0; axis < 3 && has_empty_space(frame.mode); ++axis) {
        guide = map_cells(*this, frame, [axis](rays::Resources& resources, int x, int y, int z) {
            return static_cast<std::uint8_t>(Code::spread_distance(resources, x, y, z, axis));
        });
    }
}

std::uint64_t CpuVolume::bytes() const {
    return static_cast<std::uint64_t>(voxel_count(size)) * size_of(format) + ranges.size() * sizeof ranges[0] + guide.size();
}

}  // namespace raylume::cpu
