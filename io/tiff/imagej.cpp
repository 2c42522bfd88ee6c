#include "io/tiff/imagej.h"

#include <cmath>
#include <cstring>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "io/imaging/calibration.h"

namespace raylume::tiff {
namespace {

template <typename Number>
std::vector<Number> numbers_in(std::span<const std::byte> bytes, std::endian order) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    const std::span<std::byte> raw = std::as_writable_bytes(std::span(numbers));
    std::ranges::copy(bytes.first(raw.size()), raw.begin());
    make_native(raw, sizeof(Number), order);
    return numbers;
}

}  // namespace

std::optional<ImageJHeader> ImageJHeader::read(const TiffFile& file) {
    const std::string description = file.description();
    if (!description.starts_with("ImageJ=") && !description.starts_with("SCIFIO=")) return std::nullopt;
    ImageJHeader header;
    for (const std::string_view line : header_text::split(description, "\r\n")) {
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) continue;
        header.values_.emplace(header_text::trim(line.substr(0, equals)), header_text::trim(line.substr(equals + 1)));
    }
    for (const std::size_t axis : {0U, 1U}) {
        const auto resolution = file.field<float>(axis == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION);
        if (resolution > 0) header.pixel_size_.at(axis) = 1.0 / resolution;
    }
    // Bio-Formats states the resolution by the centimetre, whatever the unit of the description.
    if (file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER) {
        for (std::optional<double>& size : header.pixel_size_) {
            if (size) *size *= unit_ratio("cm", header.text("unit"));
        }
    }
    header.read_display_settings(file);
    return header;
}

/// One tag lists the lengths of the blocks in another. The first block is "IJIJ", then pairs of a kind and a count.
void ImageJHeader::read_display_settings(const TiffFile& file) {
    constexpr ttag_t lengths_tag = 50838;
    constexpr ttag_t blocks_tag = 50839;
    constexpr std::uint32_t ranges_kind = 0x72616E67;   // "rang"
    constexpr std::uint32_t colours_kind = 0x6C757473;  // "luts"
    std::span<const std::byte> rest = file.private_field(blocks_tag, TIFF_BYTE);
    std::vector<std::span<const std::byte>> blocks;
    for (const auto length :
         numbers_in<std::uint32_t>(file.private_field(lengths_tag, TIFF_LONG), std::endian::native)) {
        if (length > rest.size()) return;
        blocks.push_back(rest.first(length));
        rest = rest.subspan(length);
    }
    if (blocks.empty() || blocks[0].empty()) return;
    const std::endian order = blocks[0][0] == std::byte{'I'} ? std::endian::big : std::endian::little;
    const std::vector<std::uint32_t> contents = numbers_in<std::uint32_t>(blocks[0], order);
    std::size_t next = 1;
    for (std::size_t entry = 1; entry + 1 < contents.size(); entry += 2) {
        for (std::uint32_t i = 0; i < contents[entry + 1] && next < blocks.size(); ++i) {
            const std::span<const std::byte> block = blocks[next++];
            if (contents[entry] == ranges_kind) ranges_ = numbers_in<double>(block, order);
            if (contents[entry] == colours_kind && block.size() == 768) {  // 256 reds, then greens, then blues.
                const auto brightest = [&](std::size_t part) {
                    return std::to_integer<int>(block[part * 256 + 255]) / 255.0;
                };
                colours_.emplace_back(brightest(0), brightest(1), brightest(2));
            }
        }
    }
}

std::string ImageJHeader::text(const std::string& key, const std::string& otherwise) const {
    const auto found = values_.find(key);
    return found == values_.end() ? otherwise : found->second;
}

std::optional<double> ImageJHeader::number(const std::string& key) const {
    const std::optional<double> value = header_text::to_real(text(key));
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<StorageOrder> ImageJHeader::page_axes() const {
    const auto count = [&](const std::string& key) { return header_text::integer(key, text(key, "1")); };
    const std::array counts{count("channels"), count("slices"), count("frames")};
    const std::int64_t product = checked_product(counts);
    const std::int64_t images = values_.contains("images") ? count("images") : product;
    if (images <= 1) return std::nullopt;
    if (images != product) return StorageOrder{{AxisRole::z, images}};
    return StorageOrder{{AxisRole::channel, counts[0]}, {AxisRole::z, counts[1]}, {AxisRole::frame, counts[2]}};
}

void ImageJHeader::describe(PlaneSet& set) const {
    VolumeInfo& info = set.info;
    const std::string unit = text("unit");
    const std::optional<double> depth = number("spacing");
    if (depth || (!unit.empty() && !unit.starts_with("pixel"))) {
        set.states_slice_step =
            calibrate(info, {Length{pixel_size_[0].value_or(1), unit}, Length{pixel_size_[1], text("yunit", unit)},
                             Length{depth ? std::optional(std::abs(*depth)) : depth, text("zunit", unit)}});
    }
    // Function 0 is a straight line, which is also how signed 16-bit values are kept.
    if (number("cf").value_or(0) == 0 && number("c0") && number("c1").value_or(0) != 0) {
        info.intercept = *number("c0");
        info.slope = *number("c1");
    }
    if (info.kind == VolumeKind::rgb) return;

    std::vector<double> ranges = ranges_;
    if (info.channels == 1 && number("min") && number("max")) ranges = {*number("min"), *number("max")};
    if (ranges.empty() && colours_.empty()) return;
    info.channel_info.resize(static_cast<std::size_t>(info.channels));
    for (std::size_t c = 0; c < info.channel_info.size(); ++c) {
        ChannelInfo& channel = info.channel_info[c];
        if (c < colours_.size() && colours_[c] != glm::dvec3(0)) channel.colour = colours_[c];
        if (2 * c + 1 >= ranges.size()) continue;
        const std::array window{ranges[2 * c] * info.slope + info.intercept,
                                ranges[2 * c + 1] * info.slope + info.intercept};
        if (window[0] < window[1] && std::isfinite(window[1] - window[0])) channel.window = window;
    }
}

}  // namespace raylume::tiff
