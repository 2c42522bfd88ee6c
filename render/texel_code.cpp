#include "render/texel_code.h"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "scene/error.h"

namespace raylume {
namespace {

using namespace conversion;

template <typename T>
std::span<T> as_span(std::span<std::byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <typename T>
std::span<const T> as_span(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

void fill_luminance(std::span<std::uint8_t> texels) {
    for (std::size_t at = 0; at < texels.size(); at += 4) {
        texels[at] = static_cast<std::uint8_t>(
            (2126 * texels[at + 1] + 7152 * texels[at + 2] + 722 * texels[at + 3] + 5000) / 10000);
    }
}

}  // namespace

std::size_t size_of(TexelFormat format) {
    constexpr std::array<std::size_t, 5> sizes{1, 2, 2, 4, 4};
    return sizes.at(static_cast<std::size_t>(format));
}

TexelFormat widest_format(VoxelType type, VolumeKind kind) {
    if (kind == VolumeKind::rgb) return TexelFormat::rgba8;
    if (size_of(type) == 1) return TexelFormat::unorm8;
    if (kind == VolumeKind::labels || (size_of(type) == 2 && is_integer(type))) return TexelFormat::unorm16;
    return type == VoxelType::float16 ? TexelFormat::float16 : TexelFormat::float32;
}

TexelCode TexelCode::plain(VoxelType type) {
    TexelCode code(type, widest_format(type, VolumeKind::scalar));
    code.keeps_bits_ = true;
    code.origin_ = type == VoxelType::int8 ? -128 : (type == VoxelType::int16 ? -32768 : 0);
    return code;
}

TexelCode TexelCode::stretched(VoxelType type, const Range& range) {
    TexelCode code(type, TexelFormat::unorm16);
    code.origin_ = range.least;
    code.gain_ = std::floor(65535 / std::max(static_cast<double>(range.greatest - range.least), 1.0));
    return code;
}

TexelCode TexelCode::narrowed(VoxelType type, const Range& range) {
    TexelCode code(type, TexelFormat::float32);
    if (range.least > range.greatest) return code;
    // Floats are densest near zero, so that stays put when it is in range; outliers then cost no precision.
    code.origin_ = std::clamp(0.0L, range.least, range.greatest);
    // A power of two, which is exact, leaves room on both sides of the values within a float's range.
    const long double span = range.greatest - range.least;
    code.gain_ = span > 0 ? std::ldexp(1.0, std::clamp(40 - std::ilogb(span), -1000, 1000)) : 1;
    return code;
}

TexelCode TexelCode::colours(VoxelType type, long double greatest) {
    TexelCode code(type, TexelFormat::rgba8);
    // Floats count as white at 1 unless they pass it. Wide integers seldom fill their type.
    if (type != VoxelType::uint8) code.gain_ = 255 / static_cast<double>(std::max(greatest, 1.0L));
    return code;
}

TexelCode TexelCode::ranks(VoxelType type, const std::set<long double>& labels, TexelFormat format) {
    TexelCode code(type, format);
    code.labels_.assign(labels.begin(), labels.end());
    return code;
}

std::optional<Range> TexelCode::room_to_stretch(VoxelType type, const Range& seen) {
    constexpr long double widest_that_shows_steps = 512;
    const long double span = seen.greatest - seen.least;
    if (size_of(type) != 2 || !is_integer(type) || span > widest_that_shows_steps) return std::nullopt;
    const long double lowest = plain(type).origin_;
    return Range{std::max(seen.least - span - 64, lowest), std::min(seen.greatest + 3 * span + 256, lowest + 65535)};
}

void TexelCode::convert(std::span<const std::byte> stored, int colour, std::byte* texels) const {
    const std::span out(texels, stored.size() / size_of(type_) * size_of(format_));
    if (keeps_bits_) {
        if (stored.data() != texels) std::memcpy(texels, stored.data(), stored.size());
        if (type_ == VoxelType::int8) flip_signs(as_span<std::uint8_t>(out));
        if (type_ == VoxelType::int16) flip_signs(as_span<std::uint16_t>(out));
        return;
    }
    visit_type(type_, [&]<typename Stored>(Stored) {
        const std::span<const Stored> values = as_span<Stored>(stored);
        if (format_ == TexelFormat::rgba8) {
            fill_colour_channel(values, gain_, as_span<std::uint8_t>(out).data() + 1 + colour);
            if (colour == 2) fill_luminance(as_span<std::uint8_t>(out));
        } else if (format_ == TexelFormat::unorm8) {
            rank_labels(values, labels_, as_span<std::uint8_t>(out));
        } else if (!labels_.empty()) {
            rank_labels(values, labels_, as_span<std::uint16_t>(out));
        } else if (format_ == TexelFormat::unorm16) {
            narrow(values, origin_, gain_, as_span<std::uint16_t>(out));
        } else {
            narrow(values, origin_, gain_, as_span<float>(out));
        }
    });
}

TexelMeaning TexelCode::meaning(const VolumeInfo& info) const {
    const double full = is_float(format_) ? 1 : (format_ == TexelFormat::unorm16 ? 65535 : 255);
    TexelMeaning meaning{.scale = info.slope * full / gain_,
                         .offset = static_cast<double>(info.slope * origin_ + info.intercept),
                         .least = std::numeric_limits<double>::infinity(),
                         .greatest = -std::numeric_limits<double>::infinity(),
                         .coloured = format_ == TexelFormat::rgba8};
    for (const long double label : labels_) {
        meaning.labels.push_back(static_cast<double>(label * info.slope + info.intercept));
    }
    return meaning;
}

Range clean_texels(TexelFormat format, std::span<std::byte> texels) {
    switch (format) {
        case TexelFormat::unorm8:
            return unorm_range<std::uint8_t>(as_span<std::uint8_t>(texels));
        case TexelFormat::unorm16:
            return unorm_range<std::uint16_t>(as_span<std::uint16_t>(texels));
        case TexelFormat::float16:
            return clean_floats<Half, std::int16_t>(as_span<std::int16_t>(texels), 0x7C00);
        case TexelFormat::float32:
            return clean_floats<float, std::int32_t>(as_span<std::int32_t>(texels), 0x7F800000);
        case TexelFormat::rgba8:
            break;
    }
    return {0, 1};
}

Range stored_range(VoxelType type, std::span<const std::byte> stored) {
    return visit_type(type, [&]<typename Stored>(Stored) { return finite_range(as_span<Stored>(stored)); });
}

std::set<long double> stored_labels(VoxelType type, std::span<const std::byte> stored) {
    std::set<long double> found;
    visit_type(type, [&]<typename Stored>(Stored) {
        const std::span<const Stored> values = as_span<Stored>(stored);
        for (std::size_t i = 0; i < values.size() && found.size() <= most_labels; ++i) {
            const auto value = as_number(values[i]);
            if (i > 0 && value == as_number(values[i - 1])) continue;
            found.insert(std::isfinite(static_cast<double>(value)) ? static_cast<long double>(value) : 0);
        }
    });
    return found;
}

void check_label_count(std::size_t count, const std::filesystem::path& path) {
    if (count <= most_labels) return;
    throw FileError(path, fmt::format("a label map may have {} different values, and this has more; "
                                      "draw it with \"kind\": \"scalar\"",
                                      most_labels));
}

}  // namespace raylume
