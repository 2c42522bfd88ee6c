#include "render/device.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/error.h"

namespace raylume {

std::unique_ptr<DeviceStore> Device::make_store(std::size_t /*bytes*/) {
    throw DeviceError(fmt::format("the {} back end has no stores", info().backend));
}

std::unique_ptr<DevicePool> Device::make_pool(TexelFormat /*format*/, const Extent& /*size*/) {
    throw DeviceError(fmt::format("the {} back end draws no bricks", info().backend));
}

std::unique_ptr<Probes> Device::make_probes() {
    throw DeviceError(fmt::format("the {} back end has no test kernels", info().backend));
}

void Device::load_kernel(const std::string& /*bytes*/) {
    throw DeviceError(fmt::format("a kernel of your own needs the cuda back end, and this is {}", info().backend));
}

const DeviceInfo& choose_device(std::span<const DeviceInfo> devices, const DeviceRequest& request) {
    if (devices.empty()) throw DeviceError("no device was found");
    if (!request.index) {
        const auto strength = [](const DeviceInfo& device) { return std::pair(device.is_gpu, device.compute_units); };
        return *std::ranges::max_element(devices, {}, strength);
    }
    const auto found = std::ranges::find(devices, *request.index, &DeviceInfo::index);
    if (found != devices.end()) return *found;
    std::string known;
    for (const DeviceInfo& device : devices) {
        known += fmt::format("{}{} ({})", known.empty() ? "" : ", ", device.index, device.name);
    }
    throw DeviceError(fmt::format("there is no device {}, only {}", *request.index, known));
}

}  // namespace raylume
