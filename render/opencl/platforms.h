#pragma once
#include <vector>

#include "render/device_info.h"
#include "render/opencl/bindings.h"

namespace raylume::opencl {

struct FoundDevice {
    cl::Device device;
    DeviceInfo info;
};

/// `version` is "2.0", say.
bool is_at_least(const cl::Device& device, std::string_view version);

/// Every platform's devices that compile OpenCL 1.2. Throws DeviceError, with the reasons, if there are none.
std::vector<FoundDevice> find_devices();

/// The device that the request asks for, or the part of it that has the cores asked for.
FoundDevice select_device(const DeviceRequest& request);

}  // namespace raylume::opencl
