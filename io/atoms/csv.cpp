#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/atoms/atom_table.h"
#include "io/atoms/colour_text.h"
#include "io/atoms/readers.h"
#include "io/bulk/header_text.h"

namespace raylume {
namespace {

constexpr std::string_view separators = ";\t,| ";
constexpr std::string_view units = "m cm mm um µm nm å Å angstrom px";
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

bool is_among(std::string_view word, std::string_view list) {
    return std::ranges::count(header_text::split(list), word) > 0;
}

/// What a heading comes to without its letter case, its unit and words such as "position": of "Pos X [nm]", "x".
std::string core_of(std::string_view heading) {
    std::string lowered = header_text::lower(heading.substr(0, heading.find_first_of("([")));
    if (lowered.size() == 8 && lowered.starts_with("points:") && lowered[7] >= '0' && lowered[7] <= '2') {
        return {static_cast<char>(lowered[7] - '0' + 'x')};
    }
    constexpr std::string_view fillers = "pos position coord coordinate centre center centroid location";
    std::string core;
    for (const std::string_view word : header_text::split(lowered, " _.-/#:\t")) {
        const bool unit = !core.empty() && is_among(word, units);
        if (!unit && !is_among(word, fillers)) core += word;
    }
    if (core.size() > 1 && is_among(core.substr(1), fillers)) return core.substr(0, 1);
    if (core.size() > 1 && is_among(core.substr(0, core.size() - 1), fillers)) return core.substr(core.size() - 1);
    return core;
}

Role role_of(std::string_view core) {
    using enum Role;
    constexpr std::pair<Role, std::string_view> names[] = {
        {x, "x"},
        {y, "y"},
        {z, "z"},
        {radius, "radius rad radii"},
        {diameter, "diameter diam"},
        {red, "r red colorr colourr"},
        {green, "g green colorg colourg"},
        {blue, "b blue colorb colourb"},
        {colour, "colour color rgb hex hexcolor hexcolour colorhex colourhex"},
        {element, "element symbol species atom"},
        {type, "type atomtype particletype"},
        {name, "name atomname"},
        {chain, "chain chainid"},
        {residue, "residue resname residuename"},
        {residue_number, "resid resi resseq residuenumber"},
    };
    const auto* const found =
        std::ranges::find_if(names, [&](const auto& each) { return is_among(core, each.second); });
    return found == std::end(names) ? word : found->first;
}

std::vector<Column> columns_of(const Fields& headings) {
    std::vector<Column> columns;
    for (const std::string_view heading : headings) {
        const std::string name = heading.empty() ? fmt::format("column {}", columns.size() + 1) : std::string(heading);
        columns.push_back({name, role_of(core_of(heading))});
    }
    // Only all three make a colour. Any other "r" is a radius.
    const auto count = [&](Role role) { return std::ranges::count(columns, role, &Column::role); };
    const bool rgb = count(Role::red) > 0 && count(Role::green) > 0 && count(Role::blue) > 0;
    const auto green = std::ranges::find(columns, Role::green, &Column::role);
    const bool two_reds = rgb && count(Role::red) > 1;
    const bool sized = count(Role::radius) + count(Role::diameter) > 0;
    for (auto column = columns.begin(); column != columns.end(); ++column) {
        if (column->role < Role::red || column->role > Role::blue) continue;
        const bool plain_r = core_of(column->name) == "r";
        if (!rgb || (two_reds && plain_r && std::next(column) != green)) {
            column->role = plain_r && !sized ? Role::radius : Role::word;
        }
    }
    return columns;
}

struct Layout {
    char separator = ',';
    std::vector<Column> columns;
    Passage rows;
};

/// The header is the first line that names x, y and z. Rows of just three numbers need none.
std::optional<Layout> layout_of(std::string_view text) {
    Passage rest{text};
    std::optional<Layout> headless;
    for (int i = 0; i < most_lines_before_the_header && !rest.text.empty(); ++i) {
        const Passage here = rest;
        std::string_view line = rest.take();
        if (line.size() > longest_atom_line) break;
        if (line.starts_with("# ")) line.remove_prefix(2);
        for (const char separator : separators) {
            Fields fields;
            split_fields(line, separator, fields);
            if (fields.size() < 3 || fields.size() > most_atom_columns) continue;
            std::vector<Column> columns = columns_of(fields);
            const auto has = [&](Role role) { return std::ranges::count(columns, role, &Column::role) > 0; };
            // A sentence that speaks of x, y and z is no header.
            const bool prose =
                separator == ' ' && (line.find_first_of(",;\t") != npos ||
                                     rest.text.substr(0, rest.text.find('\n')).find_first_of(",;") != npos);
            if (has(Role::x) && has(Role::y) && has(Role::z) && !prose)
                return Layout{separator, std::move(columns), rest};
            const auto numeric = [](auto field) {
                return to_number(field) || to_number(field, Numerals::decimal_comma);
            };
            if (i == 0 && !headless && fields.size() == 3 && std::ranges::all_of(fields, numeric)) {
                headless = Layout{separator, columns_of({"x", "y", "z"}), here};
            }
        }
    }
    return headless;
}

/// A second line of the header may give the unit of x, y and z.
void pass_over_units(Layout& layout) {
    Passage rest = layout.rows;
    Fields fields;
    split_fields(rest.take().substr(0, longest_atom_line), layout.separator, fields);
    fields.resize(layout.columns.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::vector<std::string_view> words = header_text::split(fields[i], "[]()");
        const bool unit = words.size() == 1 && (words[0] == "-" || is_among(header_text::lower(words[0]), units));
        if (layout.columns[i].role <= Role::z && !unit) return;
    }
    layout.rows = rest;
}

Numerals numerals_of(const std::vector<Fields>& sample, const Layout& layout) {
    for (const Fields& row : sample) {
        for (std::size_t i = 0; i < layout.columns.size(); ++i) {
            const Role role = layout.columns[i].role;
            if (role > Role::blue && role != Role::word) continue;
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

    pass_over_units(*layout);

    RowFormat format{layout->columns};
    const std::size_t count = format.columns.size();
    format.is_row = [&](std::string_view line) {
        // A colour, or a spreadsheet's "#DIV/0!", is no comment.
        return !line.starts_with("# ") && line != "#" && line.find_first_not_of(" \t,;|\"\x1a") != npos;
    };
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
    return read_rows(layout->rows, format);
}

}  // namespace

bool is_csv(std::string_view head) { return layout_of(head).has_value(); }

AtomFile open_csv(const SharedText& text, Progress& /*progress*/) {
    return {1, [text](std::int64_t /*frame*/) { return read_table(text->whole()); }};
}

}  // namespace raylume
