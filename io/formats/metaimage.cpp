#include "io/formats/metaimage.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/bulk/data_files.h"
#include "io/bulk/header_text.h"
#include "io/bulk/placement.h"
#include "io/bulk/stored_voxels.h"
#include "io/bulk/text_reader.h"

namespace raylume {
namespace {
using namespace header_text;

constexpr std::int64_t most_metaimage_axes = 10;

/// The "Key = value" lines up to ElementDataFile, which is always the last.
class Fields {
public:
    explicit Fields(TextReader& text) {
        while (!find("ElementDataFile")) {
            const auto line = text.line();
            if (!line) throw Error("not MetaImage, or truncated: the header has no 'ElementDataFile'");
            const std::size_t equals = line->find_first_of("=:");
            if (equals != std::string_view::npos)
                values_[lower(trim(line->substr(0, equals)))] = trim(line->substr(equals + 1));
        }
    }

    [[nodiscard]] std::optional<std::string_view> find(std::string_view key) const {
        const auto found = values_.find(lower(key));
        return found == values_.end() ? std::nullopt : std::optional<std::string_view>(found->second);
    }

    [[nodiscard]] std::string_view required(std::string_view key) const {
        if (const auto text = find(key)) return *text;
        throw Error(fmt::format("the header has no '{}' before 'ElementDataFile'", key));
    }

    [[nodiscard]] std::int64_t whole_number(std::string_view key, std::int64_t otherwise) const {
        const auto text = find(key);
        return text ? integer(key, *text) : otherwise;
    }

    [[nodiscard]] bool flag(std::string_view key, bool otherwise) const {
        const std::string text = lower(find(key).value_or(""));
        return text.empty() ? otherwise : text[0] == 't' || text[0] == '1';
    }

    /// The numbers under the first of these synonyms that is present; empty if none is.
    [[nodiscard]] std::vector<double> numbers(std::initializer_list<std::string_view> keys, std::size_t count) const {
        for (const std::string_view key : keys) {
            if (const auto text = find(key)) return reals(key, *text, count);
        }
        return {};
    }

private:
    std::map<std::string, std::string> values_;
};

VoxelType type_of(const Fields& fields) {
    // In the order of VoxelType. A long has four bytes.
    constexpr std::array<std::string_view, 11> names{
        "uchar", "char", "ushort", "short", "uint ulong", "int long", "ulong_long", "long_long", "", "float", "double"};
    std::string name = lower(fields.required("ElementType"));
    if (name.starts_with("met_")) name.erase(0, 4);
    if (name.ends_with("_array")) name.resize(name.size() - 6);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (std::ranges::count(split(names.at(i)), name) > 0) return static_cast<VoxelType>(i);
    }
    throw Error(
        fmt::format("'ElementType' is {}, which is not a type of number", quote(fields.required("ElementType"))));
}

StorageOrder order_of(const Fields& fields) {
    const std::int64_t axes = integer("NDims", fields.required("NDims"));
    if (axes < 1 || axes > most_metaimage_axes)
        throw Error(fmt::format("'NDims' is {}, but must be 1 to {}", axes, most_metaimage_axes));
    StorageOrder order{{AxisRole::channel, fields.whole_number("ElementNumberOfChannels", 1)}};
    for (const std::int64_t size : integers("DimSize", fields.required("DimSize"), static_cast<std::size_t>(axes))) {
        order.push_back({order.size() > 3 ? AxisRole::frame : static_cast<AxisRole>(order.size() - 1), size});
    }
    return order;
}

void place(const Fields& fields, std::size_t axes, VolumeInfo& info) {
    const std::vector<double> spacing = fields.numbers({"ElementSpacing", "ElementSize"}, axes);
    const std::vector<double> offset = fields.numbers({"ElementOrigin", "Offset", "Position", "Origin"}, axes);
    std::vector<double> matrix =
        fields.numbers({"ElementDirection", "TransformMatrix", "Rotation", "Orientation"}, axes * axes);
    if (std::ranges::all_of(matrix, [](double entry) { return entry == 0; })) {  // Zeros stand for "not set".
        matrix.assign(axes * axes, 0);
        for (std::size_t axis = 0; axis < axes; ++axis) matrix[axis * axes + axis] = 1;
    }
    const auto vector_at = [&](const std::vector<double>& numbers, std::size_t first) {
        return glm::dvec3(numbers[first], axes > 1 ? numbers[first + 1] : 0, axes > 2 ? numbers[first + 2] : 0);
    };
    std::vector<glm::dvec3> steps;
    for (std::size_t axis = 0; axis < std::min<std::size_t>(axes, 3); ++axis) {
        steps.push_back(vector_at(matrix, axis * axes) * stated_spacing(spacing.empty() ? 0 : spacing[axis], info));
    }
    place_volume(info, steps, offset.empty() ? glm::dvec3(0) : vector_at(offset, 0));
    info.anatomical = true;
    const std::string unit = lower(fields.find("DistanceUnits").value_or(""));
    if (info.spacing_known) info.length_unit = unit == "um" ? "µm" : unit == "cm" ? "cm" : "mm";
}

std::vector<std::string> listed_names(TextReader& text, std::size_t wanted) {
    std::vector<std::string> names;
    for (std::optional<std::string_view> line; names.size() < wanted && (line = text.line());) {
        std::string_view name = trim(*line);
        if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
        if (!name.empty()) names.emplace_back(name);
    }
    return names;
}

std::size_t files_called_for(const StorageOrder& order, std::int64_t file_axes) {
    std::size_t count = 1;
    for (auto axis = order.begin() + 1 + file_axes; axis != order.end(); ++axis)
        count *= static_cast<std::size_t>(axis->size);
    return count;
}

/// The files of "LIST [2D]" or of "pattern%03d [first [last [step]]]"; empty if the field is one file's name.
std::vector<std::filesystem::path> several_files(std::string_view field, const std::filesystem::path& path,
                                                 const StorageOrder& order, TextReader& text) {
    const std::vector<std::string_view> words = split(field);
    std::int64_t file_axes = std::ssize(order) - 2;
    std::vector<std::filesystem::path> files;
    if (lower(words[0]) == "list" && (words.size() == 1 || (words.size() == 2 && words[1].size() <= 2))) {
        const std::int64_t stated = words.size() == 1 ? 0 : integer("ElementDataFile", words[1].substr(0, 1));
        if (stated > 0 && stated < std::ssize(order)) file_axes = stated;
        files = listed_files(path, listed_names(text, files_called_for(order, file_axes)));
    } else if (field.find('%') != std::string_view::npos && !find_beside(path, field)) {
        std::vector<std::int64_t> numbers;
        std::size_t last_word = words.size() - 1;
        for (; last_word > 0 && numbers.size() < 3 && to_integer(words[last_word]); --last_word) {
            numbers.insert(numbers.begin(),
                           std::clamp<std::int64_t>(*to_integer(words[last_word]), INT32_MIN, INT32_MAX));
        }
        const std::string_view pattern =
            field.substr(0, static_cast<std::size_t>(&words[last_word].back() - &field.front()) + 1);
        const std::int64_t first = numbers.empty() ? 1 : numbers[0];
        const std::int64_t last = numbers.size() < 2 ? first + order.back().size - 1 : numbers[1];
        files = numbered_files(path, pattern, first, last, numbers.size() < 3 ? 1 : numbers[2],
                               files_called_for(order, file_axes));
    } else {
        return {};
    }
    if (const std::size_t expected = files_called_for(order, file_axes); files.size() < expected) {
        throw Error(
            fmt::format("'ElementDataFile' names {} files, but 'DimSize' calls for {}", files.size(), expected));
    }
    return files;
}

void locate_data(const Fields& fields, const std::filesystem::path& path, TextReader& text, StoredVoxels& stored) {
    const bool big = fields.flag("BinaryDataByteOrderMSB", fields.flag("ElementByteOrderMSB", false));
    stored.byte_order = big ? std::endian::big : std::endian::little;
    stored.encoding = fields.flag("CompressedData", false) ? Encoding::deflate
                      : fields.flag("BinaryData", true)    ? Encoding::raw
                                                           : Encoding::text;
    const std::int64_t header_size = fields.whole_number("HeaderSize", 0);
    if (header_size < -1) throw Error("'HeaderSize' must be 0 or more, or -1");
    stored.at_end = header_size == -1 && stored.encoding == Encoding::raw;
    const auto offset = static_cast<std::uint64_t>(std::max<std::int64_t>(header_size, 0));

    const std::string_view field = fields.required("ElementDataFile");
    if (field.empty()) throw Error("'ElementDataFile' names no file");
    if (lower(field) == "local") {
        stored.files = {{path, std::max(offset, text.offset())}};
        return;
    }
    for (auto& file : several_files(field, path, stored.order, text)) stored.files.push_back({std::move(file), offset});
    if (stored.files.empty()) stored.files = {{data_file_path(path, field), offset}};
}

}  // namespace

bool is_metaimage(const Probe& probe) {
    const std::string text = probe.text();
    if (text.find('\0') < text.find("ndims")) return false;
    return std::ranges::any_of(split(text, "\r\n"),
                               [](std::string_view line) { return trim(line.substr(0, line.find('='))) == "ndims"; });
}

std::shared_ptr<const VoxelSource> open_metaimage(const Probe& probe, const OpenOptions& /*options*/,
                                                  Progress& progress) {
    TextReader text(file_stream(probe.path));
    const Fields fields(text);
    VolumeInfo info{.format = "metaimage", .type = type_of(fields)};
    StoredVoxels stored{.order = order_of(fields)};
    set_sizes(info, stored.order);
    place(fields, stored.order.size() - 1, info);
    if (looks_like_rgb(info)) info.kind = VolumeKind::rgb;
    info.hounsfield = lower(fields.find("Modality").value_or("")) == "met_mod_ct";
    locate_data(fields, probe.path, text, stored);
    return open_stored_voxels(std::move(info), std::move(stored), progress);
}

}  // namespace raylume
