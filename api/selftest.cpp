#include "api/selftest.h"

#include <fmt/format.h>

#include "api/backends.h"
#include "api/selftest/checks.h"
#include "scene/error.h"

namespace raylume {
namespace {

SelftestResult unfinished(const DeviceInfo& device, std::string_view test) {
    return {.backend = device.backend, .index = device.index, .device = device.name, .test = std::string(test)};
}

SelftestResult broken(SelftestResult result, const Error& error) {
    result.max_error = std::numeric_limits<double>::infinity();
    result.note = error.what();
    return result;
}

/// Throws DeviceError with each back end's reason if there are none.
std::vector<DeviceInfo> devices_named(const SelftestRequest& request) {
    std::vector<DeviceInfo> named;
    std::string reasons;
    for (const auto& [backend, devices, error] : list_devices(request.backend)) {
        for (const DeviceInfo& device : devices) {
            if (device.index == request.index.value_or(device.index)) named.push_back(device);
        }
        const std::string reason = devices.empty() ? error : fmt::format("no device {}", request.index.value_or(0));
        reasons += fmt::format("{}{}: {}", reasons.empty() ? "" : "; ", backend, reason);
    }
    if (reasons.empty()) reasons = fmt::format("there is no back end '{}'", request.backend);
    if (named.empty()) throw DeviceError(fmt::format("there is nothing to test ({})", reasons));
    return named;
}

}  // namespace

void test_device(std::unique_ptr<Device> opened, Progress& progress,
                 const std::function<void(const SelftestResult&)>& on_result) {
    Device& device = *opened;
    Renderer renderer(std::move(opened));
    const std::string_view example = device.example_kernel();
    progress.begin(fmt::format("Testing {} ({})", device.info().name, device.info().backend), example.empty() ? 5 : 6);

    const auto run = [&](std::string_view test, const std::function<void(SelftestResult&)>& check) {
        progress.throw_if_cancelled();
        SelftestResult result = unfinished(device.info(), test);
        try {
            check(result);
            result.passed = result.max_error <= result.tolerance;
        } catch (const Error& error) {
            result = broken(result, error);
        }
        on_result(result);
        progress.advance(1);
    };
    // Made by the first test, which thus reports a failure to build them.
    std::unique_ptr<Probes> made;
    const auto probes = [&]() -> Probes& { return *(made ? made : made = device.make_probes()); };
    run("increment", [&](SelftestResult& result) { selftest::check_increment(probes(), result); });
    run("matmul", [&](SelftestResult& result) { selftest::check_matmul(probes(), result); });
    run("transfer", [&](SelftestResult& result) { selftest::check_transfer(probes(), result); });
    run("filtering", [&](SelftestResult& result) { selftest::check_filtering(device, probes(), result); });
    run("render", [&](SelftestResult& result) { selftest::check_render(renderer, result); });
    if (example.empty()) return;
    run("module", [&](SelftestResult& result) {
        device.load_kernel(std::string(example));
        selftest::check_module(renderer, result);
    });
}

std::vector<SelftestResult> run_selftest(const SelftestRequest& request, Progress& progress,
                                         const std::function<void(const SelftestResult&)>& on_result) {
    std::vector<SelftestResult> results;
    const auto keep = [&](const SelftestResult& result) {
        results.push_back(result);
        if (on_result) on_result(result);
    };
    for (const DeviceInfo& info : devices_named(request)) {
        std::unique_ptr<Device> device;
        try {
            const std::optional<int> cores = info.is_gpu ? std::nullopt : request.cores;
            device = open_device({.backend = info.backend, .index = info.index, .cores = cores});
        } catch (const DeviceError& error) {
            keep(broken(unfinished(info, "open"), error));
            continue;
        }
        test_device(std::move(device), progress, keep);
    }
    return results;
}

}  // namespace raylume
