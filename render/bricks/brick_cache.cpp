#include "render/bricks/brick_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "render/read_ahead.h"
#include "scene/byte_units.h"
#include "scene/error.h"

namespace raylume {
namespace {

using namespace bricks;

/// More would gain little, and the blocks of eight such pools can still be counted in an int.
constexpr std::uint64_t largest_pool = std::uint64_t{8} << 30U;

std::optional<PoolPlan> plan_for(const Layer& layer, std::uint64_t bytes, const DeviceInfo& device) {
    const VolumeInfo& info = layer.voxels->info();
    return plan_pool(info.size, widest_format(info.type, layer.kind), std::min(bytes, largest_pool),
                     device.largest_3d_texture);
}

/// Each gets an equal share, and the large ones what the small ones leave of theirs.
std::vector<PoolPlan> share_out(std::span<const Layer* const> layers, std::uint64_t bytes, const DeviceInfo& device) {
    std::vector<std::size_t> order(layers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return voxel_count(layers[i]->voxels->info().size); });
    std::vector<std::optional<PoolPlan>> plans(layers.size());
    std::size_t left = layers.size();
    for (const std::size_t i : order) {
        const std::uint64_t share = bytes / left--;
        plans[i] = plan_for(*layers[i], share, device);
        if (!plans[i]) {
            throw FileError(layers[i]->path,
                            fmt::format("its share of the budget, {:.3g} MiB, is too small to draw it even in bricks",
                                        in_mebibytes(share)));
        }
        bytes -= plans[i]->bytes();
    }
    std::vector<PoolPlan> all;
    all.reserve(plans.size());
    for (const std::optional<PoolPlan>& plan : plans) all.push_back(*plan);
    return all;
}

void make_pools(Device& device, std::span<const Layer* const> layers, std::uint64_t bytes, Streaming& state) {
    state.loader.reset();
    state.kept.clear();
    state.pages.reset();
    state.tables = {};
    state.settled = false;
    state.last.reset();
    if (layers.empty()) return;

    const std::vector<PoolPlan> plans = share_out(layers, bytes, device.info());
    std::int64_t head_words = 0;
    std::int64_t block_words = 0;
    std::size_t brick_bytes = 0;
    for (const PoolPlan& plan : plans) {
        head_words += plan.head_words();
        block_words += plan.block_words();
        brick_bytes =
            std::max(brick_bytes, static_cast<std::size_t>(voxel_count(plan.shape.slot)) * size_of(plan.format));
    }
    std::int64_t first_word = head_words / 4 * 4;
    state.pages = device.make_store(static_cast<std::size_t>(first_word + block_words + 3) / 4 * sizeof(glm::vec4));
    state.loader.emplace(brick_bytes);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        state.kept.emplace_back(device, *layers[i], plans[i], *state.pages, first_word);
        first_word += plans[i].block_words();
    }
}

}  // namespace

void BrickCache::keep(std::span<const Layer* const> layers, std::uint64_t bytes) {
    const auto same = [](const Layer* layer, const KeptLayer& kept) { return same_series(*layer, kept.layer.layer()); };
    if (bytes == allowed_bytes_ && std::ranges::equal(layers, state_.kept, same)) return;
    allowed_bytes_ = bytes;
    make_pools(device_, layers, bytes, state_);
    // Some drivers keep texels in a wider format.
    if (const std::uint64_t taken = this->bytes(); taken > bytes + bytes / 8) {
        const double share = static_cast<double>(bytes) / static_cast<double>(taken);
        make_pools(device_, layers, static_cast<std::uint64_t>(share * static_cast<double>(bytes)), state_);
    }
}

void BrickCache::add_to(Launch& launch, std::size_t index, std::size_t place, const Layer& layer,
                        const Viewing& viewing, Progress& progress) {
    KeptLayer& kept = state_.kept.at(index);
    kept.in_launch = launch.volumes.size();
    kept.in_scene = place;
    kept.layer.look(layer, viewing, launch.frame, progress);
    kept.layer.refresh(launch.frame.layers[launch.frame.layer_count++]);
    launch.volumes.push_back(&kept.layer.pool().texture());
    launch.stores[STORE_PAGES] = state_.pages.get();
    launch.bricked = true;
    state_.viewing = viewing;
}

void BrickCache::cover(Launch& launch, const PixelRect& whole, const BrickWork& work, Canvas& canvas,
                       Progress& progress, BrickReport& report) {
    if (launch.bricked) {
        Covering(device_, state_, launch, work, canvas, progress, report).cover(whole);
    } else {
        work.run(whole, false);
    }
}

LastingBricks BrickCache::lasting_bricks() const {
    LastingBricks most;
    for (const KeptLayer& kept : state_.kept) {
        const LastingBricks own = kept.layer.lasting_bricks();
        most = {std::max(most.coarseness, own.coarseness), std::max(most.blur, own.blur)};
    }
    return most;
}

double BrickCache::share_built() const {
    double share = 1;
    for (const KeptLayer& kept : state_.kept) share = std::min(share, kept.layer.share_built());
    return share;
}

void add_unfinished(BrickReport& report, const BrickReport& other) {
    report.coming += other.coming;
    report.loaded += other.loaded;
}

const TransferTables* BrickCache::tables_of(const DeviceVolume& volume) const {
    for (const KeptLayer& kept : state_.kept) {
        if (&kept.layer.pool().texture() == &volume) return &kept.layer.tables();
    }
    return nullptr;
}

const TexelMeaning* BrickCache::meaning_of(const DeviceVolume& volume) const {
    for (const KeptLayer& kept : state_.kept) {
        if (&kept.layer.pool().texture() == &volume) return &kept.layer.meaning();
    }
    return nullptr;
}

std::uint64_t BrickCache::bytes() const {
    std::uint64_t total = state_.pages ? state_.pages->bytes() : 0;
    for (const KeptLayer& kept : state_.kept) total += kept.layer.pool().texture().bytes();
    return total;
}

}  // namespace raylume
