#include "io/zarr/written_metadata.h"

#include <blosc.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/formats/zarr_writer.h"
#include "io/imaging/calibration.h"
#include "io/zarr/own_attribute.h"
#include "scene/level_sizes.h"

namespace raylume::zarr {
namespace {

using nlohmann::json;

std::string file_text(const json& value) { return value.dump(2, ' ', false, json::error_handler_t::replace) + '\n'; }

json axes_of(const VolumeInfo& info) {
    json axes{{{"name", "t"}, {"type", "time"}}, {{"name", "c"}, {"type", "channel"}}};
    const std::string_view unit = unit_name(info.length_unit);
    for (const char* name : {"z", "y", "x"}) {
        json& axis = axes.emplace_back(json{{"name", name}, {"type", "space"}});
        if (!unit.empty() && info.spacing_known) axis["unit"] = unit;
    }
    return axes;
}

/// A grid that does not lie along the axes starts at zero here, and our own attribute takes it to its place.
json dataset_of(const VolumeInfo& info, std::size_t level, const Extent& size) {
    const glm::dmat4 to_finest = coarse_to_fine(size, info.size);
    const glm::dvec3 scale = info.spacing() * glm::dvec3(to_finest[0][0], to_finest[1][1], to_finest[2][2]);
    const glm::dvec3 origin = lies_along_axes(info) ? glm::dvec3(info.index_to_world[3]) : glm::dvec3(0);
    const glm::dvec3 shift = origin + info.spacing() * glm::dvec3(to_finest[3]);
    return {{"path", std::to_string(level)},
            {"coordinateTransformations",
             {{{"type", "scale"}, {"scale", {1.0, 1.0, scale.z, scale.y, scale.x}}},
              {{"type", "translation"}, {"translation", {0.0, 0.0, shift.z, shift.y, shift.x}}}}}};
}

/// OME-Zarr demands a colour and a window of every channel. The window is in stored values.
json omero_channel(const VolumeInfo& info, std::size_t number, StoredRange range) {
    constexpr std::array usual_colours{"FF0000", "00FF00", "0000FF", "FF00FF", "00FFFF", "FFFF00"};
    const ChannelInfo channel = number < info.channel_info.size() ? info.channel_info[number] : ChannelInfo{};
    std::string colour = info.channels == 1 ? "FFFFFF" : usual_colours.at(number % usual_colours.size());
    if (channel.colour) {
        const glm::ivec3 bytes(glm::round(glm::clamp(*channel.colour, 0.0, 1.0) * 255.0));
        colour = fmt::format("{:02X}{:02X}{:02X}", bytes.r, bytes.g, bytes.b);
    }
    if (range.least > range.greatest) range = {0, 1};
    StoredRange shown = range;
    if (channel.window) {
        const double from = ((*channel.window)[0] - info.intercept) / info.slope;
        const double to = ((*channel.window)[1] - info.intercept) / info.slope;
        if (std::isfinite(from) && std::isfinite(to)) shown = {std::min(from, to), std::max(from, to)};
    }
    const bool alpha = info.kind == VolumeKind::rgb && number >= 3;
    return {
        {"label", channel.name},
        {"color", colour},
        {"active", !alpha},
        {"window", {{"min", range.least}, {"max", range.greatest}, {"start", shown.least}, {"end", shown.greatest}}}};
}

}  // namespace

std::string array_metadata(const ArrayLayout& layout) {
    const std::size_t bytes = size_of(layout.type);
    const char order = bytes == 1 ? '|' : layout.coding.byte_order == std::endian::little ? '<' : '>';
    return file_text({{"zarr_format", 2},
                      {"shape", layout.shape},
                      {"chunks", layout.chunk_shape},
                      {"dtype", fmt::format("{}{}{}", order, name_of(layout.type).front(), bytes)},
                      {"order", "C"},
                      {"fill_value", 0},
                      {"filters", nullptr},
                      {"dimension_separator", layout.separator},
                      {"compressor",
                       {{"id", "blosc"},
                        {"cname", blosc_codec},
                        {"clevel", blosc_level},
                        {"shuffle", BLOSC_SHUFFLE},
                        {"blocksize", blosc_block_bytes}}}});
}

std::string image_attributes(const VolumeInfo& info, std::span<const Extent> sizes,
                             std::span<const StoredRange> ranges) {
    json multiscale{
        {"version", "0.4"}, {"axes", axes_of(info)}, {"type", info.kind == VolumeKind::labels ? "mode" : "mean"}};
    for (std::size_t level = 0; level < sizes.size(); ++level)
        multiscale["datasets"].push_back(dataset_of(info, level, sizes[level]));
    json omero{{"version", "0.4"}};
    for (std::size_t channel = 0; channel < ranges.size(); ++channel)
        omero["channels"].push_back(omero_channel(info, channel, ranges[channel]));
    return file_text(
        {{"multiscales", json::array({multiscale})}, {"omero", omero}, {own_attribute_name, own_attribute(info)}});
}

}  // namespace raylume::zarr
