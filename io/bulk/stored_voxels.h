#pragma once
#include <bit>
#include <filesystem>
#include <memory>
#include <vector>

#include "io/bulk/storage_order.h"
#include "scene/progress.h"

namespace raylume {

enum class Encoding : std::uint8_t { raw, deflate, bzip2, text, hex };

struct DataFile {
    std::filesystem::path path;
    std::uint64_t offset = 0;  ///< Where the encoded data starts.
    std::int64_t page = 0;     ///< From 1, if it is a page of a file: for messages.
};

/// Where and how a header says that its voxels are kept.
struct StoredVoxels {
    std::vector<DataFile> files;  ///< Each holds an equal share of the array, in order.
    StorageOrder order;
    std::endian byte_order = std::endian::little;
    Encoding encoding = Encoding::raw;
    std::uint64_t skip = 0;        ///< Decoded bytes in front of each file's voxels.
    bool at_end = false;           ///< The voxels are each file's last decoded bytes, whatever `skip` says.
    bool nothing_follows = false;  ///< Refuse compressed data that goes on after the voxels.
};

/// Checks the files against `info`. Raw voxels are then read in place, on demand. Others are decoded now, several files
/// at once: into memory or, past the host's budget, into a scratch file.
std::shared_ptr<const VoxelSource> open_stored_voxels(VolumeInfo info, StoredVoxels stored, Progress& progress);

}  // namespace raylume
