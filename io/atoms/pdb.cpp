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

/// A serial number of seven digits starts right after "ATOM".
bool is_atom(std::string_view line) {
    return (is_record(line, "ATOM") && line.size() > 4 && line[4] <= '9') || is_record(line, "HETATM");
}

/// By the standard only a symbol of two letters starts in the name's first column. Simulations start every name there.
bool names_are_aligned(std::string_view lines) {
    while (!lines.empty()) {
        const std::string_view line = take_line(lines);
        if (is_atom(line) && line.size() > 13 && line[12] >= 'A' && line[13] == ' ') return false;
    }
    return true;
}

std::string_view element_of_autodock_type(std::string_view type) {
    if (type == "A" || type.starts_with("CG")) return "C";
    constexpr std::string_view bonding[] = {"HD", "HS", "NA", "NS", "OA", "OS", "SA"};
    return std::ranges::count(bonding, type) > 0 ? type.substr(0, 1) : type;
}

void split_atom(std::string_view line, bool aligned_names, Fields& fields) {
    if (line.size() < 54) throw Error("it ends before the z coordinate does, in column 54");
    const std::string_view name = field_at(line, 12, 4);
    // AutoDock writes a charge and its own type where the segment and the element belong.
    const bool charged = line.size() > 72 && line[72] == '.';
    std::string_view element = charged ? element_of_autodock_type(field_at(line, 77, 3)) : field_at(line, 76, 2);
    const bool symbol = aligned_names && name.size() == 2 && name.data() == &line[12] && name[1] > '9';
    if (element.empty() && symbol && is_record(line, "HET")) element = name;
    // Old files count their lines there.
    const bool numbered = !element.empty() && element.back() <= '9';
    const std::string_view segment = numbered || charged ? "" : field_at(line, 72, 4);
    const std::string_view chain = line[21] != ' ' ? line.substr(21, 1) : segment;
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
    const auto split = [aligned = names_are_aligned(lines.text)](std::string_view line, Fields& fields) {
        split_atom(line, aligned, fields);
    };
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
                                        split,
                                        is_atom});
    frame.cell = cell;
    return frame;
}

}  // namespace

bool is_pdb(std::string_view head) {
    const auto starts = [&](std::string_view record) { return head.starts_with(record); };
    const auto holds = [&](std::string_view record) { return head.find(record) != std::string_view::npos; };
    if (std::ranges::any_of(std::array{"header    ", "atom  ", "hetatm", "cryst1", "model     "}, starts)) return true;
    return std::ranges::any_of(std::array{"remark", "title ", "compnd", "author"}, starts) &&
           std::ranges::any_of(std::array{"\natom  ", "\nhetatm", "\nremark"}, holds);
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
