#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace raylume {

/// Where kernels read spheres from. Every choice gives the same pixels.
enum class SphereMemory : std::uint8_t { automatic, constant, global };
inline constexpr std::array<std::string_view, 3> sphere_memory_names{"auto", "constant", "global"};

/// How to draw a scene, as opposed to what it shows.
struct DrawOptions {
    /// Casts rays number [first_sample, first_sample + samples) of each pixel. Ray 0 passes through the centre.
    /// With first_sample above 0 they are averaged with those of the call before, which must have drawn the same scene
    /// at the same size with `keep_samples` set.
    int first_sample = 0;
    int samples = 1;
    bool keep_samples = false;

    SphereMemory memory = SphereMemory::automatic;
    std::optional<std::uint64_t> budget_bytes;  ///< The most that voxels, grids and caches may take on the device.

    bool skip_empty_space = true;
    bool long_steps = true;
    bool end_rays_early = true;
    bool count_fetches = false;  ///< Fills in FrameReport::fetches, at some cost in speed.
    bool heat_map = false;       ///< Shows each pixel's fetches in place of its colour: see heat_map_stops.

    bool operator==(const DrawOptions&) const = default;
};

/// The heat map runs through black, blue, red, yellow and white, which stand for these counts of fetches.
inline constexpr std::array<int, 5> heat_map_stops{0, 8, 64, 512, 4096};

struct FrameReport {
    double kernel_ms = 0;                        ///< By the device's own clock.
    SphereMemory memory = SphereMemory::global;  ///< What `automatic` came to.
    std::uint64_t fetches = 0;                   ///< Filtered reads of voxels and cached gradients.
};

}  // namespace raylume
