#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/atoms/atom_text.h"

// From rows of fields to a frame, for every format.
namespace raylume {

inline constexpr std::size_t most_atom_columns = 1024;

enum class Role : std::uint8_t {
    ignored,
    x,
    y,
    z,
    radius,
    diameter,
    red,
    green,
    blue,
    colour,
    residue_number,
    number,
    // The rest hold words.
    element,
    type,
    name,
    chain,
    residue,
    alternate,
    word,
};

struct Column {
    std::string name;
    Role role = Role::ignored;
};

using Fields = std::vector<std::string_view>;

/// How a file writes numbers.
enum class Numerals : std::uint8_t {
    plain,
    decimal_point,  ///< As a spreadsheet may: "1,234.5".
    decimal_comma,  ///< "1234,5" or "1.234,5".
};

std::optional<double> to_number(std::string_view field, Numerals numerals = Numerals::plain);

/// A frame that is being filled. Runs of rows may be written by different threads.
class AtomTable {
public:
    /// Of several columns with one role, the first has it.
    AtomTable(std::vector<Column> columns, std::size_t rows, Numerals numerals = Numerals::plain);

    class Run {
    public:
        Run(AtomTable& table, std::size_t first_row);

        /// Takes a field for each column. Throws an Error, which does not give the line.
        void add(std::span<const std::string_view> fields);

    private:
        friend AtomTable;
        struct Words {
            std::vector<std::string_view> list;
            std::unordered_map<std::string_view, std::uint32_t> places;

            std::uint32_t place_of(std::string_view word);
        };

        AtomTable* table_;
        std::size_t first_row_;
        std::size_t row_;
        std::vector<Words> words_;
    };

    /// The text that the runs were given must still be there.
    AtomFrame finish(std::span<const Run> runs);

private:
    void set_number(std::size_t column, std::size_t row, std::string_view field);

    std::vector<Column> columns_;
    Numerals numerals_;
    AtomFrame frame_;
    std::vector<std::vector<double>> numbers_;  ///< These two have a list for each column, of which most are empty.
    std::vector<std::vector<std::uint32_t>> word_places_;
};

struct RowFormat {
    std::vector<Column> columns;
    /// Appends at least a field for each column, or throws Error.
    std::function<void(std::string_view line, Fields& fields)> split;
    std::function<bool(std::string_view line)> is_row = std::not_fn(is_blank);
    Numerals numerals = Numerals::plain;
};

/// Reads each line that is a row, on all cores. Throws an Error that gives the first bad line.
AtomFrame read_rows(Passage lines, const RowFormat& format);

/// Appends the runs of characters between blanks.
void split_at_blanks(std::string_view line, Fields& fields);

/// Throws unless there are that many fields.
void require_fields(const Fields& fields, std::size_t count);

/// The characters from `first` on, of which there may be fewer than `count`, less the blanks around them.
std::string_view field_at(std::string_view line, std::size_t first, std::size_t count);

/// Multiplies the positions, the radii and the cell.
void scale_lengths(AtomFrame& frame, double factor);

/// With a along x and b in the xy plane. Nothing for the placeholder of 1 Å, or for angles that no cell has.
std::optional<Cell> crystal_cell(const glm::dvec3& lengths, const glm::dvec3& degrees);

}  // namespace raylume
