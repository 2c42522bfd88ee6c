#pragma once
#include <string>
#include <string_view>

#include "render/opencl/bindings.h"
#include "scene/error.h"

namespace raylume::opencl {

/// "CL_OUT_OF_RESOURCES", say.
std::string error_name(cl_int code);

/// Reads "uploading the volume: CL_OUT_OF_RESOURCES from clEnqueueWriteImage".
DeviceError device_error(std::string_view action, const cl::Error& error);

/// Drivers may allocate at first use, so any call can be the one that finds no room.
inline bool is_out_of_memory(const cl::Error& error) {
    return error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_RESOURCES ||
           error.err() == CL_OUT_OF_HOST_MEMORY;
}

/// Runs `work`, and turns what the bindings throw into a DeviceError.
template <typename Work>
auto attempt(std::string_view action, Work work) {
    try {
        return work();
    } catch (const cl::Error& error) {
        if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE)
            throw OutOfDeviceMemory(device_error(action, error).what());
        throw device_error(action, error);
    }
}

/// Likewise for work that allocates. Only there does CL_OUT_OF_RESOURCES not stand for a kernel's crash.
template <typename Work>
auto attempt_allocation(std::string_view action, Work work) {
    try {
        return work();
    } catch (const cl::Error& error) {
        if (is_out_of_memory(error)) throw OutOfDeviceMemory(device_error(action, error).what());
        throw device_error(action, error);
    }
}

/// Waits. If the command failed, throws its own error where clWaitForEvents would only say that there was one.
void wait_for(const cl::Event& event);

}  // namespace raylume::opencl
