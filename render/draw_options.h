#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace raylume {

/// Where kernels read spheres from. Every choice gives the same pixels.
enum class SphereMemory : std::uint8_t { automatic, constant, global, shared, bvh };
inline constexpr std::array<std::string_view, 5> sphere_memory_names{"auto", "constant", "global", "shared", "bvh"};

/// Where a canvas lies in a larger picture, in pixels.
struct Tile {
    int left = 0;
    int top = 0;
    int whole_width = 0;
    int whole_height = 0;

    bool operator==(const Tile&) const = default;
};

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

    std::optional<Tile> tile;
    bool transparent = false;  ///< Leaves the background out: alpha says how much of each pixel is covered.

    /// Path mode may reuse what it gathered for the camera before. The picture then depends on earlier calls.
    bool reuse_history = false;
    bool local_majorants = true;  ///< Else path mode bounds the extinction by one number.

    bool operator==(const DrawOptions&) const = default;
};

/// The heat map runs through black, blue, red, yellow and white, which stand for these counts of fetches.
inline constexpr std::array<int, 5> heat_map_stops{0, 8, 64, 512, 4096};

struct FrameReport {
    double kernel_ms = 0;                        ///< By the device's own clock.
    SphereMemory memory = SphereMemory::global;  ///< What `automatic` came to.
    std::uint64_t fetches = 0;                   ///< Filtered reads of voxels and cached gradients.
    double upload_ms = 0;                        ///< Of spheres, if they had changed.
    double build_ms = 0;                         ///< Of their tree, likewise.
};

}  // namespace raylume
