#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/atoms/atom_table.h"
#include "io/atoms/readers.h"
#include "io/bulk/header_text.h"
#include "scene/atom_look.h"
#include "scene/box.h"

namespace raylume {
namespace {

using header_text::blanks;

/// The value of `key=value` in an extended file's comment, without its quotes or brackets.
std::optional<std::string_view> value_in(std::string_view comment, std::string_view key) {
    while (comment.find('=') != std::string_view::npos) {
        const std::string_view before = header_text::trim(comment.substr(0, comment.find('=')));
        comment = header_text::trim(comment.substr(comment.find('=') + 1));
        const std::size_t kind = comment.empty() ? std::string_view::npos : std::string_view("\"'{[").find(comment[0]);
        const std::string_view closer = comment.starts_with("[[")        ? "]]"
                                        : kind == std::string_view::npos ? ""
                                                                         : std::string_view("\"'}]").substr(kind, 1);
        comment.remove_prefix(closer.size());
        const std::string_view value =
            comment.substr(0, kind == std::string_view::npos ? comment.find_first_of(blanks) : comment.find(closer));
        if (same_letters(before.substr(before.find_last_of(blanks) + 1), key)) return value;
        comment.remove_prefix(value.size());
    }
    return std::nullopt;
}

std::optional<std::vector<double>> numbers_in(std::string_view comment, std::string_view key, std::size_t count) {
    const std::optional<std::string_view> value = value_in(comment, key);
    // A remark such as "lattice = 3.6 A" is no list.
    if (!value || value->find_first_of(" \t,") == std::string_view::npos) return std::nullopt;
    std::vector<double> numbers;
    for (const std::string_view word : header_text::split(*value, " \t,[]")) {
        numbers.push_back(header_text::real(key, word));
        if (!(std::abs(numbers.back()) < farthest_coordinate)) throw Error(fmt::format("'{}' is not finite", key));
    }
    header_text::require_count(key, numbers.size(), count);
    return numbers;
}

std::optional<Cell> lattice_in(std::string_view comment) {
    const auto v = numbers_in(comment, "Lattice", 9);
    if (!v) return std::nullopt;
    const std::vector<double> origin = numbers_in(comment, "Origin", 3).value_or(std::vector<double>(3));
    const auto edge = [&](std::size_t first) { return glm::dvec3((*v)[first], (*v)[first + 1], (*v)[first + 2]); };
    return Cell{{origin[0], origin[1], origin[2]}, {edge(0), edge(3), edge(6)}};
}

Role role_of(const std::string& name, bool numeric, std::int64_t width, std::int64_t part) {
    const auto after = [&](Role first) { return static_cast<Role>(static_cast<std::int64_t>(first) + part); };
    if (width == 3 && (name == "pos" || name == "positions")) return after(Role::x);
    if (width == 3 && (name == "color" || name == "colour")) return after(Role::red);
    if (width == 1 && (name == "species" || name == "element" || name == "z")) return Role::element;
    if (width == 1 && name == "type") return Role::type;
    if (width == 1 && (name == "radius" || name == "radii")) return Role::radius;
    return numeric ? Role::number : Role::word;
}

std::vector<Column> property_columns(std::string_view properties) {
    const std::vector<std::string_view> words = header_text::split(properties, ":");
    if (words.size() % 3 != 0) throw Error("'Properties' is not a list of name:type:columns");
    std::vector<Column> columns;
    for (std::size_t i = 0; i < words.size(); i += 3) {
        const std::int64_t width = header_text::integer("Properties", words[i + 2]);
        if (width < 1 || static_cast<std::size_t>(width) + columns.size() > most_atom_columns) {
            throw Error(fmt::format("'Properties' must come to between 1 and {} columns", most_atom_columns));
        }
        const bool numeric = same_letters(words[i + 1], "R") || same_letters(words[i + 1], "I");
        for (std::int64_t part = 0; part < width; ++part) {
            std::string name(words[i]);
            if (width > 1) name += width == 3 ? fmt::format("_{}", "xyz"[part]) : fmt::format("_{}", part + 1);
            columns.push_back({name, role_of(header_text::lower(words[i]), numeric, width, part)});
        }
    }
    if (std::ranges::count(columns, Role::x, &Column::role) == 0) throw Error("'Properties' has no pos:R:3");
    return columns;
}

/// A label if there is one, the position, and whatever numbers follow it in the first row.
std::vector<Column> plain_columns(std::string_view rows, Numerals numerals, bool numbers_are_labels) {
    Fields fields;
    while (fields.empty() && !rows.empty()) split_at_blanks(take_line(rows), fields);
    std::vector<Column> columns{{"x", Role::x}, {"y", Role::y}, {"z", Role::z}};
    if (fields.empty() || !to_number(fields[0], numerals) || (numbers_are_labels && fields.size() != 3)) {
        columns.insert(columns.begin(), {"element", Role::element});
    }
    while (columns.size() < fields.size() && to_number(fields[columns.size()], numerals)) {
        columns.push_back({fmt::format("column {}", columns.size() + 1), Role::number});
    }
    return columns;
}

/// Programs that follow the user's locale may write decimal commas.
Numerals numerals_of(std::string_view rows) {
    return rows.find('.') == std::string_view::npos && rows.find(',') != std::string_view::npos
               ? Numerals::decimal_comma
               : Numerals::plain;
}

/// Rows must have all of the columns if those are `declared`, and otherwise their positions.
AtomFrame read_atoms(Passage rows, const std::vector<Column>& columns, bool declared) {
    RowFormat format{.columns = columns, .numerals = numerals_of(rows.text)};
    const std::size_t count = columns.size();
    const std::size_t needed = declared ? count : columns[0].role == Role::x ? 3 : 4;
    format.split = [&](std::string_view line, Fields& fields) {
        split_at_blanks(line, fields);
        if (declared || fields.size() < needed) require_fields(fields, needed);
        fields.resize(count);
    };
    return read_rows(rows, format);
}

AtomFrame read_xyz_frame(Passage lines) {
    lines.take();
    const std::string_view comment = lines.take();
    const std::string_view properties = value_in(comment, "Properties").value_or("");
    const bool declared = properties.find(':') != std::string_view::npos;
    std::vector<Column> columns;
    std::optional<Cell> cell;
    try {
        cell = lattice_in(comment);
        columns = declared ? property_columns(properties) : plain_columns(lines.text, numerals_of(lines.text), true);
    } catch (const Error& error) {
        fail_at_line(lines.line - 1, error.what());
    }
    AtomFrame frame = read_atoms(lines, columns, declared);
    frame.cell = cell;
    return frame;
}

/// An atom copied from a paper, or a scanner's point with its colour or normal. Four numbers could be either.
bool is_bare_row(std::string_view line) {
    const std::vector<std::string_view> words = header_text::split(line);
    const auto numeric = [](std::string_view word) { return to_number(word).has_value(); };
    return words.size() >= 4 && std::all_of(words.begin() + 1, words.end(), numeric) &&
           (!numeric(words[0]) || words.size() >= 6);
}

AtomFile open_bare_rows(FrameFinder& finder) {
    for (bool more = true; more;) more = finder.next().has_value();
    finder.end_frame();
    return finder.finish(
        [](Passage rows) { return read_atoms(rows, plain_columns(rows.text, numerals_of(rows.text), false), false); });
}

}  // namespace

bool is_xyz(std::string_view head) {
    if (header_text::to_integer(header_text::trim(take_line(head))).value_or(0) < 1) return false;
    take_line(head);
    const std::vector<std::string_view> words = header_text::split(take_line(head));
    return words.size() >= 4 && !to_number(words[0]) && to_number(words[1]) && to_number(words[3]);
}

AtomFile open_xyz(const SharedText& text, Progress& progress) {
    FrameFinder finder(text, progress);
    std::string earlier;
    while (const std::optional<std::string_view> line = finder.next_not_blank()) {
        if (header_text::trim(*line) == ">") continue;  // ORCA puts this between frames.
        finder.begin_frame();
        if (earlier.empty() && is_bare_row(*line)) return open_bare_rows(finder);
        const std::int64_t count_line = finder.line();
        const std::optional<std::int64_t> count = stated_count(*line, count_line);
        if (!count) {
            fail_at_line(count_line, fmt::format("{} stands where a number of atoms belongs{}",
                                                 header_text::quote(header_text::trim(*line)), earlier));
        }
        const auto disagreement = [&](std::int64_t found) {
            return fmt::format("line {} gives {} atoms, but {} follow", count_line, *count, found);
        };
        const bool has_comment = finder.next().has_value();
        std::int64_t found = 0;
        for (std::optional<std::string_view> row; found < *count && (row = finder.next_not_blank()); ++found) {
            // The next frame's count has come early. The last line of a file may be an atom that is cut off.
            if (row->size() < 16 && header_text::to_integer(header_text::trim(*row))) {
                const std::int64_t early = finder.line();
                if (finder.next()) fail_at_line(early, disagreement(found));
                break;
            }
        }
        if (found < *count || !has_comment) {
            finder.abandon_frame("the file ends early: " + disagreement(found));
            break;
        }
        finder.end_frame();
        earlier = fmt::format(": more follow than the {} that line {} gives", *count, count_line);
    }
    return finder.finish(read_xyz_frame);
}

}  // namespace raylume
