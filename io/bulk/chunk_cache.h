#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

namespace raylume {

/// Keeps decoded chunks up to a budget, dropping the least recently used. However many threads want a chunk at once,
/// one decodes it. A failure is not kept.
class ChunkCache {
public:
    struct Chunk {
        std::unique_ptr<std::byte[]> values;
        std::size_t bytes = 0;
    };
    using Decode = std::function<Chunk(std::int64_t key)>;
    using Use = std::function<void(std::int64_t key, const Chunk& chunk)>;

    /// The budget that caches share, and the order in which their chunks were used.
    struct Pool;

    /// What a chunk costs beyond its values.
    static constexpr std::size_t overhead_bytes = 256;

    /// Shares half of host_budget() with all others. `decode` runs while other threads wait for it, so it must not
    /// itself wait for parallel work. `decoding_bytes` is what one call takes: few large ones run at a time. A cache
    /// that is visited from within another's `decode` must give 0.
    explicit ChunkCache(Decode decode, std::size_t decoding_bytes = 0);
    /// With a budget of its own.
    ChunkCache(std::size_t budget_bytes, Decode decode);
    ChunkCache(const ChunkCache&) = delete;
    ChunkCache& operator=(const ChunkCache&) = delete;
    ~ChunkCache();

    /// Calls `use` once for each key, perhaps in parallel.
    void visit(std::span<const std::int64_t> keys, const Use& use);

    /// Unset memory for `decode`. That of a dropped chunk, if there is one, which is faster to fill than fresh pages.
    [[nodiscard]] std::unique_ptr<std::byte[]> allocate(std::size_t bytes) const;

    /// Counts voxels that are kept elsewhere against the shared budget, for as long as the result lives.
    [[nodiscard]] static std::shared_ptr<const void> count_as_kept(std::size_t bytes);

    /// What is left of the shared budget for such voxels.
    [[nodiscard]] static std::size_t room_to_keep();

    /// A module has its own copy of this code, and must be given the program's pool before it makes a cache.
    static Pool& shared_pool();
    static void adopt_pool(Pool& pool);

private:
    struct Entry;
    struct Slot {
        ChunkCache* cache = nullptr;
        std::int64_t key = 0;
        std::shared_ptr<Entry> entry;
        std::size_t cost = overhead_bytes;
    };
    using Slots = std::list<Slot>;

    std::shared_ptr<Entry> find_or_add(std::int64_t key);
    void decode_into(std::int64_t key, Entry& entry);
    void visit_missing(std::span<const std::int64_t> keys, const Use& use);

    std::unique_ptr<Pool> own_pool_;
    Pool& pool_;
    Decode decode_;
    std::size_t decoding_bytes_ = 0;
    std::unordered_map<std::int64_t, Slots::iterator> by_key_;  ///< Under the pool's lock.
};

}  // namespace raylume
