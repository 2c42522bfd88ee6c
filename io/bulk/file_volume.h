#pragma once
#include <memory>
#include <mutex>
#include <vector>

#include "io/bulk/box_runs.h"
#include "io/bulk/input_file.h"
#include "io/bulk/stored_voxels.h"

namespace raylume {

/// Uncompressed voxels that stay in their files until they are asked for. They are read and never mapped, so a file
/// that shrinks gives an error and no signal.
class FileVolume final : public VoxelSource {
public:
    /// The offsets in `stored` must be those of the voxels: open_stored_voxels() finds them.
    FileVolume(VolumeInfo info, StoredVoxels stored);

    /// Voxels in native byte order that fill a file which is open already.
    FileVolume(VolumeInfo info, StorageOrder order, std::shared_ptr<const InputFile> file);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

    /// Knows the regions that lie in the holes of a sparse file.
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override;

private:
    class Cursor;

    [[nodiscard]] Extent strides() const;
    [[nodiscard]] std::int64_t first_value(const VoxelRegion& region) const;
    void read_runs(const BoxRuns& runs, std::int64_t begin, std::int64_t end, std::int64_t first, std::byte* out) const;

    VolumeInfo info_;
    StoredVoxels stored_;
    std::shared_ptr<const InputFile> only_file_;  ///< Several files are opened read by read, to spare descriptors.
    std::int64_t value_bytes_ = static_cast<std::int64_t>(size_of(info_.type));
    Extent strides_ = strides();
    mutable std::once_flag holes_found_;
    mutable std::vector<InputFile::Stretch> filled_;
};

}  // namespace raylume
