#include "io/dicom/frame_reader.h"

#include <algorithm>
#include <cmath>

#include "io/bulk/byte_order.h"
#include "io/bulk/input_file.h"
#include "io/bulk/storage_order.h"
#include "io/dicom/codecs.h"
#include "scene/error.h"

namespace raylume::dicom {
namespace {

using Planes = std::array<std::span<std::byte>, 3>;

template <typename Value>
std::span<Value> as(std::span<std::byte> bytes) {
    return {reinterpret_cast<Value*>(bytes.data()), bytes.size() / sizeof(Value)};
}

VoxelType sample_type(const PixelFormat& format) {
    using enum VoxelType;
    if (format.is_float) return format.bits_allocated == 32 ? float32 : float64;
    const auto width = static_cast<std::size_t>(std::countr_zero(format.sample_bytes()));
    return (format.is_signed ? std::array{int8, int16, int32, int64} : std::array{uint8, uint16, uint32, uint64})
        .at(width);
}

/// The bits around those stored may hold overlays or nothing in particular, and the sign is not extended into them.
void keep_stored_bits(std::span<std::byte> samples, const PixelFormat& format) {
    if (format.bits_stored == format.bits_allocated) return;
    const int above = format.bits_allocated - 1 - format.high_bit;
    const int unused = format.bits_allocated - format.bits_stored;
    visit_type(sample_type(format), [&]<typename Sample>(Sample) {
        if constexpr (std::is_integral_v<Sample>) {
            for (Sample& sample : as<Sample>(samples)) {
                sample = static_cast<Sample>(static_cast<Sample>(sample << above) >> unused);
            }
        }
    });
}

template <typename Visitor>
void for_each_value(std::span<std::byte> samples, const PixelFormat& format, Visitor visit) {
    visit_type(sample_type(format), [&]<typename Sample>(Sample) {
        std::size_t i = 0;
        for (const Sample sample : as<Sample>(samples)) visit(i++, static_cast<double>(sample));
    });
}

template <typename Real>
void write_rescaled(std::span<std::byte> samples, const PixelFormat& format, const Frame& frame, std::span<Real> out) {
    for_each_value(samples, format,
                   [out, slope = frame.slope, intercept = frame.intercept](std::size_t i, double value) {
                       out[i] = static_cast<Real>(value * slope + intercept);
                   });
}

void look_up_colours(std::span<std::byte> samples, const PixelFormat& format, const Palette& palette,
                     const Planes& out) {
    const auto last = static_cast<std::int64_t>(palette.colours.size()) - 1;
    for_each_value(samples, format, [&](std::size_t i, double value) {
        const std::int64_t entry = std::clamp(static_cast<std::int64_t>(value) - palette.first_value, {}, last);
        const auto& colour = palette.colours[static_cast<std::size_t>(entry)];
        for (std::size_t part = 0; part < 3; ++part) out[part][i] = std::byte{colour[part]};
    });
}

void separate_colours(std::span<const std::byte> samples, const PixelFormat& format, const Planes& out) {
    if (format.colour == ColourModel::ybr_422) {  // Two pixels are Y Y Cb Cr.
        for (std::size_t i = 0; i < format.pixels(); ++i) {
            const std::byte* pair = &samples[i / 2 * 4];
            out[0][i] = pair[i % 2];
            out[1][i] = pair[2];
            out[2][i] = pair[3];
        }
        return;
    }
    for (std::size_t part = 0; part < 3; ++part) {
        const std::size_t first = part * (format.planar ? out[part].size() : format.sample_bytes());
        gather_values(&samples[first], format.planar ? 1 : 3, format.columns * format.rows, format.sample_bytes(),
                      out[part].data());
    }
}

/// Full-range ITU-R BT.601.
void ybr_to_rgb(const Planes& planes) {
    const auto to_byte = [](float value) {
        return static_cast<std::byte>(std::lrint(std::clamp(value, 0.0F, 255.0F)));
    };
    for (std::size_t i = 0; i < planes[0].size(); ++i) {
        const auto part = [&](std::size_t plane) { return static_cast<float>(std::to_integer<int>(planes[plane][i])); };
        const float luma = part(0);
        const float blue = part(1) - 128;
        const float red = part(2) - 128;
        planes[0][i] = to_byte(luma + 1.402F * red);
        planes[1][i] = to_byte(luma - 0.344136F * blue - 0.714136F * red);
        planes[2][i] = to_byte(luma + 1.772F * blue);
    }
}

}  // namespace

VoxelType stored_type(const PixelFormat& format) {
    return format.colour == ColourModel::palette ? VoxelType::uint8 : sample_type(format);
}

void FrameReader::read_uncompressed(std::uint64_t offset, std::span<std::byte> out) {
    const std::uint64_t start = instance_.data_offset + offset;
    if (instance_.codec == Codec::deflated) {
        if (!inflating_) inflating_ = std::make_unique<DatasetFile>(instance_.path);
        if (!inflating_->skip(start - inflating_->offset()) || !inflating_->read(out)) {
            throw Error("the deflated pixel data is truncated or damaged");
        }
    } else if (instance_.bytes_in_words && instance_.byte_order == std::endian::big) {
        const std::size_t lead = offset % 2;  // A frame of an odd size ends in the middle of a word.
        std::vector<std::byte> words((lead + out.size() + 1) / 2 * 2);
        InputFile(instance_.path).read(start - lead, words);
        make_native(words, 2, std::endian::big);
        std::copy_n(&words[lead], out.size(), out.begin());
    } else {
        InputFile(instance_.path).read(start, out);
        make_native(out, instance_.format.sample_bytes(), instance_.byte_order);
    }
}

PixelFormat FrameReader::read_samples(std::size_t index, std::span<std::byte> out) {
    const std::vector<ByteRange>& fragments = instance_.frames[index].fragments;
    if (fragments.empty()) {
        read_uncompressed(index * out.size(), out);
        return instance_.format;
    }
    const InputFile file(instance_.path);
    std::vector<std::byte> data;
    for (const auto& [offset, size] : fragments) {
        data.resize(data.size() + size);
        file.read(offset, std::span(data).last(size));
    }
    return decode_frame(instance_.codec, data, instance_.format, out);
}

void FrameReader::read(std::size_t index, bool rescale, VoxelType type, std::span<std::byte* const> channels) {
    Planes planes;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        planes.at(channel) = {channels[channel], instance_.format.pixels() * size_of(type)};
    }
    const bool in_place = channels.size() == 1 && !rescale;
    const std::size_t frame_bytes = instance_.format.frame_bytes();
    const auto staging = std::make_unique_for_overwrite<std::byte[]>(in_place ? 0 : frame_bytes);
    const std::span<std::byte> samples = in_place ? planes[0] : std::span(staging.get(), frame_bytes);

    const PixelFormat format = read_samples(index, samples);
    keep_stored_bits(samples, format);
    if (in_place) return;
    if (format.colour == ColourModel::palette) {
        look_up_colours(samples, format, instance_.palette, planes);
    } else if (format.samples == 3) {
        separate_colours(samples, format, planes);
        if (format.colour != ColourModel::rgb) ybr_to_rgb(planes);
    } else if (type == VoxelType::float32) {
        write_rescaled(samples, format, instance_.frames[index], as<float>(planes[0]));
    } else {
        write_rescaled(samples, format, instance_.frames[index], as<double>(planes[0]));
    }
}

}  // namespace raylume::dicom
