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

/// Takes three numbers joined by x, as in "ball30x30x30uint8", off `word`, with all before them.
std::optional<Extent> take_extent(std::string_view& word) {
    for (const std::string_view run : split(word, "abcdefghijklmnopqrstuvwyz")) {
        if (const auto size = extent_of(split(run, "x"))) {
            word.remove_prefix(static_cast<std::size_t>(run.data() - word.data()) + run.size());
            return size;
        }
    }
    return std::nullopt;
}

double rough_voxel_count(const Extent& size) {
    return static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
}

/// `before` is the previous word, which may be "signed" or "unsigned".
std::optional<VoxelType> type_in_name(std::string_view before, std::string_view word) {
    using enum VoxelType;
    constexpr std::pair<VoxelType, std::string_view> spellings[] = {
        {uint8, "uchar,ubyte,u8,8bit,unsigned char,unsigned byte"},
        {int8, "i8,signed char,signed byte,signed 8bit"},
        {uint16, "ushort,u16,16bit,unsigned short,unsigned int16"},
        {int16, "short,i16,signed 16bit"},
        {uint32, "u32,unsigned int,unsigned int32"},
        {int32, "i32,signed int"},
        {float16, "half,f16"},
        {float32, "float,f32"},
        {float64, "double,f64"}};
    for (const std::string& wanted : {fmt::format("{} {}", before, word), std::string(word)}) {
        for (const auto& [type, names] : spellings) {
            if (std::ranges::count(split(names, ","), wanted) > 0) return type;
        }
    }
    return voxel_type_named(word);
}

/// How surely a word names the type: "half" and "short" are also plain English, and "16bit" leaves the sign open.
int certainty_of(std::string_view word) {
    if (word == "half") return 0;
    if (word.ends_with("bit")) return 1;
    return word == "short" || word == "double" ? 2 : 3;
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
    std::string name = lower(path.filename().string());
    constexpr std::string_view times = "×";
    for (std::size_t at = name.find(times); at != std::string::npos; at = name.find(times, at)) {
        name.erase(at, times.size() - 1)[at] = 'x';
    }
    RawNameHints hints;
    int certainty = 0;
    std::string_view before;
    for (std::string_view word : split(name, "_-.,=()[] ")) {
        // Of two such triples, the smaller is the spacing.
        if (const auto size = take_extent(word);
            size && (!hints.size || rough_voxel_count(*size) >= rough_voxel_count(*hints.size))) {
            hints.size = size;
        }
        // The byte order stands alone or follows the type's digits, as in "uint16be".
        const std::size_t last_digit = word.find_last_of(digits);
        const std::string_view tail = word.substr(last_digit + 1);
        const bool big = tail == "be" || tail == "msb" || tail == "bigendian";
        if (big && hints.type) hints.byte_order = std::endian::big;
        if (big || tail == "le") word.remove_suffix(tail.size());
        if (const auto type = type_in_name(before, word); type && certainty_of(word) >= certainty) {
            certainty = certainty_of(word);
            hints.type = type;
            if (big) hints.byte_order = std::endian::big;
        }
        before = word;
    }
    return hints;
}

}  // namespace raylume
