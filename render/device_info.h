#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace raylume {

/// One device of one back end, as `raylume devices` lists it.
struct DeviceInfo {
    std::string backend;
    int index = 0;  ///< What `--device` takes.
    std::string name;
    std::string platform;
    std::string driver;
    bool is_gpu = false;             ///< False for processors and software drivers.
    std::uint64_t memory_bytes = 0;  ///< This and the limits below are 0 where the driver does not say.
    int compute_units = 0;
    std::int64_t largest_3d_texture = 0;  ///< Voxels along an axis.
    int largest_work_group = 0;
    std::uint64_t constant_memory_bytes = 0;
    std::vector<std::string> features;  ///< Of "images", "half floats", "sub-devices", "pipes", "window sharing".
};

/// Which device to draw with.
struct DeviceRequest {
    std::string backend = "auto";
    std::optional<int> index;
    std::optional<int> cores;  ///< Use only this many cores of a processor.
    bool for_window = false;   ///< An OpenGL context that shares objects with the window is current on this thread.
};

struct MemoryUse {
    std::uint64_t ours = 0;   ///< Bytes of voxels, grids and caches that the renderer holds.
    std::uint64_t used = 0;   ///< Bytes in use on the device by all programs; 0 where the driver does not say.
    std::uint64_t total = 0;  ///< Likewise.
};

}  // namespace raylume
