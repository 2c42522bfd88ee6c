#pragma once
#include <optional>

#include "io/bulk/input_file.h"
#include "io/bulk/stored_voxels.h"

namespace raylume {

/// Uncompressed voxels that stay in their files until they are asked for. Made by open_stored_voxels().
class FileVolume final : public VoxelSource {
public:
    FileVolume(VolumeInfo info, StoredVoxels stored);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

private:
    void read_rows(std::int64_t first, std::int64_t width, std::int64_t rows, std::byte* out,
                   std::vector<std::byte>& staging) const;
    void read_values(std::int64_t first, std::int64_t count, std::byte* out) const;

    VolumeInfo info_;
    StoredVoxels stored_;
    std::int64_t value_bytes_;
    std::uint64_t bytes_per_file_;
    Extent strides_{};
    std::optional<InputFile> only_file_;  ///< A list of files is opened read by read, to spare descriptors.
};

}  // namespace raylume
