#pragma once
#include <memory>
#include <span>

#include "io/dicom/dataset_file.h"
#include "io/dicom/instance.h"
#include "scene/voxel_type.h"

namespace raylume::dicom {

/// The type of a frame's voxels before any rescaling.
VoxelType stored_type(const PixelFormat& format);

/// Decodes frames of one file. Those of a deflated file must be asked for in ascending order.
class FrameReader {
public:
    explicit FrameReader(const Instance& instance) : instance_(instance) {}

    /// Fills a slice of `type` for each channel. With `rescale`, those are floats and take the rescaled values.
    void read(std::size_t index, bool rescale, VoxelType type, std::span<std::byte* const> channels);

private:
    PixelFormat read_samples(std::size_t index, std::span<std::byte> out);
    void read_uncompressed(std::uint64_t offset, std::span<std::byte> out);

    const Instance& instance_;
    std::unique_ptr<DatasetFile> inflating_;
};

}  // namespace raylume::dicom
