#pragma once
#include <cuda.h>

namespace raylume::cuda {

/// The calls of the driver API that modules need. They are asked of the runtime, so the program does not link to the
/// driver and starts where there is none.
struct Driver {
    /// Throws DeviceError if there is no driver.
    static const Driver& get();

    void check(CUresult status, const char* action) const;

    decltype(&cuGetErrorName) error_name;
    decltype(&cuGetErrorString) error_string;
    decltype(&cuModuleLoadDataEx) load_module;
    decltype(&cuModuleUnload) unload_module;
    decltype(&cuModuleGetFunction) find_function;
    decltype(&cuModuleGetGlobal) find_variable;
    decltype(&cuFuncGetAttribute) function_attribute;
    decltype(&cuLaunchKernel) launch;

    /// cuFuncGetParamInfo, or null if the toolkit or the driver is older than CUDA 12.4.
    CUresult (*parameter_info)(CUfunction function, size_t index, size_t* offset, size_t* size);
};

}  // namespace raylume::cuda
