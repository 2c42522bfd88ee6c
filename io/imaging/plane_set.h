#pragma once
#include <filesystem>
#include <optional>
#include <vector>

#include "io/bulk/stored_voxels.h"

namespace raylume {

/// More flat pictures than this are slices, even if they are numbered as channels.
constexpr std::int64_t most_likely_channel_pictures = 8;

/// One picture in a file, and its place in the volume.
struct Plane {
    std::size_t file = 0;
    std::uint64_t directory = 0;  ///< The offset of a TIFF page.
    std::int64_t slice = 0;
    std::int64_t channel = 0;  ///< Of its first sample.
    std::int64_t frame = 0;
};

/// A volume made of pictures that have yet to be decoded.
struct PlaneSet {
    VolumeInfo info;
    std::vector<std::filesystem::path> files;
    std::vector<Plane> planes;
    bool states_slice_step = false;  ///< A lone slice needs none, but a stack of such files does.

    /// Set if the pictures lie uncompressed and back to back. `planes` is empty if the file lists only the first.
    std::optional<StoredVoxels> contiguous;

    /// Where one sample of a plane goes.
    [[nodiscard]] static std::span<std::byte> target(MemoryVolume& volume, const Plane& plane, std::int64_t sample) {
        const std::span<std::byte> grid = volume.bytes(plane.channel + sample, plane.frame);
        const std::size_t slice_bytes = grid.size() / static_cast<std::size_t>(volume.info().size[2]);
        return grid.subspan(static_cast<std::size_t>(plane.slice) * slice_bytes, slice_bytes);
    }
};

}  // namespace raylume
