#include "render/gl/gl_backend.h"

#include "render/gl/device_choice.h"
#include "render/gl/gl_device.h"

namespace raylume::gl {

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices;
    for (const StartedDevice& device : start_all_devices()) devices.push_back(device.info);
    return devices;
}

std::unique_ptr<Device> open_device(const DeviceRequest& request) {
    StartedDevice device = start_device(request);
    return std::make_unique<GlDevice>(std::move(device.context), std::move(device.info));
}

}  // namespace raylume::gl
