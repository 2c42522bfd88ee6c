#pragma once
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "scene/volume.h"

namespace raylume {

/// The bounds of a volume's values in a coarse grid of cells, gathered while it is read. Many threads may use it.
class CellBounds {
public:
    explicit CellBounds(const Extent& volume_size);

    void add_voxels(const VoxelRegion& region, const std::byte* voxels, VoxelType type);
    void add_bounds(const VoxelRegion& region, const StoredBounds& bounds);
    void add_unreadable(const VoxelRegion& region);

    /// Holds once all of the volume has been added. Nothing where a part of it was unreadable.
    [[nodiscard]] std::optional<StoredBounds> of(const VoxelRegion& region) const;

    /// For saving and loading, while no other thread uses it.
    [[nodiscard]] std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(cells_)); }

private:
    struct Cell {
        double least = 0;
        double greatest = 0;
        std::uint32_t has_gaps = 0;
        std::uint32_t unreadable = 0;

        void include(const Cell& other);
    };

    void add(const VoxelRegion& region, const Cell& found);
    [[nodiscard]] std::size_t number_at(const Extent& place) const;

    Extent cell_size_;
    Extent counts_{};
    mutable std::mutex mutex_;
    std::vector<Cell> cells_;
};

}  // namespace raylume
