#include "render/opencl/opencl_backend.h"

#include <cstdlib>

#include "render/opencl/opencl_device.h"

namespace raylume::opencl {

Settings Settings::from_environment() {
    const char* images = std::getenv("RAYLUME_OPENCL_IMAGES");
    const char* options = std::getenv("RAYLUME_OPENCL_OPTIONS");
    return {.allow_images = images == nullptr || std::string_view(images) != "0",
            .build_options = options != nullptr ? options : ""};
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices;
    for (FoundDevice& found : find_devices()) devices.push_back(std::move(found.info));
    return devices;
}

std::unique_ptr<Device> open_device(const DeviceRequest& request) {
    return open_device_with(request, Settings::from_environment());
}

std::unique_ptr<Device> open_device_with(const DeviceRequest& request, const Settings& settings) {
    return attempt("starting the device",
                   [&] { return std::make_unique<OpenClDevice>(select_device(request), settings); });
}

}  // namespace raylume::opencl
