#include "tests/io/dicom_samples.h"

#include <charls/charls.h>
#include <fmt/format.h>
#include <openjpeg.h>

namespace raylume::sample::dicom {
namespace {

template <typename Number>
std::string binary(Number number, std::endian order = std::endian::little) {
    std::string bytes;
    put(bytes, 0, number, order);
    return bytes;
}

std::string tag_bytes(std::uint32_t tag, std::endian order = std::endian::little) {
    return binary(static_cast<std::uint16_t>(tag >> 16U), order) + binary(static_cast<std::uint16_t>(tag), order);
}

std::string item(std::string value, std::endian order = std::endian::little) {
    value.resize((value.size() + 1) / 2 * 2);
    return tag_bytes(0xFFFEE000, order) + binary(static_cast<std::uint32_t>(value.size()), order) + value;
}

std::string encode(const DataSet& data, bool with_vr, std::endian order) {
    std::string bytes;
    for (const auto& [tag, element] : data) {
        std::string value = element.value;
        for (const DataSet& each : element.items) value += item(encode(each, with_vr, order), order);
        const bool in_fragments = element.vr == "fragments";
        const std::string vr = in_fragments ? "OB" : element.vr;
        if (value.size() % 2 != 0) value += vr == "UI" || vr[0] == 'O' ? '\0' : ' ';
        if (order == std::endian::big && (vr == "US" || (vr[0] == 'O' && vr != "OB"))) {
            const bool wide = tag >> 16U == 0x7FE0 && data.at(0x00280100).value[0] > 16;
            const std::size_t width = wide ? static_cast<std::size_t>(data.at(0x00280100).value[0]) / 8 : 2;
            for (std::size_t at = 0; at < value.size(); at += width) std::reverse(&value[at], &value[at] + width);
        }
        const auto length = in_fragments ? 0xFFFFFFFFU : static_cast<std::uint32_t>(value.size());
        bytes += tag_bytes(tag, order) + (with_vr ? vr : "");
        if (with_vr && vr[0] != 'O' && vr != "SQ") {
            bytes += binary(static_cast<std::uint16_t>(length), order);
        } else {
            bytes += std::string(with_vr ? 2 : 0, '\0') + binary(length, order);
        }
        bytes += value;
    }
    return bytes;
}

DataSet describe_pixels(const Volume& pixels) {
    const VolumeInfo& info = pixels->info();
    const auto bits = static_cast<std::int64_t>(8 * size_of(info.type));
    const std::uint32_t pixel_tag = is_integer(info.type) ? pixel_data : bits == 32 ? 0x7FE00008U : 0x7FE00009U;
    const char* vr = is_integer(info.type) ? "OW" : bits == 32 ? "OF" : "OD";
    return {{0x00080016, {"UI", "1.2.840.10008.5.1.4.1.1.2"}},
            {modality, {"CS", "CT"}},
            {patient_name, {"PN", "Private^Name"}},
            {series_uid, {"UI", "2.25.1"}},
            {series_number, {"IS", "1"}},
            {instance_number, {"IS", "1"}},
            {0x00280002, word(info.channels)},
            {photometric, {"CS", info.channels == 3 ? "RGB" : "MONOCHROME2"}},
            {rows, word(info.size[1])},
            {columns, word(info.size[0])},
            {0x00280100, word(bits)},
            {bits_stored, word(bits)},
            {high_bit, word(bits - 1)},
            {0x00280103, word(name_of(info.type).starts_with('i') ? 1 : 0)},
            {pixel_tag, {vr, stored_bytes(pixels)}}};
}

std::string encode_rle(const Volume& slice) {
    const std::string samples = stored_bytes(slice, "cxyzt", std::endian::big);
    const std::size_t segments = size_of(slice->info().type) * static_cast<std::size_t>(slice->info().channels);
    std::string bytes(64, '\0');
    put(bytes, 0, static_cast<std::uint32_t>(segments));
    for (std::size_t segment = 0; segment < segments; ++segment) {
        put(bytes, 4 + 4 * segment, static_cast<std::uint32_t>(bytes.size()));
        for (std::size_t at = segment; at < samples.size(); at += segments) bytes += {'\0', samples[at]};
    }
    return bytes;
}

/// Lossless JPEG that predicts from the left, with one five-bit code for each size of difference.
std::string encode_jpeg(const Volume& slice) {
    const auto [width, height, depth] = slice->info().size;
    const int precision = static_cast<int>(8 * size_of(slice->info().type));
    const std::int64_t channels = slice->info().channels;
    const auto two = [](std::int64_t value) { return binary(static_cast<std::uint16_t>(value), std::endian::big); };
    const auto segment = [&](int marker, const std::string& body) {
        return two(0xFF00 + marker) + two(std::ssize(body) + 2) + body;
    };
    std::string frame = static_cast<char>(precision) + two(height) + two(width) + static_cast<char>(channels);
    std::string scan(1, static_cast<char>(channels));
    for (std::int64_t c = 0; c < channels; ++c) {
        frame += {"RGB"[c], 0x11, 0};
        scan += {"RGB"[c], 0};
    }
    std::string table(17, '\0');
    table[5] = 17;
    for (char size = 0; size <= 16; ++size) table += size;

    std::string bits;
    for (std::int64_t i = 0; i < width * height * channels; ++i) {
        const auto sample = [&](std::int64_t x, std::int64_t y) {
            return static_cast<int>(value_at(slice, {x, y, 0}, i % channels)) & ((1 << precision) - 1);
        };
        const std::int64_t x = i / channels % width;
        const std::int64_t y = i / channels / width;
        const int predicted = x > 0 ? sample(x - 1, y) : y > 0 ? sample(0, y - 1) : 1 << (precision - 1);
        const int difference = static_cast<std::int16_t>(sample(x, y) - predicted);
        const auto size = static_cast<int>(std::bit_width(static_cast<unsigned>(std::abs(difference))));
        bits += fmt::format("{:05b}", size);
        if (size % 16 != 0)
            bits += fmt::format("{:0{}b}", (difference < 0 ? difference - 1 : difference) & ((1 << size) - 1), size);
    }
    bits.resize((bits.size() + 7) / 8 * 8, '1');
    std::string bytes =
        two(0xFFD8) + segment(0xC3, frame) + segment(0xC4, table) + segment(0xDA, scan + std::string("\1\0\0", 3));
    for (std::size_t at = 0; at < bits.size(); at += 8) {
        bytes += static_cast<char>(std::stoi(bits.substr(at, 8), nullptr, 2));
        if (bytes.back() == '\xFF') bytes += '\0';
    }
    return bytes + two(0xFFD9);
}

std::string encode_jpeg_ls(const Volume& slice) {
    const VolumeInfo& info = slice->info();
    charls::jpegls_encoder encoder;
    encoder.frame_info({static_cast<std::uint32_t>(info.size[0]), static_cast<std::uint32_t>(info.size[1]),
                        static_cast<int>(8 * size_of(info.type)), static_cast<int>(info.channels)});
    std::string bytes(4 * encoder.estimated_destination_size(), '\0');
    encoder.destination(bytes);
    bytes.resize(encoder.encode(slice->bytes().data(), slice->bytes().size()));
    return bytes;
}

std::string encode_jpeg_2000(const Volume& slice) {
    const VolumeInfo& info = slice->info();
    const auto width = static_cast<std::uint32_t>(info.size[0]);
    const auto height = static_cast<std::uint32_t>(info.size[1]);
    std::vector<opj_image_cmptparm_t> parts(static_cast<std::size_t>(info.channels),
                                            {.dx = 1,
                                             .dy = 1,
                                             .w = width,
                                             .h = height,
                                             .prec = static_cast<std::uint32_t>(8 * size_of(info.type)),
                                             .sgnd = name_of(info.type).starts_with('i') ? 1U : 0U});
    opj_image_t* image =
        opj_image_create(static_cast<std::uint32_t>(parts.size()), parts.data(), OPJ_CLRSPC_UNSPECIFIED);
    image->x1 = width;
    image->y1 = height;
    for (std::int64_t c = 0; c < info.channels; ++c) {
        for (std::int64_t i = 0; i < voxel_count(info.size); ++i) {
            image->comps[c].data[i] = static_cast<int>(value_at(slice, {i % width, i / width, 0}, c));
        }
    }
    opj_cparameters_t settings;
    opj_set_default_encoder_parameters(&settings);
    settings.numresolution = 2;
    settings.tcp_mct = info.channels == 3 ? 1 : 0;
    const ScratchFolder folder;
    opj_codec_t* codec = opj_create_compress(OPJ_CODEC_J2K);
    opj_stream_t* stream = opj_stream_create_default_file_stream((folder / "slice.j2k").c_str(), OPJ_FALSE);
    EXPECT_TRUE(opj_setup_encoder(codec, &settings, image) && opj_start_compress(codec, image, stream) &&
                opj_encode(codec, stream) && opj_end_compress(codec, stream));
    opj_stream_destroy(stream);
    opj_destroy_codec(codec);
    opj_image_destroy(image);
    return test::read_file(folder / "slice.j2k");
}

}  // namespace

Element word(std::int64_t value) { return {"US", binary(static_cast<std::uint16_t>(value))}; }
Element decimals(const std::vector<double>& values) { return {"DS", fmt::format("{:.9g}", fmt::join(values, "\\"))}; }
Element sequence(std::vector<DataSet> items) { return {"SQ", "", std::move(items)}; }

DataSet picture(const Volume& volume, std::int64_t z, std::int64_t frame) {
    const glm::dmat4& matrix = volume->info().index_to_world;
    const glm::dvec4 corner = matrix * glm::dvec4(0, 0, z, 1);
    const glm::dvec4 along = glm::normalize(matrix[0]);
    const glm::dvec4 down = glm::normalize(matrix[1]);
    DataSet data = describe_pixels(slice_of(volume, z, 0, frame, volume->info().channels));
    data[instance_uid] = {"UI", fmt::format("2.25.1.{}.{}", z, frame)};
    data[position] = decimals({corner.x, corner.y, corner.z});
    data[orientation] = decimals({along.x, along.y, along.z, down.x, down.y, down.z});
    data[pixel_spacing] = decimals({glm::length(matrix[1]), glm::length(matrix[0])});
    data[thickness] = decimals({9});
    return data;
}

DataSet multi_frame(const Volume& volume) {
    DataSet data = describe_pixels(volume);
    data[frame_count] = {"IS", std::to_string(volume->info().size[2] * volume->info().frames)};
    return data;
}

Element compressed(const Volume& volume, const std::string& syntax, std::size_t fragments) {
    const auto coder = syntax == rle         ? encode_rle
                       : syntax == jpeg_ls   ? encode_jpeg_ls
                       : syntax == jpeg_2000 ? encode_jpeg_2000
                                             : encode_jpeg;
    std::string items = item("");
    for (std::int64_t z = 0; z < volume->info().size[2]; ++z) {
        const std::string bytes = coder(slice_of(volume, z, 0, 0, volume->info().channels));
        const std::size_t length = (bytes.size() / fragments + 2) / 2 * 2;
        for (std::size_t at = 0; at < bytes.size(); at += length) items += item(bytes.substr(at, length));
    }
    return {"fragments", items + tag_bytes(0xFFFEE0DD) + binary(0U)};
}

std::string file_bytes(const DataSet& data, const std::string& syntax, bool preamble) {
    std::string body =
        encode(data, syntax != implicit_vr, syntax == big_endian ? std::endian::big : std::endian::little);
    if (!preamble) return body;
    if (syntax == deflated) {
        const std::string wrapped = zlib(body);
        body = wrapped.substr(2, wrapped.size() - 6);
    }
    const std::string meta = encode({{0x00020010, {"UI", syntax}}}, true, std::endian::little);
    const std::string length =
        encode({{0x00020000, {"UL", binary(static_cast<std::uint32_t>(meta.size()))}}}, true, std::endian::little);
    return std::string(128, '\0') + "DICM" + length + meta + body;
}

}  // namespace raylume::sample::dicom
