#include "io/formats/nifti.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/data_files.h"
#include "io/bulk/decompress.h"
#include "io/bulk/stored_voxels.h"
#include "io/formats/nifti_labels.h"
#include "io/formats/nifti_placement.h"
#include "io/open_volume.h"

namespace raylume {
namespace {

/// The other file of a pair, by preference compressed as this one is.
std::optional<std::filesystem::path> partner(const Probe& probe, const std::string& extension) {
    const std::string name = probe.stem() + extension;
    const auto alike = find_beside(probe.path, probe.gzipped ? name + ".gz" : name);
    return alike ? alike : find_beside(probe.path, probe.gzipped ? name : name + ".gz");
}

StorageOrder order_of(const NiftiHeader& header, std::int64_t components) {
    const std::int64_t axes = header.dim[0];
    if (axes < 1 || axes > 7) throw Error(fmt::format("dim[0] is {}, but must be 1 to 7", axes));
    using enum AxisRole;
    StorageOrder order{{channel, components}};
    std::size_t axis = 0;
    for (const AxisRole role : {x, y, z, frame, channel, channel, channel}) {
        const std::int64_t size = header.dim.at(++axis);
        // Old writers leave 0 in the axes that they do not use.
        const bool unused = std::cmp_greater(axis, axes) || (axis > 3 && size == 0);
        order.push_back({role, unused ? 1 : size});
    }
    return order;
}

std::vector<LabelInfo> labels_in_extensions(const Probe& file, const NiftiHeader& header, std::uint64_t end,
                                            std::int64_t channels) {
    constexpr std::size_t flag_bytes = 4;
    constexpr std::size_t prefix_bytes = 8;  // The length and the code.
    const std::size_t start = header.length() + flag_bytes;
    if (file.inflated_head.size() <= start || file.inflated_head[header.length()] == 0 || end <= start) return {};
    // Most headers of a pair are far shorter than the limit.
    end = std::min(end, file.gzipped ? file.size * deflate_best_ratio : file.size);
    const auto stream = file.gzipped ? inflate_stream(file_stream(file.path)) : file_stream(file.path);
    std::string bytes(std::min(end, most_header_bytes), '\0');
    bytes.resize(stream->read_some(std::as_writable_bytes(std::span(bytes))));
    for (std::size_t at = start; at + prefix_bytes <= bytes.size();) {
        const std::size_t length = number_at<std::uint32_t>(bytes, at, header.byte_order);
        if (length < prefix_bytes) break;
        auto labels =
            parse_label_table(std::string_view(bytes).substr(at + prefix_bytes, length - prefix_bytes), channels);
        if (!labels.empty()) return labels;
        at += length;
    }
    return {};
}

void read_meaning(const NiftiHeader& header, const NiftiDatatype& datatype, VolumeInfo& info) {
    const bool colour_type = datatype.components >= 3;
    if (!colour_type && header.scl_slope != 0 && std::isfinite(header.scl_slope)) {
        info.slope = header.scl_slope;
        info.intercept = std::isfinite(header.scl_inter) ? header.scl_inter : 0;
    }
    const int intent = header.intent_code;
    const bool colour_intent = intent == NIFTI_INTENT_RGB_VECTOR || intent == NIFTI_INTENT_RGBA_VECTOR;
    const bool labelled = intent == NIFTI_INTENT_LABEL || intent == NIFTI_INTENT_NEURONAME || !info.labels.empty();
    if (colour_type || (colour_intent && info.channels >= 3)) {
        info.kind = VolumeKind::rgb;
    } else if (labelled && info.slope == 1 && info.intercept == 0) {
        info.kind = VolumeKind::labels;
    } else if (datatype.components == 2 && info.channels == 2) {
        info.channel_info = {{.name = "real"}, {.name = "imaginary"}};
    } else if (info.channels == 1 && header.cal_min < header.cal_max &&
               std::isfinite(header.cal_max - header.cal_min)) {
        info.channel_info = {{.window = std::array{header.cal_min, header.cal_max}}};
    }
    if (info.kind != VolumeKind::labels) info.labels.clear();
}

Probe header_file_of(const Probe& probe) {
    const auto own = decode_nifti_header(probe.inflated_head);
    if (probe.extension != ".img" || (own && own->single_file)) return probe;
    if (const auto header = partner(probe, ".hdr")) return Probe(*header);
    throw RawLayoutNeeded(
        probe.path,
        fmt::format("its header {}.hdr is missing. If it never had one, give --raw WxHxD:TYPE", probe.stem()));
}

Probe voxel_file_of(const Probe& probe) {
    if (probe.extension == ".img") return probe;
    if (const auto voxels = partner(probe, ".img")) return Probe(*voxels);
    throw Error(fmt::format("its data file {}.img is missing", probe.stem()));
}

}  // namespace

bool is_nifti(const Probe& probe) {
    const auto header = decode_nifti_header(probe.inflated_head);
    if (header && (header->version != NiftiVersion::analyze || probe.extension == ".hdr")) return true;
    const auto beside = probe.extension == ".img" ? partner(probe, ".hdr") : std::nullopt;
    return beside && decode_nifti_header(Probe(*beside).inflated_head);
}

std::shared_ptr<const VoxelSource> open_nifti(const Probe& probe, const OpenOptions& /*options*/, Progress& progress) {
    const Probe header_file = header_file_of(probe);
    const std::optional<NiftiHeader> header = decode_nifti_header(header_file.inflated_head);
    if (!header) {
        header_file.throw_if_undecodable();
        throw FileError(header_file.path, "not NIfTI or Analyze, or truncated: it lacks a header of 348 or 540 bytes");
    }
    const auto* const datatype = std::ranges::find(nifti_datatypes, header->datatype, &NiftiDatatype::code);
    if (datatype == nifti_datatypes.end()) throw Error(fmt::format("datatype {} is not supported", header->datatype));
    if (!(header->vox_offset >= 0 && header->vox_offset < 0x1p60)) {
        throw Error(fmt::format("vox_offset is {}, which is no place in a file", header->vox_offset));
    }

    VolumeInfo info{.format = header->version == NiftiVersion::analyze ? "analyze" : "nifti", .type = datatype->type};
    StoredVoxels stored{.order = order_of(*header, datatype->components),
                        .byte_order = header->byte_order,
                        .skip = static_cast<std::uint64_t>(header->vox_offset)};
    set_sizes(info, stored.order);
    read_nifti_placement(*header, info);

    const bool named_as_pair = header_file.extension == ".hdr" && partner(header_file, ".img");
    const bool single = header_file.extension == ".nii" || (header->single_file && !named_as_pair);
    if (single) stored.skip = std::max(stored.skip, header->length() + 4);
    info.labels = labels_in_extensions(header_file, *header, single ? stored.skip : most_header_bytes, info.channels);
    read_meaning(*header, *datatype, info);

    const Probe voxel_file = single ? probe : voxel_file_of(probe);
    stored.files = {{voxel_file.path}};
    stored.encoding = voxel_file.gzipped ? Encoding::deflate : Encoding::raw;
    return open_stored_voxels(std::move(info), std::move(stored), progress);
}

}  // namespace raylume
