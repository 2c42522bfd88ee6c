#include "cuda/driver.h"

#include <fmt/format.h>

#include "cuda/check.h"

namespace raylume::cuda {
namespace {

/// Null if the driver lacks it.
template <typename Function>
Function find(const char* name, [[maybe_unused]] unsigned version) {
    void* address = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableLegacyStream);
#else
    const cudaError_t status = cudaGetDriverEntryPoint(name, &address, cudaEnableLegacyStream);
#endif
    if (status == cudaSuccess) return reinterpret_cast<Function>(address);
    cudaGetLastError();
    return nullptr;
}

template <typename Function>
void require(Function& function, const char* name) {
    function = find<Function>(name, 12000);
    if (function == nullptr) throw DeviceError(fmt::format("the NVIDIA driver does not offer {}", name));
}

Driver find_driver() {
    Driver driver{};
    require(driver.error_name, "cuGetErrorName");
    require(driver.error_string, "cuGetErrorString");
    require(driver.load_module, "cuModuleLoadDataEx");
    require(driver.unload_module, "cuModuleUnload");
    require(driver.find_function, "cuModuleGetFunction");
    require(driver.find_variable, "cuModuleGetGlobal");
    require(driver.function_attribute, "cuFuncGetAttribute");
    require(driver.launch, "cuLaunchKernel");
    driver.parameter_info = find<decltype(driver.parameter_info)>("cuFuncGetParamInfo", 12040);
    return driver;
}

}  // namespace

const Driver& Driver::get() {
    static const Driver driver = find_driver();
    return driver;
}

void Driver::check(CUresult status, const char* action) const {
    if (status == CUDA_SUCCESS) return;
    const char* name = nullptr;
    const char* text = nullptr;
    if (error_name(status, &name) != CUDA_SUCCESS || error_string(status, &text) != CUDA_SUCCESS) {
        throw DeviceError(fmt::format("CUDA failed while {}: error {}", action, static_cast<int>(status)));
    }
    throw DeviceError(fmt::format("CUDA failed while {}: {} ({})", action, name, text));
}

}  // namespace raylume::cuda
