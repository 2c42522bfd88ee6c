#include "io/formats/nrrd_keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/header_text.h"
#include "scene/error.h"

namespace raylume {
namespace {
using namespace header_text;

std::optional<glm::dvec3> colour_at(const NrrdHeader& header, const std::string& key) {
    const auto text = header.value(key);
    if (!text) return std::nullopt;
    const std::vector<double> parts = reals(key, *text, 3);
    const auto unit = [](double part) { return part > 0 ? std::min(part, 1.0) : 0.0; };
    return glm::dvec3(unit(parts[0]), unit(parts[1]), unit(parts[2]));
}

std::vector<LabelInfo> segments_of(const NrrdHeader& header, std::int64_t layers) {
    std::vector<LabelInfo> segments;
    for (std::int64_t number = 0;; ++number) {
        const auto key = [&](std::string_view name) { return fmt::format("Segment{}_{}", number, name); };
        const auto id = header.value(key("ID"));
        const auto name = header.value(key("Name"));
        if (!id && !name) return segments;
        const auto value = header.value(key("LabelValue"));
        const auto layer = header.value(key("Layer"));
        // Before Slicer 4.11 each segment had a layer of its own, and the value 1.
        const std::int64_t channel = layer ? integer(key("Layer"), *layer) : value ? 0 : number;
        if (channel < 0 || channel >= layers) continue;  // Slicer lists segments that it stored no voxels for.
        segments.push_back({.value = value ? integer(key("LabelValue"), *value) : 1,
                            .channel = channel,
                            .name = std::string(name ? *name : *id),
                            .colour = colour_at(header, key("Color"))});
    }
}

std::vector<ChannelInfo> channels_of(const NrrdHeader& header, std::int64_t count) {
    std::vector<ChannelInfo> channels;
    if (!header.value("Channel0_Name")) return channels;
    for (std::int64_t number = 0; number < count; ++number) {
        const auto key = [&](std::string_view name) { return fmt::format("Channel{}_{}", number, name); };
        channels.push_back({std::string(header.value(key("Name")).value_or("")), colour_at(header, key("Color"))});
        if (const auto window = header.value(key("Window"))) {
            const std::vector<double> ends = reals(key("Window"), *window, 2);
            channels.back().window = {ends[0], ends[1]};
        }
    }
    return channels;
}

std::string escape(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '\n' || letter == '\\') escaped += '\\';
        if (letter != '\r' && letter != '\0') escaped += letter == '\n' ? 'n' : letter;
    }
    return escaped;
}

std::string name_and_colour(const std::string& prefix, std::string_view name, const std::optional<glm::dvec3>& colour) {
    std::string lines = fmt::format("{}_Name:={}\n", prefix, escape(name));
    if (colour) lines += fmt::format("{}_Color:={} {} {}\n", prefix, colour->r, colour->g, colour->b);
    return lines;
}

}  // namespace

void read_nrrd_keys(const NrrdHeader& header, VolumeInfo& info) {
    for (const char* key : {"modality", "DICOM_0008_0060_Modality", "0008|0060"}) {
        info.hounsfield |= trim(header.value(key).value_or("")) == "CT";
    }
    info.channel_info = channels_of(header, info.channels);
    info.labels = segments_of(header, info.channels);
    if (!info.labels.empty() || header.value("Segmentation_MasterRepresentation") ||
        header.value("Segmentation_SourceRepresentation")) {
        info.kind = VolumeKind::labels;
    }
}

std::string format_nrrd_keys(const VolumeInfo& info) {
    std::string lines = info.hounsfield ? "modality:=CT\n" : "";
    for (std::size_t number = 0; number < info.channel_info.size(); ++number) {
        const ChannelInfo& channel = info.channel_info[number];
        lines += name_and_colour(fmt::format("Channel{}", number), channel.name, channel.colour);
        if (const auto& ends = channel.window)
            lines += fmt::format("Channel{}_Window:={} {}\n", number, (*ends)[0], (*ends)[1]);
    }
    if (info.kind != VolumeKind::labels) return lines;
    lines += "Segmentation_MasterRepresentation:=Binary labelmap\n";
    for (std::size_t number = 0; number < info.labels.size(); ++number) {
        const LabelInfo& label = info.labels[number];
        const std::string prefix = fmt::format("Segment{}", number);
        lines += fmt::format(
            "{0}_ID:=Segment_{1}\n{0}_LabelValue:={2}\n{0}_Layer:={3}\n{0}_Extent:=0 {4} 0 {5} 0 {6}\n", prefix,
            number + 1, label.value, label.channel, info.size[0] - 1, info.size[1] - 1, info.size[2] - 1);
        lines += name_and_colour(prefix, label.name, label.colour);
    }
    return lines;
}

}  // namespace raylume
