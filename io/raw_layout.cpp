#include "io/raw_layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "scene/error.h"

namespace raylume {
namespace {
using namespace header_text;

constexpr std::string_view digits = "0123456789";

std::optional<Extent> extent_of(const std::vector<std::string_view>& words) {
    Extent size{};
    if (words.size() != size.size()) return std::nullopt;
    std::ranges::transform(words, size.begin(),
                           [](std::string_view word) { return to_integer(trim(word)).value_or(0); });
    return std::ranges::min(size) > 0 ? std::optional(size) : std::nullopt;
}

/// Finds three numbers joined by x, as in "ball30x30x30".
std::optional<Extent> extent_within(std::string_view word) {
    for (const std::string_view run : split(word, "abcdefghijklmnopqrstuvwyz")) {
        if (const auto size = extent_of(split(run, "x"))) return size;
    }
    return std::nullopt;
}

std::optional<VoxelType> type_in_name(std::string_view word) {
    using enum VoxelType;
    constexpr std::pair<std::string_view, VoxelType> aliases[] = {
        {"uchar", uint8},   {"ubyte", uint8},   {"8bit", uint8},  {"u8", uint8},    {"i8", int8},
        {"ushort", uint16}, {"u16", uint16},    {"short", int16}, {"i16", int16},   {"u32", uint32},
        {"i32", int32},     {"half", float16},  {"f16", float16}, {"f32", float32}, {"f64", float64},
        {"float", float32}, {"double", float64}};
    const auto* const alias = std::ranges::find(aliases, word, [](const auto& pair) { return pair.first; });
    return alias != std::end(aliases) ? alias->second : voxel_type_named(word);
}

}  // namespace

RawLayout parse_raw_layout(std::string_view text) {
    const auto refuse = [&](std::string_view cause) {
        return Error(fmt::format("{} is not a raw layout: {}", quote(text), cause));
    };
    const std::string lowered = lower(text);
    const std::vector<std::string_view> parts = split(lowered, ":");
    if (parts.size() < 2 || parts.size() > 3) throw refuse("write WxHxD:TYPE[:le|be], such as 256x256x128:uint16");
    const auto size = extent_of(split(parts[0], "x"));
    if (!size) throw refuse("the size must be three whole numbers above zero, such as 256x256x128");
    const auto type = voxel_type_named(trim(parts[1]));
    if (!type) {
        throw refuse(
            "the type must be one of uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64");
    }
    const std::string_view order = parts.size() == 3 ? trim(parts[2]) : "le";
    if (order != "le" && order != "be") throw refuse("the byte order must be le or be");
    return {*size, *type, order == "be" ? std::endian::big : std::endian::little};
}

std::string format_raw_layout(const RawLayout& layout) {
    return fmt::format("{}x{}x{}:{}{}", layout.size[0], layout.size[1], layout.size[2], name_of(layout.type),
                       layout.byte_order == std::endian::big ? ":be" : "");
}

std::optional<std::uint64_t> raw_file_size(const RawLayout& layout) {
    try {
        return checked_byte_count({.type = layout.type, .size = layout.size});
    } catch (const Error&) {
        return std::nullopt;
    }
}

RawNameHints raw_name_hints(const std::filesystem::path& path) {
    const std::string name = lower(path.filename().string());
    RawNameHints hints;
    for (std::string_view word : split(name, "_-.,=()[] ")) {
        if (const auto size = extent_within(word)) hints.size = size;
        // The byte order stands alone or follows the type's digits, as in "uint16be".
        const std::size_t last_digit = word.find_last_of(digits);
        const std::string_view tail = word.substr(last_digit + 1);
        const bool big = tail == "be" || tail == "msb" || tail == "bigendian";
        if (big && hints.type) hints.byte_order = std::endian::big;
        if (big || tail == "le") word.remove_suffix(tail.size());
        if (const auto type = type_in_name(word)) {
            hints.type = type;
            if (big) hints.byte_order = std::endian::big;
        }
    }
    return hints;
}

}  // namespace raylume
