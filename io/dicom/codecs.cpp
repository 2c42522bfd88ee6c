#include "io/dicom/codecs.h"

#include <charls/charls.h>
#include <dcmtk/dcmdata/dcrledec.h>
#include <dcmtk/dcmjpeg/djcparam.h>
#include <dcmtk/dcmjpeg/djdijg12.h>
#include <dcmtk/dcmjpeg/djdijg16.h>
#include <dcmtk/dcmjpeg/djdijg8.h>
#include <fmt/core.h>
#include <openjpeg.h>

#include <algorithm>
#include <cstring>

#include "scene/error.h"

namespace raylume::dicom {
namespace {

static_assert(std::endian::native == std::endian::little, "samples are put together lowest byte first");

/// What a compressed stream says of itself.
struct CodedShape {
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    int samples = 0;
    int bits = 0;
};

void check_shape(const CodedShape& coded, const PixelFormat& format) {
    if (coded.columns == format.columns && coded.rows == format.rows && coded.samples == format.samples &&
        coded.bits > 0 && coded.bits <= format.bits_allocated) {
        return;
    }
    throw Error(fmt::format(
        "the compressed picture is {}x{} with {} samples of {} bits, but the header says {}x{} with {} of {}",
        coded.columns, coded.rows, coded.samples, coded.bits, format.columns, format.rows, format.samples,
        format.bits_allocated));
}

/// The JPEG decoders write whole bytes or words, which may be narrower than the header allocates.
void widen_in_place(std::span<std::byte> samples, int coded_bits, std::size_t wide) {
    const std::size_t narrow = coded_bits > 8 ? 2 : 1;
    if (narrow == wide) return;
    for (std::size_t i = samples.size() / wide; i-- > 0;) {
        std::memmove(&samples[i * wide], &samples[i * narrow], narrow);
        std::memset(&samples[i * wide + narrow], 0, wide - narrow);
    }
}

/// Each segment holds one byte of one sample of every pixel, highest byte first.
void decode_rle(std::span<std::byte> data, const PixelFormat& format, std::span<std::byte> out) {
    std::array<std::uint32_t, 16> header{};
    const std::size_t width = format.sample_bytes();
    const std::size_t segments = width * static_cast<std::size_t>(format.samples);
    std::memcpy(header.data(), data.data(), std::min(data.size(), sizeof header));
    if (header[0] != segments || segments >= header.size()) throw Error("the RLE header does not match the pixel type");

    DcmRLEDecoder decoder(format.pixels());
    for (std::size_t segment = 0; segment < segments; ++segment) {
        const std::size_t begin = header.at(segment + 1);
        const std::size_t end = segment + 1 < segments ? header.at(segment + 2) : data.size();
        if (begin >= end || end > data.size()) throw Error("the RLE data is damaged");
        decoder.clear();
        decoder.decompress(&data[begin], end - begin);  // Padding makes it complain, so its length is the test.
        if (decoder.size() != format.pixels()) throw Error("the RLE data is truncated");
        const auto* bytes = static_cast<const std::byte*>(decoder.getOutputBuffer());
        std::byte* target = &out[segment / width * width + (width - 1 - segment % width)];
        for (std::size_t i = 0; i < format.pixels(); ++i) target[i * segments] = bytes[i];
    }
}

CodedShape jpeg_shape(std::span<const std::byte> data) {
    const auto byte = [&](std::size_t at) { return std::to_integer<int>(data[at]); };
    const auto word = [&](std::size_t at) { return byte(at) * 256 + byte(at + 1); };
    for (std::size_t at = 2; at + 9 < data.size() && byte(at) == 0xFF;) {
        const int marker = byte(at + 1);
        const bool starts_frame = marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xCC;
        if (starts_frame) return {word(at + 7), word(at + 5), byte(at + 9), byte(at + 4)};
        at += marker == 0xFF ? 1 : 2 + static_cast<std::size_t>(word(at + 2));
    }
    throw Error("the JPEG data has no frame header");
}

PixelFormat decode_jpeg(std::span<std::byte> data, PixelFormat format, std::span<std::byte> out) {
    const CodedShape coded = jpeg_shape(data);
    check_shape(coded, format);
    const DJCodecParameter settings(ECC_lossyYCbCr, EDC_photometricInterpretation, EUC_never, EPC_colorByPixel);
    const bool ybr = format.colour == ColourModel::ybr;
    std::unique_ptr<DJDecoder> decoder;
    if (coded.bits > 12) {
        decoder = std::make_unique<DJDecompressIJG16Bit>(settings, ybr);
    } else if (coded.bits > 8) {
        decoder = std::make_unique<DJDecompressIJG12Bit>(settings, ybr);
    } else {
        decoder = std::make_unique<DJDecompressIJG8Bit>(settings, ybr);
    }
    OFCondition status = decoder->init();
    if (status.good()) {
        status =
            decoder->decode(reinterpret_cast<Uint8*>(data.data()), static_cast<Uint32>(data.size()),
                            reinterpret_cast<Uint8*>(out.data()), static_cast<Uint32>(out.size()), format.is_signed);
    }
    if (status.bad()) throw Error(fmt::format("the JPEG data is truncated or damaged ({})", status.text()));
    widen_in_place(out, coded.bits, format.sample_bytes());
    if (decoder->getDecompressedColorModel() == EPI_RGB) format.colour = ColourModel::rgb;
    return format;
}

PixelFormat decode_jpeg_ls(std::span<const std::byte> data, PixelFormat format, std::span<std::byte> out) {
    try {
        const charls::jpegls_decoder decoder(data.data(), data.size());
        const charls::frame_info& coded = decoder.frame_info();
        check_shape({coded.width, coded.height, coded.component_count, coded.bits_per_sample}, format);
        decoder.decode(out.data(), out.size());
        widen_in_place(out, coded.bits_per_sample, format.sample_bytes());
        format.planar = decoder.interleave_mode() == charls::interleave_mode::none;
        return format;
    } catch (const charls::jpegls_error& error) {
        throw Error(fmt::format("the JPEG-LS data is truncated or damaged ({})", error.what()));
    }
}

struct MemoryStream {
    std::span<const std::byte> data;
    std::size_t at = 0;

    static OPJ_SIZE_T read(void* out, OPJ_SIZE_T wanted, void* self) {
        auto& [data, at] = *static_cast<MemoryStream*>(self);
        if (at >= data.size()) return static_cast<OPJ_SIZE_T>(-1);
        const std::size_t count = std::min(wanted, data.size() - at);
        std::memcpy(out, &data[at], count);
        at += count;
        return count;
    }
    static OPJ_OFF_T skip(OPJ_OFF_T count, void* self) {
        static_cast<MemoryStream*>(self)->at += static_cast<std::size_t>(count);
        return count;
    }
    static OPJ_BOOL seek(OPJ_OFF_T to, void* self) {
        static_cast<MemoryStream*>(self)->at = static_cast<std::size_t>(to);
        return OPJ_TRUE;
    }
};

PixelFormat decode_jpeg_2000(std::span<const std::byte> data, PixelFormat format, std::span<std::byte> out) {
    MemoryStream source{data};
    const std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(opj_stream_create(1U << 16U, OPJ_TRUE),
                                                                              &opj_stream_destroy);
    // The standard asks for a bare code stream, which starts with FF; some writers store a whole JP2 file.
    const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
        opj_create_decompress(data.front() == std::byte{0xFF} ? OPJ_CODEC_J2K : OPJ_CODEC_JP2), &opj_destroy_codec);
    if (!stream || !codec) throw std::bad_alloc();
    opj_stream_set_user_data(stream.get(), &source, nullptr);
    opj_stream_set_user_data_length(stream.get(), data.size());
    opj_stream_set_read_function(stream.get(), &MemoryStream::read);
    opj_stream_set_skip_function(stream.get(), &MemoryStream::skip);
    opj_stream_set_seek_function(stream.get(), &MemoryStream::seek);
    opj_dparameters_t settings;
    opj_set_default_decoder_parameters(&settings);

    opj_image_t* header = nullptr;
    const bool has_header =
        opj_setup_decoder(codec.get(), &settings) != 0 && opj_read_header(stream.get(), codec.get(), &header) != 0;
    const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(header, &opj_image_destroy);
    if (!has_header) throw Error("the JPEG 2000 header is damaged");
    const auto check_components = [&] {
        for (const opj_image_comp_t& part : std::span(image->comps, image->numcomps)) {
            check_shape({part.w, part.h, static_cast<int>(image->numcomps), static_cast<int>(part.prec)}, format);
        }
    };
    check_components();
    if (opj_decode(codec.get(), stream.get(), image.get()) == 0 ||
        std::ranges::count(std::span(image->comps, image->numcomps), nullptr, &opj_image_comp_t::data) > 0) {
        throw Error("the JPEG 2000 data is truncated or damaged");
    }
    check_components();  // A JP2 palette adds some.

    const std::size_t width = format.sample_bytes();
    std::byte* target = out.data();
    for (const opj_image_comp_t& part : std::span(image->comps, image->numcomps)) {
        for (const std::int64_t value : std::span(part.data, format.pixels())) {
            std::memcpy(target, &value, width);
            target += width;
        }
    }
    format.planar = true;
    // Lossy coding can overshoot BitsStored, but never its own precision.
    format.bits_stored = static_cast<int>(image->comps[0].prec);
    format.high_bit = format.bits_stored - 1;
    return format;
}

}  // namespace

PixelFormat decode_frame(Codec codec, std::span<std::byte> data, const PixelFormat& format, std::span<std::byte> out) {
    if (data.empty()) throw Error("a frame has no compressed data");
    PixelFormat interleaved = format;
    interleaved.planar = false;
    if (codec == Codec::jpeg) return decode_jpeg(data, interleaved, out);
    if (codec == Codec::jpeg_ls) return decode_jpeg_ls(data, interleaved, out);
    if (codec == Codec::jpeg_2000) return decode_jpeg_2000(data, interleaved, out);
    decode_rle(data, format, out);
    return interleaved;
}

}  // namespace raylume::dicom
