#include "io/stack/file_names.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "io/bulk/header_text.h"
#include "io/imaging/axis_roles.h"
#include "io/natural_order.h"

namespace raylume::stack {
namespace {

namespace fs = std::filesystem;

/// "cell_c01_z0007.tif" is the words "cell_c", "_z" and "" around the numbers 1 and 7.
struct ParsedName {
    fs::path path;
    std::vector<std::string> words;
    std::vector<std::int64_t> numbers;
    std::vector<std::size_t> dashes;  ///< Before each number that is a position. They are not part of its word.
};

constexpr std::string_view digits = "0123456789";

/// What the word before a number calls it: "_ch" and "c=" are channels.
std::optional<AxisRole> role_after(std::string_view word) {
    word = word.substr(0, word.find_last_not_of("_-+= ") + 1);
    word.remove_prefix(word.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
    return word == "w" ? AxisRole::channel : role_named(word);
}

/// A number after "z" or before a unit of length, which may have a sign and a fraction. `rest` starts with it.
bool is_position(std::string_view word, std::string_view rest) {
    constexpr std::size_t most_whole_digits = 9;
    if (std::min(rest.find_first_not_of(digits), rest.size()) > most_whole_digits) return false;
    if (const std::optional<AxisRole> role = role_after(word)) return role == AxisRole::z;
    rest.remove_prefix(std::min(rest.find_first_not_of("0123456789."), rest.size()));
    return std::ranges::any_of(std::array{"mm", "um", "µm", "nm"},
                               [&](const char* unit) { return rest.starts_with(unit); });
}

/// Positions are kept in millionths, so that their steps compare exactly.
std::int64_t take_number(std::string_view& rest, bool position) {
    std::int64_t whole = 0;
    double real = 0;
    const char* stop = position
                           ? std::from_chars(rest.data(), rest.data() + rest.size(), real, std::chars_format::fixed).ptr
                           : std::from_chars(rest.data(), rest.data() + rest.size(), whole).ptr;
    rest.remove_prefix(static_cast<std::size_t>(stop - rest.data()));
    return position ? std::llround(real * 1e6) : whole;
}

ParsedName parse_name(const fs::path& path) {
    const std::string stem = header_text::lower(path.stem().string());
    ParsedName name{.path = path};
    for (std::string_view rest = stem;;) {
        std::string& word = name.words.emplace_back(rest.substr(0, rest.find_first_of(digits)));
        rest.remove_prefix(word.size());
        if (rest.empty()) return name;
        const bool position = is_position(word, rest);
        name.numbers.push_back(take_number(rest, position));
        const std::size_t kept = position ? word.find_last_not_of("-+") + 1 : word.size();
        name.dashes.push_back(static_cast<std::size_t>(std::ranges::count(word.substr(kept), '-')));
        word.resize(kept);
    }
}

/// A dash that all names have only separates. One more is a minus sign.
void apply_signs(std::span<ParsedName> names) {
    for (std::size_t i = 0; i < names.front().numbers.size(); ++i) {
        const auto dashes = [&](const ParsedName& name) { return name.dashes[i]; };
        const std::size_t separators = dashes(*std::ranges::min_element(names, {}, dashes));
        for (ParsedName& name : names) {
            if (dashes(name) > separators) name.numbers[i] = -name.numbers[i];
        }
    }
}

/// Which numbers of a set of names vary, and what they count.
struct Fields {
    std::optional<std::size_t> channel;
    std::optional<std::size_t> time;
    std::optional<std::size_t> slice;
    std::vector<std::size_t> others;
};

Fields find_fields(std::span<const ParsedName> names) {
    Fields fields;
    const ParsedName& first = names.front();
    for (std::size_t i = 0; i < first.numbers.size(); ++i) {
        if (std::ranges::all_of(names, [&](const ParsedName& name) { return name.numbers[i] == first.numbers[i]; }))
            continue;
        const std::optional<AxisRole> role = role_after(first.words[i]);
        std::optional<std::size_t>* field = role == AxisRole::channel ? &fields.channel
                                            : role == AxisRole::frame ? &fields.time
                                            : role == AxisRole::z     ? &fields.slice
                                                                      : nullptr;
        if (field != nullptr && !*field) {
            *field = i;
        } else {
            fields.others.push_back(i);
        }
    }
    return fields;
}

/// Adds the sequences of names that have the same words: one, unless some number counts whole stacks, such as wells.
void add_sequences(std::span<const ParsedName> names, std::vector<FileSequence>& sequences) {
    const Fields fields = find_fields(names);
    const std::optional<std::size_t> slice =
        fields.slice || fields.others.size() != 1 ? fields.slice : fields.others.front();
    std::vector<NumberedFile> files;
    std::set<std::array<std::int64_t, 3>> places;
    for (const ParsedName& name : names) {
        const auto number = [&](std::optional<std::size_t> field) { return field ? name.numbers[*field] : 0; };
        const NumberedFile& file =
            files.emplace_back(NumberedFile{name.path, number(fields.channel), number(fields.time), number(slice)});
        places.insert({file.channel, file.time, file.slice});
    }
    if (fields.slice && !fields.others.empty() && places.size() < names.size()) {
        std::map<std::int64_t, std::vector<ParsedName>> stacks;
        for (const ParsedName& name : names) stacks[name.numbers[fields.others.front()]].push_back(name);
        for (const auto& [number, stack] : stacks) add_sequences(stack, sequences);
        return;
    }
    std::ranges::stable_sort(files, {},
                             [](const NumberedFile& file) { return std::tie(file.time, file.channel, file.slice); });
    sequences.push_back({.name = files.front().path.filename().string(),
                         .files = files,
                         .numbered = slice.has_value(),
                         .says_slices = fields.slice.has_value()});
}

}  // namespace

bool is_png_name(const fs::path& path) { return header_text::lower(path.extension().string()) == ".png"; }

std::vector<FileSequence> find_sequences(std::vector<fs::path> paths) {
    std::map<std::pair<std::string, std::string>, fs::path> ordered;
    for (fs::path& path : paths) {
        std::pair key(natural_key(path.stem().string()), path.string());
        ordered.emplace(std::move(key), std::move(path));
    }
    std::vector<FileSequence> sequences;
    for (const bool png : {false, true}) {
        std::map<std::vector<std::string>, std::vector<ParsedName>> alike;
        FileSequence all{.unrelated_names = true};
        for (const auto& [key, path] : ordered) {
            if (is_png_name(path) != png) continue;
            ParsedName name = parse_name(path);
            alike[name.words].push_back(name);
            all.files.push_back({path});
        }
        if (alike.size() > 1 && alike.size() == all.files.size()) {
            all.name = all.files.front().path.filename().string();
            sequences.push_back(std::move(all));
        } else {
            for (auto& [words, names] : alike) {
                apply_signs(names);
                add_sequences(names, sequences);
            }
        }
    }
    return sequences;
}

}  // namespace raylume::stack
