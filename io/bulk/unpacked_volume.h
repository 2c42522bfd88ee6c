#pragma once
#include <memory>

#include "io/bulk/scratch_file.h"
#include "io/bulk/storage_order.h"

namespace raylume {

/// Whether voxels that can only be decoded from their start go into memory, or else into an UnpackedVolume.
bool unpacks_into_memory(std::uint64_t bytes);

/// Takes voxels that can neither be read at random nor held in memory, so that they can then be read in place.
class UnpackedVolume {
public:
    /// Throws Error if the disk is too small, or if `encoded_bytes` are so few that the file is taken for a bomb.
    UnpackedVolume(VolumeInfo info, StorageOrder order, std::uint64_t encoded_bytes);

    /// Puts values in native byte order at a byte of the array. Many threads may call it. Zeros take no room.
    void write(std::uint64_t offset, std::span<const std::byte> values) const;

    [[nodiscard]] std::shared_ptr<const VoxelSource> finish() const;

private:
    VolumeInfo info_;
    StorageOrder order_;
    ScratchFile file_;
};

}  // namespace raylume
