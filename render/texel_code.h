#pragma once
#include <cstddef>
#include <filesystem>
#include <set>

#include "render/texel_conversion.h"
#include "scene/volume.h"

namespace raylume {

/// The formats that every GPU filters. An rgba8 texel holds luminance, red, green and blue, in that order.
enum class TexelFormat : std::uint8_t { unorm8, unorm16, float16, float32, rgba8 };

std::size_t size_of(TexelFormat format);
inline bool is_float(TexelFormat format) { return format == TexelFormat::float16 || format == TexelFormat::float32; }

/// The widest format that such voxels may take.
TexelFormat widest_format(VoxelType type, VolumeKind kind);

/// The most different values in a label map.
inline constexpr std::size_t most_labels = 65536;

/// What the numbers that a texture fetch returns stand for.
struct TexelMeaning {
    double scale = 1;  ///< The data's value is fetched * scale + offset.
    double offset = 0;
    double least = 0;  ///< Of the fetched numbers that are finite.
    double greatest = 0;
    bool has_gaps = false;       ///< Some voxels are NaN. Infinities become NaN too.
    bool coloured = false;       ///< The voxels bring their own colours.
    std::vector<double> labels;  ///< In a label map a texel is an index into these values, which ascend.
};

/// How stored values become texels.
class TexelCode {
public:
    /// Scalars of up to 16 bits, or float32, as they are.
    static TexelCode plain(VoxelType type);
    /// Whole numbers that span at most 65535, spread over 16 bits.
    static TexelCode stretched(VoxelType type, const conversion::Range& range);
    /// Wider scalars as floats.
    static TexelCode narrowed(VoxelType type, const conversion::Range& range);
    static TexelCode colours(VoxelType type, long double greatest);
    /// `format` must have room for them all.
    static TexelCode ranks(VoxelType type, const std::set<long double>& labels, TexelFormat format);

    /// GPUs round filtered 16-bit texels to whole numbers, which would draw a mask or a faint stack as blocks. For such
    /// data this is a range to stretch, with room for values that have not been seen.
    static std::optional<conversion::Range> room_to_stretch(VoxelType type, const conversion::Range& seen);

    [[nodiscard]] TexelFormat format() const { return format_; }
    [[nodiscard]] const std::vector<long double>& labels() const { return labels_; }

    /// Whether a texel is as large as a stored value, so that convert() may work in place.
    [[nodiscard]] bool keeps_bits() const { return keeps_bits_; }

    /// For colours, call it with `colour` 0, 1 and 2 in turn.
    void convert(std::span<const std::byte> stored, int colour, std::byte* texels) const;

    /// All but the range and the gaps, which clean_texels() finds.
    [[nodiscard]] TexelMeaning meaning(const VolumeInfo& info) const;

private:
    TexelCode(VoxelType type, TexelFormat format) : type_(type), format_(format) {}

    VoxelType type_;
    TexelFormat format_;
    bool keeps_bits_ = false;
    long double origin_ = 0;  ///< The stored value that becomes 0. Wide enough for every 64-bit integer.
    double gain_ = 1;
    std::vector<long double> labels_;
};

/// Makes infinities NaN, and returns the range of what a fetch gives.
conversion::Range clean_texels(TexelFormat format, std::span<std::byte> texels);

conversion::Range stored_range(VoxelType type, std::span<const std::byte> stored);

/// Stops once there are more than `most_labels`.
std::set<long double> stored_labels(VoxelType type, std::span<const std::byte> stored);

/// Throws FileError if there are more than `most_labels`.
void check_label_count(std::size_t count, const std::filesystem::path& path);

}  // namespace raylume
