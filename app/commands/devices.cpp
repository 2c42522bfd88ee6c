#include "app/commands/devices.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "api/backends.h"
#include "app/terminal.h"
#include "io/json_text.h"

namespace raylume {
namespace {

std::uint64_t memory_mib(const DeviceInfo& device) { return device.memory_bytes >> 20U; }

Json device_json(const DeviceInfo& device, bool automatic) {
    return {{"backend", device.backend},
            {"index", device.index},
            {"name", device.name},
            {"auto", automatic},
            {"platform", device.platform},
            {"driver", device.driver},
            {"gpu", device.is_gpu},
            {"memory_mib", memory_mib(device)},
            {"compute_units", device.compute_units},
            {"largest_3d_texture", device.largest_3d_texture},
            {"largest_work_group", device.largest_work_group},
            {"constant_memory_bytes", device.constant_memory_bytes},
            {"features", device.features}};
}

std::string device_text(const DeviceInfo& device, bool automatic) {
    std::string text = fmt::format("{} {}: {}{}\n", device.backend, device.index, device.name,
                                   automatic ? " (auto takes this one)" : "");
    const auto add = [&](std::string_view name, std::string_view value) {
        if (!value.empty()) text += "  " + table_row(name, value);
    };
    const auto amount = [](auto number, std::string_view unit) {
        return number == 0 ? std::string() : fmt::format("{}{}", number, unit);
    };
    add("kind", device.is_gpu ? "GPU" : "processor");
    add("platform", device.platform);
    add("driver", device.driver);
    add("memory", amount(memory_mib(device), " MiB"));
    add("compute units", amount(device.compute_units, ""));
    add("largest 3D texture", amount(device.largest_3d_texture, " voxels an axis"));
    add("largest work group", amount(device.largest_work_group, ""));
    add("constant memory", amount(device.constant_memory_bytes >> 10U, " KiB"));
    add("features", fmt::format("{}", fmt::join(device.features, ", ")));
    return text;
}

}  // namespace

int run_devices(const DevicesOptions& options) {
    const DeviceInfo chosen = open_renderer({}).renderer->device_info();
    Json json = Json::array();
    std::string text;
    for (const auto& [backend, devices, error] : list_devices()) {
        if (devices.empty()) {
            json.push_back({{"backend", backend}, {"error", error}});
            text += fmt::format("{}: no device: {}\n", backend, error);
        }
        for (const DeviceInfo& device : devices) {
            const bool automatic = device.backend == chosen.backend && device.index == chosen.index;
            json.push_back(device_json(device, automatic));
            text += device_text(device, automatic);
        }
    }
    print_result(options.json ? json_text(json) : text);
    return 0;
}

}  // namespace raylume
