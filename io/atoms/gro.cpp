#include <fmt/core.h>

#include <cmath>

#include "io/atoms/atom_table.h"
#include "io/atoms/readers.h"
#include "io/bulk/header_text.h"
#include "scene/box.h"

namespace raylume {
namespace {

constexpr std::size_t first_number = 20;
constexpr double angstroms_per_nanometre = 10;

/// Nothing unless the line holds the three or nine numbers of a box.
std::optional<Cell> box_in(std::string_view line) {
    std::vector<double> v;
    for (const std::string_view word : header_text::split(line)) {
        v.push_back(to_number(word).value_or(std::nan("")));
        if (!(std::abs(v.back()) < farthest_coordinate)) return std::nullopt;
    }
    if (v.size() != 3 && v.size() != 9) return std::nullopt;
    v.resize(9);
    return Cell{.edges = {{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}}};
}

/// Its lines are the count, the atoms and the box.
AtomFrame read_gro_frame(Passage lines) {
    lines.take();
    const std::size_t box_start = lines.text.rfind('\n', lines.text.size() - 2) + 1;
    const Cell box = box_in(lines.text.substr(box_start)).value();
    lines.text = lines.text.substr(0, box_start);

    // The numbers are as wide as their decimal points are apart.
    std::string_view first;
    for (std::string_view rest = lines.text; is_blank(first) && !rest.empty();) first = take_line(rest);
    const std::size_t point = first.find('.', first_number);
    const std::size_t next_point = point == std::string_view::npos ? point : first.find('.', point + 1);
    std::size_t width = 8;
    if (next_point != std::string_view::npos && point - first_number <= 4 && next_point - point < 2 * width) {
        width = next_point - point;
    }

    using enum Role;
    RowFormat format{
        {{"sequence", residue_number}, {"residue", residue}, {"name", name}, {"x", x}, {"y", y}, {"z", z}}};
    if (first.size() >= first_number + 6 * width) {
        format.columns.insert(format.columns.end(), {{"vx", number}, {"vy", number}, {"vz", number}});
    }
    format.split = [width](std::string_view line, Fields& fields) {
        if (line.size() < first_number + 3 * width) {
            throw Error(fmt::format("it ends before the z coordinate does, in column {}", first_number + 3 * width));
        }
        fields = {field_at(line, 0, 5), field_at(line, 5, 5), field_at(line, 10, 5)};
        for (std::size_t i = 0; i < 6; ++i) fields.push_back(field_at(line, first_number + i * width, width));
    };
    AtomFrame frame = read_rows(lines, format);
    if (box.bounds().diagonal() > 0) frame.cell = box;
    scale_lengths(frame, angstroms_per_nanometre);
    return frame;
}

/// Goes past a title, which may be blank, to the number of atoms. Nothing at the end of the file.
std::optional<std::int64_t> find_count(FrameFinder& finder) {
    const std::int64_t before = finder.line();
    std::optional<std::string_view> line = finder.next_not_blank();
    if (!line) return std::nullopt;
    finder.begin_frame();
    if (finder.line() > before + 1) {
        if (const auto count = stated_count(*line, finder.line())) return count;
    }
    line = finder.next_not_blank();
    if (!line) {
        finder.abandon_frame("the file ends after a title");
        return std::nullopt;
    }
    finder.begin_frame();
    if (const auto count = stated_count(*line, finder.line())) return count;
    fail_at_line(finder.line(), fmt::format("{} stands where a number of atoms belongs", header_text::quote(*line)));
}

}  // namespace

AtomFile open_gro(const SharedText& text, Progress& progress) {
    FrameFinder finder(text, progress);
    while (const std::optional<std::int64_t> count = find_count(finder)) {
        const std::int64_t count_line = finder.line();
        std::int64_t found = 0;
        std::optional<std::string_view> line;
        for (; (line = finder.next_not_blank()) && found < *count; ++found) {
            // An atom has no decimal point among its residue's number and name.
            if (line->substr(0, 10).find('.') != std::string_view::npos && box_in(*line)) {
                fail_at_line(finder.line(),
                             fmt::format("line {} gives {} atoms, but {} follow", count_line, *count, found));
            }
        }
        if (line && box_in(*line)) {
            finder.end_frame();
            continue;
        }
        const std::int64_t box_line = finder.line();
        if (line && finder.next()) {
            fail_at_line(box_line, fmt::format("the box should stand here, after the {} atoms that line {} gives",
                                               *count, count_line));
        }
        finder.abandon_frame(fmt::format("the file ends before the box: line {} gives {} atoms, and {} follow",
                                         count_line, *count, found));
    }
    return finder.finish(read_gro_frame);
}

}  // namespace raylume
