#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/box.h"
#include "scene/voxel_type.h"

namespace raylume {

/// Voxel counts or indices along x, y and z. In storage, x runs fastest.
using Extent = std::array<std::int64_t, 3>;

inline std::int64_t voxel_count(const Extent& size) { return size[0] * size[1] * size[2]; }

/// What voxel values stand for.
enum class VolumeKind : std::uint8_t {
    scalar,
    rgb,     ///< Channels 0 to 2 are red, green and blue.
    labels,  ///< Identifiers, which are never interpolated.
};
inline constexpr std::array<std::string_view, 3> volume_kind_names{"scalar", "rgb", "labels"};

struct ChannelInfo {
    std::string name;
    std::optional<glm::dvec3> colour;
    std::optional<std::array<double, 2>> window;  ///< The values that the file suggests showing.
};

struct LabelInfo {
    std::int64_t value = 0;
    std::int64_t channel = 0;
    std::string name;
    std::optional<glm::dvec3> colour;
};

/// One of several images that a file or folder holds.
struct SeriesInfo {
    std::string id;  ///< What `--series` takes.
    std::string description;
    Extent size{};
    bool opened = false;
};

/// All that is known of a volume without reading its voxels.
struct VolumeInfo {
    std::string format;
    VoxelType type = VoxelType::uint8;
    Extent size{1, 1, 1};
    std::int64_t channels = 1;
    std::int64_t frames = 1;
    glm::dmat4 index_to_world{1};  ///< Takes (i, j, k, 1) to that voxel's centre.
    double slope = 1;              ///< value = slope * stored + intercept
    double intercept = 0;
    VolumeKind kind = VolumeKind::scalar;
    bool spacing_known = true;
    bool anatomical = false;                ///< The world is the patient's LPS frame.
    bool hounsfield = false;                ///< The file says that it is a CT.
    std::string length_unit;                ///< Such as "mm"; empty when unknown.
    std::vector<ChannelInfo> channel_info;  ///< Empty, or one for each channel.
    std::vector<LabelInfo> labels;
    std::vector<SeriesInfo> series;  ///< Empty unless there is a choice.
    std::vector<std::string> notes;  ///< What the user should know, such as that slices were resampled.

    [[nodiscard]] glm::dvec3 spacing() const;
    [[nodiscard]] double smallest_spacing() const;

    /// The world box of the voxel centres, grown by `margin` voxels: 0.5 gives all that the volume fills.
    [[nodiscard]] Box bounds(double margin) const;
};

/// A box of voxels in one channel of one frame.
struct VoxelRegion {
    Extent first{};
    Extent size{};
    std::int64_t channel = 0;
    std::int64_t frame = 0;
};

/// No finite stored value lies outside these. With none at all, `least` is above `greatest`.
struct StoredBounds {
    long double least = 0;
    long double greatest = 0;
    bool has_gaps = false;  ///< Some may be NaN or infinite.
};

/// Voxels, wherever they are kept. A source never changes, so its address identifies its contents.
class VoxelSource {
public:
    virtual ~VoxelSource() = default;

    [[nodiscard]] virtual const VolumeInfo& info() const = 0;

    /// Fills `out` with the region's stored values: in the volume's own type, native byte order, x fastest.
    /// Many threads may call it at once. Throws FileError if the file behind it has gone bad.
    virtual void read(const VoxelRegion& region, std::span<std::byte> out) const = 0;

    /// The next level of its own pyramid, if it has one: see scene/pyramid.h. Asking starts no work.
    [[nodiscard]] virtual std::shared_ptr<const VoxelSource> coarser() const { return nullptr; }

    /// What can be said of a region at once, without reading its voxels. Many threads may call it.
    [[nodiscard]] virtual std::optional<StoredBounds> known_bounds(const VoxelRegion& /*region*/) const { return {}; }

    /// Like read(), but where a level is still to be built it starts that, gives a rough stand-in and returns false.
    virtual bool read_quickly(const VoxelRegion& region, std::span<std::byte> out) const {
        read(region, out);
        return true;
    }

    /// From 0 to 1. At 1 read_quickly() is exact, also if building has failed.
    [[nodiscard]] virtual double share_built() const { return 1; }
};

/// Cuts one channel of one frame into runs of whole slices (or of whole rows, where a slice is larger) of at most
/// `most_voxels` each, in storage order.
std::vector<VoxelRegion> split_into_slabs(const VoxelRegion& whole, std::int64_t most_voxels);

}  // namespace raylume
