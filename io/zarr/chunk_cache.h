#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

namespace raylume::zarr {

/// Keeps decoded chunks up to a budget, dropping the least recently used. However many threads want a chunk at once,
/// one decodes it.
class ChunkCache {
public:
    struct Chunk {
        std::unique_ptr<std::byte[]> values;
        std::size_t bytes = 0;
    };
    using Decode = std::function<Chunk(std::int64_t key)>;
    using Use = std::function<void(std::int64_t key, const Chunk& chunk)>;

    /// What a chunk costs beyond its values.
    static constexpr std::size_t overhead_bytes = 256;

    /// `decode` runs while other threads wait for it, so it must not itself wait for parallel work.
    ChunkCache(std::size_t budget_bytes, Decode decode) : budget_bytes_(budget_bytes), decode_(std::move(decode)) {}

    /// Calls `use` once for each key, in parallel.
    void visit(std::span<const std::int64_t> keys, const Use& use);

private:
    struct Entry {
        std::mutex decoding;
        bool ready = false;
        Chunk chunk;
    };
    struct Slot {
        std::int64_t key = 0;
        std::shared_ptr<Entry> entry;
        std::size_t cost = 0;  ///< Zero until it is decoded.
    };

    std::shared_ptr<Entry> find_or_add(std::int64_t key);
    void use_entry(std::int64_t key, Entry& entry, std::unique_lock<std::mutex> decoding, const Use& use);
    void charge(std::int64_t key, const Entry& entry);

    std::size_t budget_bytes_;
    Decode decode_;
    std::mutex mutex_;
    std::size_t used_bytes_ = 0;
    std::list<Slot> by_age_;  ///< The most recently used comes first.
    std::unordered_map<std::int64_t, std::list<Slot>::iterator> by_key_;
};

}  // namespace raylume::zarr
