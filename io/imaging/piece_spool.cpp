#include "io/imaging/piece_spool.h"

#include <memory>

#include "io/bulk/checks.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

StorageOrder slot_order(const VolumeInfo& slots) {
    using enum AxisRole;
    return {{x, slots.size[0]}, {y, slots.size[1]}, {channel, slots.channels}, {z, slots.size[2]}};
}

}  // namespace

PieceSpool::PieceSpool(const VolumeInfo& slots, ChunkCache::Decode decode)
    : decode_(std::move(decode)),
      file_(checked_byte_count(slots)),
      slots_(slots, slot_order(slots), file_.reader()),
      slot_bytes_(checked_byte_count(slots) / static_cast<std::uint64_t>(slots.size[2])),
      keys_(static_cast<std::size_t>(slots.size[2]), -1),
      free_turns_(host_budget() / 8 / slot_bytes_ + 1) {}

void PieceSpool::fill(std::size_t slot, std::int64_t key) {
    const auto end_turn = [](PieceSpool* self) {
        const std::scoped_lock lock(self->turns_mutex_);
        ++self->free_turns_;
        self->turn_ended_.notify_one();
    };
    std::unique_lock lock(turns_mutex_);
    turn_ended_.wait(lock, [&] { return free_turns_ > 0; });
    --free_turns_;
    lock.unlock();
    const std::unique_ptr<PieceSpool, decltype(end_turn)> turn(this, end_turn);

    const ChunkCache::Chunk piece = decode_(key);
    keys_[slot] = -1;  // In case writing fails half-way.
    file_.write(slot * slot_bytes_, {piece.values.get(), piece.bytes});
    keys_[slot] = key;
}

bool PieceSpool::read(std::int64_t key, VoxelRegion rectangle, std::span<std::byte> out, bool wait) {
    rectangle.first[2] = key % std::ssize(keys_);
    const auto slot = static_cast<std::size_t>(rectangle.first[2]);
    std::shared_mutex& mutex = locks_.at(slot % locks_.size());
    const auto take = [&](auto& lock) {
        if (wait) lock.lock();
        return wait || lock.try_lock();
    };
    std::shared_lock reading(mutex, std::defer_lock);
    std::unique_lock filling(mutex, std::defer_lock);
    if (!take(reading)) return false;
    if (keys_[slot] != key) {
        reading.unlock();
        if (!take(filling)) return false;
    }
    if (keys_[slot] != key) fill(slot, key);
    slots_.read(rectangle, out);
    return true;
}

}  // namespace raylume
