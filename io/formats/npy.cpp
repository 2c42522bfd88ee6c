#include "io/formats/npy.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/bulk/byte_order.h"
#include "io/bulk/header_text.h"
#include "io/bulk/placement.h"
#include "io/bulk/stored_voxels.h"

namespace raylume {
namespace {
using namespace header_text;

constexpr std::string_view magic = "\x93NUMPY";

/// What follows a key in the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos) throw Error(fmt::format("the header is truncated, or has no '{}'", key));
    return trim(header.substr(colon + 1));
}

/// Sets the type and the byte order from a description such as '<f4', and returns the numbers in each element.
std::int64_t read_type(std::string_view header, VolumeInfo& info, StoredVoxels& stored) {
    const std::string_view value = after_key(header, "descr");
    if (value.starts_with('[')) throw Error("the array holds records, not plain numbers");
    const std::string_view description = value.substr(0, value.find_first_of(",}"));
    const std::vector<std::string_view> code = split(description, "'\"<>|= ");
    constexpr std::array<std::string_view, 11> codes{"u1 b1", "i1", "u2", "i2",    "u4",    "i4",
                                                     "u8",    "i8", "f2", "f4 c8", "f8 c16"};
    for (std::size_t i = 0; code.size() == 1 && i < codes.size(); ++i) {
        if (std::ranges::count(split(codes.at(i)), code[0]) == 0) continue;
        info.type = static_cast<VoxelType>(i);
        if (description.find('>') != std::string_view::npos) stored.byte_order = std::endian::big;
        return code[0].starts_with('c') ? 2 : 1;
    }
    throw Error(fmt::format("the array's type {} is not supported", quote(code.empty() ? "" : code[0])));
}

std::vector<std::int64_t> shape_of(std::string_view header) {
    const std::string_view value = after_key(header, "shape");
    std::vector<std::int64_t> shape;
    for (const std::string_view size : split(value.substr(0, value.find(')')), "(, L"))
        shape.push_back(integer("shape", size));
    if (shape.empty() || shape.size() > 5)
        throw Error(fmt::format("the array has {} axes, but must have 1 to 5", shape.size()));
    return shape;
}

/// A letter for each axis, slowest first. An array does not say, so a short axis is taken for channels.
std::string_view axis_letters(const std::vector<std::int64_t>& shape) {
    constexpr std::int64_t few = 4;
    if (shape.size() <= 3) return std::string_view("zyx").substr(3 - shape.size());
    if (shape.size() == 5) return shape.back() <= few ? "tzyxc" : "tczyx";
    return shape.back() <= few ? "zyxc" : shape.front() <= few ? "czyx" : "tzyx";
}

}  // namespace

bool is_npy(const Probe& probe) { return probe.inflated_head.starts_with(magic); }

std::shared_ptr<const VoxelSource> open_npy(const Probe& probe, const OpenOptions& /*options*/, Progress& progress) {
    const std::string_view head = probe.inflated_head;
    probe.throw_if_undecodable();
    if (!is_npy(probe) || head.size() < 12) throw Error("not a NumPy array, or truncated: it lacks the .npy header");
    const bool version_one = head[magic.size()] == 1;
    const std::size_t start = version_one ? 10 : 12;
    const std::size_t length = version_one ? number_at<std::uint16_t>(head, 8, std::endian::little)
                                           : number_at<std::uint32_t>(head, 8, std::endian::little);
    const std::string_view header = head.substr(start, length);

    VolumeInfo info{.format = "npy", .spacing_known = false};
    StoredVoxels stored{
        .files = {{probe.path}}, .encoding = probe.gzipped ? Encoding::deflate : Encoding::raw, .skip = start + length};
    const std::int64_t parts = read_type(header, info, stored);
    const std::vector<std::int64_t> shape = shape_of(header);
    const std::string_view letters = axis_letters(shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        stored.order.push_back({static_cast<AxisRole>(std::string_view("xyzct").find(letters[axis])), shape[axis]});
    }
    if (!after_key(header, "fortran_order").starts_with("True")) std::ranges::reverse(stored.order);
    stored.order.insert(stored.order.begin(), {AxisRole::channel, parts});
    set_sizes(info, stored.order);

    if (letters.ends_with('c') && looks_like_rgb(info)) info.kind = VolumeKind::rgb;
    if (parts == 2 && info.channels == 2) info.channel_info = {{.name = "real"}, {.name = "imaginary"}};
    if (shape.size() > 3) {
        info.notes.push_back(
            fmt::format("The shape ({}) is read as ({})", fmt::join(shape, ", "), fmt::join(letters, ", ")));
    }
    return open_stored_voxels(std::move(info), std::move(stored), progress);
}

}  // namespace raylume
