#pragma once
#include <nifti/nifti1.h>
#include <nifti/nifti2.h>

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "scene/voxel_type.h"

namespace raylume {

enum class NiftiVersion : std::uint8_t { analyze, one, two };

/// The fields in use, from any version, widened and in native byte order.
struct NiftiHeader {
    NiftiVersion version = NiftiVersion::one;
    std::endian byte_order = std::endian::native;
    bool single_file = true;
    std::array<std::int64_t, 8> dim{};
    std::array<double, 8> pixdim{};
    int datatype = 0;
    int bitpix = 0;
    int intent_code = 0;
    int xyzt_units = 0;
    double vox_offset = 0;
    double scl_slope = 0;
    double scl_inter = 0;
    double cal_min = 0;
    double cal_max = 0;
    int qform_code = 0;
    int sform_code = 0;
    std::array<double, 3> quatern{};
    std::array<double, 3> qoffset{};
    std::array<std::array<double, 4>, 3> srow{};
    int analyze_orient = 0;
    std::array<int, 3> analyze_origin{};  ///< SPM's: the voxel at the world's origin, counted from 1.

    [[nodiscard]] std::size_t length() const {
        return version == NiftiVersion::two ? sizeof(nifti_2_header) : sizeof(nifti_1_header);
    }
};

/// Nothing if the bytes are too few, or do not start with a header's length.
std::optional<NiftiHeader> decode_nifti_header(std::string_view bytes);

/// The header of a single file, in native byte order.
std::string encode_nifti_header(const NiftiHeader& header);

struct NiftiDatatype {
    int code;
    VoxelType type;
    std::int64_t components;
};

inline constexpr std::array<NiftiDatatype, 14> nifti_datatypes{{
    {DT_UINT8, VoxelType::uint8, 1},
    {DT_INT8, VoxelType::int8, 1},
    {DT_UINT16, VoxelType::uint16, 1},
    {DT_INT16, VoxelType::int16, 1},
    {DT_UINT32, VoxelType::uint32, 1},
    {DT_INT32, VoxelType::int32, 1},
    {DT_UINT64, VoxelType::uint64, 1},
    {DT_INT64, VoxelType::int64, 1},
    {DT_FLOAT32, VoxelType::float32, 1},
    {DT_FLOAT64, VoxelType::float64, 1},
    {DT_COMPLEX64, VoxelType::float32, 2},
    {DT_COMPLEX128, VoxelType::float64, 2},
    {DT_RGB24, VoxelType::uint8, 3},
    {DT_RGBA32, VoxelType::uint8, 4},
}};

/// By the low three bits of `xyzt_units`.
inline constexpr std::array<std::string_view, 8> nifti_length_units{"", "m", "mm", "µm"};

}  // namespace raylume
