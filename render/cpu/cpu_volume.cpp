#include <glm/gtc/packing.hpp>

#include "render/cpu/cell_filter.h"
#include "render/cpu/prelude.h"

namespace raylume::cpu {
namespace {

using Code = rays::Code<PROGRAM_GENERAL, false>;

void classify_cells(CpuVolume& volume, const rays::Frame& frame) {
    using Cells = tbb::blocked_range<int>;
    tbb::parallel_for(Cells(0, static_cast<int>(voxel_count(volume.cells)), 1 << 16), [&](const Cells& cells) {
        rays::Resources resources{frame, {&volume}};
        volume.ranges.map(cells.begin(), cells.end(), volume.guide.data(),
                          [&](int cell) { return static_cast<std::uint8_t>(Code::classify_cell(resources, cell)); });
    });
}

/// What the three passes of spread_distance in render/rays/guide.h give.
void spread_distances(CpuVolume& volume) {
    using Byte = std::uint8_t;
    for (int axis = 0; axis < 3; ++axis) {
        filter_cells(volume.guide.data(), volume.cells, axis, GUIDE_REACH - 1,
                     [](Byte code, Byte behind, Byte ahead, int apart) {
                         return std::min(code,
                                         std::max(std::min(behind, ahead), static_cast<Byte>(GUIDE_EMPTY + apart)));
                     });
    }
    for (Byte& code : volume.guide) {
        const auto voxels = static_cast<float>((code - GUIDE_EMPTY - 1) * CELL_VOXELS);
        code =
            code < GUIDE_EMPTY ? code : static_cast<Byte>(GUIDE_EMPTY + 1 + static_cast<int>(voxels / SEGMENT_VOXELS));
    }
}

void pack_transfer_texture(CpuVolume& volume, const rays::Frame& frame) {
    const std::vector<glm::vec4>& texture = volume.tables.texture;
    volume.extinctions.clear();
    for (const glm::vec4& look : texture) volume.extinctions.push_back({glm::packHalf1x16(look.w)});
    volume.extinctions.push_back(volume.extinctions.back());

    rays::Resources resources{frame, {&volume}};
    volume.colours.resize(texture.size() * CpuVolume::colours_per_entry);
    for (std::size_t i = 0; i < volume.colours.size(); ++i) {
        const float entry = (static_cast<float>(i) + 0.5F) / CpuVolume::colours_per_entry;
        const glm::vec3 colour(rays::transfer_at(resources, 0, entry + 0.5F));
        const glm::ivec3 levels(glm::clamp(colour, 0.0F, 1.0F) * 1023.0F + 0.5F);
        volume.colours[i] = levels.x | levels.y << 10 | levels.z << 20;
    }
}

}  // namespace

CpuVolume::CpuVolume(Texels& source, const rays::Frame& frame, tbb::task_arena& arena)
    : threads(arena),
      voxels(source),
      cells{frame.layers[0].cells_x, frame.layers[0].cells_y, frame.layers[0].cells_z},
      ranges(voxels, cells),
      guide(cell_count(frame.layers[0]) + sizeof(std::int32_t) - 1) {}

CpuVolume::CpuVolume(TexelFormat format, const Extent& size, tbb::task_arena& arena)
    : threads(arena), voxels(format, size) {}

void CpuVolume::take_tables(const rays::Frame& frame, const TransferTables& new_tables) {
    tables = new_tables;
    pack_transfer_texture(*this, frame);
}

void CpuVolume::classify(const rays::Frame& frame, const TransferTables& new_tables) {
    take_tables(frame, new_tables);
    threads.execute([&] {
        classify_cells(*this, frame);
        if (has_empty_space(frame.mode)) spread_distances(*this);
    });
}

std::uint64_t CpuVolume::bytes() const {
    return static_cast<std::uint64_t>(voxels.bytes()) + ranges.bytes() + guide.size();
}

void CpuPool::write(std::span<const PoolWrite> boxes) {
    texture.threads.execute([&] {
        tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t i) { texture.voxels.write(boxes[i]); });
    });
}

const CpuVolume& texture_of(const DeviceVolume& volume) {
    const auto* pool = dynamic_cast<const CpuPool*>(&volume);
    return pool != nullptr ? pool->texture : static_cast<const CpuVolume&>(volume);
}

}  // namespace raylume::cpu
