#include "io/formats/nrrd_writer.h"

#include <fmt/format.h>

#include <cmath>

#include "io/bulk/voxel_writer.h"
#include "io/formats/nrrd_keys.h"
#include "scene/statistics.h"

namespace raylume {
namespace {

/// The narrowest type that holds each value exactly once the slope and intercept are applied.
VoxelType rescaled_type(const VoxelSource& source, Progress& progress) {
    const VolumeInfo& info = source.info();
    const bool whole = info.slope == std::trunc(info.slope) && info.intercept == std::trunc(info.intercept);
    if (!is_integer(info.type) || !whole) return VoxelType::float64;
    const VolumeStatistics values = exact_statistics(source, progress);
    if (values.min >= INT16_MIN && values.max <= INT16_MAX) return VoxelType::int16;
    return values.min >= INT32_MIN && values.max <= INT32_MAX ? VoxelType::int32 : VoxelType::float64;
}

std::string vector_text(const glm::dvec4& vector) { return fmt::format("({},{},{})", vector.x, vector.y, vector.z); }

/// Headers are ASCII, and some readers drop other letters, which would turn µm into m.
std::string ascii_unit(std::string unit) {
    if (unit == "µm") return "um";
    if (unit == "Å") return "angstrom";
    std::erase_if(unit, [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; });
    return unit;
}

std::string_view channel_kind(const VolumeInfo& info) {
    if (info.kind != VolumeKind::rgb || info.channels > 4) return "list";
    return info.channels == 3 ? "RGB-color" : "RGBA-color";
}

std::string header_of(const VolumeInfo& info, VoxelType type) {
    std::vector<std::int64_t> sizes;
    std::vector<std::string_view> kinds;
    std::vector<std::string> directions;
    const auto add_axis = [&](std::int64_t size, std::string_view kind, std::string direction) {
        sizes.push_back(size);
        kinds.push_back(kind);
        directions.push_back(std::move(direction));
    };
    if (info.channels > 1) add_axis(info.channels, channel_kind(info), "none");
    for (std::size_t axis = 0; axis < 3; ++axis) {
        add_axis(info.size.at(axis), "domain", vector_text(info.index_to_world[static_cast<int>(axis)]));
    }
    // ITK refuses a "time" axis in a space of three dimensions, so frames are a list, as in Slicer's sequences.
    if (info.frames > 1) add_axis(info.frames, "list", "none");

    const std::string_view type_name = type == VoxelType::float32   ? "float"
                                       : type == VoxelType::float64 ? "double"
                                                                    : name_of(type);
    std::string header =
        fmt::format("NRRD0005\ntype: {}\ndimension: {}\nsizes: {}\nkinds: {}\nendian: {}\nencoding: gzip\n", type_name,
                    sizes.size(), fmt::join(sizes, " "), fmt::join(kinds, " "),
                    std::endian::native == std::endian::big ? "big" : "little");
    if (info.spacing_known || info.anatomical || info.index_to_world != glm::dmat4(1)) {
        header += fmt::format("{}\nspace directions: {}\nspace origin: {}\n",
                              info.anatomical ? "space: left-posterior-superior" : "space dimension: 3",
                              fmt::join(directions, " "), vector_text(info.index_to_world[3]));
        const std::string unit = ascii_unit(info.length_unit);
        if (!unit.empty()) header += fmt::format("space units: \"{0}\" \"{0}\" \"{0}\"\n", unit);
    }
    if (info.frames > 1) header += fmt::format("axis {} index type:=numeric\n", sizes.size() - 1);
    return header + format_nrrd_keys(info) + '\n';
}

}  // namespace

void write_nrrd(const VoxelSource& source, OutputFile& file, Progress& progress) {
    const VolumeInfo& info = source.info();
    VoxelOutput output{.type = info.type == VoxelType::float16 ? VoxelType::float32 : info.type,
                       .apply_slope = info.slope != 1 || info.intercept != 0,
                       .interleave = true,
                       .gzip = true};
    if (output.apply_slope) output.type = rescaled_type(source, progress);
    file.write(header_of(info, output.type));
    write_voxels(source, output, "", file, progress);
}

}  // namespace raylume
