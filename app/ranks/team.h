#pragma once
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace raylume::ranks {

/// Bytes for each rank, or from each, in order of rank. Its memory serves again after clear().
class Parcels {
public:
    void clear();

    /// Room at the end of the parcel that is being filled. It moves with the next call.
    std::span<std::byte> extend(std::size_t bytes);
    void append(std::span<const std::byte> bytes);

    /// Ends that parcel, and adds empty ones until there are `count`.
    void close(int count);

    [[nodiscard]] std::span<const std::byte> operator[](int rank) const;
    [[nodiscard]] std::span<const std::byte> all() const { return std::span(bytes_).first(used_); }
    [[nodiscard]] std::span<std::byte> all() { return std::span(bytes_).first(used_); }

private:
    std::vector<std::byte> bytes_;
    std::vector<std::size_t> ends_;
    std::size_t used_ = 0;
};

/// The processes that draw together. All of them make the same calls, in the same order.
class Team {
public:
    /// The most that a rank may send, and receive, in one exchange.
    static constexpr std::size_t most_bytes = (std::size_t{1} << 31U) - 1;

    virtual ~Team() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;

    virtual void exchange(const Parcels& outgoing, Parcels& incoming) = 0;

    /// Gives every rank the bytes of rank 0.
    virtual void broadcast(std::vector<std::byte>& bytes) = 0;

    /// Leaves the sums on rank 0. There may be any number of values.
    virtual void add_up(std::span<float> values) = 0;
};

/// Copies `size` bytes, however many, from rank `from` to rank 0. The other ranks need no room for them.
void send_to_first(Team& team, int from, std::size_t size, std::span<std::byte> bytes);

/// Every rank's bytes, for every rank.
Parcels from_all(Team& team, std::span<const std::byte> own);

template <typename Value>
    requires std::is_trivially_copyable_v<Value>
std::vector<Value> values_of_all(Team& team, const Value& own) {
    const Parcels parcels = from_all(team, std::as_bytes(std::span(&own, 1)));
    std::vector<Value> values(static_cast<std::size_t>(team.size()));
    std::memcpy(values.data(), parcels.all().data(), parcels.all().size());
    return values;
}

}  // namespace raylume::ranks
