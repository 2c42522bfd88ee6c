#include "io/dicom/pixel_layout.h"

#include <dcmtk/dcmdata/dcxfer.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/decompress.h"
#include "io/bulk/header_text.h"
#include "io/dicom/attributes.h"
#include "scene/error.h"

namespace raylume::dicom {
namespace {

int small_number(const Attributes& data, const DcmTagKey& tag, int otherwise) {
    return static_cast<int>(std::clamp(data.number(tag).value_or(otherwise), 0.0, 65535.0));
}

Codec codec_of(DatasetFile& file) {
    if (file.pixel_element()->length) return file.deflated() ? Codec::deflated : Codec::native;
    const std::string uid = file.transfer_syntax();
    const auto among = [&](std::string_view endings) {
        return std::ranges::any_of(header_text::split(endings), [&](std::string_view ending) {
            return uid == fmt::format("1.2.840.10008.1.2.{}", ending);
        });
    };
    if (among("5")) return Codec::rle;
    if (among("4.50 4.51 4.53 4.55 4.57 4.70")) return Codec::jpeg;
    if (among("4.80 4.81")) return Codec::jpeg_ls;
    if (among("4.90 4.91 4.92 4.93 4.201 4.202 4.203")) return Codec::jpeg_2000;
    throw Error(fmt::format("the pixels are compressed by an unsupported codec: {}, {}", header_text::quote(uid),
                            DcmXfer(uid.c_str()).getXferName()));
}

ColourModel colour_model(const std::string& name, int samples, Codec codec) {
    if (samples == 1) {
        if (name == "PALETTE COLOR") return ColourModel::palette;
        return name == "MONOCHROME1" ? ColourModel::inverted_grey : ColourModel::grey;
    }
    const bool compressed = codec != Codec::native && codec != Codec::deflated;
    if (samples == 3) {
        // JPEG 2000 undoes its own colour transforms, and every codec its own subsampling.
        if (name == "RGB" || name == "YBR_RCT" || name == "YBR_ICT") return ColourModel::rgb;
        if (name == "YBR_FULL") return ColourModel::ybr;
        if (name == "YBR_FULL_422") return compressed ? ColourModel::ybr : ColourModel::ybr_422;
    }
    throw Error(fmt::format("pixels of {} samples in the colour model {} are not supported", samples,
                            header_text::quote(name)));
}

void read_sample_format(const Attributes& data, Codec codec, PixelFormat& format) {
    format.bits_stored = std::min(small_number(data, DCM_BitsStored, 0), format.bits_allocated);
    if (format.bits_stored == 0) format.bits_stored = format.bits_allocated;
    format.high_bit = small_number(data, DCM_HighBit, 0);
    if (format.high_bit < format.bits_stored || format.high_bit >= format.bits_allocated) {
        format.high_bit = format.bits_stored - 1;
    }
    format.is_signed = small_number(data, DCM_PixelRepresentation, 0) == 1;
    format.planar = small_number(data, DCM_PlanarConfiguration, 0) == 1;
    format.colour = colour_model(data.text(DCM_PhotometricInterpretation), format.samples, codec);

    const int bits = format.bits_allocated;
    const bool ybr = format.colour == ColourModel::ybr || format.colour == ColourModel::ybr_422;
    const int most_bits = ybr ? 8 : format.colour == ColourModel::palette ? 16 : 64;
    if (!std::has_single_bit(static_cast<unsigned>(bits)) || bits < (format.is_float ? 32 : 8) || bits > most_bits) {
        throw Error(fmt::format("{}-bit samples of this kind are not supported", bits));
    }
    if (format.colour == ColourModel::ybr_422 && format.columns % 2 != 0) {
        throw Error("subsampled colour needs an even number of columns");
    }
}

Palette read_palette(const Attributes& data, bool is_signed) {
    const std::vector<double> descriptor = data.numbers(DCM_RedPaletteColorLookupTableDescriptor);
    if (descriptor.size() != 3) throw Error("the colour palette is missing");
    // Depending on the file, DCMTK hands these 16-bit words over as signed or as unsigned.
    const auto word = [&](std::size_t i) {
        return static_cast<std::uint16_t>(static_cast<int>(std::clamp(descriptor[i], -32768.0, 65535.0)));
    };
    Palette palette{.first_value = is_signed ? std::int64_t{static_cast<std::int16_t>(word(1))} : word(1)};
    palette.colours.resize(word(0) == 0 ? 65536 : word(0));
    const std::array tables{DCM_RedPaletteColorLookupTableData, DCM_GreenPaletteColorLookupTableData,
                            DCM_BluePaletteColorLookupTableData};
    for (std::size_t part = 0; part < tables.size(); ++part) {
        const std::vector<std::uint16_t> table = data.words(tables.at(part));
        const bool packed = table.size() < palette.colours.size();
        if (table.size() * 2 < palette.colours.size()) {
            throw Error("the colour palette is incomplete, or segmented, which is not supported");
        }
        for (std::size_t i = 0; i < palette.colours.size(); ++i) {
            const std::size_t shift = packed ? i % 2 * 8 : word(2) > 8 ? 8 : 0;
            palette.colours[i].at(part) = static_cast<std::uint8_t>(table[packed ? i / 2 : i] >> shift);
        }
    }
    return palette;
}

struct Fragment {
    ByteRange range;
    bool starts_picture = false;
};

std::vector<Fragment> find_fragments(DatasetFile& file, std::uint64_t file_size) {
    constexpr std::uint32_t item_tag = 0xE000FFFE;
    constexpr std::uint32_t end_tag = 0xE0DDFFFE;
    std::vector<Fragment> fragments;
    std::array<std::uint32_t, 2> item{};
    while (file.read(std::as_writable_bytes(std::span(item))) && item[0] != end_tag) {
        const ByteRange range{file.offset(), item[1]};
        std::array<char, 8> start{};
        const std::size_t peeked = std::min<std::size_t>(range.size, start.size());
        if (item[0] != item_tag || range.offset + range.size > file_size ||
            !file.read(std::as_writable_bytes(std::span(start).first(peeked))) || !file.skip(range.size - peeked)) {
            throw Error("the compressed pixel data is truncated or damaged");
        }
        const std::string_view head(start.data(), start.size());
        fragments.push_back({range, head.starts_with("\xFF\xD8\xFF") || head.starts_with("\xFF\x4F\xFF\x51") ||
                                        head.ends_with("jP  ")});
    }
    // The first item is a table of offsets, which is often empty or wrong.
    if (!fragments.empty()) fragments.erase(fragments.begin());
    return fragments;
}

std::vector<Frame> compressed_frames(const std::vector<Fragment>& fragments, std::size_t count) {
    std::vector<Frame> frames;
    for (const Fragment& fragment : fragments) {
        if (frames.empty() || fragments.size() == count || (count > 1 && fragment.starts_picture))
            frames.emplace_back();
        frames.back().fragments.push_back(fragment.range);
    }
    if (frames.size() < count) {
        throw Error(fmt::format("the pixel data is truncated: it has {} of {} frames", frames.size(), count));
    }
    frames.resize(count);
    return frames;
}

}  // namespace

void read_pixel_layout(DatasetFile& file, Instance& instance) {
    const Attributes data(&file.dataset());
    PixelFormat& format = instance.format;
    format.columns = small_number(data, DCM_Columns, 0);
    format.rows = small_number(data, DCM_Rows, 0);
    format.samples = small_number(data, DCM_SamplesPerPixel, 1);
    format.bits_allocated = small_number(data, DCM_BitsAllocated, 0);
    if (!file.fault().empty()) throw Error(file.fault());
    if (!file.pixel_element()) throw Error("the file ends without pixel data");
    if (format.pixels() == 0) throw Error("the picture has no rows or no columns");

    const DatasetFile::PixelElement& element = *file.pixel_element();
    format.is_float = element.is_float;
    instance.codec = codec_of(file);
    instance.byte_order = file.big_endian() ? std::endian::big : std::endian::little;
    instance.bytes_in_words = element.is_words && format.bits_allocated == 8;
    instance.data_offset = file.offset();
    read_sample_format(data, instance.codec, format);
    if (format.colour == ColourModel::palette) instance.palette = read_palette(data, format.is_signed);

    const std::string stated = data.text(DCM_NumberOfFrames);
    const double claimed = stated.empty() ? 1 : std::max(1.0, header_text::real("NumberOfFrames", stated));
    if (claimed > most_frames)
        throw Error(fmt::format("{} frames are more than the limit of {}", claimed, most_frames));
    const auto count = static_cast<std::size_t>(claimed);
    const std::uint64_t file_size = std::filesystem::file_size(instance.path);
    if (!element.length) {
        instance.frames = compressed_frames(find_fragments(file, file_size), count);
        return;
    }
    const std::uint64_t room = file.deflated() ? file_size * deflate_best_ratio : file_size - instance.data_offset;
    const std::uint64_t held = std::min<std::uint64_t>(*element.length, room);
    if (held / format.frame_bytes() < count) {
        throw Error(
            fmt::format("the pixel data is truncated: it has {} of {} bytes", held, count * format.frame_bytes()));
    }
    instance.frames.resize(count);
}

}  // namespace raylume::dicom
