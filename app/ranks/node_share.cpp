#include "app/ranks/node_share.h"

#include <algorithm>
#include <iterator>

namespace raylume::ranks {

NodeShare share_of_node(std::span<const CoreSet> allowed, int rank, int usable) {
    const CoreSet& own = allowed[static_cast<std::size_t>(rank)];
    const auto ranks = static_cast<int>(allowed.size());
    double cores = 1e-6;  // So that thirds add up to one.
    for (std::size_t core = 0; core < own.size(); ++core) {
        if (!own[core]) continue;
        cores += 1 / static_cast<double>(std::ranges::count_if(allowed, [&](const CoreSet& set) { return set[core]; }));
    }
    if (own.none() || usable < static_cast<int>(own.count())) cores = static_cast<double>(usable) / ranks;
    return {rank, ranks, std::max(static_cast<int>(cores), 1)};
}

DeviceShare share_of_devices(DeviceRequest request, std::span<const DeviceInfo> gpus, const NodeShare& node) {
    if (!request.cores) request.cores = node.cores;
    if (request.index || gpus.size() < 2) return {request, node.ranks};
    const auto count = static_cast<int>(gpus.size());
    const int turn = node.rank % count;
    request.index = gpus[static_cast<std::size_t>(turn)].index;
    return {request, (node.ranks - turn + count - 1) / count};
}

}  // namespace raylume::ranks
