#pragma once
#include <functional>
#include <mutex>

#include "render/texel_code.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// A layer's voxels as a texture holds them, converted while they stream from their source.
class Texels {
public:
    /// Reads the voxels once already if their type or kind needs that to choose a format.
    Texels(const Layer& layer, Progress& progress);

    [[nodiscard]] TexelFormat format() const { return code_.format(); }
    [[nodiscard]] const TexelCode& code() const { return code_; }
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
    TexelCode choose_for_scalars();
    TexelCode choose_for_labels();
    TexelCode choose_code();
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
    std::optional<conversion::Range> guessed_;  ///< The stored values that the code expects, and those seen.
    conversion::Range seen_;
    std::span<const std::byte> converted_;
    std::mutex mutex_;
    TexelCode code_;  ///< Choosing it takes all the above.
    TexelMeaning meaning_;
};

}  // namespace raylume
