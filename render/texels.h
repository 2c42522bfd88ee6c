#pragma once
#include <functional>
#include <mutex>

#include "render/texel_conversion.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// The formats that every GPU filters. An rgba8 texel holds luminance, red, green and blue, in that order.
enum class TexelFormat : std::uint8_t { unorm8, unorm16, float16, float32, rgba8 };

std::size_t size_of(TexelFormat format);
inline bool is_float(TexelFormat format) { return format == TexelFormat::float16 || format == TexelFormat::float32; }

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

/// A layer's voxels as a texture holds them, converted while they stream from their source.
class Texels {
public:
    /// Reads the voxels once already if their type or kind needs that to choose a format.
    Texels(const Layer& layer, Progress& progress);

    [[nodiscard]] TexelFormat format() const { return format_; }
    [[nodiscard]] const Extent& size() const { return whole_.size; }
    [[nodiscard]] std::uint64_t bytes() const;

    /// How many threads stream() uses, and how large a buffer each needs.
    [[nodiscard]] std::size_t workers() const;
    [[nodiscard]] std::size_t slab_bytes() const;

    using BufferFor = std::function<std::byte*(std::size_t worker, const VoxelRegion& slab)>;
    using Filled = std::function<void(std::size_t worker, const VoxelRegion& slab)>;

    /// Converts the volume in slabs of whole rows, on several threads. For each slab it asks for a buffer, fills it
    /// with texels, x fastest, and says so. It may go through the volume twice.
    void stream(const BufferFor& buffer_for, const Filled& filled);

    /// Converts the whole volume into `memory`, which has bytes() and must then last. stream() only copies from there.
    void convert_into(std::span<std::byte> memory);

    /// Complete once stream() has returned.
    [[nodiscard]] const TexelMeaning& meaning() const { return meaning_; }

private:
    using SlabWork = std::function<void(std::size_t worker, const VoxelRegion& slab, std::vector<std::byte>& scratch)>;

    void for_each_slab(const std::string& stage, const SlabWork& work);
    conversion::Range measure(std::int64_t channels);
    void stretch_over(const conversion::Range& range);
    void guess_stretch();
    void choose_for_scalars();
    void choose_for_colours();
    void choose_for_labels();
    void start_meaning();
    bool outgrows_guess(const conversion::Range& found);
    void convert(const VoxelRegion& slab, std::byte* out, std::vector<std::byte>& scratch);
    [[nodiscard]] std::size_t offset_of(const VoxelRegion& slab) const;
    void note_range(const VoxelRegion& slab, std::byte* texels);

    const VoxelSource& source_;
    Progress& progress_;
    std::filesystem::path path_;
    VolumeKind kind_;
    VoxelRegion whole_;
    std::vector<VoxelRegion> slabs_;
    TexelFormat format_ = TexelFormat::unorm8;
    long double origin_ = 0;  ///< The stored value that becomes 0. Wide enough for every 64-bit integer.
    double gain_ = 1;
    bool stretched_ = false;
    std::optional<conversion::Range> guessed_;  ///< The stored values that origin_ and gain_ expect, and those seen.
    conversion::Range seen_;
    std::vector<long double> stored_labels_;
    std::span<const std::byte> converted_;
    std::mutex mutex_;
    TexelMeaning meaning_;
};

}  // namespace raylume
