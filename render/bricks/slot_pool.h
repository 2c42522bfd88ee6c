#pragma once
#include <map>

#include "render/bricks/brick_tree.h"
#include "render/device.h"

namespace raylume::bricks {

/// One layer's bricks on the device. The first slot is a palette, with a small swatch for each even brick's value.
class SlotPool {
public:
    /// Its blocks lie in `pages` from that word on.
    SlotPool(Device& device, const PoolPlan& plan, DeviceStore& pages, std::int64_t first_word);

    [[nodiscard]] DevicePool& texture() const { return *texture_; }
    [[nodiscard]] std::int64_t capacity() const { return std::ssize(holders_) - 1; }
    [[nodiscard]] std::int64_t held() const { return capacity() - std::ssize(free_); }
    [[nodiscard]] std::int64_t count_held(const auto& counts) const {
        return std::ranges::count_if(holders_, [&](const Node* node) { return node != nullptr && counts(*node); });
    }

    /// Forgets all bricks and swatches. It does not tell their nodes.
    void clear();

    /// Frees slots until `count` are free, as far as there are bricks that were last needed before `since`. Those of
    /// `lasting_level` and coarser go last.
    void make_room(std::int64_t count, Stamp since, int lasting_level);

    /// Does nothing and says so if no slot is free. The brick must last until flush().
    bool put(Node& node, const Brick& brick);

    /// Likewise if the palette is full. It reads only the first texel.
    bool put_even(Node& node, const Brick& brick);

    void flush();

    /// Where the brick's first voxel lies in the texture.
    [[nodiscard]] glm::dvec3 corner_of(int slot) const;
    [[nodiscard]] int guide_of(int slot) const { return static_cast<int>(block_of(slot) + plan_.shape.guide_word()); }

    /// Swatch 0 is always there, and holds zeros.
    [[nodiscard]] glm::dvec3 centre_of(int swatch) const;
    [[nodiscard]] const conversion::Range& fetched_in(int swatch) const {
        return swatch_values_.at(static_cast<std::size_t>(swatch));
    }

    void outdate_guides();

    /// The first words of the blocks whose guide must be built.
    [[nodiscard]] std::vector<int> take_unguided();

    /// Whether it has a gradient cache from now on, given so many bytes for one.
    bool keep_gradients(std::uint64_t room);

    /// Brings that cache up to date. The frame's only layer is the pool's.
    void pack_gradients(const rays::Frame& frame);

private:
    [[nodiscard]] std::int64_t block_of(int slot) const { return first_word_ + slot * plan_.shape.block_words(); }
    [[nodiscard]] Extent place_of(int slot) const;
    [[nodiscard]] Extent swatch_grid() const;
    int swatch_for(std::uint32_t texel, const conversion::Range& fetched);
    void release(Node& node);

    PoolPlan plan_;
    DeviceStore& pages_;
    std::int64_t first_word_;
    std::unique_ptr<DevicePool> texture_;
    std::vector<Node*> holders_;
    std::vector<int> free_;
    std::set<int> unguided_;
    std::optional<bool> has_gradients_;  ///< Unset until the device has been asked.
    std::set<int> unpacked_;
    std::map<std::uint32_t, int> swatches_;  ///< By their texel's bits.
    std::vector<conversion::Range> swatch_values_;
    std::vector<PoolWrite> writes_;
};

}  // namespace raylume::bricks
