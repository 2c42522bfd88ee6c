#pragma once
#include "render/texel_code.h"

namespace raylume::bricks {

/// What turned up in some voxels.
struct Seen {
    conversion::Range range;
    std::set<long double> labels;  ///< Only where the code lists them one by one.
};

/// The texel code of a layer that is never read whole. It leaves room around the values seen so far, and is replaced
/// when a brick outgrows that.
class GrowingCode {
public:
    GrowingCode(VoxelType type, VolumeKind kind);

    /// For colours whose every voxel has been measured.
    GrowingCode(VoxelType type, TexelCode final_code);

    [[nodiscard]] const TexelCode& code() const { return code_; }

    [[nodiscard]] Seen look_at(std::span<const std::byte> stored) const;
    [[nodiscard]] bool covers(const Seen& seen) const;

    /// `path` names the file if it has too many labels.
    [[nodiscard]] GrowingCode grown_for(const Seen& seen, const std::filesystem::path& path) const;

private:
    [[nodiscard]] conversion::Range within_type(long double least, long double greatest) const;
    void grow_for_labels(const std::filesystem::path& path);

    VoxelType type_;
    VolumeKind kind_;
    Seen seen_;
    conversion::Range covered_;
    bool lists_labels_ = false;  ///< Else every whole number in `covered_` counts as one.
    TexelCode code_;
};

}  // namespace raylume::bricks
