#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "render/device.h"
#include "render/program_cache.h"

namespace raylume::opencl {

/// Choices that normally follow from the device, so that one device can run the paths of all.
struct Settings {
    bool allow_images = true;
    std::optional<bool> as_gpu;  ///< Native maths, closely fitted programs and the gradient cache.
    std::string build_options;   ///< Given to the compiler after the usual ones.
    ProgramCache cache = ProgramCache();

    /// The defaults, but for RAYLUME_OPENCL_IMAGES=0 and RAYLUME_OPENCL_OPTIONS.
    static Settings from_environment();
};

std::vector<DeviceInfo> list_devices();
std::unique_ptr<Device> open_device(const DeviceRequest& request);
std::unique_ptr<Device> open_device_with(const DeviceRequest& request, const Settings& settings);

}  // namespace raylume::opencl
