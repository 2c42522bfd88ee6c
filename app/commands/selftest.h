#pragma once
#include "render/device_info.h"

namespace raylume {

struct SelftestOptions {
    DeviceRequest device;  ///< Narrows the test; "auto" is every back end.
    bool json = false;
};

int run_selftest_command(const SelftestOptions& options);

}  // namespace raylume
