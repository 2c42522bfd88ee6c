#include "io/formats/legacy_vtk.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "io/bulk/input_file.h"
#include "io/bulk/stored_voxels.h"
#include "io/bulk/text_reader.h"
#include "io/formats/vtk_grid.h"

namespace raylume {
namespace {
using namespace header_text;

VoxelType type_named(const std::string& name) {
    // In the order of VoxelType.
    constexpr std::array<std::string_view, 11> names{
        "unsigned_char", "char signed_char", "unsigned_short", "short", "unsigned_int",
        "int vtkidtype", "unsigned_long",    "long",           "",      "float",
        "double"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto type = static_cast<VoxelType>(i);
        if (std::ranges::count(split(names.at(i)), name) > 0 || name == fmt::format("vtktype{}", name_of(type)))
            return type;
    }
    throw Error(fmt::format("the data type {} is not supported", quote(name)));
}

/// Names write a blank as %20.
std::string decode_name(std::string_view word) {
    std::string name;
    for (std::size_t i = 0; i < word.size(); ++i) {
        unsigned char letter = 0;
        const char* const digits = word.data() + i + 1;
        const bool escaped =
            word[i] == '%' && i + 2 < word.size() && std::from_chars(digits, digits + 2, letter, 16).ptr == digits + 2;
        name += escaped ? static_cast<char>(letter) : word[i];
        if (escaped) i += 2;
    }
    return name;
}

/// Walks through a file, and notes the grid and where each array lies.
class Scanner {
public:
    struct Place {
        std::uint64_t offset;
        bool fractions;  ///< Colours in text run from 0 to 1, and stand for bytes.
    };

    Scanner(const std::filesystem::path& path, Progress& progress)
        : file_(path), text_(file_stream(path)), progress_(progress) {
        std::optional<std::string_view> line = text_.line();
        while (line && trim(*line).empty()) line = text_.line();
        text_.line();  // The title.
        const std::string encoding = next_line() ? keyword() : "";
        if (encoding != "ascii" && encoding != "binary") throw Error("the third line must be ASCII or BINARY");
        binary = encoding == "binary";
        while (next_line()) {
            if (!read_geometry()) read_attribute();
        }
    }

    bool binary = false;
    VtkGrid grid;
    std::vector<VtkArray> arrays;
    std::vector<Place> places;

private:
    bool next_line() {
        while (const auto line = text_.line()) {
            line_ = trim(*line);
            words_ = split(line_);
            if (words_.empty() || line_.starts_with('#')) continue;
            if (keyword() != "metadata") return true;
            skip_metadata();
        }
        return false;
    }

    /// Metadata runs to a blank line, but a component without a name is a blank line too.
    void skip_metadata() {
        for (auto line = text_.line(); line && !trim(*line).empty(); line = text_.line()) {
            if (lower(trim(*line)) == "component_names") skip_lines(last_components_);
        }
    }

    void skip_lines(std::int64_t lines) {
        while (lines > 0 && text_.line()) --lines;
    }

    [[nodiscard]] std::string keyword() const { return lower(words_[0]); }
    [[nodiscard]] std::string_view rest() const { return std::string_view(line_).substr(words_[0].size()); }

    [[nodiscard]] std::string_view word(std::size_t number) const {
        if (number >= words_.size()) throw Error(fmt::format("the line {} is incomplete", quote(line_)));
        return words_[number];
    }

    [[nodiscard]] std::int64_t count(std::size_t number) const { return integer(keyword(), word(number)); }

    bool read_geometry() {
        const std::string key = keyword();
        if (key == "dataset") {
            if (lower(word(1)) != "structured_points") {
                throw Error(fmt::format("the data set is {}; only STRUCTURED_POINTS is a volume", quote(word(1))));
            }
        } else if (key == "dimensions") {
            const std::vector<std::int64_t> points = integers("DIMENSIONS", rest(), 3);
            checked_product(points);
            grid.extent = {.last = {points[0] - 1, points[1] - 1, points[2] - 1}};
        } else if (key == "extent") {
            grid.extent = VtkExtent::parse("EXTENT", rest());
        } else if (key == "spacing" || key == "aspect_ratio") {
            grid.spacing = parse_vtk_vector("SPACING", rest());
        } else if (key == "origin") {
            grid.origin = parse_vtk_vector("ORIGIN", rest());
        } else if (key == "direction") {
            grid.directions = parse_vtk_directions("DIRECTION", rest());
        } else if (key == "point_data" || key == "cell_data") {
            of_cells_ = key == "cell_data";
            tuples_ = checked_product(grid.extent.size(of_cells_));
            if (count(1) != tuples_)
                throw Error(fmt::format("{} does not match DIMENSIONS, which gives {}", quote(line_), tuples_));
        } else {
            return false;
        }
        return true;
    }

    void read_attribute() {
        const std::string key = keyword();
        if (key == "field") return read_field();
        if (key == "lookup_table") return skip_values(count(2), 4, VoxelType::uint8);
        if (key == "color_scalars")
            return add({decode_name(word(1)), VoxelType::uint8, count(2), of_cells_, true}, !binary);
        if (key == "texture_coordinates")
            return add({decode_name(word(1)), type_named(lower(word(3))), count(2), of_cells_});
        constexpr std::pair<std::string_view, std::int64_t> kinds[] = {
            {"scalars", 1},  {"vectors", 3},    {"normals", 3},     {"tensors", 9},
            {"tensors6", 6}, {"global_ids", 1}, {"pedigree_ids", 1}};
        const auto* const kind = std::ranges::find(kinds, key, [](const auto& pair) { return pair.first; });
        if (kind == std::end(kinds)) {
            throw Error(fmt::format("{} stands where a keyword should: a size in the header does not match the data",
                                    quote(line_)));
        }
        const bool scalars = key == "scalars";
        VtkArray array{decode_name(word(1)), type_named(lower(word(2))),
                       scalars && words_.size() > 3 ? count(3) : kind->second, of_cells_, scalars};
        if (scalars) skip_table_name();
        add(std::move(array));
    }

    /// The format calls the LOOKUP_TABLE line optional.
    void skip_table_name() {
        std::string ahead(64, '\0');
        ahead.resize(file_.read_some(text_.offset(), std::as_writable_bytes(std::span(ahead))));
        if (lower(trim(ahead)).starts_with("lookup_table")) next_line();
    }

    void read_field() {
        for (std::int64_t left = count(2); left > 0 && next_line(); --left) {
            if (keyword() == "null_array") continue;
            const std::string type = lower(word(3));
            if (type == "string") {
                last_components_ = count(1);
                skip_strings(count(2) == 0 ? 0 : checked_product(std::array{count(1), count(2)}));
            } else if (tuples_ > 0 && count(2) == tuples_) {
                add({decode_name(word(0)), type_named(type), count(1), of_cells_});
            } else {
                skip_values(count(2), count(1), type_named(type));
            }
        }
    }

    void add(VtkArray array, bool fractions = false) {
        if (tuples_ == 0) throw Error(fmt::format("{} comes before POINT_DATA or CELL_DATA", quote(line_)));
        places.push_back({text_.offset(), fractions});
        skip_values(tuples_, array.components, array.type);
        arrays.push_back(std::move(array));
    }

    void skip_values(std::int64_t tuples, std::int64_t components, VoxelType type) {
        last_components_ = components;
        if (tuples == 0) return;
        const auto bytes = static_cast<std::int64_t>(binary ? size_of(type) : 1);
        const std::int64_t length = checked_product(std::array{tuples, components, bytes});
        if (binary) return text_.skip(static_cast<std::uint64_t>(length));
        for (std::int64_t i = 0; i < length && !text_.word().empty(); ++i) progress_.throw_if_cancelled();
    }

    void skip_strings(std::int64_t count) {
        if (!binary) return skip_lines(count);
        for (; count > 0; --count) {
            // The top two bits say whether the length takes 8, 4, 2 or 1 bytes.
            std::array<std::uint8_t, 8> prefix{};
            file_.read(text_.offset(), std::as_writable_bytes(std::span(prefix)).first(1));
            const std::size_t width = 8U >> (prefix[0] >> 6U);
            file_.read(text_.offset(), std::as_writable_bytes(std::span(prefix)).first(width));
            std::uint64_t length = prefix[0] & 0x3FU;
            for (std::size_t i = 1; i < width; ++i) length = length << 8U | prefix.at(i);
            text_.skip(width + length);
        }
    }

    InputFile file_;
    TextReader text_;
    Progress& progress_;
    std::string line_;
    std::vector<std::string_view> words_;
    bool of_cells_ = false;
    std::int64_t tuples_ = 0;
    std::int64_t last_components_ = 0;
};

/// Colours that are written as numbers from 0 to 1.
class FractionsAsBytes final : public VoxelSource {
public:
    explicit FractionsAsBytes(std::shared_ptr<const VoxelSource> fractions)
        : fractions_(std::move(fractions)), info_(fractions_->info()) {
        info_.type = VoxelType::uint8;
    }

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        std::vector<float> values(static_cast<std::size_t>(voxel_count(region.size)));
        fractions_->read(region, std::as_writable_bytes(std::span(values)));
        std::ranges::transform(values, out.begin(), [](float value) {
            return static_cast<std::byte>(value > 0 ? std::lround(std::min(value, 1.0F) * 255) : 0);
        });
    }

private:
    std::shared_ptr<const VoxelSource> fractions_;
    VolumeInfo info_;
};

}  // namespace

bool is_legacy_vtk(const Probe& probe) { return probe.text().starts_with("# vtk datafile"); }

std::shared_ptr<const VoxelSource> open_legacy_vtk(const Probe& probe, const OpenOptions& options, Progress& progress) {
    if (!is_legacy_vtk(probe)) throw Error("not a VTK file: it does not start with '# vtk DataFile'");
    const Scanner file(probe.path, progress);
    VolumeInfo info{.format = "vtk"};
    const Scanner::Place place = file.places[choose_vtk_array(file.grid, file.arrays, options, info)];
    StoredVoxels stored{.files = {{probe.path, place.offset}},
                        .order = interleaved_order(info),
                        .byte_order = std::endian::big,
                        .encoding = file.binary ? Encoding::raw : Encoding::text};
    if (place.fractions) info.type = VoxelType::float32;
    auto source = open_stored_voxels(std::move(info), std::move(stored), progress);
    return place.fractions ? std::make_shared<FractionsAsBytes>(source) : source;
}

}  // namespace raylume
