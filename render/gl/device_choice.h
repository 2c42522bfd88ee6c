#pragma once
#include <memory>

#include "render/device_info.h"
#include "render/gl/context.h"

namespace raylume::gl {

struct StartedDevice {
    std::unique_ptr<Context> context;
    DeviceInfo info;
};

/// Every EGL device whose driver has OpenGL 4.3. Throws DeviceError, with the causes, if there is none.
std::vector<StartedDevice> start_all_devices();

StartedDevice start_device(const DeviceRequest& request);

}  // namespace raylume::gl
