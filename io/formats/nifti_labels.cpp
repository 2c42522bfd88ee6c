#include "io/formats/nifti_labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "io/bulk/header_text.h"
#include "io/bulk/xml_limits.h"

namespace raylume {
namespace {

constexpr std::array<const char*, 3> colour_parts{"Red", "Green", "Blue"};

std::optional<glm::dvec3> colour_of(const pugi::xml_node& label) {
    glm::dvec3 colour(0);
    int index = 0;
    for (const char* name : colour_parts) {
        const auto part = header_text::to_real(label.attribute(name).value());
        if (!part || !(*part >= 0)) return std::nullopt;
        colour[index++] = std::min(*part, 1.0);
    }
    return colour;
}

}  // namespace

std::vector<LabelInfo> parse_label_table(std::string_view extension, std::int64_t channels) {
    extension = extension.substr(0, extension.find('\0'));
    if (extension.find("<CaretExtension") == std::string_view::npos) return {};
    check_xml_limits(extension);
    pugi::xml_document document;
    document.load_buffer(extension.data(), extension.size());
    std::vector<LabelInfo> labels;
    for (const pugi::xml_node volume : document.child("CaretExtension").children("VolumeInformation")) {
        const std::int64_t channel = volume.attribute("Index").as_llong();
        if (channel < 0 || channel >= channels) continue;
        for (const pugi::xml_node label : volume.child("LabelTable").children("Label")) {
            const auto value = header_text::to_integer(label.attribute("Key").value());
            if (value && *value != 0) labels.push_back({*value, channel, label.child_value(), colour_of(label)});
        }
    }
    return labels;
}

std::string format_label_table(const std::vector<LabelInfo>& labels) {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("CaretExtension");
    std::map<std::int64_t, pugi::xml_node> tables;
    for (const LabelInfo& label : labels) {
        pugi::xml_node& table = tables[label.channel];
        if (table.empty()) {
            pugi::xml_node volume = root.append_child("VolumeInformation");
            volume.append_attribute("Index") = label.channel;
            table = volume.append_child("LabelTable");
            volume.append_child("VolumeType").text() = "Label";
        }
        pugi::xml_node node = table.append_child("Label");
        node.append_attribute("Key") = label.value;
        if (label.colour) {
            int index = 0;
            for (const char* name : colour_parts)
                node.append_attribute(name) = fmt::format("{}", (*label.colour)[index++]).c_str();
            node.append_attribute("Alpha") = "1";
        }
        node.text() = label.name.c_str();
    }
    std::ostringstream text;
    document.save(text, "");
    return std::move(text).str();
}

}  // namespace raylume
