#pragma once
#include "render/device.h"

namespace raylume::cuda {

/// Throws DeviceError, with the reason, if there are none.
std::vector<DeviceInfo> list_devices();

/// Without an index: the device that drives the window, else the one with the most multiprocessors.
std::unique_ptr<Device> open_device(const DeviceRequest& request);

}  // namespace raylume::cuda
