#pragma once
// What one rank may use of a computer that it shares with others.
#include <bitset>
#include <span>

#include "render/device_info.h"

namespace raylume::ranks {

/// The cores that a process may run on.
using CoreSet = std::bitset<1024>;

struct NodeShare {
    int rank = 0;  ///< Among the ranks on this computer.
    int ranks = 1;
    int cores = 1;
};

/// Each core is shared equally among the ranks that may run on it. `usable` is how many this rank could keep busy by
/// itself: if that is fewer than it may run on, a quota holds, which is taken to be for all.
NodeShare share_of_node(std::span<const CoreSet> allowed, int rank, int usable);

struct DeviceShare {
    DeviceRequest request;
    int sharers = 1;  ///< The ranks that draw with that device.
};

/// Unless the request names a device, ranks take `gpus` in turn.
DeviceShare share_of_devices(DeviceRequest request, std::span<const DeviceInfo> gpus, const NodeShare& node);

}  // namespace raylume::ranks
