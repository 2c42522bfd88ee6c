#include "io/formats/nifti_writer.h"

#include <algorithm>
#include <cmath>

#include "io/bulk/placement.h"
#include "io/bulk/voxel_writer.h"
#include "io/formats/nifti_labels.h"
#include "io/formats/nifti_placement.h"

namespace raylume {
namespace {

/// The four bytes that say whether extensions follow, and the table of labels if there is one.
std::string extensions_of(const VolumeInfo& info) {
    if (info.kind != VolumeKind::labels || info.labels.empty()) return {"\0\0\0\0", 4};
    constexpr std::int32_t caret_code = 30;
    std::string table = format_label_table(info.labels);
    table.resize((table.size() + 8 + 15) / 16 * 16 - 8);  // With its length and code, a multiple of 16.
    const auto prefix =
        std::bit_cast<std::array<char, 8>>(std::array{static_cast<std::int32_t>(table.size() + 8), caret_code});
    return std::string("\1\0\0\0", 4) + std::string(prefix.begin(), prefix.end()) + table;
}

int intent_of(const VolumeInfo& info) {
    if (info.kind == VolumeKind::labels) return NIFTI_INTENT_LABEL;
    if (info.kind == VolumeKind::rgb) return info.channels == 3 ? NIFTI_INTENT_RGB_VECTOR : NIFTI_INTENT_RGBA_VECTOR;
    return info.channels > 1 ? NIFTI_INTENT_VECTOR : NIFTI_INTENT_NONE;
}

/// Version 1 has 16-bit sizes and floats, which must place the voxels to a hundredth of their size.
bool fits_version_one(const VolumeInfo& info, const NiftiHeader& header) {
    const auto rounding = [](const glm::dvec4& vector) { return glm::distance(vector, glm::dvec4(glm::vec4(vector))); };
    double misplacement = rounding(info.index_to_world[3]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        misplacement += rounding(info.index_to_world[static_cast<int>(axis)]) * static_cast<double>(info.size.at(axis));
    }
    return std::ranges::max(header.dim) <= INT16_MAX && misplacement <= info.smallest_spacing() / 100 &&
           rounding({0, 0, info.slope, info.intercept}) <= std::abs(info.slope) / 100;
}

}  // namespace

void write_nifti(const VoxelSource& source, bool gzip, OutputFile& file, Progress& progress) {
    const VolumeInfo& info = source.info();
    const VoxelOutput output{
        .type = info.type == VoxelType::float16 ? VoxelType::float32 : info.type,
        .interleave = info.kind == VolumeKind::rgb && looks_like_rgb(info) && info.slope == 1 && info.intercept == 0,
        .gzip = gzip};
    const std::int64_t components = output.interleave ? info.channels : 1;
    const std::int64_t channels = info.channels / components;
    const auto* const datatype = std::ranges::find_if(nifti_datatypes, [&](const NiftiDatatype& each) {
        return each.type == output.type && each.components == components;
    });

    const std::int64_t axes = channels > 1 ? 5 : info.frames > 1 ? 4 : 3;
    NiftiHeader header{.dim = {axes, info.size[0], info.size[1], info.size[2], info.frames, channels, 1, 1},
                       .datatype = datatype->code,
                       .bitpix = static_cast<int>(8 * size_of(output.type)) * static_cast<int>(components),
                       .intent_code = output.interleave ? NIFTI_INTENT_NONE : intent_of(info),
                       .scl_slope = info.slope,
                       .scl_inter = info.intercept};
    write_nifti_placement(info, header);
    if (info.channel_info.size() == 1 && info.channel_info[0].window) {
        header.cal_min = (*info.channel_info[0].window)[0];
        header.cal_max = (*info.channel_info[0].window)[1];
    }
    if (!fits_version_one(info, header)) header.version = NiftiVersion::two;
    const std::string extensions = extensions_of(info);
    header.vox_offset = static_cast<double>(header.length() + extensions.size());
    write_voxels(source, output, encode_nifti_header(header) + extensions, file, progress);
}

}  // namespace raylume
