#include "render/bricks/slot_pool.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <tuple>
#include <utility>

namespace raylume::bricks {
namespace {

/// Filtering at its centre stays within it, whatever rounding says.
constexpr std::int64_t swatch_side = 4;

Extent place_in(const Extent& grid, std::int64_t index, const Extent& pitch) {
    return {index % grid[0] * pitch[0], index / grid[0] % grid[1] * pitch[1], index / grid[0] / grid[1] * pitch[2]};
}

constexpr Extent swatch_size{swatch_side, swatch_side, swatch_side};

glm::dvec3 as_vector(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

}  // namespace

SlotPool::SlotPool(Device& device, const PoolPlan& plan, DeviceStore& pages, std::int64_t first_word)
    : plan_(plan),
      pages_(pages),
      first_word_(first_word),
      texture_(device.make_pool(plan.format, plan.texture_size())) {
    clear();
}

void SlotPool::clear() {
    holders_.assign(static_cast<std::size_t>(voxel_count(plan_.slots)), nullptr);
    free_.resize(holders_.size() - 1);
    std::iota(free_.rbegin(), free_.rend(), 1);
    unguided_.clear();
    writes_.clear();
    swatches_.clear();
    swatch_values_.clear();
    swatch_for(0, {0, 0});
}

Extent SlotPool::place_of(int slot) const { return place_in(plan_.slots, slot, plan_.shape.slot); }

Extent SlotPool::swatch_grid() const {
    const Extent& slot = plan_.shape.slot;
    return {slot[0] / swatch_side, slot[1] / swatch_side, slot[2] / swatch_side};
}

glm::dvec3 SlotPool::corner_of(int slot) const { return as_vector(place_of(slot)) + as_vector(plan_.shape.border); }

glm::dvec3 SlotPool::centre_of(int swatch) const {
    return as_vector(place_in(swatch_grid(), swatch, swatch_size)) + swatch_side / 2.0;
}

void SlotPool::release(Node& node) {
    node.swatch = -1;
    if (node.slot < 0) return;
    holders_[static_cast<std::size_t>(node.slot)] = nullptr;
    unguided_.erase(node.slot);
    free_.push_back(std::exchange(node.slot, -1));
}

void SlotPool::make_room(std::int64_t count, Stamp since, int lasting_level) {
    if (std::ssize(free_) >= count) return;
    std::vector<Node*> spare;
    std::ranges::copy_if(holders_, std::back_inserter(spare),
                         [&](const Node* node) { return node != nullptr && node->needed < since; });
    const auto end = spare.begin() + std::min(count - std::ssize(free_), std::ssize(spare));
    std::ranges::nth_element(spare, end, {}, [&](const Node* node) {
        return std::tuple(node->key.level >= lasting_level, node->needed, node->key.level);
    });
    std::for_each(spare.begin(), end, [&](Node* node) { release(*node); });
}

bool SlotPool::put(Node& node, const Brick& brick) {
    release(node);
    if (free_.empty()) return false;
    node.slot = free_.back();
    free_.pop_back();
    holders_[static_cast<std::size_t>(node.slot)] = &node;
    unguided_.insert(node.slot);
    if (has_gradients_ == true) unpacked_.insert(node.slot);
    const std::size_t bytes = static_cast<std::size_t>(voxel_count(plan_.shape.slot)) * size_of(plan_.format);
    writes_.push_back({place_of(node.slot), plan_.shape.slot, {brick.texels.get(), bytes}});
    pages_.write(std::as_bytes(std::span(brick.cell_ranges)),
                 static_cast<std::size_t>(block_of(node.slot)) * sizeof(int));
    return true;
}

int SlotPool::swatch_for(std::uint32_t texel, const conversion::Range& fetched) {
    if (const auto found = swatches_.find(texel); found != swatches_.end()) return found->second;
    const auto swatch = static_cast<int>(swatches_.size());
    if (swatch == voxel_count(swatch_grid())) return -1;
    const std::size_t texel_bytes = size_of(plan_.format);
    std::vector<std::byte> texels(static_cast<std::size_t>(voxel_count(swatch_size)) * texel_bytes);
    for (std::size_t at = 0; at < texels.size(); at += texel_bytes) std::memcpy(&texels[at], &texel, texel_bytes);
    texture_->write(std::array{PoolWrite{place_in(swatch_grid(), swatch, swatch_size), swatch_size, texels}});
    swatch_values_.push_back(fetched);
    return swatches_[texel] = swatch;
}

bool SlotPool::put_even(Node& node, const Brick& brick) {
    std::uint32_t texel = 0;
    std::memcpy(&texel, brick.texels.get(), size_of(plan_.format));
    conversion::Range fetched = brick.fetched;
    if (plan_.format == TexelFormat::rgba8)
        fetched.least = fetched.greatest = std::to_integer<int>(brick.texels[0]) / 255.0L;
    const int swatch = swatch_for(texel, fetched);
    if (swatch < 0) return false;
    release(node);
    node.swatch = swatch;
    return true;
}

void SlotPool::flush() {
    if (!writes_.empty()) texture_->write(std::exchange(writes_, {}));
}

void SlotPool::outdate_guides() {
    for (const Node* node : holders_) {
        if (node != nullptr) unguided_.insert(unguided_.end(), node->slot);
    }
}

std::vector<int> SlotPool::take_unguided() {
    std::vector<int> blocks;
    for (const int slot : std::exchange(unguided_, {})) blocks.push_back(static_cast<int>(block_of(slot)));
    return blocks;
}

bool SlotPool::keep_gradients(std::uint64_t room) {
    constexpr std::uint64_t bytes_per_texel = 4;
    // As for whole volumes, a cache stays within twice the voxels.
    if (size_of(plan_.format) < 2 ||
        static_cast<std::uint64_t>(voxel_count(plan_.texture_size())) * bytes_per_texel > room) {
        texture_->drop_gradients();
        has_gradients_.reset();
    } else if (!has_gradients_) {
        has_gradients_ = texture_->cache_gradients({});
        for (const Node* node : holders_) {
            if (node != nullptr) unpacked_.insert(node->slot);
        }
    }
    return has_gradients_ == true;
}

void SlotPool::pack_gradients(const rays::Frame& frame) {
    std::vector<PoolSlot> slots;
    for (const int slot : std::exchange(unpacked_, {}))
        slots.push_back({as_vector(place_of(slot)), static_cast<int>(block_of(slot))});
    if (!slots.empty()) texture_->pack_gradients(frame, pages_, slots, plan_.shape.slot, plan_.shape.border);
}

}  // namespace raylume::bricks
