#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/atoms/atom_table.h"
#include "io/atoms/cif_syntax.h"
#include "io/atoms/gemmi_calls.h"
#include "io/atoms/readers.h"
#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "scene/atom_look.h"

namespace raylume {
namespace {

constexpr std::string_view category = "_atom_site.";

struct Wanted {
    const char* name;
    Role role;
    std::string_view tag;
    std::string_view other_tag;  ///< Papers and PDB files go by the authors' names, so those come first.
};

constexpr Wanted wanted_columns[] = {
    {"Cartn_x", Role::x, "Cartn_x"},
    {"Cartn_y", Role::y, "Cartn_y"},
    {"Cartn_z", Role::z, "Cartn_z"},
    {"element", Role::element, "type_symbol"},
    {"name", Role::name, "auth_atom_id", "label_atom_id"},
    {"alternate", Role::alternate, "label_alt_id"},
    {"residue", Role::residue, "auth_comp_id", "label_comp_id"},
    {"chain", Role::chain, "auth_asym_id", "label_asym_id"},
    {"sequence", Role::residue_number, "auth_seq_id", "label_seq_id"},
    {"occupancy", Role::number, "occupancy"},
    {"b_factor", Role::number, "B_iso_or_equiv"},
};

/// Without quotes, or the uncertainty of a number as in "1.25(3)". Empty for a value that is unknown.
std::string_view bare(std::string_view value) {
    if (value == "." || value == "?") return {};
    if (value.starts_with('"') || value.starts_with('\'')) return value.substr(1, value.size() - 2);
    return value.ends_with(')') ? value.substr(0, value.find('(')) : value;
}

/// The first table of atoms in a file.
class AtomSites {
public:
    explicit AtomSites(std::string text) : text_(std::move(text)) {
        scan_cif(text_,
                 [this](std::span<const std::string_view> tags, Fields values) { take(tags, std::move(values)); });
        if (values_.empty()) throw Error("it has no _atom_site table, so it is no mmCIF file of a structure");
        for (const Wanted& column : wanted_columns) {
            const auto place = place_of(column.tag) ? place_of(column.tag) : place_of(column.other_tag);
            if (!place && column.role <= Role::z) {
                fail_at_line(line_of(tags_.front()), fmt::format("{}{} is missing", category, column.tag));
            }
            if (!place) continue;
            columns_.push_back({column.name, column.role});
            places_.push_back(*place);
        }
        sort_into_models();
    }

    [[nodiscard]] std::int64_t models() const { return std::ssize(rows_of_model_); }
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    [[nodiscard]] AtomFrame read(std::int64_t model) const {
        const std::vector<std::size_t>& rows = rows_of_model_.at(static_cast<std::size_t>(model));
        AtomTable table(columns_, rows.size());
        AtomTable::Run run(table, 0);
        Fields fields(places_.size());
        for (const std::size_t row : rows) {
            for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = bare(values_[row + places_[i]]);
            try {
                run.add(fields);
            } catch (const Error& error) {
                fail_at_line(line_of(values_[row]), error.what());
            }
        }
        AtomFrame frame = table.finish({&run, 1});
        frame.cell = crystal_cell({cell_[0], cell_[1], cell_[2]}, {cell_[3], cell_[4], cell_[5]});
        return frame;
    }

private:
    void take(std::span<const std::string_view> tags, Fields values) {
        if (tags.empty() || values.empty()) return;
        constexpr std::array cell_tags{"_cell.length_a",    "_cell.length_b",   "_cell.length_c",
                                       "_cell.angle_alpha", "_cell.angle_beta", "_cell.angle_gamma"};
        for (std::size_t i = 0; i < cell_tags.size(); ++i) {
            if (same_letters(tags[0], cell_tags.at(i))) cell_.at(i) = to_number(bare(values[0])).value_or(0);
        }
        if (same_letters(tags[0].substr(0, category.size()), category) && !in_loop_) {
            // A lone atom is written as pairs.
            in_loop_ = tags.size() > 1;
            tags_.insert(tags_.end(), tags.begin(), tags.end());
            if (values_.empty())
                values_ = std::move(values);
            else
                values_.insert(values_.end(), values.begin(), values.end());
        }
    }

    [[nodiscard]] std::optional<std::size_t> place_of(std::string_view tag) const {
        for (std::size_t i = 0; i < tags_.size() && !tag.empty(); ++i) {
            if (same_letters(tags_[i].substr(std::min(category.size(), tags_[i].size())), tag)) return i;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::int64_t line_of(std::string_view part) const {
        return 1 + std::count(text_.begin(), text_.begin() + (part.data() - text_.data()), '\n');
    }

    void sort_into_models() {
        const std::optional<std::size_t> model = place_of("pdbx_PDB_model_num");
        std::map<std::string_view, std::size_t> places;
        for (std::size_t row = 0; row + tags_.size() <= values_.size(); row += tags_.size()) {
            const std::size_t place = places.emplace(model ? values_[row + *model] : "", places.size()).first->second;
            if (place == rows_of_model_.size()) rows_of_model_.emplace_back();
            rows_of_model_[place].push_back(row);
        }
        drop_unfinished_model();
        if (models() > most_frames) throw Error(fmt::format("it has more models than the limit of {}", most_frames));
    }

    /// Rows start lines, so the first that does not is the one after a row with too few or too many values.
    [[nodiscard]] std::size_t first_broken_row() const {
        std::size_t row = 0;
        const auto starts_line = [](std::string_view value) { return *(value.data() - 1) == '\n'; };
        while (row + tags_.size() < values_.size() && starts_line(values_[row + tags_.size()])) row += tags_.size();
        return row;
    }

    void drop_unfinished_model() {
        const bool file_ends = is_blank({values_.back().end(), std::string_view(text_).end()});
        const bool fewer = models() > 1 && rows_of_model_.back().size() < rows_of_model_.front().size();
        const bool broken = values_.size() % tags_.size() != 0;
        if (broken) {
            const std::size_t row = first_broken_row();
            if (row + tags_.size() < values_.size() || models() < 2) {
                fail_at_line(line_of(values_[row]),
                             fmt::format("this atom does not have the table's {} values", tags_.size()));
            }
        }
        if (!broken && !(fewer && file_ends)) return;
        if (fewer) rows_of_model_.pop_back();
        notes_.push_back(
            fmt::format("line {}: the file ends within a model, which is left out", line_of(values_.back())));
    }

    std::string text_;
    Fields tags_;
    Fields values_;
    bool in_loop_ = false;
    std::array<double, 6> cell_{};
    std::vector<Column> columns_;
    std::vector<std::size_t> places_;                      ///< Of the columns among the tags.
    std::vector<std::vector<std::size_t>> rows_of_model_;  ///< Where each row starts among the values.
    std::vector<std::string> notes_;
};

}  // namespace

bool is_mmcif(std::string_view head) { return head.starts_with("data_") && head.find("\n_") != std::string_view::npos; }

AtomFile open_mmcif(const SharedText& text, Progress& /*progress*/) {
    const auto sites = std::make_shared<const AtomSites>(text->whole());
    return {sites->models(), [sites](std::int64_t model) { return sites->read(model); }, sites->notes()};
}

}  // namespace raylume
