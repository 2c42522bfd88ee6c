#include "render/opencl/platforms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>

#include "render/device.h"
#include "render/opencl/errors.h"

namespace raylume::opencl {
namespace {

/// Some drivers pad their names.
std::string trimmed(std::string text) {
    constexpr std::string_view padding(" \0", 2);
    text.erase(text.find_last_not_of(padding) + 1);
    return text.erase(0, text.find_first_not_of(padding));
}

bool can_partition(const cl::Device& device, cl_device_partition_property way) {
    const auto ways = device.getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
    return std::ranges::find(ways, way) != ways.end();
}

bool has_pipes(const cl::Device& device) {
    cl_bool pipes = is_at_least(device, "2.0") ? CL_TRUE : CL_FALSE;
    if (is_at_least(device, "3.0")) device.getInfo(CL_DEVICE_PIPE_SUPPORT, &pipes);
    return pipes == CL_TRUE;
}

DeviceInfo describe(const cl::Platform& platform, const cl::Device& device, int index) {
    DeviceInfo info{.backend = "opencl",
                    .index = index,
                    .name = trimmed(device.getInfo<CL_DEVICE_NAME>()),
                    .platform = trimmed(platform.getInfo<CL_PLATFORM_NAME>()),
                    .driver = fmt::format("{}, {}", trimmed(device.getInfo<CL_DRIVER_VERSION>()),
                                          device.getInfo<CL_DEVICE_VERSION>().substr(0, std::size("OpenCL 1.2") - 1)),
                    .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
                    .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                    .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                    .largest_work_group = static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
                    .constant_memory_bytes = device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()};
    if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE) {
        info.largest_3d_texture = static_cast<std::int64_t>(
            std::min({device.getInfo<CL_DEVICE_IMAGE3D_MAX_WIDTH>(), device.getInfo<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(),
                      device.getInfo<CL_DEVICE_IMAGE3D_MAX_DEPTH>()}));
        info.features.emplace_back("images");
    }
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp16") != std::string::npos) {
        info.features.emplace_back("half floats");
    }
    if (can_partition(device, CL_DEVICE_PARTITION_BY_COUNTS) || can_partition(device, CL_DEVICE_PARTITION_EQUALLY)) {
        info.features.emplace_back("sub-devices");
    }
    if (has_pipes(device)) info.features.emplace_back("pipes");
    return info;
}

std::vector<cl::Platform> find_platforms() {
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error& error) {
        if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw device_error("looking for drivers", error);
    }
    if (platforms.empty()) throw DeviceError("no OpenCL driver is installed, or none could be loaded");
    return platforms;
}

void add_devices(const cl::Platform& platform, std::vector<FoundDevice>& found, std::vector<std::string>& reasons) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (devices.empty()) reasons.push_back(trimmed(platform.getInfo<CL_PLATFORM_NAME>()) + " has no device");
    for (const cl::Device& device : devices) {
        const std::string name = trimmed(device.getInfo<CL_DEVICE_NAME>());
        if (!is_at_least(device, "1.2")) {
            reasons.push_back(name + " is older than OpenCL 1.2");
        } else if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) {
            reasons.push_back(name + " is not available");
        } else if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) {
            reasons.push_back(name + " has no compiler");
        } else {
            found.push_back({device, describe(platform, device, static_cast<int>(found.size()))});
        }
    }
}

cl::Device part_of(FoundDevice whole, int cores) {
    std::vector<cl_device_partition_property> properties;
    if (can_partition(whole.device, CL_DEVICE_PARTITION_BY_COUNTS)) {
        properties = {CL_DEVICE_PARTITION_BY_COUNTS, cores, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    } else if (can_partition(whole.device, CL_DEVICE_PARTITION_EQUALLY)) {
        properties = {CL_DEVICE_PARTITION_EQUALLY, cores, 0};
    } else {
        throw DeviceError(fmt::format("{} has no sub-devices, so it cannot keep to {} of its {} cores", whole.info.name,
                                      cores, whole.info.compute_units));
    }
    std::vector<cl::Device> parts;
    whole.device.createSubDevices(properties.data(), &parts);
    return parts.at(0);
}

}  // namespace

bool is_at_least(const cl::Device& device, std::string_view version) {
    // The specification fixes how the text begins.
    return device.getInfo<CL_DEVICE_VERSION>() >= fmt::format("OpenCL {}", version);
}

std::vector<FoundDevice> find_devices() {
    // Drivers start up within these calls, and not all of them can on two threads at once.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::vector<FoundDevice> found;
    std::vector<std::string> reasons;
    for (const cl::Platform& platform : find_platforms()) {
        try {
            add_devices(platform, found, reasons);
        } catch (const cl::Error& error) {  // One broken driver must not hide the others.
            reasons.emplace_back(device_error("asking a driver for its devices", error).what());
        }
    }
    if (found.empty()) throw DeviceError(fmt::format("{}", fmt::join(reasons, "; ")));
    return found;
}

FoundDevice select_device(const DeviceRequest& request) {
    const std::vector<FoundDevice> found = find_devices();
    std::vector<DeviceInfo> infos;
    infos.reserve(found.size());
    for (const FoundDevice& one : found) infos.push_back(one.info);
    FoundDevice chosen = found.at(static_cast<std::size_t>(choose_device(infos, request).index));
    if (request.cores && !chosen.info.is_gpu && *request.cores < chosen.info.compute_units) {
        attempt("making a sub-device", [&] {
            chosen.device = part_of(chosen, std::max(*request.cores, 1));
            chosen.info.compute_units = static_cast<int>(chosen.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
        });
    }
    return chosen;
}

}  // namespace raylume::opencl
