#include "io/formats/nifti_header.h"

#include "io/bulk/byte_order.h"

namespace raylume {
namespace {

static_assert(sizeof(nifti_1_header) == 348 && sizeof(nifti_2_header) == 540);

/// Sets each field of `stored` and of `header` to what `exchange(stored field, header field)` leaves in them.
template <typename Stored, typename Exchange>
void exchange_fields(Stored& stored, NiftiHeader& header, Exchange exchange) {
    // Version 2 is packed, so its fields cannot be passed by reference.
    for (std::size_t i = 0; i < 8; ++i) {
        stored.dim[i] = exchange(stored.dim[i], header.dim[i]);
        stored.pixdim[i] = exchange(stored.pixdim[i], header.pixdim[i]);
    }
    for (std::size_t i = 0; i < 4; ++i) {
        stored.srow_x[i] = exchange(stored.srow_x[i], header.srow[0][i]);
        stored.srow_y[i] = exchange(stored.srow_y[i], header.srow[1][i]);
        stored.srow_z[i] = exchange(stored.srow_z[i], header.srow[2][i]);
    }
    stored.datatype = exchange(stored.datatype, header.datatype);
    stored.bitpix = exchange(stored.bitpix, header.bitpix);
    stored.intent_code = exchange(stored.intent_code, header.intent_code);
    stored.xyzt_units = exchange(stored.xyzt_units, header.xyzt_units);
    stored.vox_offset = exchange(stored.vox_offset, header.vox_offset);
    stored.scl_slope = exchange(stored.scl_slope, header.scl_slope);
    stored.scl_inter = exchange(stored.scl_inter, header.scl_inter);
    stored.cal_min = exchange(stored.cal_min, header.cal_min);
    stored.cal_max = exchange(stored.cal_max, header.cal_max);
    stored.qform_code = exchange(stored.qform_code, header.qform_code);
    stored.sform_code = exchange(stored.sform_code, header.sform_code);
    stored.quatern_b = exchange(stored.quatern_b, header.quatern[0]);
    stored.quatern_c = exchange(stored.quatern_c, header.quatern[1]);
    stored.quatern_d = exchange(stored.quatern_d, header.quatern[2]);
    stored.qoffset_x = exchange(stored.qoffset_x, header.qoffset[0]);
    stored.qoffset_y = exchange(stored.qoffset_y, header.qoffset[1]);
    stored.qoffset_z = exchange(stored.qoffset_z, header.qoffset[2]);
}

/// Analyze keeps other things where NIfTI has its forms, intent and units.
void reinterpret_as_analyze(NiftiHeader& header, std::string_view bytes) {
    constexpr std::size_t orient = 252;
    header.version = NiftiVersion::analyze;
    header.qform_code = header.sform_code = header.intent_code = 0;
    header.xyzt_units = NIFTI_UNITS_MM;
    header.analyze_orient = static_cast<unsigned char>(bytes[orient]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        header.analyze_origin.at(axis) = number_at<std::int16_t>(bytes, orient + 1 + 2 * axis, header.byte_order);
    }
}

template <typename Stored>
std::optional<NiftiHeader> decode_as(std::string_view bytes, NiftiVersion version, std::endian order) {
    if (bytes.size() < sizeof(Stored) || number_at<std::uint32_t>(bytes, 0, order) != sizeof(Stored))
        return std::nullopt;
    Stored stored{};
    bytes.copy(reinterpret_cast<char*>(&stored), sizeof stored);
    NiftiHeader header{.version = version, .byte_order = order};
    exchange_fields(stored, header, [&]<typename Field>(auto value, Field& field) {
        field = static_cast<Field>(+to_native(value, order));
        return value;
    });
    const std::string_view magic(stored.magic, 3);
    header.single_file = magic == "n+1" || magic == "n+2";
    if (version == NiftiVersion::one && !header.single_file && magic != "ni1") reinterpret_as_analyze(header, bytes);
    return header;
}

template <typename Stored>
std::string encode_as(NiftiHeader header, std::string_view magic) {
    Stored stored{};
    stored.sizeof_hdr = sizeof stored;
    magic.copy(stored.magic, sizeof stored.magic);
    exchange_fields(stored, header, []<typename Value>(Value, auto field) { return static_cast<Value>(field); });
    return {reinterpret_cast<const char*>(&stored), sizeof stored};
}

}  // namespace

std::optional<NiftiHeader> decode_nifti_header(std::string_view bytes) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        if (auto header = decode_as<nifti_1_header>(bytes, NiftiVersion::one, order)) return header;
        if (auto header = decode_as<nifti_2_header>(bytes, NiftiVersion::two, order)) return header;
    }
    return std::nullopt;
}

std::string encode_nifti_header(const NiftiHeader& header) {
    using namespace std::string_view_literals;
    return header.version == NiftiVersion::two ? encode_as<nifti_2_header>(header, "n+2\0\r\n\x1A\n"sv)
                                               : encode_as<nifti_1_header>(header, "n+1");
}

}  // namespace raylume
