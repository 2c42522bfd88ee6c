#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raylume {

/// Where kernels read spheres from. Every choice gives the same pixels.
enum class SphereMemory : std::uint8_t { automatic, constant, global, shared, bvh };
inline constexpr std::array<std::string_view, 5> sphere_memory_names{"auto", "constant", "global", "shared", "bvh"};

/// How fine the voxels of a volume in bricks are: see docs/large-data.md.
enum class Detail : std::uint8_t {
    full,   ///< Its own.
    pixel,  ///< The coarsest level whose voxels are no larger than a pixel there.
};
inline constexpr std::array<std::string_view, 2> detail_names{"full", "pixel"};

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

    Detail detail = Detail::full;
    /// If set, the frame spends about this long on bricks that are on their way, and then draws with what it has.
    /// Else it waits for all that it needs, and draws in parts if that does not fit at once.
    std::optional<double> patience_ms;
    bool always_bricks = false;    ///< Also for volumes that fit.
    bool tolerate_damage = false;  ///< Voxels that cannot be read become a Gap, and not a FileError.

    bool operator==(const DrawOptions&) const = default;
};

/// The heat map runs through black, blue, red, yellow and white, which stand for these counts of fetches.
inline constexpr std::array<int, 5> heat_map_stops{0, 8, 64, 512, 4096};

/// Voxels that could not be read. A coarser level stands in, if there is one.
struct Gap {
    std::string message;           ///< Names the file and the cause.
    std::size_t layer = 0;         ///< Among the scene's volumes.
    std::array<double, 3> low{};   ///< A box in the indices of the layer's own voxels.
    std::array<double, 3> high{};  ///< It is empty where only a brick's border was hit.

    bool operator==(const Gap&) const = default;
};

/// Summed over the layers that are drawn from bricks.
struct BrickReport {
    int layers = 0;
    int level = 0;  ///< The finest that the frame drew from: 0 is a volume's own voxels.
    std::int64_t slots = 0;
    std::int64_t held = 0;
    std::int64_t wanted = 0;  ///< What this frame's rays asked for.
    std::int64_t coming = 0;  ///< Above 0, drawing the same frame again gives a better picture.
    bool overflows = false;   ///< What the view wants does not fit at once, so only a frame that waits shows all of it.
    double pyramid_share = 1;  ///< Below 1, coarse levels are rough, and better ones are being built.
    int parts = 1;             ///< That the picture was drawn in. With several, each call loads their bricks anew.
    std::int64_t loaded = 0;   ///< Bricks uploaded during the call.
    std::vector<Gap> gaps;     ///< The first few hundred that have been met so far.
};

struct FrameReport {
    double kernel_ms = 0;                        ///< By the device's own clock.
    SphereMemory memory = SphereMemory::global;  ///< What `automatic` came to.
    std::uint64_t fetches = 0;                   ///< Filtered reads of voxels and cached gradients.
    double upload_ms = 0;                        ///< Of spheres, if they had changed.
    double build_ms = 0;                         ///< Of their tree, likewise.
    BrickReport bricks;
};

}  // namespace raylume
