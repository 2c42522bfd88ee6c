#pragma once
#include <cuda_runtime_api.h>

#include <string>

#include "scene/error.h"

namespace raylume::cuda {

inline void check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Or a recoverable error would surface again at the next launch.
    const std::string message = std::string("CUDA failed while ") + action + ": " + cudaGetErrorName(status) + " (" +
                                cudaGetErrorString(status) + ")";
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(message);
    throw DeviceError(message);
}

}  // namespace raylume::cuda
