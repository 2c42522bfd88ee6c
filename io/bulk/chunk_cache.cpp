#include "io/bulk/chunk_cache.h"

#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <optional>
#include <vector>

#include "scene/host_budget.h"
#include "scene/host_limits.h"

namespace raylume {
namespace {

constexpr std::size_t most_spare_bytes = std::size_t{32} << 20U;
constexpr std::size_t smallest_spare = std::size_t{16} << 10U;

std::atomic<ChunkCache::Pool*> adopted_pool = nullptr;

/// The allocator would keep the pages for the thread that once took them, where no other thread can use them.
void return_pages(const ChunkCache::Chunk& chunk) {
    static const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    void* start = chunk.values.get();
    std::size_t length = chunk.bytes;
    if (std::align(page, page, start, length) != nullptr) ::madvise(start, length / page * page, MADV_DONTNEED);
}

}  // namespace

struct ChunkCache::Pool {
    std::optional<std::size_t> own_budget;
    std::atomic<std::size_t> kept_elsewhere = 0;
    std::atomic<int> decoders = 0;

    std::mutex spares_mutex;
    std::vector<Chunk> spares;  ///< The oldest first.
    std::size_t spare_bytes = 0;

    std::mutex mutex;
    std::condition_variable decoded;
    Slots by_age;  ///< The newest first.
    std::size_t used_bytes = 0;
    std::size_t decoding_bytes = 0;

    [[nodiscard]] std::size_t budget() const {
        if (own_budget) return *own_budget;
        const std::size_t half = host_budget() / 2;
        return half - std::min(kept_elsewhere.load(), half / 4 * 3) - spare_room();
    }

    [[nodiscard]] std::size_t spare_room() const {
        return std::min(most_spare_bytes, own_budget.value_or(host_budget() / 2) / 16);
    }

    /// The caller holds the lock, and lets go of what is dropped only afterwards. A chunk that is larger than the whole
    /// budget stays until the next one comes.
    void trim(Slots& dropped) {
        const std::size_t most = budget();
        while (used_bytes + decoding_bytes > most && by_age.size() > 1) drop(std::prev(by_age.end()), dropped);
    }

    void drop(Slots::iterator slot, Slots& dropped) {
        used_bytes -= slot->cost;
        slot->cache->by_key_.erase(slot->key);
        dropped.splice(dropped.end(), by_age, slot);
    }

    void take_back(Chunk chunk) {
        if (!chunk.values) return;
        if (chunk.bytes >= smallest_spare && chunk.bytes <= spare_room()) {
            const std::scoped_lock lock(spares_mutex);
            if (spare_bytes + chunk.bytes <= spare_room()) {
                spare_bytes += chunk.bytes;
                spares.push_back(std::move(chunk));
                return;
            }
        }
        return_pages(chunk);
    }
};

struct ChunkCache::Entry {
    explicit Entry(Pool& owner) : pool(owner) {}
    ~Entry() { pool.take_back(std::move(chunk)); }

    Pool& pool;
    std::mutex decoding;
    std::atomic<bool> ready = false;
    Chunk chunk;
};

ChunkCache::Pool& ChunkCache::shared_pool() {
    if (Pool* const adopted = adopted_pool) return *adopted;
    static Pool* const pool = new Pool;  // Never destroyed: threads may still be reading when the program ends.
    return *pool;
}

void ChunkCache::adopt_pool(Pool& pool) { adopted_pool = &pool; }

std::shared_ptr<const void> ChunkCache::count_as_kept(std::size_t bytes) {
    Pool& pool = shared_pool();
    pool.kept_elsewhere += bytes;
    std::shared_ptr<const void> count(&pool, [&pool, bytes](const Pool*) { pool.kept_elsewhere -= bytes; });
    Slots dropped;
    const std::scoped_lock lock(pool.mutex);
    pool.trim(dropped);
    return count;
}

std::size_t ChunkCache::room_to_keep() {
    const std::size_t half = host_budget() / 2;
    return half - std::min(shared_pool().kept_elsewhere.load(), half);
}

ChunkCache::ChunkCache(Decode decode, std::size_t decoding_bytes)
    : pool_(shared_pool()), decode_(std::move(decode)), decoding_bytes_(decoding_bytes) {}

ChunkCache::ChunkCache(std::size_t budget_bytes, Decode decode)
    : own_pool_(std::make_unique<Pool>()), pool_(*own_pool_), decode_(std::move(decode)) {
    pool_.own_budget = budget_bytes;
}

ChunkCache::~ChunkCache() {
    Slots dropped;
    const std::scoped_lock lock(pool_.mutex);
    while (!by_key_.empty()) pool_.drop(by_key_.begin()->second, dropped);
}

std::unique_ptr<std::byte[]> ChunkCache::allocate(std::size_t bytes) const {
    Chunk spare;
    if (bytes >= smallest_spare) {
        const std::scoped_lock lock(pool_.spares_mutex);
        if (!pool_.spares.empty()) {
            // If none fits, the oldest goes, so that sizes which are no longer wanted do not hold the room.
            auto found = std::ranges::find(pool_.spares, bytes, &Chunk::bytes);
            if (found == pool_.spares.end()) found = pool_.spares.begin();
            spare = std::move(*found);
            pool_.spare_bytes -= spare.bytes;
            pool_.spares.erase(found);
        }
    }
    if (spare.values && spare.bytes == bytes) return std::move(spare.values);
    return_pages(spare);
    return std::make_unique_for_overwrite<std::byte[]>(bytes);
}

std::shared_ptr<ChunkCache::Entry> ChunkCache::find_or_add(std::int64_t key) {
    Slots dropped;
    const std::scoped_lock lock(pool_.mutex);
    if (const auto found = by_key_.find(key); found != by_key_.end()) {
        pool_.by_age.splice(pool_.by_age.begin(), pool_.by_age, found->second);
    } else {
        Slots added{{this, key, std::make_shared<Entry>(pool_)}};
        by_key_.emplace(key, added.begin());
        pool_.by_age.splice(pool_.by_age.begin(), added);
        pool_.used_bytes += overhead_bytes;
        pool_.trim(dropped);
    }
    return pool_.by_age.front().entry;
}

void ChunkCache::decode_into(std::int64_t key, Entry& entry) {
    if (entry.ready) return;
    {
        Slots dropped;
        std::unique_lock lock(pool_.mutex);
        pool_.decoded.wait(lock, [&] {
            return decoding_bytes_ == 0 || pool_.decoding_bytes == 0 ||
                   pool_.decoding_bytes + decoding_bytes_ <= pool_.budget() / 2;
        });
        pool_.decoding_bytes += decoding_bytes_;
        ++pool_.decoders;
        pool_.trim(dropped);
    }
    const auto finish = [&] {
        Slots dropped;
        const std::scoped_lock lock(pool_.mutex);
        pool_.decoding_bytes -= decoding_bytes_;
        --pool_.decoders;
        pool_.decoded.notify_all();
        // It may have been dropped meanwhile.
        if (const auto found = by_key_.find(key); found != by_key_.end() && found->second->entry.get() == &entry) {
            found->second->cost += entry.chunk.bytes;
            pool_.used_bytes += entry.chunk.bytes;
            pool_.by_age.splice(pool_.by_age.begin(), pool_.by_age, found->second);
        }
        pool_.trim(dropped);
    };
    try {
        entry.chunk = decode_(key);
    } catch (...) {
        finish();
        throw;
    }
    entry.ready = true;
    finish();
}

void ChunkCache::visit(std::span<const std::int64_t> keys, const Use& use) {
    // Chunks that are in use cannot be freed, so only a few are looked up under each lock.
    std::array<std::shared_ptr<Entry>, 32> held;
    std::vector<std::int64_t> missing;
    while (!keys.empty()) {
        const std::size_t count = std::min(keys.size(), held.size());
        {
            const std::scoped_lock lock(pool_.mutex);
            for (std::size_t i = 0; i < count; ++i) {
                const auto found = by_key_.find(keys[i]);
                if (found == by_key_.end() || !found->second->entry->ready) continue;
                pool_.by_age.splice(pool_.by_age.begin(), pool_.by_age, found->second);
                held[i] = found->second->entry;
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (const std::shared_ptr<Entry> entry = std::move(held[i])) {
                use(keys[i], entry->chunk);
            } else {
                missing.push_back(keys[i]);
            }
        }
        keys = keys.subspan(count);
    }
    if (!missing.empty()) visit_missing(missing, use);
}

void ChunkCache::visit_missing(std::span<const std::int64_t> keys, const Use& use) {
    // Threads that read neighbouring regions want the same chunks in the same order. Were each to wait for the one
    // being decoded, only one would ever work; so it moves on, and comes back at the end.
    std::vector<std::uint8_t> put_off(keys.size());
    const auto take = [&](std::size_t i, bool waiting) {
        const std::shared_ptr<Entry> entry = find_or_add(keys[i]);
        if (!entry->ready) {
            std::unique_lock decoding(entry->decoding, std::try_to_lock);
            if (!decoding && !waiting) {
                put_off[i] = 1;
                return;
            }
            if (!decoding) decoding.lock();
            decode_into(keys[i], *entry);
        }
        use(keys[i], entry->chunk);
    };
    static const int threads = usable_threads();
    // Other threads are called in only while most cores have nothing to decode.
    std::size_t next = 0;
    while (next < keys.size() && (next + 1 == keys.size() || 2 * pool_.decoders >= threads))
        take(next++, keys.size() == 1);
    if (next < keys.size()) {
        // Isolated, or a waiting thread could start the caller's next region while the buffer for this one is in use.
        tbb::this_task_arena::isolate(
            [&] { tbb::parallel_for(next, keys.size(), [&](std::size_t i) { take(i, false); }); });
    }
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (put_off[i] != 0) take(i, true);
    }
}

}  // namespace raylume
