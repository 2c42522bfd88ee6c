#pragma once
#include "render/device.h"

namespace raylume::cpu {

std::vector<DeviceInfo> list_devices();
std::unique_ptr<Device> open_device(const DeviceRequest& request);

enum class Loops : std::uint8_t {
    packets,  ///< Vector twins of the ray code's inner loops, where there are any.
    shared,   ///< The ray code alone, a pixel at a time: slow, and what the packets are tested against.
};

std::unique_ptr<Device> open_with(const DeviceRequest& request, Loops loops);

}  // namespace raylume::cpu
