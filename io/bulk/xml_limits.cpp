#include "io/bulk/xml_limits.h"

#include <fmt/core.h>

#include "scene/error.h"

namespace raylume {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Where the markup ends that `xml` starts with.
std::size_t end_of_markup(std::string_view xml) {
    if (xml.starts_with("<!--")) return xml.find("-->");
    if (xml.starts_with("<![CDATA[")) return xml.find("]]>");
    for (std::size_t at = 1; at < xml.size(); ++at) {
        if (xml[at] == '>') return at;
        if (xml[at] == '"' || xml[at] == '\'') at = xml.find(xml[at], at + 1);
        if (at == none) break;
    }
    return none;
}

}  // namespace

void check_xml_length(std::uint64_t bytes) {
    if (bytes > most_xml_bytes) {
        throw Error(fmt::format("the XML is longer than the limit of {} GiB", most_xml_bytes >> 30U));
    }
}

void check_xml_limits(std::string_view xml) {
    check_xml_length(xml.size());
    xml = xml.substr(0, xml.find('\0'));  // In UTF-16 no tag would seem to close.
    int depth = 0;
    for (std::size_t start = xml.find('<'); start != none; start = xml.find('<')) {
        xml.remove_prefix(start);
        const std::size_t end = end_of_markup(xml);
        if (end == none) return;
        if (xml[1] == '/') {
            --depth;
        } else if (xml[1] != '!' && xml[1] != '?' && xml[end - 1] != '/' && ++depth > deepest_xml_nesting) {
            throw Error(fmt::format("the XML is nested more than {} levels deep", deepest_xml_nesting));
        }
        xml.remove_prefix(end);
    }
}

}  // namespace raylume
