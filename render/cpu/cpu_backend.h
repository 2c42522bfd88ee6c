#pragma once
#include "render/device.h"

namespace raylume::cpu {

std::vector<DeviceInfo> list_devices();
std::unique_ptr<Device> open_device(const DeviceRequest& request);

}  // namespace raylume::cpu
