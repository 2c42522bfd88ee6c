#include "io/zarr/array_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"

namespace raylume::zarr {
namespace {

/// The array's axes as a transposed block has them, slowest first.
using AxisOrder = std::vector<std::size_t>;

Indices strides_in_order(const Indices& shape, const AxisOrder& order) {
    checked_product(shape);
    Indices strides(shape.size());
    std::int64_t stride = 1;
    for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
        strides[*axis] = stride;
        stride *= shape[*axis];
    }
    return strides;
}

AxisOrder natural_axis_order(std::size_t axes) {
    AxisOrder order(axes);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

Indices chunk_sizes(const JsonField& list, std::size_t axes) {
    Indices sizes = sizes_of(list);
    if (sizes.size() != axes || std::ranges::count(sizes, 0) > 0) list.expected(fmt::format("{} sizes above 0", axes));
    return sizes;
}

[[noreturn]] void refuse_codec(const JsonField& name) {
    name.fail(fmt::format("names an unsupported codec, {}", header_text::quote(name.text())));
}

Compressor compressor_named(const JsonField& field) {
    std::string name = field.text();
    if (name.starts_with("numcodecs.")) name.erase(0, name.find('.') + 1);
    if (name == "gzip" || name == "zlib") return Compressor::deflate;
    if (name == "blosc") return Compressor::blosc;
    if (name == "zstd") return Compressor::zstd;
    refuse_codec(field);
}

VoxelType type_named(const JsonField& field, const std::string& name) {
    if (const std::optional<VoxelType> type = voxel_type_named(name.starts_with("bool") ? "uint8" : name)) return *type;
    field.expected("a type of integer or real number");
}

void read_fill_value(const std::optional<JsonField>& field, ArrayLayout& layout) {
    if (!field) return;
    const nlohmann::json& value = field->value();
    const auto keep = [&](auto number) { std::memcpy(layout.fill.data(), &number, sizeof number); };
    const std::string text = value.is_string() ? field->text() : "";
    visit_type(layout.type, [&]<typename Voxel>(Voxel) {
        if (text.starts_with("0x")) {
            std::uint64_t bits = 0;
            std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
            keep(bits);
        } else if constexpr (std::is_integral_v<Voxel>) {
            if (value.is_boolean()) return keep(static_cast<Voxel>(field->boolean()));
            keep(static_cast<Voxel>(value.is_number_integer()
                                        ? value.get<std::int64_t>()
                                        : static_cast<std::int64_t>(field->number(-0x1p62, 0x1p62))));
        } else {
            const double real = text.empty() ? field->number() : header_text::real("fill_value", text);
            if constexpr (std::is_same_v<Voxel, Half>) {
                keep(glm::packHalf1x16(static_cast<float>(real)));
            } else {
                keep(static_cast<Voxel>(real));
            }
        }
    });
}

void read_version_2(const JsonField& array, ArrayLayout& layout) {
    const JsonField dtype = array.at("dtype");
    const std::string code = dtype.text() + "  ";  // Such as "<u2".
    const char* kind = code[1] == 'u'   ? "uint"
                       : code[1] == 'i' ? "int"
                       : code[1] == 'f' ? "float"
                       : code[1] == 'b' ? "bool"
                                        : "";
    layout.type = type_named(dtype, fmt::format("{}{}", kind, code.size() == 5 ? (code[2] - '0') * 8 : 0));
    layout.coding.byte_order = code[0] == '>' ? std::endian::big : std::endian::little;
    if (const auto compressor = array.find("compressor"))
        layout.coding.compressor = compressor_named(compressor->at("id"));
    for (const JsonField& filter : items_of(array.find("filters"))) refuse_codec(filter.at("id"));

    layout.chunk_shape = chunk_sizes(array.at("chunks"), layout.shape.size());
    AxisOrder order = natural_axis_order(layout.shape.size());
    if (text_of(array, "order") == "F") std::ranges::reverse(order);
    layout.strides = strides_in_order(layout.chunk_shape, order);

    layout.separator = text_of(array, "dimension_separator");
    // Before the key existed, OME-Zarr 0.2 already nested its chunks in folders.
    if (layout.separator.empty()) {
        // The first chunk or folder of chunks tells, so a store of millions is not listed.
        const std::filesystem::directory_iterator entries(layout.folder);
        const auto first = std::find_if(begin(entries), end(entries), [](const auto& entry) {
            const std::string name = entry.path().filename().string();
            if (name.find_first_not_of("0123456789.") != std::string::npos || name.front() == '.') return false;
            return header_text::to_integer(name).has_value() == entry.is_directory();
        });
        const bool nested = first != end(entries) && first->is_directory();
        layout.separator = nested ? '/' : '.';
    }
}

void transpose(const JsonField& permutation, AxisOrder& order) {
    AxisOrder moved;
    for (const JsonField& axis : permutation.tuple(order.size(), "a list of all axes")) {
        moved.push_back(order[axis.whole(order.size() - 1)]);
    }
    if (!std::ranges::is_permutation(moved, order)) permutation.expected("a list of all axes");
    order = moved;
}

/// Follows a list of codecs. Returns the settings of the sharding codec, if it comes to one.
std::optional<JsonField> read_codecs(const JsonField& codecs, AxisOrder& order, Coding& coding) {
    std::optional<JsonField> sharding;
    for (const JsonField& codec : items_of(codecs)) {
        const bool bare = codec.value().is_string();
        const JsonField name_field = bare ? codec : codec.at("name");
        const std::optional<JsonField> settings = bare ? std::nullopt : codec.find("configuration");
        const std::string name = name_field.text();
        if (sharding) codec.fail("codes whole shards, which is not supported");
        if (name == "transpose") {
            transpose(codec.at("configuration").at("order"), order);
        } else if (name == "sharding_indexed") {
            sharding = codec.at("configuration");
        } else if (name == "bytes") {
            if (settings && text_of(*settings, "endian") == "big") coding.byte_order = std::endian::big;
        } else if (name == "crc32c") {
            ++(coding.compressor == Compressor::none ? coding.inner_checksums : coding.outer_checksums);
        } else {
            const Compressor compressor = compressor_named(name_field);
            if (coding.compressor != Compressor::none) codec.fail("is a second compressor, which is not supported");
            coding.compressor = compressor;
        }
    }
    return sharding;
}

/// The settings count axes in the order that earlier transposes have left.
void read_sharding(const JsonField& settings, AxisOrder& order, ArrayLayout& layout) {
    Sharding& sharding = layout.sharding.emplace();
    sharding.chunks_per_shard.resize(order.size());
    const Indices inner = chunk_sizes(settings.at("chunk_shape"), order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        std::int64_t& size = layout.chunk_shape[order[i]];
        if (size % inner[i] != 0) settings.at("chunk_shape").fail("does not divide the shard");
        sharding.chunks_per_shard[order[i]] = size / inner[i];
        size = inner[i];
    }
    sharding.index_strides = strides_in_order(sharding.chunks_per_shard, order);
    sharding.index_at_start = text_of(settings, "index_location") == "start";

    const JsonField index_codecs = settings.at("index_codecs");
    AxisOrder index_order = natural_axis_order(order.size() + 1);
    if (read_codecs(index_codecs, index_order, sharding.index_coding) || !std::ranges::is_sorted(index_order) ||
        sharding.index_coding.compressor != Compressor::none) {
        index_codecs.fail("may hold only 'bytes' and 'crc32c'");
    }
    if (read_codecs(settings.at("codecs"), order, layout.coding)) settings.fail("nests shards, which is not supported");
}

void read_version_3(const JsonField& array, ArrayLayout& layout) {
    layout.type = type_named(array.at("data_type"), array.at("data_type").text());
    const JsonField grid = array.at("chunk_grid");
    if (text_of(grid, "name") != "regular") grid.at("name").expected("\"regular\"");
    for (const JsonField& transformer : items_of(array.find("storage_transformers")))
        transformer.fail("is not supported");
    layout.chunk_shape = chunk_sizes(grid.at("configuration").at("chunk_shape"), layout.shape.size());
    AxisOrder order = natural_axis_order(layout.shape.size());
    if (const auto sharding = read_codecs(array.at("codecs"), order, layout.coding))
        read_sharding(*sharding, order, layout);
    layout.strides = strides_in_order(layout.chunk_shape, order);

    const JsonField keys = array.at("chunk_key_encoding");
    constexpr std::array<std::string_view, 2> encodings{"default", "v2"};
    const bool as_version_2 = keys.at("name").choice(encodings) == 1;
    layout.separator = as_version_2 ? '.' : '/';
    if (const auto settings = keys.find("configuration"))
        layout.separator = text_of(*settings, "separator", layout.separator);
    if (!as_version_2) layout.key_prefix = 'c' + layout.separator;
}

}  // namespace

Indices row_major_strides(const Indices& shape) { return strides_in_order(shape, natural_axis_order(shape.size())); }

ArrayLayout read_array_layout(const Node& array) {
    const JsonField metadata = *array.array();
    ArrayLayout layout{.folder = array.folder(), .shape = sizes_of(metadata.at("shape"))};
    (metadata.find("dtype") ? read_version_2 : read_version_3)(metadata, layout);
    read_fill_value(metadata.find("fill_value"), layout);
    return layout;
}

}  // namespace raylume::zarr
