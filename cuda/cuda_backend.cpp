#include "cuda/cuda_backend.h"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/cuda_device.h"

namespace raylume::cuda {
namespace {

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

DeviceInfo describe(int index, int driver_version) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "describing a device");
    return {.backend = "cuda",
            .index = index,
            .name = properties.name,
            .platform = fmt::format("NVIDIA CUDA, compute capability {}.{}", properties.major, properties.minor),
            .driver = "CUDA " + version_text(driver_version),
            .is_gpu = true,
            .memory_bytes = properties.totalGlobalMem,
            .compute_units = properties.multiProcessorCount,
            .largest_3d_texture = std::ranges::min(properties.maxTexture3D),
            .largest_work_group = properties.maxThreadsPerBlock,
            .constant_memory_bytes = properties.totalConstMem,
            .features = {"images", "half floats", "window sharing"}};
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
    int driver_version = 0;
    check(cudaDriverGetVersion(&driver_version), "asking for the driver's version");
    if (driver_version == 0) throw DeviceError("no NVIDIA driver is installed");
    int count = 0;
    check(cudaGetDeviceCount(&count), "looking for devices");
    std::vector<DeviceInfo> devices;
    devices.reserve(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index) devices.push_back(describe(index, driver_version));
    return devices;
}

std::unique_ptr<Device> open_device(const DeviceRequest& request) {
    const std::vector<DeviceInfo> devices = list_devices();
    DeviceRequest settled = request;
    if (!settled.index && request.for_window) {
        if (const std::vector<int> driving = devices_driving_the_window(); !driving.empty()) settled.index = driving[0];
    }
    return std::make_unique<CudaDevice>(choose_device(devices, settled));
}

}  // namespace raylume::cuda
