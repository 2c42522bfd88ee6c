#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>

#include "io/atoms/atom_table.h"
#include "io/atoms/readers.h"
#include "io/bulk/header_text.h"
#include "scene/atom_look.h"
#include "scene/box.h"

namespace raylume {
namespace {

/// What follows "ITEM: `name`", if the line starts so.
std::optional<std::string_view> item(std::string_view line, std::string_view name = {}) {
    while (line.starts_with(' ') || line.starts_with('\t')) line.remove_prefix(1);
    if (line.empty() || line[0] <= '9' || !same_letters(line.substr(0, 5), "ITEM:")) return std::nullopt;
    line = header_text::trim(line.substr(5));
    return same_letters(line.substr(0, name.size()), name) ? std::optional(line.substr(name.size())) : std::nullopt;
}

/// The other unit styles are in ångström, or have no unit.
double angstroms_in(std::string_view style) {
    const std::map<std::string_view, double> units{
        {"nano", 10}, {"micro", 1e4}, {"cgs", 1e8}, {"si", 1e10}, {"electron", 0.529177211}};
    return units.contains(style) ? units.at(style) : 1;
}

Cell read_box(std::string_view kind, Passage& lines) {
    const std::string words = header_text::lower(kind);
    const bool general = words.find("abc") != std::string::npos;
    const bool tilted = words.find("xy") != std::string::npos;
    std::array<std::vector<double>, 3> rows;
    for (std::vector<double>& row : rows) {
        std::string_view line = lines.take();
        while (is_blank(line) && !lines.text.empty()) line = lines.take();
        try {
            row = header_text::reals("BOX BOUNDS", line, general ? 4 : tilted ? 3 : 2);
            if (!std::ranges::all_of(row, [](double each) { return std::abs(each) < farthest_coordinate; })) {
                throw Error("the box is not finite");
            }
        } catch (const Error& error) {
            fail_at_line(lines.line - 1, error.what());
        }
        row.resize(4);
    }
    const auto across = [&](std::size_t i) { return glm::dvec3(rows[0][i], rows[1][i], rows[2][i]); };
    if (general) return {across(3), glm::transpose(glm::dmat3(across(0), across(1), across(2)))};

    // The lines hold the upright box around the tilted one.
    const double xy = rows[0][2];
    const double xz = rows[1][2];
    const double yz = rows[2][2];
    const glm::dvec3 low = across(0) - glm::dvec3(std::min({0.0, xy, xz, xy + xz}), std::min(0.0, yz), 0);
    const glm::dvec3 high = across(1) - glm::dvec3(std::max({0.0, xy, xz, xy + xz}), std::max(0.0, yz), 0);
    const glm::dvec3 size = high - low;
    return {low, {{size.x, 0, 0}, {xy, size.y, 0}, {xz, yz, size.z}}};
}

/// Gives roles to the columns of one kind of position, and says whether that kind is scaled. A flat run has no z.
std::optional<bool> choose_positions(std::vector<Column>& columns) {
    for (const std::string suffix : {"", "s", "u", "su"}) {
        const auto named = [&](char axis) {
            return std::ranges::find_if(columns,
                                        [&](const Column& each) { return same_letters(each.name, axis + suffix); });
        };
        if (named('x') == columns.end() || named('y') == columns.end()) continue;
        const auto other_z = [&](const Column& each) {
            return std::ranges::any_of(std::array{"z", "zs", "zu", "zsu"},
                                       [&](auto z) { return same_letters(each.name, z); });
        };
        if (named('z') == columns.end() && std::ranges::any_of(columns, other_z)) continue;
        named('x')->role = Role::x;
        named('y')->role = Role::y;
        if (named('z') != columns.end()) named('z')->role = Role::z;
        return suffix.starts_with('s');
    }
    return std::nullopt;
}

std::vector<Column> columns_of(std::string_view names) {
    // Before there were names, dumps had these five.
    if (is_blank(names)) names = "id type xs ys zs";
    const std::map<std::string, Role> roles{{"type", Role::type},         {"typelabel", Role::type},
                                            {"element", Role::element},   {"radius", Role::radius},
                                            {"diameter", Role::diameter}, {"mol", Role::residue_number}};
    std::vector<Column> columns;
    for (const std::string_view name : header_text::split(names)) {
        const auto role = roles.find(header_text::lower(name));
        columns.push_back({std::string(name), role == roles.end() ? Role::number : role->second});
    }
    return columns;
}

AtomFrame read_dump_frame(Passage lines, double unit) {
    std::optional<Cell> box;
    std::optional<std::string_view> names;
    while (!names && !lines.text.empty()) {
        const std::string_view line = lines.take();
        if (const auto kind = item(line, "BOX BOUNDS")) box = read_box(*kind, lines);
        names = item(line, "ATOMS");
    }
    RowFormat format{columns_of(names.value_or(""))};
    const std::optional<bool> scaled = choose_positions(format.columns);
    if (!scaled)
        fail_at_line(lines.line - 1, "the columns hold no positions: x y z, xs ys zs, xu yu zu or xsu ysu zsu");
    if (*scaled && !box) fail_at_line(lines.line - 1, "the positions are scaled, but no ITEM: BOX BOUNDS comes before");
    format.split = [count = format.columns.size()](std::string_view line, Fields& fields) {
        split_at_blanks(line, fields);
        require_fields(fields, count);
    };
    AtomFrame frame = read_rows(lines, format);
    frame.cell = box;
    if (*scaled) {
        for (glm::dvec3& position : frame.positions) position = box->origin + box->edges * position;
    }
    scale_lengths(frame, unit);
    return frame;
}

struct Header {
    std::int64_t count = 0;
    std::int64_t count_line = 0;
};

/// Goes from a frame's first line to the names of its columns. Nothing if the file ends first.
std::optional<Header> pass_header(FrameFinder& finder, std::optional<std::string_view> line, double& unit) {
    Header header;
    for (; line && !item(*line, "ATOMS"); line = finder.next_not_blank()) {
        if (item(*line, "NUMBER OF ENTRIES")) fail_at_line(finder.line(), "this is a dump of entries, not of atoms");
        const bool has_units = item(*line, "UNITS").has_value();
        if (!has_units && !item(*line, "NUMBER OF ATOMS")) continue;
        line = finder.next_not_blank();
        if (!line) continue;
        if (has_units) {
            unit = angstroms_in(header_text::trim(*line));
            continue;
        }
        const std::optional<std::int64_t> count = stated_count(*line, finder.line());
        if (!count) {
            fail_at_line(finder.line(),
                         fmt::format("{} stands where a number of atoms belongs", header_text::quote(*line)));
        }
        header = {*count, finder.line()};
    }
    if (line && header.count_line == 0) fail_at_line(finder.line(), "no ITEM: NUMBER OF ATOMS comes before the atoms");
    return line ? std::optional(header) : std::nullopt;
}

}  // namespace

bool is_lammps_dump(std::string_view head) { return head.starts_with("item: "); }

AtomFile open_lammps_dump(const SharedText& text, Progress& progress) {
    FrameFinder finder(text, progress);
    double unit = 1;
    std::optional<std::string_view> line = finder.next_not_blank();
    while (line) {
        finder.begin_frame();
        const std::optional<Header> header = pass_header(finder, line, unit);
        if (!header) {
            finder.abandon_frame("the file ends before ITEM: ATOMS");
            break;
        }
        const auto disagreement = [&](const auto& found) {
            return fmt::format("line {} gives {} atoms, but {} follow", header->count_line, header->count, found);
        };
        std::int64_t found = 0;
        for (; found < header->count && (line = finder.next_not_blank()); ++found) {
            if (item(*line)) fail_at_line(finder.line(), disagreement(found));
        }
        if (found < header->count) {
            finder.abandon_frame("the file ends early: " + disagreement(found));
            break;
        }
        finder.end_frame();
        line = finder.next_not_blank();
        if (line && !item(*line) && !std::string_view("ITEM:").starts_with(*line)) {
            fail_at_line(finder.line(), disagreement("more"));
        }
    }
    return finder.finish([unit](Passage lines) { return read_dump_frame(lines, unit); });
}

}  // namespace raylume
