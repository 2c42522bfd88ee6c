#pragma once
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "render/renderer.h"

namespace raylume {

struct BackendDevices {
    std::string backend;
    std::vector<DeviceInfo> devices;
    std::string error;  ///< Why there are none.
};

/// The names that `--backend` takes, apart from "auto".
std::vector<std::string> backend_names();

/// Asks every back end for its devices, or only the one that is named.
std::vector<BackendDevices> list_devices(std::string_view only = "auto");

/// A device of the back end that the request names, with no renderer around it.
std::unique_ptr<Device> open_device(const DeviceRequest& request);

struct OpenedRenderer {
    std::unique_ptr<Renderer> renderer;
    std::vector<std::string> passed_over;  ///< For "auto": each faster back end, and why it was not taken.
};

/// A named back end that cannot run is a DeviceError. "auto" takes the fastest that works.
OpenedRenderer open_renderer(const DeviceRequest& request);

}  // namespace raylume
