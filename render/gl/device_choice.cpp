#include "render/gl/device_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "render/device.h"
#include "render/gl/driver.h"
#include "render/gl/egl_context.h"
#include "scene/error.h"

namespace raylume::gl {
namespace {

/// Starting a driver takes tens of milliseconds, so only the devices that `wanted(device, index)` admits are tried.
std::vector<StartedDevice> start_devices(const auto& wanted, std::vector<std::string>& failures) {
    std::vector<StartedDevice> started;
    const std::vector<EglDevice> devices = egl_devices();
    for (int index = 0; index < std::ssize(devices); ++index) {
        if (!wanted(devices[index], index)) continue;
        try {
            StartedDevice device{make_egl_context(devices[index])};
            device.context->run([&] { device.info = describe_driver(); });
            device.info.index = index;
            started.push_back(std::move(device));
        } catch (const DeviceError& error) {
            failures.push_back(fmt::format("device {}: {}", index, error.what()));
        }
    }
    return started;
}

[[noreturn]] void fail_for_want_of(std::string_view what, const std::vector<std::string>& failures) {
    const std::string causes = failures.empty() ? "" : fmt::format(" ({})", fmt::join(failures, "; "));
    throw DeviceError(fmt::format("no {} with OpenGL 4.3 was found{}", what, causes));
}

StartedDevice start_numbered(const DeviceRequest& request) {
    std::vector<std::string> failures;
    std::vector<StartedDevice> started =
        start_devices([&](const EglDevice&, int index) { return index == request.index; }, failures);
    if (!failures.empty()) throw DeviceError(failures.front());
    if (!started.empty()) return std::move(started.front());

    std::vector<DeviceInfo> others;
    for (const StartedDevice& device : start_all_devices()) others.push_back(device.info);
    choose_device(others, request);  // Throws, with the names of those that there are.
    fail_for_want_of("such device", {});
}

/// OpenGL does not say which GPUs are discrete. Intel's seldom are, and of the rest those have the most memory.
auto strength(const StartedDevice& device) {
    const bool intel = device.info.platform.find("Intel") != std::string::npos;
    return std::tuple(device.info.is_gpu, !intel, device.info.memory_bytes);
}

StartedDevice start_best(bool software_will_do) {
    std::vector<std::string> failures;
    std::vector<StartedDevice> started =
        start_devices([](const EglDevice& device, int) { return !device.is_software; }, failures);
    if (started.empty() && software_will_do) {
        started = start_devices([](const EglDevice& device, int) { return device.is_software; }, failures);
    }
    if (started.empty()) fail_for_want_of(software_will_do ? "device" : "GPU", failures);
    return std::move(*std::ranges::max_element(started, {}, strength));
}

}  // namespace

std::vector<StartedDevice> start_all_devices() {
    std::vector<std::string> failures;
    std::vector<StartedDevice> started = start_devices([](const EglDevice&, int) { return true; }, failures);
    if (started.empty()) fail_for_want_of("device", failures);
    return started;
}

StartedDevice start_device(const DeviceRequest& request) {
    if (!request.for_window || !has_compute_shaders()) {
        return request.index ? start_numbered(request) : start_best(request.backend != "auto");
    }
    StartedDevice window{std::make_unique<WindowContext>(), describe_driver()};
    if (!request.index) return window;
    try {
        StartedDevice numbered = start_numbered(request);
        if (numbered.info.name != window.info.name) return numbered;
        window.info.index = numbered.info.index;
    } catch (const DeviceError&) {
        // NVIDIA's driver starts no EGL context beside a window's. Its only device is then the window's.
        if (request.index != 0) throw;
    }
    return window;
}

}  // namespace raylume::gl
