#include "io/formats/nrrd_header.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/header_text.h"
#include "io/bulk/text_reader.h"
#include "scene/error.h"

namespace raylume {
namespace {
using namespace header_text;

std::string field_key(std::string_view name) {
    std::string key = lower(name);
    std::erase_if(key, [](char letter) { return blanks.find(letter) != std::string_view::npos; });
    return key == "centers" ? "centerings" : key;
}

std::string unescape(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) == "\\n") {
            plain += '\n';
            ++i;
        } else {
            if (text.substr(i, 2) == "\\\\") ++i;
            plain += text[i];
        }
    }
    return plain;
}

bool starts_list(std::string_view value) {
    const std::vector<std::string_view> words = split(value);
    return !words.empty() && lower(words[0]) == "list" && (words.size() == 1 || to_integer(words[1]));
}

/// Taking a stray blank line for the end would turn the rest of the header into voxels.
bool field_follows(const std::filesystem::path& path, std::uint64_t offset) {
    constexpr std::string_view names =
        "endian space spacedimension spacedirections spaceorigin spaceunits spacings kinds centerings units labels "
        "thicknesses axismins axismaxs measurementframe content datafile lineskip byteskip";
    std::string ahead(64, '\0');
    ahead.resize(file_stream(path, offset)->read_some(std::as_writable_bytes(std::span(ahead))));
    return std::ranges::count(split(names), field_key(ahead.substr(0, ahead.find(": ")))) > 0;
}

}  // namespace

NrrdHeader::NrrdHeader(const std::filesystem::path& path) {
    TextReader text(file_stream(path));
    std::optional<std::string_view> line = text.line();
    while (line && trim(*line).empty()) line = text.line();
    if (!line || !lower(trim(*line)).starts_with("nrrd"))
        throw Error("not an NRRD file: it does not start with 'NRRD'");
    const bool detached = lower(path.extension().string()) == ".nhdr";
    while ((line = text.line())) {
        if (!trim(*line).empty()) {
            add_line(*line);
        } else if (!listing_ && !missing_field() && !detached && !field_follows(path, text.offset())) {
            break;  // Any other blank line cannot have been meant as the end.
        }
    }
    length_ = text.offset();
}

std::optional<std::string_view> NrrdHeader::missing_field() const {
    for (const std::string_view name : {"type", "dimension", "sizes", "encoding"}) {
        if (!field(name)) return name;
    }
    return std::nullopt;
}

void NrrdHeader::add_line(std::string_view line) {
    if (listing_) {
        listed_files_.emplace_back(trim(line));
        return;
    }
    if (trim(line).starts_with('#')) return;
    const std::size_t colon = line.find(':');
    const std::size_t assignment = line.find(":=");
    if (assignment != std::string_view::npos && assignment < line.find(": ")) {
        values_[unescape(line.substr(0, assignment))] = unescape(line.substr(assignment + 2));
    } else if (colon != std::string_view::npos) {
        const std::string key = field_key(line.substr(0, colon));
        const std::string_view value = trim(line.substr(colon + 1));
        if (const auto [entry, added] = fields_.emplace(key, value); !added && entry->second != value) {
            throw Error(fmt::format("the header gives {} twice", quote(line.substr(0, colon))));
        }
        listing_ = key == "datafile" && starts_list(value);
    } else {
        if (const auto name = missing_field(); name && fields_.size() >= 3) {
            throw Error(fmt::format("the header has no '{}' before the line {}", *name, quote(line)));
        }
        throw Error(fmt::format("the header line {} is not 'field: value'", quote(line)));
    }
}

std::optional<std::string_view> NrrdHeader::field(std::string_view name) const {
    const auto found = fields_.find(field_key(name));
    return found == fields_.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

std::string_view NrrdHeader::required(std::string_view name) const {
    if (const auto text = field(name)) return *text;
    throw Error(fmt::format("the header has no '{}'", name));
}

std::vector<std::string> NrrdHeader::items(std::string_view name) const {
    std::vector<std::string> found;
    for (std::string_view rest = field(name).value_or(""); !rest.empty(); rest = trim(rest)) {
        constexpr std::size_t most_items = 1024;
        if (found.size() == most_items) throw Error(fmt::format("'{}' has more than {} values", name, most_items));
        const bool enclosed = rest[0] == '(' || rest[0] == '"';
        std::size_t end = rest.find_first_of(rest[0] == '(' ? ")" : rest[0] == '"' ? "\"" : blanks, 1);
        while (rest[0] == '"' && end != std::string_view::npos && rest[end - 1] == '\\') end = rest.find('"', end + 1);
        if (enclosed && end == std::string_view::npos)
            throw Error(fmt::format("'{}' has an unclosed {}", name, rest[0]));
        found.emplace_back(enclosed ? rest.substr(1, end - 1) : rest.substr(0, end));
        rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 1);
    }
    return found;
}

std::optional<std::string_view> NrrdHeader::value(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

}  // namespace raylume
