#include "io/zarr/chunk_cache.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <vector>

namespace raylume::zarr {

std::shared_ptr<ChunkCache::Entry> ChunkCache::find_or_add(std::int64_t key) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = by_key_.find(key); found != by_key_.end()) {
        by_age_.splice(by_age_.begin(), by_age_, found->second);
    } else {
        by_age_.push_front({key, std::make_shared<Entry>()});
        by_key_.emplace(key, by_age_.begin());
    }
    return by_age_.front().entry;
}

void ChunkCache::charge(std::int64_t key, const Entry& entry) {
    const std::scoped_lock lock(mutex_);
    const auto found = by_key_.find(key);
    if (found == by_key_.end() || found->second->entry.get() != &entry) return;  // It was dropped meanwhile.
    found->second->cost = entry.chunk.bytes + overhead_bytes;
    used_bytes_ += found->second->cost;
    while (used_bytes_ > budget_bytes_) {
        used_bytes_ -= by_age_.back().cost;
        by_key_.erase(by_age_.back().key);
        by_age_.pop_back();
    }
}

void ChunkCache::use_entry(std::int64_t key, Entry& entry, std::unique_lock<std::mutex> decoding, const Use& use) {
    if (!entry.ready) {
        entry.chunk = decode_(key);
        entry.ready = true;
        charge(key, entry);
    }
    decoding.unlock();
    use(key, entry.chunk);
}

void ChunkCache::visit(std::span<const std::int64_t> keys, const Use& use) {
    // Threads that read neighbouring slabs want the same chunks in the same order. Were each to wait for the one being
    // decoded, only one would ever work; so it moves on, and comes back at the end.
    std::vector<std::shared_ptr<Entry>> put_off(keys.size());
    // Isolated, or a waiting thread could start the caller's next slab while the caller's buffer for this one is in
    // use.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::size_t{0}, keys.size(), [&](std::size_t i) {
            const std::shared_ptr<Entry> entry = find_or_add(keys[i]);
            if (std::unique_lock decoding(entry->decoding, std::try_to_lock); decoding) {
                use_entry(keys[i], *entry, std::move(decoding), use);
            } else {
                put_off[i] = entry;
            }
        });
    });
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (put_off[i]) use_entry(keys[i], *put_off[i], std::unique_lock(put_off[i]->decoding), use);
    }
}

}  // namespace raylume::zarr
