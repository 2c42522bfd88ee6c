#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/progress.h"

namespace raylume {

class Device;

/// One test on one device.
struct SelftestResult {
    std::string backend;
    int index = 0;  ///< What `--device` takes.
    std::string device;
    std::string test;
    bool passed = false;
    double max_error = 0;  ///< Infinite if the test could not run, or a result was not a number.
    double tolerance = 0;  ///< The largest error that passes.
    double device_ms = 0;
    double cpu_ms = 0;
    std::optional<double> write_gb_per_s;  ///< In `transfer`: from the host to the device,
    std::optional<double> read_gb_per_s;   ///< and back.
    std::string note;                      ///< What went wrong, or what else was checked.
};

struct SelftestRequest {
    std::string backend = "auto";  ///< "auto" is every back end that has a device.
    std::optional<int> index;      ///< Only the devices with this index.
    std::optional<int> cores;      ///< As in DeviceRequest.
};

/// Tests each device that the request names against the processor, and calls `on_result` as each test ends.
/// It opens devices of its own, so give it a thread that has no renderer and no current OpenGL context.
/// A device that fails gives failed results. Throws DeviceError if the request names no device, and Cancelled.
std::vector<SelftestResult> run_selftest(const SelftestRequest& request, Progress& progress,
                                         const std::function<void(const SelftestResult&)>& on_result = {});

/// The same for one device that is open already.
void test_device(std::unique_ptr<Device> opened, Progress& progress,
                 const std::function<void(const SelftestResult&)>& on_result);

}  // namespace raylume
