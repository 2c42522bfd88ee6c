#pragma once
#include "render/device.h"

namespace raylume::gl {

/// The devices that EGL offers with OpenGL 4.3. Any thread may ask, whatever context it has.
std::vector<DeviceInfo> list_devices();

/// For a window: its context, unless the request names another device. Otherwise a context of its own, through EGL.
std::unique_ptr<Device> open_device(const DeviceRequest& request);

}  // namespace raylume::gl
