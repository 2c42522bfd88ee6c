#pragma once
#include <memory>
#include <utility>

#include "scene/volume.h"

namespace raylume {

/// Passes everything on to another source. The base of those that differ from it in one thing.
class ForwardingVolume : public VoxelSource {
public:
    explicit ForwardingVolume(std::shared_ptr<const VoxelSource> source) : source_(std::move(source)) {}

    [[nodiscard]] const VolumeInfo& info() const override { return source_->info(); }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override { source_->read(region, out); }
    [[nodiscard]] std::shared_ptr<const VoxelSource> coarser() const override { return source_->coarser(); }
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        return source_->known_bounds(region);
    }
    bool read_quickly(const VoxelRegion& region, std::span<std::byte> out) const override {
        return source_->read_quickly(region, out);
    }
    [[nodiscard]] double share_built() const override { return source_->share_built(); }

protected:
    [[nodiscard]] const std::shared_ptr<const VoxelSource>& source() const { return source_; }

private:
    std::shared_ptr<const VoxelSource> source_;
};

}  // namespace raylume
