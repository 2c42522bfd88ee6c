#include "io/pyramid/build_tiles.h"

#include <algorithm>
#include <atomic>

#include "io/pyramid/background.h"
#include "scene/forwarding_volume.h"
#include "scene/halved_volume.h"
#include "scene/host_budget.h"
#include "scene/stored_bounds.h"

namespace raylume {
namespace {

constexpr std::uint64_t most_bar_bytes = std::uint64_t{4} << 20U;
/// A read that fails is cut down to this to find what can be saved.
constexpr std::int64_t least_lost_voxels = 1 << 14;

/// The source as a build reads it: it notes the bounds of all that passes, and reads around damage.
class SurveyedSource final : public ForwardingVolume {
public:
    SurveyedSource(std::shared_ptr<const VoxelSource> voxels, CellBounds& bounds, std::stop_token stop)
        : ForwardingVolume(std::move(voxels)), bounds_(bounds), stop_(std::move(stop)) {}

    [[nodiscard]] bool whole() const { return whole_; }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        if (stop_.stop_requested()) throw Cancelled();
        try {
            source()->read(region, out);
            bounds_.add_voxels(region, out.data(), info().type);
        } catch (const FileError&) {
            salvage({region, size_of(info().type), out.data()});
        }
    }

    /// A region that is known to be constant will not be read.
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        const std::optional<StoredBounds> known = source()->known_bounds(region);
        if (only_voxel(known, info().type)) bounds_.add_bounds(region, *known);
        return known;
    }

private:
    void salvage(const RegionBuffer& out) const {
        if (voxel_count(out.region.size) <= least_lost_voxels) {
            whole_ = false;
            bounds_.add_unreadable(out.region);
            const StoredBounds blank = is_integer(info().type) ? StoredBounds{} : no_bounds;
            return out.fill(out.region, only_voxel(blank, info().type)->data());
        }
        for (const VoxelRegion& half : halves_of(out.region, 1)) {
            std::vector<std::byte> voxels(static_cast<std::size_t>(voxel_count(half.size)) * out.voxel_bytes);
            read(half, voxels);
            out.copy_from(half, voxels.data());
        }
    }

    CellBounds& bounds_;
    std::stop_token stop_;
    mutable std::atomic<bool> whole_ = true;
};

/// A level that the store has in full.
class FinishedLevel final : public VoxelSource {
public:
    FinishedLevel(VolumeInfo info, TileStore& tiles, std::size_t level)
        : info_(std::move(info)), tiles_(tiles), level_(level) {}

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        tiles_.read(level_, {region, size_of(info_.type), out.data()});
    }
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        return tiles_.known_bounds(level_, region);
    }

private:
    VolumeInfo info_;
    TileStore& tiles_;
    std::size_t level_;
};

/// Computes and adds a run of tiles along x.
void add_bar(const VoxelSource& computed, const VoxelRegion& bar, TileStore& tiles, std::size_t level) {
    const VolumeInfo& info = computed.info();
    const Extent tile_size = tiles.shape().tile_size(level);
    const VoxelRegion places = cells_around(bar, tile_size);
    if (const auto voxel = only_voxel(computed.known_bounds(bar), info.type)) {
        return for_each_place(places, [&](const Extent& place) { tiles.add_constant(level, place, voxel->data()); });
    }
    const auto bytes_of = [&](const Extent& size) {
        return static_cast<std::size_t>(voxel_count(size)) * size_of(info.type);
    };
    const auto voxels = std::make_unique_for_overwrite<std::byte[]>(bytes_of(bar.size));
    computed.read(bar, {voxels.get(), bytes_of(bar.size)});
    std::vector<std::byte> tile(bytes_of(tile_size));
    for_each_place(places, [&](const Extent& place) {
        const RegionBuffer buffer{cell_at(place, tile_size, info.size), size_of(info.type), tile.data()};
        buffer.copy_from(bar, voxels.get());
        tiles.add(level, place, std::span(tile).first(bytes_of(buffer.region.size)));
    });
}

}  // namespace

bool build_tiles(const PyramidSource& source, TileStore& tiles, const std::stop_token& stop,
                 const std::function<void(double)>& report) {
    const PyramidShape& shape = tiles.shape();
    const auto surveyed = std::make_shared<SurveyedSource>(source.voxels, tiles.source_bounds(), stop);
    const std::uint64_t bar_bytes = std::min(most_bar_bytes, host_budget() / 256);

    // A pass takes as long as what it reads is large.
    const auto all_work =
        static_cast<double>(voxel_count(shape.sizes[0])) +
        static_cast<double>(shape.bytes_from(tiles.first_level())) / static_cast<double>(size_of(shape.type));
    double work_before = 0;
    std::shared_ptr<const VoxelSource> finer = surveyed;
    for (std::size_t level = 1; level < shape.sizes.size(); ++level) {
        const auto computed = std::make_shared<HalvedVolume>(finer, shape.sizes[level], source.kind);
        finer = computed;
        if (level < tiles.first_level()) continue;

        Extent bar_size = shape.tile_size(level);
        const std::uint64_t tile_bytes = static_cast<std::uint64_t>(voxel_count(bar_size)) * size_of(shape.type);
        bar_size[0] *= static_cast<std::int64_t>(std::max<std::uint64_t>(bar_bytes / tile_bytes, 1));
        const Extent bars = cells_around({.size = shape.sizes[level]}, bar_size).size;
        const auto work = static_cast<double>(voxel_count(shape.sizes[level == tiles.first_level() ? 0 : level - 1]));
        std::atomic<std::int64_t> done = 0;
        run_in_background(voxel_count(bars), [&](std::int64_t i) {
            if (stop.stop_requested()) throw Cancelled();
            const Extent place{i % bars[0], i / bars[0] % bars[1], i / bars[0] / bars[1]};
            VoxelRegion bar = cell_at(place, bar_size, shape.sizes[level]);
            bar.channel = source.channel;
            bar.frame = source.frame;
            add_bar(*computed, bar, tiles, level);
            const double share = static_cast<double>(++done) / static_cast<double>(voxel_count(bars));
            report((work_before + share * work) / all_work);
        });
        work_before += work;
        finer = std::make_shared<FinishedLevel>(computed->info(), tiles, level);
    }
    return surveyed->whole();
}

}  // namespace raylume
