#include "io/pyramid/with_pyramid.h"

#include <atomic>
#include <mutex>

#include "io/pyramid/built_pyramid.h"
#include "scene/forwarding_volume.h"

namespace raylume {
namespace {

using Source = std::shared_ptr<const VoxelSource>;

class BuiltLevel final : public VoxelSource {
public:
    BuiltLevel(std::shared_ptr<BuiltPyramid> pyramid, std::size_t level)
        : pyramid_(std::move(pyramid)), level_(level), info_(pyramid_->computed()[level]->info()) {
        info_.format = "pyramid";
        if (level + 1 < pyramid_->computed().size()) coarser_ = std::make_shared<BuiltLevel>(pyramid_, level + 1);
    }

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        pyramid_->read(level_, region, out);
    }
    [[nodiscard]] Source coarser() const override { return coarser_; }
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        return pyramid_->known_bounds(level_, region);
    }
    bool read_quickly(const VoxelRegion& region, std::span<std::byte> out) const override {
        return pyramid_->read_quickly(level_, region, out);
    }
    [[nodiscard]] double share_built() const override { return pyramid_->share_built(); }

private:
    std::shared_ptr<BuiltPyramid> pyramid_;
    std::size_t level_;
    VolumeInfo info_;
    Source coarser_;
};

/// A stored level that leads on to built ones.
class RelinkedLevel final : public ForwardingVolume {
public:
    RelinkedLevel(Source level, Source next) : ForwardingVolume(std::move(level)), coarser_(std::move(next)) {}

    [[nodiscard]] Source coarser() const override { return coarser_; }

private:
    Source coarser_;
};

class VolumeWithPyramid final : public ForwardingVolume, public LevelsAsLabels {
public:
    VolumeWithPyramid(Source volume, SourceFiles files, std::int64_t most_voxels)
        : ForwardingVolume(std::move(volume)),
          files_(std::make_shared<const SourceFiles>(std::move(files))),
          most_voxels_(most_voxels) {}

    [[nodiscard]] Source coarser() const override {
        return linked(as_stated_, [&] { return own_levels_of(source()); }, info().kind);
    }

    [[nodiscard]] Source coarser_as_labels() const override {
        return linked(as_labels_, [&] { return Levels{source()}; }, VolumeKind::labels);
    }

    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        const Chain& chain = as_labels_.ready ? as_labels_ : as_stated_;
        const bool surveyed = chain.ready && chain.pyramid && chain.pyramid->computed().front() == source();
        return surveyed ? chain.pyramid->known_bounds(0, region) : source()->known_bounds(region);
    }

    [[nodiscard]] double share_built() const override {
        const auto share = [](const Chain& chain) {
            return chain.ready && chain.pyramid ? chain.pyramid->share_built() : 1;
        };
        return std::min(share(as_stated_), share(as_labels_));
    }

private:
    struct Chain {
        std::once_flag once;
        std::atomic<bool> ready = false;
        std::shared_ptr<BuiltPyramid> pyramid;
        Source first;
    };

    template <typename StoredLevels>
    Source linked(Chain& chain, StoredLevels stored_levels, VolumeKind kind) const {
        std::call_once(chain.once, [&] {
            Levels stored = stored_levels();
            if (voxel_count(stored.back()->info().size) > most_voxels_) {
                chain.pyramid = std::make_shared<BuiltPyramid>(stored.back(), kind, files_);
                chain.first = std::make_shared<BuiltLevel>(chain.pyramid, 1);
            }
            for (; stored.size() > 1; stored.pop_back())
                chain.first = std::make_shared<RelinkedLevel>(stored.back(), chain.first);
            chain.ready = true;
        });
        return chain.first;
    }

    std::shared_ptr<const SourceFiles> files_;
    std::int64_t most_voxels_;
    mutable Chain as_stated_;
    mutable Chain as_labels_;
};

}  // namespace

Source with_pyramid(Source volume, SourceFiles files, std::int64_t most_voxels) {
    if (voxel_count(volume->info().size) <= most_voxels) return volume;
    return std::make_shared<VolumeWithPyramid>(std::move(volume), std::move(files), most_voxels);
}

}  // namespace raylume
