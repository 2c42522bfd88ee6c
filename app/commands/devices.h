#pragma once

namespace raylume {

struct DevicesOptions {
    bool json = false;
};

int run_devices(const DevicesOptions& options);

}  // namespace raylume
