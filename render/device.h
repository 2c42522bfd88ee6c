#pragma once
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "render/canvas.h"
#include "render/device_info.h"
#include "render/frame.h"
#include "render/probes.h"
#include "render/texels.h"
#include "render/transfer_tables.h"

namespace raylume {

/// One layer on a device: its voxels, the grids of render/rays/guide.h, and its transfer tables.
/// In each call the layer is `frame.layers[0]`.
class DeviceVolume {
public:
    virtual ~DeviceVolume() = default;

    /// Takes new tables and rebuilds the guide for `frame.mode`.
    virtual void classify(const rays::Frame& frame, const TransferTables& tables) = 0;

    /// Builds the gradient cache. False if there is no room, or if it would not pay on this device.
    virtual bool cache_gradients(const rays::Frame& frame) = 0;
    virtual void drop_gradients() = 0;

    /// All that it holds on the device.
    [[nodiscard]] virtual std::uint64_t bytes() const = 0;
};

class DeviceStore;

/// Texels for a box of a pool, x fastest.
struct PoolWrite {
    Extent first{};
    Extent size{};
    std::span<const std::byte> texels;
};

/// Where a brick lies in a pool, with its border; and the word of STORE_PAGES where its cells' ranges start.
struct PoolSlot {
    glm::ivec3 first{};
    int first_range = 0;
};

/// A texture that holds one layer's bricks, and its transfer tables. It starts with any contents. Its guide lies in
/// STORE_PAGES, so classify() only takes the tables.
class DevicePool : public DeviceVolume {
public:
    /// Returns when the texels may be freed. Later launches see them.
    virtual void write(std::span<const PoolWrite> boxes) = 0;

    /// This only makes room for them. pack_gradients() then fills in those of slots that have been written.
    bool cache_gradients(const rays::Frame& /*frame*/) override { return false; }
    void drop_gradients() override {}
    virtual void pack_gradients(const rays::Frame& /*frame*/, const DeviceStore& /*pages*/,
                                std::span<const PoolSlot> /*slots*/, const Extent& /*slot_size*/,
                                const Extent& /*border*/) {}
};

/// Memory on a device that the ray code reads and writes. It starts with any contents.
class DeviceStore {
public:
    virtual ~DeviceStore() = default;

    /// Both return when the copy is done.
    virtual void write(std::span<const std::byte> bytes, std::size_t offset) = 0;
    virtual void read(std::span<std::byte> bytes, std::size_t offset) const = 0;

    [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// Spheres in scene space.
struct SphereArrays {
    std::vector<glm::vec4> shapes;   ///< Centre and squared radius.
    std::vector<glm::vec4> colours;  ///< Colour over radius, and the number of the group.

    /// If set, these are the part from `first` on of so many. The device keeps the others if it has as many already.
    std::optional<std::size_t> part_of;
    std::size_t first = 0;

    [[nodiscard]] std::size_t total() const { return part_of.value_or(shapes.size()); }
};

/// One sample of a band of rows, or a pass over them.
struct Launch {
    rays::Frame frame{};
    int program = PROGRAM_SPHERES;
    bool counting = false;
    std::vector<DeviceVolume*> volumes;              ///< One for each of the frame's layers, made by the same device.
    std::array<DeviceStore*, STORE_COUNT> stores{};  ///< Null where the program has no use for one.
    bool bricked = false;                            ///< Some of the volumes are pools: see render/rays/bricks.h.
};

struct LaunchReport {
    double kernel_ms = 0;
    std::uint64_t fetches = 0;  ///< When counting.
};

/// What a back end implements: memory and launches. Renderer decides what to upload, rebuild and draw.
/// Failures are DeviceErrors.
class Device {
public:
    virtual ~Device() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;

    /// Fills in `used` and `total`.
    [[nodiscard]] virtual MemoryUse memory_use() const = 0;
    [[nodiscard]] virtual std::int64_t constant_sphere_limit() const = 0;

    /// How many fetches one launch may make at worst, and still end in a small share of a display watchdog's time.
    [[nodiscard]] virtual double fetches_per_launch() const = 0;

    /// Streams the texels in and builds their ranges. Of `frame`, only the layer's size, cells and kind are set.
    [[nodiscard]] virtual std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) = 0;

    /// No side is above `largest_3d_texture`. This, upload() and make_store() throw OutOfDeviceMemory if that is the
    /// cause.
    [[nodiscard]] virtual std::unique_ptr<DevicePool> make_pool(TexelFormat format, const Extent& size);

    /// A frame says whether they are read from global memory or, if they fit, from constant memory.
    virtual void set_spheres(const SphereArrays& spheres) = 0;

    /// Writes the order of render/sphere_order.h into a tree's store, and may spoil the rest of it.
    /// False if the device leaves that to the host.
    virtual bool order_spheres(DeviceStore& /*tree*/, int /*count*/) { return false; }

    /// `bytes` is a multiple of 16, and not 0. Destroy it before the device.
    [[nodiscard]] virtual std::unique_ptr<DeviceStore> make_store(std::size_t bytes);

    [[nodiscard]] virtual std::unique_ptr<Canvas> make_canvas(int width, int height) = 0;
    [[nodiscard]] virtual std::unique_ptr<Canvas> share_canvas(const WindowSurface& surface) = 0;

    /// Draws into a canvas of this device's, and waits. Where the frame keeps samples, the device holds each pixel's
    /// running mean, and stores mix(mean, pixel_colour, sample_weight) both there and in the canvas.
    /// A pass leaves the canvas alone, and its frame may have any width and rows.
    /// A bricked launch keeps to the frame's columns.
    virtual LaunchReport cast(const Launch& launch, Canvas& canvas) = 0;

    /// Gives back what cast() keeps from one launch to the next, such as the pixels' means.
    virtual void free_working_memory() {}

    /// For the self-test. Destroy them before the device.
    [[nodiscard]] virtual std::unique_ptr<Probes> make_probes();

    /// From now on cast() draws with the user's module, whose bytes these are. A failure changes nothing.
    virtual void load_kernel(const std::string& bytes);
    virtual void use_builtin_kernel() {}

    /// A module for load_kernel() that casts a volume, or nothing if the back end takes none.
    [[nodiscard]] virtual std::string_view example_kernel() const { return {}; }
};

/// The device that the request names; else the best: a GPU before a processor, then the most compute units.
/// Throws DeviceError if there is no such device.
const DeviceInfo& choose_device(std::span<const DeviceInfo> devices, const DeviceRequest& request);

inline std::size_t cell_count(const rays::LayerFrame& layer) {
    return static_cast<std::size_t>(layer.cells_x) * static_cast<std::size_t>(layer.cells_y) *
           static_cast<std::size_t>(layer.cells_z);
}

/// Whether the guide of this mode measures empty space.
inline bool has_empty_space(int mode) { return mode == MODE_DVR || mode == MODE_ISO; }

}  // namespace raylume
