#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <optional>
#include <vector>

#include "io/bulk/stored_voxels.h"

namespace raylume {

/// More flat pictures than this are slices, even if they are numbered as channels.
constexpr std::int64_t most_likely_channel_pictures = 8;

/// Width and height.
using TileSize = std::array<std::int64_t, 2>;

/// The voxels of a picture that lie in a file as they are, in one piece.
struct RawPixels {
    std::uint64_t offset = 0;
    bool planar = false;
    std::endian byte_order = std::endian::little;
};

/// One picture in a file, and its place in the volume.
struct Plane {
    std::size_t file = 0;
    std::uint64_t directory = 0;  ///< The offset of a TIFF page.
    std::int64_t slice = 0;
    std::int64_t channel = 0;  ///< Of its first sample.
    std::int64_t frame = 0;
    std::int64_t samples = 1;
    std::int64_t page = 1;         ///< Its number in the file, for messages.
    std::optional<TileSize> tile;  ///< Set if parts of it can be decoded on their own.
    bool raw = false;              ///< Any part of it can be read without decoding.
    std::optional<RawPixels> pixels;
    std::size_t levels = 0;  ///< Of coarser copies.
};

/// A volume made of pictures that have yet to be decoded.
struct PlaneSet {
    VolumeInfo info;
    std::vector<std::filesystem::path> files;
    std::vector<Plane> planes;
    bool states_slice_step = false;  ///< A lone slice needs none, but a stack of such files does.

    /// Set if the pictures lie uncompressed and back to back. `planes` is empty if the file lists only the first.
    std::optional<StoredVoxels> contiguous;

    [[nodiscard]] bool all_raw() const { return std::ranges::all_of(planes, &Plane::raw); }

    /// No larger than the pictures.
    [[nodiscard]] TileSize largest_tile() const {
        TileSize largest{1, 1};
        for (const Plane& plane : planes) {
            for (std::size_t axis = 0; axis < 2; ++axis) {
                const std::int64_t whole = info.size.at(axis);
                largest.at(axis) = std::clamp(plane.tile ? plane.tile->at(axis) : whole, largest.at(axis), whole);
            }
        }
        return largest;
    }
};

}  // namespace raylume
