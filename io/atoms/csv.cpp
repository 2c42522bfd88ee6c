#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/atoms/atom_table.h"
#include "io/atoms/colour_text.h"
#include "io/atoms/headings.h"
#include "io/atoms/readers.h"
#include "io/bulk/header_text.h"

namespace raylume {
namespace {

constexpr std::string_view separators = ";\t,| ";
constexpr int most_lines_before_the_header = 100;
constexpr std::size_t sampled_rows = 1000;
constexpr std::size_t npos = std::string_view::npos;

std::string_view trimmed(std::string_view field) {
    constexpr std::string_view no_break_space = "\u00a0";
    const auto blank = [](unsigned char letter) { return letter <= ' '; };
    while (!field.empty() && (blank(field.front()) || field.starts_with(no_break_space))) {
        field.remove_prefix(blank(field.front()) ? 1 : no_break_space.size());
    }
    while (!field.empty() && (blank(field.back()) || field.ends_with(no_break_space))) {
        field.remove_suffix(blank(field.back()) ? 1 : no_break_space.size());
    }
    return field;
}

/// The quote that ends a field which starts at `opening`.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
    std::size_t quote = text.find('"', opening + 1);
    while (quote != npos && text.substr(quote, 2) == "\"\"") quote = text.find('"', quote + 2);
    return quote;
}

void split_fields(std::string_view line, char separator, Fields& fields) {
    if (separator == ' ') line = trimmed(line);
    for (std::size_t start = 0; start <= line.size();) {
        while (start < line.size() && line[start] == ' ') ++start;
        const std::size_t quote = line.substr(start).starts_with('"') ? closing_quote(line, start) : npos;
        const std::size_t end = std::min(line.find(separator, quote == npos ? start : quote), line.size());
        fields.push_back(
            trimmed(quote == npos ? line.substr(start, end - start) : line.substr(start + 1, quote - start - 1)));
        start = end + 1;
    }
}

/// Makes one line of each row, so that lines are counted as a spreadsheet's rows are.
void join_quoted_lines(std::string& text, std::size_t from, char separator) {
    for (std::size_t quote = text.find('"', from); quote != npos; quote = text.find('"', quote + 1)) {
        if (quote != from && text[quote - 1] != separator && text[quote - 1] != '\n') continue;
        const std::size_t end = closing_quote(text, quote);
        if (end == npos) return;
        // A stray quote must not swallow rows.
        if (end + 1 < text.size() && text[end + 1] != separator && text[end + 1] > ' ') continue;
        std::ranges::replace(std::span(text).subspan(quote, end - quote), '\n', ' ');
        quote = end;
    }
}

struct Layout {
    char separator = ',';
    std::vector<Column> columns;
    Passage rows;
    std::string_view header;
};

/// Between blanks, "x [nm]" is one heading.
Fields split_headings(std::string_view line, char separator) {
    if (line.starts_with("# ") || line.starts_with("% ")) line.remove_prefix(2);
    Fields parts;
    split_fields(line, separator, parts);
    Fields headings;
    for (const std::string_view part : parts) {
        if (separator == ' ' && !headings.empty() && (part.starts_with('(') || part.starts_with('['))) {
            headings.back() = {headings.back().begin(), part.end()};
        } else {
            headings.push_back(part);
        }
    }
    return headings;
}

Fields filled_fields(std::string_view line, char separator) {
    Fields fields;
    split_fields(line, separator, fields);
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

bool is_numeric(std::string_view field) { return to_number(field) || to_number(field, Numerals::decimal_comma); }

/// Rows of just three numbers, perhaps under a title.
std::optional<Layout> headless_layout(std::string_view text, char separator) {
    Passage rest{text};
    for (int i = 0; i < most_lines_before_the_header && !rest.text.empty(); ++i) {
        const Passage here = rest;
        const Fields fields = filled_fields(rest.take().substr(0, longest_atom_line), separator);
        if (fields.size() == 3 && std::ranges::all_of(fields, is_numeric)) {
            return Layout{separator, columns_headed({"x", "y", "z"}), here};
        }
        // Three words may be headings that mean something else.
        const bool comment = here.text.starts_with('#');
        if (!comment && (fields.size() == 3 || (!fields.empty() && is_numeric(fields[0])))) break;
    }
    return std::nullopt;
}

/// The header is the first line that names x, y and z.
std::optional<Layout> layout_of(std::string_view text) {
    Passage rest{text};
    for (int i = 0; i < most_lines_before_the_header && !rest.text.empty(); ++i) {
        const std::string_view line = rest.take();
        if (line.size() > longest_atom_line) return std::nullopt;
        for (const char separator : separators) {
            const Fields fields = split_headings(line, separator);
            if (fields.size() < 3 || fields.size() > most_atom_columns) continue;
            std::vector<Column> columns = columns_headed(fields);
            const auto has = [&](Role role) { return std::ranges::count(columns, role, &Column::role) > 0; };
            // A sentence that speaks of x, y and z is no header.
            const bool prose =
                separator == ' ' && (line.find_first_of(",;\t") != npos ||
                                     rest.text.substr(0, rest.text.find('\n')).find_first_of(",;") != npos);
            if (has(Role::x) && has(Role::y) && has(Role::z) && !prose)
                return Layout{separator, std::move(columns), rest, line};
        }
    }
    std::optional<Layout> first;
    for (const char separator : separators) {
        std::optional<Layout> layout = headless_layout(text, separator);
        if (layout && (!first || layout->rows.line < first->rows.line)) first = std::move(layout);
    }
    return first;
}

/// More lines of the header may name x, y and z again, or give their units. Returns each column's unit, or 0.
std::vector<double> read_units(Layout& layout) {
    std::vector<double> units;
    units.reserve(layout.columns.size());
    for (const Column& column : layout.columns) units.push_back(unit_in(column.name).value_or(0));
    for (Passage rest = layout.rows; !rest.text.empty(); layout.rows = rest) {
        Fields fields = filled_fields(rest.take().substr(0, longest_atom_line), layout.separator);
        fields.resize(units.size());
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const Role role = layout.columns[i].role;
            if (role < Role::x || role > Role::z) continue;
            const std::vector<std::string_view> words = header_text::split(fields[i], " []()");
            const bool unit = words.size() == 1 && (words[0] == "-" || unit_in(words[0]));
            if (!unit && role_of_heading(fields[i]) != role) return units;
        }
        for (std::size_t i = 0; i < fields.size(); ++i) units[i] = unit_in(fields[i]).value_or(units[i]);
    }
    return units;
}

/// Brings y, z and the sizes to the unit of x.
void unify_lengths(AtomFrame& frame, const std::vector<Column>& columns, const std::vector<double>& units) {
    const auto unit_of = [&](Role first, Role last) {
        const auto found = std::ranges::find_if(
            columns, [&](const Column& column) { return column.role >= first && column.role <= last; });
        return found == columns.end() ? 0 : units[static_cast<std::size_t>(found - columns.begin())];
    };
    const auto factor = [&, wanted = unit_of(Role::x, Role::x)](Role first, Role last) {
        return wanted > 0 && unit_of(first, last) > 0 ? unit_of(first, last) / wanted : 1;
    };
    const glm::dvec3 factors(1, factor(Role::y, Role::y), factor(Role::z, Role::z));
    const double size_factor = factor(Role::radius, Role::diameter);
    for (glm::dvec3& position : frame.positions) position *= factors;
    for (double& radius : frame.radii) radius *= size_factor;
}

/// R starts each row with its name in quotes, and gives that column no heading.
void make_room_for_row_names(Layout& layout) {
    const std::string_view row = Passage(layout.rows).take().substr(0, longest_atom_line);
    if (layout.header.starts_with('"') && row.starts_with('"') &&
        filled_fields(row, layout.separator).size() == layout.columns.size() + 1) {
        layout.columns.insert(layout.columns.begin(), {"row", Role::ignored});
    }
}

/// A spreadsheet's last row may add up the others.
void drop_total(Layout& layout) {
    std::string_view& text = layout.rows.text;
    const std::size_t last = text.rfind('\n', text.find_last_not_of(" \t\r\n,;|")) + 1;
    Fields fields;
    split_fields(text.substr(last, longest_atom_line), layout.separator, fields);
    constexpr std::string_view labels[] = {"total", "totals", "grand total", "sum"};
    if (std::ranges::count(labels, header_text::lower(fields.front())) > 0) text = text.substr(0, last);
}

/// Files that were joined end to end repeat their header.
bool is_row(std::string_view line, const Layout& layout) {
    // A colour, or a spreadsheet's "#DIV/0!", is no comment.
    const bool comment = line.starts_with("# ") || (line.starts_with('#') && line.find(layout.separator) == npos);
    return !comment && line != layout.header && line.find_first_not_of(" \t,;|\"\x1a") != npos;
}

Numerals numerals_of(const std::vector<Fields>& sample, const Layout& layout) {
    for (const Fields& row : sample) {
        for (std::size_t i = 0; i < layout.columns.size(); ++i) {
            const Role role = layout.columns[i].role;
            if (role == Role::ignored || (role > Role::blue && role != Role::word)) continue;
            const bool point = to_number(row[i], Numerals::decimal_point).has_value();
            const bool comma = to_number(row[i], Numerals::decimal_comma).has_value();
            // Between commas, "1,234" in quotes may as well be a whole number.
            const bool thousands = layout.separator == ',' && row[i].size() - row[i].rfind(',') == 4;
            if (point && !comma) return Numerals::decimal_point;
            if (comma && !point && !thousands) return Numerals::decimal_comma;
        }
    }
    return layout.separator == ';' ? Numerals::decimal_comma : Numerals::decimal_point;
}

/// A column with no known heading holds numbers if most of its first cells do. So may one that is headed "colour".
void find_numbers(const std::vector<Fields>& sample, RowFormat& format) {
    for (std::size_t i = 0; i < format.columns.size(); ++i) {
        Role& role = format.columns[i].role;
        if (role != Role::word && role != Role::colour) continue;
        std::int64_t lead = 0;
        for (const Fields& row : sample) {
            if (row[i].empty()) continue;
            const bool colour = role == Role::colour && colour_from_text(row[i]);
            lead += !colour && to_number(row[i], format.numerals) ? 1 : -1;
        }
        if (lead > 0) role = Role::number;
    }
}

AtomFrame read_table(std::string text) {
    std::optional<Layout> layout = layout_of(text);
    if (!layout) {
        throw Error(fmt::format("none of its first {} lines is a header that names the columns x, y and z",
                                most_lines_before_the_header));
    }
    join_quoted_lines(text, static_cast<std::size_t>(layout->rows.text.data() - text.data()), layout->separator);

    make_room_for_row_names(*layout);
    const std::vector<double> units = read_units(*layout);
    drop_total(*layout);

    RowFormat format{layout->columns};
    const std::size_t count = format.columns.size();
    format.is_row = [&](std::string_view line) { return is_row(line, *layout); };
    format.split = [&](std::string_view line, Fields& fields) {
        split_fields(line, layout->separator, fields);
        while (fields.size() > count && fields.back().empty()) fields.pop_back();
        if (fields.size() > count)
            throw Error(fmt::format("it has {} values, but the header has {}", fields.size(), count));
        fields.resize(count);
    };

    std::vector<Fields> sample;
    for (Passage rest = layout->rows; !rest.text.empty() && sample.size() < sampled_rows;) {
        const std::string_view line = rest.take().substr(0, longest_atom_line);
        if (!format.is_row(line)) continue;
        split_fields(line, layout->separator, sample.emplace_back());
        sample.back().resize(count);
    }
    if (sample.empty()) fail_at_line(layout->rows.line - 1, "no rows follow the header");
    format.numerals = numerals_of(sample, *layout);
    find_numbers(sample, format);
    AtomFrame frame = read_rows(layout->rows, format);
    unify_lengths(frame, layout->columns, units);
    return frame;
}

}  // namespace

bool is_csv(std::string_view head) { return layout_of(head).has_value(); }

AtomFile open_csv(const SharedText& text, Progress& /*progress*/) {
    return {1, [text](std::int64_t /*frame*/) { return read_table(text->whole()); }};
}

}  // namespace raylume
