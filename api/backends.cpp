#include "api/backends.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "render/cpu/cpu_backend.h"
#include "render/gl/gl_backend.h"
#include "render/opencl/opencl_backend.h"
#include "scene/error.h"
#ifdef RAYLUME_WITH_CUDA
#include "cuda/cuda_backend.h"
#endif

namespace raylume {
namespace {

struct Backend {
    std::string_view name;
    std::vector<DeviceInfo> (*list)();
    std::unique_ptr<Device> (*open)(const DeviceRequest&);
};

#ifdef RAYLUME_WITH_CUDA
constexpr Backend cuda_backend{"cuda", cuda::list_devices, cuda::open_device};
#else
constexpr const char* without_cuda = "this program was built without nvcc";
constexpr Backend cuda_backend{
    "cuda", []() -> std::vector<DeviceInfo> { throw DeviceError(without_cuda); },
    [](const DeviceRequest&) -> std::unique_ptr<Device> { throw DeviceError(without_cuda); }};
#endif

/// Fastest first. The last one always works.
constexpr std::array backends{
    cuda_backend,
    Backend{"gl", gl::list_devices, gl::open_device},
    Backend{"opencl", opencl::list_devices, opencl::open_device},
    Backend{"cpu", cpu::list_devices, cpu::open_device},
};

}  // namespace

std::unique_ptr<Device> open_device(const DeviceRequest& request) {
    const auto backend = std::ranges::find(backends, request.backend, &Backend::name);
    if (backend == backends.end()) {
        throw DeviceError(fmt::format("there is no back end '{}'; choose auto, {}", request.backend,
                                      fmt::join(backend_names(), ", ")));
    }
    try {
        return backend->open(request);
    } catch (const DeviceError& error) {
        throw DeviceError(fmt::format("the {} back end cannot run: {}", backend->name, error.what()));
    }
}

std::vector<std::string> backend_names() {
    std::vector<std::string> names;
    names.reserve(backends.size());
    for (const Backend& backend : backends) names.emplace_back(backend.name);
    return names;
}

std::vector<BackendDevices> list_devices(std::string_view only) {
    std::vector<BackendDevices> all;
    for (const Backend& backend : backends) {
        if (only != "auto" && only != backend.name) continue;
        BackendDevices& found = all.emplace_back(BackendDevices{.backend = std::string(backend.name)});
        try {
            found.devices = backend.list();
            if (found.devices.empty()) found.error = "no device was found";
        } catch (const DeviceError& error) {
            found.error = error.what();
        }
    }
    return all;
}

OpenedRenderer open_renderer(const DeviceRequest& request) {
    if (request.backend != "auto") return {std::make_unique<Renderer>(open_device(request)), {}};
    OpenedRenderer opened;
    for (const Backend& backend : backends) {
        try {
            std::unique_ptr<Device> device = backend.open(request);
            // A software driver is slower than the processor's own back end.
            if (!device->info().is_gpu && &backend != &backends.back()) {
                throw DeviceError(fmt::format("{} is not a GPU", device->info().name));
            }
            opened.renderer = std::make_unique<Renderer>(std::move(device));
            return opened;
        } catch (const DeviceError& error) {
            opened.passed_over.push_back(fmt::format("{}: {}", backend.name, error.what()));
        }
    }
    throw DeviceError(fmt::format("no back end can run ({})", fmt::join(opened.passed_over, "; ")));
}

}  // namespace raylume
