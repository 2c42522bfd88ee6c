#include "io/atoms/atom_table.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <map>
#include <set>
#include <utility>

#include "io/atoms/colour_text.h"
#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "scene/atom_look.h"
#include "scene/box.h"

namespace raylume {
namespace {

constexpr std::size_t run_bytes = 1U << 18U;

bool holds_words(Role role) { return role >= Role::element; }

/// Without the marks between thousands, and with a decimal point. Empty if the marks make no sense.
std::string without_marks(std::string_view field, Numerals numerals) {
    const char decimal = numerals == Numerals::decimal_comma ? ',' : '.';
    const char group = numerals == Numerals::decimal_comma ? '.' : ',';
    const std::size_t point = field.find(decimal);
    std::string plain;
    if (field.starts_with("−")) plain = "-";
    for (std::size_t i = plain.empty() ? 0 : std::string_view("−").size(); i < field.size(); ++i) {
        // Without a decimal mark after it, "1.234" could mean either.
        if (field[i] == group && (point == std::string_view::npos || i > point || (point - i) % 4 != 0)) return {};
        if (field[i] != group) plain += field[i] == decimal ? '.' : field[i];
    }
    for (const std::string_view space : {"\u00a0", "\u202f"}) {
        if (const std::size_t at = plain.find(space); at != std::string::npos) plain.erase(at, space.size());
    }
    return plain;
}

bool means_nothing(std::string_view field) {
    constexpr std::string_view words[] = {"", ".", "?", "-", "na", "n/a", "#n/a", "null", "none"};
    return std::ranges::any_of(words, [&](std::string_view word) { return same_letters(word, field); });
}

/// Past 9999, PDB files count on in base 36 from A000.
std::int64_t residue_number(std::string_view field) {
    if (const auto number = header_text::to_integer(field)) return *number;
    std::int64_t number = 0;
    constexpr std::int64_t a000 = std::int64_t{10} * 36 * 36 * 36;
    std::from_chars(field.data(), field.data() + field.size(), number, field.size() == 4 && field[0] >= 'A' ? 36 : 10);
    return field.size() == 4 && number >= a000 ? number - a000 + 10'000 : number;
}

/// Each residue shows its atoms that have no alternate location, and those of the first that it names.
void pass_over_alternates(AtomFrame& frame, const WordColumn& alternates) {
    if (std::ranges::all_of(alternates.words, &std::string::empty)) return;
    std::map<std::pair<std::uint32_t, std::int64_t>, std::uint32_t> first_of_residue;
    frame.passed_over.resize(frame.size());
    for (std::size_t atom = 0; atom < frame.size(); ++atom) {
        if (alternates.at(atom).empty()) continue;
        const std::pair residue{frame.chains.empty() ? 0 : frame.chains.of_atom[atom],
                                frame.residue_numbers.empty() ? 0 : frame.residue_numbers[atom]};
        const std::uint32_t own = alternates.of_atom[atom];
        frame.passed_over[atom] = first_of_residue.emplace(residue, own).first->second != own;
    }
}

/// After "vx", "vy" and "vz" comes "|v|".
void add_magnitudes(std::vector<NumberColumn>& columns) {
    for (std::size_t i = 0, own = columns.size(); i + 2 < own; ++i) {
        if (!columns[i].name.ends_with('x')) continue;
        std::string stem = columns[i].name.substr(0, columns[i].name.size() - 1);
        if (stem.empty() || columns[i + 1].name != stem + 'y' || columns[i + 2].name != stem + 'z') continue;
        if (stem.ends_with('_')) stem.pop_back();
        std::vector<double> lengths(columns[i].values.size());
        for (std::size_t atom = 0; atom < lengths.size(); ++atom) {
            lengths[atom] = glm::length(
                glm::dvec3(columns[i].values[atom], columns[i + 1].values[atom], columns[i + 2].values[atom]));
        }
        columns.push_back({"|" + stem + "|", std::move(lengths)});
    }
}

}  // namespace

std::optional<double> to_number(std::string_view field, Numerals numerals) {
    if (numerals != Numerals::decimal_comma) {
        if (const auto number = header_text::to_real(field)) return number;
    }
    std::string fortran = numerals == Numerals::plain ? std::string(field) : without_marks(field, numerals);
    std::ranges::replace_if(fortran, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
    return header_text::to_real(fortran);
}

AtomTable::AtomTable(std::vector<Column> columns, std::size_t rows, Numerals numerals)
    : columns_(std::move(columns)), numerals_(numerals), numbers_(columns_.size()), word_places_(columns_.size()) {
    if (rows > most_atoms) throw Error(fmt::format("{} atoms are past the limit of {}", rows, most_atoms));
    if (!fits_in_memory(rows * columns_.size() * sizeof(double) * 2)) throw std::bad_alloc();
    frame_.positions.resize(rows);
    std::set<Role> taken;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        Role& role = columns_[i].role;
        if (!taken.insert(role == Role::diameter ? Role::radius : role).second && role != Role::ignored) {
            role = holds_words(role) || role == Role::colour ? Role::word : Role::number;
        }
        if (role == Role::radius || role == Role::diameter) frame_.radii.resize(rows);
        if (role >= Role::red && role <= Role::colour) frame_.colours.resize(rows);
        if (role == Role::residue_number) frame_.residue_numbers.resize(rows);
        if (role == Role::number) numbers_[i].resize(rows);
        if (holds_words(role)) word_places_[i].resize(rows);
    }
}

void AtomTable::set_number(std::size_t column, std::size_t row, std::string_view field) {
    const std::string& name = columns_[column].name;
    const Role role = columns_[column].role;
    const auto fail = [&](std::string_view cause) {
        if (field.empty()) throw Error(fmt::format("{} is empty", header_text::quote(name)));
        throw Error(fmt::format("{} holds {}, which {}", header_text::quote(name), header_text::quote(field), cause));
    };
    if (role == Role::residue_number) {
        frame_.residue_numbers[row] = residue_number(field);
        return;
    }
    if (role == Role::colour) {
        const std::optional<glm::vec3> colour = field.empty() ? glm::vec3(0.5F) : colour_from_text(field);
        if (!colour) fail("is no colour such as #ff8000, orange or rgb(255, 128, 0)");
        frame_.colours[row] = *colour;
        return;
    }
    const std::optional<double> number = to_number(field, numerals_);
    if (!number && !(role == Role::number && means_nothing(field))) {
        const bool marks =
            numerals_ != Numerals::plain && (to_number(field, Numerals::decimal_comma) || to_number(field));
        fail(marks ? "has another decimal mark than the numbers before it: save them without marks between thousands"
                   : "is not a number");
    }
    if (role == Role::number) {
        numbers_[column][row] = number.value_or(std::nan(""));
        return;
    }
    if (!(std::abs(*number) <= farthest_coordinate))
        fail(std::isfinite(*number) ? "is past the limit of 1e100" : "is not finite");
    if (role <= Role::z) {
        frame_.positions[row][static_cast<int>(role) - static_cast<int>(Role::x)] = *number;
    } else if (role <= Role::diameter) {
        if (*number < 0) fail("is negative");
        frame_.radii[row] = role == Role::diameter ? *number / 2 : *number;
    } else {
        if (*number < 0 || *number > 255) fail("is outside 0 to 255");
        frame_.colours[row][static_cast<int>(role) - static_cast<int>(Role::red)] = static_cast<float>(*number);
    }
}

AtomTable::Run::Run(AtomTable& table, std::size_t first_row)
    : table_(&table), first_row_(first_row), row_(first_row), words_(table.columns_.size()) {}

std::uint32_t AtomTable::Run::Words::place_of(std::string_view word) {
    const auto [entry, fresh] = places.try_emplace(word, static_cast<std::uint32_t>(list.size()));
    if (fresh) list.push_back(word);
    return entry->second;
}

void AtomTable::Run::add(std::span<const std::string_view> fields) {
    for (std::size_t i = 0; i < words_.size(); ++i) {
        const Role role = table_->columns_[i].role;
        if (holds_words(role)) {
            table_->word_places_[i][row_] = words_[i].place_of(fields[i]);
        } else if (role != Role::ignored) {
            table_->set_number(i, row_, fields[i]);
        }
    }
    ++row_;
}

AtomFrame AtomTable::finish(std::span<const Run> runs) {
    WordColumn alternates;
    const std::map<Role, WordColumn*> homes{{Role::element, &frame_.elements}, {Role::type, &frame_.types},
                                            {Role::name, &frame_.names},       {Role::chain, &frame_.chains},
                                            {Role::residue, &frame_.residues}, {Role::alternate, &alternates}};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const auto& [name, role] = columns_[i];
        if (role == Role::number && !std::ranges::all_of(numbers_[i], [](double x) { return std::isnan(x); })) {
            frame_.numbers.push_back({name, std::move(numbers_[i])});
        }
        if (!holds_words(role)) continue;
        WordColumn column{.name = name, .of_atom = std::move(word_places_[i])};
        Run::Words all;
        for (const Run& run : runs) {
            std::vector<std::uint32_t> places;
            for (const std::string_view word : run.words_[i].list) places.push_back(all.place_of(word));
            for (std::size_t row = run.first_row_; row < run.row_; ++row) {
                column.of_atom[row] = places[column.of_atom[row]];
            }
        }
        column.words.assign(all.list.begin(), all.list.end());
        if (std::ranges::all_of(column.words, &std::string::empty)) continue;
        (homes.contains(role) ? *homes.at(role) : frame_.words.emplace_back()) = std::move(column);
    }
    if (std::ranges::any_of(frame_.colours, [](const glm::vec3& c) { return std::max({c.r, c.g, c.b}) > 1; })) {
        for (glm::vec3& colour : frame_.colours) colour /= 255;
    }
    pass_over_alternates(frame_, alternates);
    add_magnitudes(frame_.numbers);
    return std::move(frame_);
}

AtomFrame read_rows(Passage lines, const RowFormat& format) {
    if (format.columns.size() > most_atom_columns) {
        fail_at_line(lines.line - 1, fmt::format("there are more columns than the limit of {}", most_atom_columns));
    }
    struct Part {
        std::string_view text;
        std::size_t rows = 0;
        std::int64_t lines = 0;
        std::string fault;  ///< If there is one, `lines` counts those before it.
    };
    std::vector<Part> parts;
    for (std::string_view rest = lines.text; !rest.empty(); rest.remove_prefix(parts.back().text.size())) {
        parts.push_back({rest.substr(0, std::min(rest.find('\n', run_bytes), rest.size() - 1) + 1)});
    }
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) {
        std::size_t rows = 0;
        for (std::string_view rest = parts[i].text; !rest.empty();) rows += format.is_row(take_line(rest)) ? 1 : 0;
        parts[i].rows = rows;
    });

    std::size_t rows = 0;
    for (Part& part : parts) rows += std::exchange(part.rows, rows);
    // Rows may leave out their last cells, but each cell takes memory.
    constexpr std::size_t most_cells_for_a_byte = 8;
    if (rows * format.columns.size() > std::max<std::size_t>(most_cells_for_a_byte * lines.text.size(), 1U << 22U)) {
        fail_at_line(lines.line, fmt::format("the rows are far too short for {} columns", format.columns.size()));
    }
    AtomTable table(format.columns, rows, format.numerals);
    std::vector<AtomTable::Run> runs;
    runs.reserve(parts.size());
    for (const Part& part : parts) runs.emplace_back(table, part.rows);
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) {
        AtomTable::Run run = std::move(runs[i]);
        Fields fields;
        std::int64_t done = 0;
        try {
            for (std::string_view rest = parts[i].text; !rest.empty(); ++done) {
                const std::string_view line = take_line(rest);
                if (!format.is_row(line)) continue;
                if (line.size() > longest_atom_line) throw Error("it is longer than the limit of 1 MiB");
                fields.clear();
                format.split(line, fields);
                run.add(fields);
            }
        } catch (const Error& error) {
            parts[i].fault = error.what();
        }
        parts[i].lines = done;
        runs[i] = std::move(run);
    });
    for (const Part& part : parts) {
        lines.line += part.lines;
        if (!part.fault.empty()) fail_at_line(lines.line, part.fault);
    }
    return table.finish(runs);
}

void split_at_blanks(std::string_view line, Fields& fields) {
    const auto blank = [](unsigned char letter) { return letter <= ' '; };
    for (auto start = line.begin(); (start = std::find_if_not(start, line.end(), blank)) != line.end();) {
        const auto end = std::find_if(start, line.end(), blank);
        fields.emplace_back(std::exchange(start, end), end);
    }
}

void require_fields(const Fields& fields, std::size_t count) {
    if (fields.size() == count) return;
    throw Error(
        fmt::format("it has {} value{}, where an atom has {}", fields.size(), fields.size() == 1 ? "" : "s", count));
}

std::string_view field_at(std::string_view line, std::size_t first, std::size_t count) {
    std::string_view field = line.substr(std::min(first, line.size()), count);
    while (field.starts_with(' ')) field.remove_prefix(1);
    while (field.ends_with(' ')) field.remove_suffix(1);
    return field;
}

void scale_lengths(AtomFrame& frame, double factor) {
    if (factor == 1) return;
    for (glm::dvec3& position : frame.positions) position *= factor;
    for (double& radius : frame.radii) radius *= factor;
    if (frame.cell) frame.cell = {frame.cell->origin * factor, frame.cell->edges * factor};
}

std::optional<Cell> crystal_cell(const glm::dvec3& lengths, const glm::dvec3& degrees) {
    const glm::dvec3 cosine = glm::sin(glm::radians(90.0 - degrees));
    const double sine_gamma = std::sqrt(1 - cosine.z * cosine.z);
    const double c_y = (cosine.x - cosine.y * cosine.z) / sine_gamma;
    const double c_z = std::sqrt(1 - cosine.y * cosine.y - c_y * c_y);
    if (!(c_z > 0 && std::min({lengths.x, lengths.y, lengths.z}) > 1 && glm::length(lengths) < farthest_coordinate)) {
        return std::nullopt;
    }
    return Cell{.edges = {glm::dvec3(lengths.x, 0, 0), glm::dvec3(cosine.z, sine_gamma, 0) * lengths.y,
                          glm::dvec3(cosine.y, c_y, c_z) * lengths.z}};
}

}  // namespace raylume
