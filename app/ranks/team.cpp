#include "app/ranks/team.h"

#include <algorithm>

namespace raylume::ranks {

void Parcels::clear() {
    ends_.clear();
    used_ = 0;
}

std::span<std::byte> Parcels::extend(std::size_t bytes) {
    used_ += bytes;
    if (used_ > bytes_.size()) bytes_.resize(used_);
    return all().last(bytes);
}

void Parcels::append(std::span<const std::byte> bytes) { std::ranges::copy(bytes, extend(bytes.size()).begin()); }

void Parcels::close(int count) { ends_.resize(static_cast<std::size_t>(count), used_); }

std::span<const std::byte> Parcels::operator[](int rank) const {
    const auto index = static_cast<std::size_t>(rank);
    return all().first(ends_.at(index)).subspan(index > 0 ? ends_[index - 1] : 0);
}

void send_to_first(Team& team, int from, std::size_t size, std::span<std::byte> bytes) {
    constexpr std::size_t piece = std::size_t{1} << 26U;
    Parcels outgoing;
    Parcels incoming;
    for (std::size_t at = 0; at < size; at += piece) {
        outgoing.clear();
        if (team.rank() == from) outgoing.append(bytes.subspan(at, std::min(piece, size - at)));
        outgoing.close(team.size());
        team.exchange(outgoing, incoming);
        if (team.rank() == 0) std::ranges::copy(incoming.all(), bytes.subspan(at).begin());
    }
}

Parcels from_all(Team& team, std::span<const std::byte> own) {
    Parcels outgoing;
    for (int rank = 0; rank < team.size(); ++rank) {
        outgoing.append(own);
        outgoing.close(rank + 1);
    }
    Parcels incoming;
    team.exchange(outgoing, incoming);
    return incoming;
}

}  // namespace raylume::ranks
