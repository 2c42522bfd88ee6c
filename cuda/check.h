#pragma once
#include <cuda_runtime_api.h>

#include <string>

#include "scene/error.h"

namespace raylume::cuda {

inline void check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Or a recoverable error would surface again at the next launch.
    throw DeviceError(std::string("CUDA failed while ") + action + ": " + cudaGetErrorName(status) + " (" +
                      cudaGetErrorString(status) + ")");
}

}  // namespace raylume::cuda
