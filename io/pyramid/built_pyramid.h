#pragma once
#include <map>
#include <mutex>

#include "io/pyramid/grid_pyramid.h"
#include "scene/pyramid.h"

namespace raylume {

/// The levels below a source, for all its channels and frames. Each of those is built when it is first read quickly.
/// Many threads may use it.
class BuiltPyramid {
public:
    /// The source must be larger than one brick.
    BuiltPyramid(const std::shared_ptr<const VoxelSource>& source, VolumeKind kind,
                 std::shared_ptr<const SourceFiles> files);

    /// The source and its levels, computed as they are read.
    [[nodiscard]] const Levels& computed() const { return computed_; }

    // As in VoxelSource, for a level from 1 on.
    void read(std::size_t level, const VoxelRegion& region, std::span<std::byte> out);
    bool read_quickly(std::size_t level, const VoxelRegion& region, std::span<std::byte> out);

    /// For any level. It knows more than the source only where read_quickly() has been called.
    [[nodiscard]] std::optional<StoredBounds> known_bounds(std::size_t level, const VoxelRegion& region) const;

    /// Over the builds that were started since the last time that none was running.
    [[nodiscard]] double share_built() const;

private:
    using Key = std::pair<std::int64_t, std::int64_t>;  ///< Frame and channel.
    struct Kept {
        std::shared_ptr<GridPyramid> grid;
        std::uint64_t used = 0;
        bool in_share = true;
    };
    using Dropped = std::vector<std::shared_ptr<GridPyramid>>;

    [[nodiscard]] std::shared_ptr<GridPyramid> find(const VoxelRegion& region) const;
    /// Replaces `failed`, if that is still the one that is kept.
    std::shared_ptr<GridPyramid> find_or_add(const VoxelRegion& region, const GridPyramid* failed);
    void make_room(std::int64_t frame, Dropped& dropped);

    Levels computed_;
    VolumeKind kind_;
    PyramidShape shape_;
    std::shared_ptr<const SourceFiles> files_;

    mutable std::mutex mutex_;
    std::map<Key, Kept> grids_;
    std::uint64_t uses_ = 0;
};

}  // namespace raylume
