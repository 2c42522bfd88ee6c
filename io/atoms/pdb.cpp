#include <algorithm>
#include <array>
#include <utility>

#include "io/atoms/atom_table.h"
#include "io/atoms/readers.h"
#include "io/bulk/header_text.h"
#include "scene/atom_look.h"

// Gemmi's reader is not used here: it takes a word for 0, stops at the first END, and holds all models at once.
namespace raylume {
namespace {

bool is_record(std::string_view line, std::string_view name) { return same_letters(line.substr(0, name.size()), name); }

bool is_atom(std::string_view line) { return is_record(line, "ATOM ") || is_record(line, "HETATM"); }

void split_atom(std::string_view line, Fields& fields) {
    if (line.size() < 54) throw Error("it ends before the z coordinate does, in column 54");
    const std::string_view name = field_at(line, 12, 4);
    std::string_view element = field_at(line, 76, 2);
    // Only a symbol of two letters starts in the name's first column, but simulations start every name there.
    if (element.empty() && name.size() == 2 && name.data() == &line[12] && name[1] > '9' && is_record(line, "HET")) {
        element = name;
    }
    // Old files count their lines in the columns of the element and the segment.
    const bool numbered = !element.empty() && element.back() <= '9';
    const std::string_view chain = line[21] != ' ' ? line.substr(21, 1) : numbered ? "" : field_at(line, 72, 4);
    fields = {field_at(line, 30, 8),
              field_at(line, 38, 8),
              field_at(line, 46, 8),
              name,
              field_at(line, 16, 1),
              field_at(line, 17, 4),
              chain,
              field_at(line, 22, 4),
              field_at(line, 54, 6),
              field_at(line, 60, 6),
              numbered ? "" : element};
    // A value that overflows its columns is written as stars.
    for (std::string_view& field : fields) {
        if (&field > &fields[7] && field.starts_with('*')) field = {};
    }
}

std::optional<Cell> cell_in(std::string_view line) {
    const auto number = [&](std::size_t first, std::size_t count) {
        return to_number(field_at(line, first, count)).value_or(0);
    };
    return crystal_cell({number(6, 9), number(15, 9), number(24, 9)}, {number(33, 7), number(40, 7), number(47, 7)});
}

AtomFrame read_model(Passage lines, std::optional<Cell> cell) {
    for (std::string_view rest = lines.text; !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (is_atom(line)) break;
        if (is_record(line, "CRYST1")) cell = cell_in(line);
    }
    using enum Role;
    AtomFrame frame = read_rows(lines, {{{"x", x},
                                         {"y", y},
                                         {"z", z},
                                         {"name", name},
                                         {"alternate", alternate},
                                         {"residue", residue},
                                         {"chain", chain},
                                         {"sequence", residue_number},
                                         {"occupancy", number},
                                         {"b_factor", number},
                                         {"element", element}},
                                        split_atom,
                                        is_atom});
    frame.cell = cell;
    return frame;
}

}  // namespace

bool is_pdb(std::string_view head) {
    const auto starts = [&](std::string_view record) { return head.starts_with(record); };
    return std::ranges::any_of(std::array{"header    ", "atom  ", "hetatm", "cryst1", "model     "}, starts);
}

AtomFile open_pdb(const SharedText& text, Progress& progress) {
    FrameFinder finder(text, progress);
    std::optional<Cell> first_cell;
    bool begun = false;
    std::int64_t atoms = 0;
    std::int64_t atoms_before = 0;
    while (const std::optional<std::string_view> line = finder.next()) {
        if (!std::exchange(begun, true)) finder.begin_frame();
        if (is_atom(*line)) {
            ++atoms;
        } else if (is_record(*line, "CRYST1") && atoms_before == 0) {
            first_cell = cell_in(*line);
        } else if (const std::string_view record = field_at(*line, 0, 6);
                   atoms > 0 &&
                   (same_letters(record, "END") || is_record(record, "ENDMDL") || is_record(record, "MODEL"))) {
            finder.end_frame();
            atoms_before = std::exchange(atoms, 0);
            begun = false;
        }
    }
    if (atoms > 0 && atoms < atoms_before) finder.abandon_frame("the file ends within a model");
    if (atoms > 0 && atoms >= atoms_before) finder.end_frame();
    return finder.finish([first_cell](Passage lines) { return read_model(lines, first_cell); });
}

}  // namespace raylume
