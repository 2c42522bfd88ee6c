#include "scene/atom_look.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <unordered_map>

namespace raylume {
namespace {

constexpr glm::vec3 no_value_colour(0.5F);
constexpr glm::dvec3 outline_colour(0.62, 0.66, 0.72);

std::optional<std::int64_t> whole_number(std::string_view word) {
    std::int64_t number = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
    return failure == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

/// Which atoms each of a choice's three lists names.
class Chosen {
public:
    Chosen(const AtomFrame& frame, const AtomChoice& choice)
        : frame_(frame),
          choice_(choice),
          elements_(named(frame.elements, choice.types, same_letters)),
          types_(named(frame.types, choice.types, same_letters)),
          chains_(named(frame.chains, choice.chains, std::equal_to())),  // Large structures have both A and a.
          residues_(named(frame.residues, choice.residues, [](std::string_view word, std::string_view asked) {
              return same_letters(word, asked) || (same_letters(asked, any_water) && is_water(word));
          })) {
        for (std::string_view word : choice.residues) {
            const std::size_t colon = word.rfind(':');
            const std::string_view chain = colon == std::string_view::npos ? "" : word.substr(0, colon);
            word.remove_prefix(colon + 1);
            const std::size_t dash = word.find('-', 1);
            const auto first = whole_number(word.substr(0, dash));
            const auto last = dash == std::string_view::npos ? first : whole_number(word.substr(dash + 1));
            if (first && last) ranges_[chain].emplace_back(std::min(*first, *last), std::max(*first, *last));
        }
        // With each end raised to the greatest before it, one search tells whether any range holds a number.
        for (auto& [chain, ranges] : ranges_) {
            std::ranges::sort(ranges);
            for (std::size_t i = 1; i < ranges.size(); ++i) {
                ranges[i].second = std::max(ranges[i].second, ranges[i - 1].second);
            }
        }
    }

    [[nodiscard]] bool by_any(std::size_t atom) const { return by_type(atom) || by_chain(atom) || by_residue(atom); }

    [[nodiscard]] bool by_all(std::size_t atom) const {
        return (choice_.types.empty() || by_type(atom)) && (choice_.chains.empty() || by_chain(atom)) &&
               (choice_.residues.empty() || by_residue(atom));
    }

private:
    using Range = std::pair<std::int64_t, std::int64_t>;

    template <typename Same>
    static std::vector<bool> named(const WordColumn& column, const std::vector<std::string>& asked, Same same) {
        std::vector<bool> found;
        if (asked.empty()) return found;
        for (const std::string& word : column.words) {
            found.push_back(std::ranges::any_of(asked, [&](const std::string& each) { return same(word, each); }));
        }
        return found;
    }

    static bool has(const std::vector<bool>& found, const WordColumn& column, std::size_t atom) {
        return !found.empty() && found[column.of_atom[atom]];
    }

    [[nodiscard]] bool by_type(std::size_t atom) const {
        return has(elements_, frame_.elements, atom) || has(types_, frame_.types, atom);
    }
    [[nodiscard]] bool by_chain(std::size_t atom) const { return has(chains_, frame_.chains, atom); }
    [[nodiscard]] bool by_residue(std::size_t atom) const {
        if (has(residues_, frame_.residues, atom)) return true;
        if (ranges_.empty() || frame_.residue_numbers.empty()) return false;
        const std::int64_t number = frame_.residue_numbers[atom];
        return in_ranges("", number) || (!frame_.chains.empty() && in_ranges(frame_.chains.at(atom), number));
    }
    [[nodiscard]] bool in_ranges(std::string_view chain, std::int64_t number) const {
        const auto found = ranges_.find(chain);
        if (found == ranges_.end()) return false;
        const auto after = std::ranges::upper_bound(found->second, number, {}, &Range::first);
        return after != found->second.begin() && std::prev(after)->second >= number;
    }

    const AtomFrame& frame_;
    const AtomChoice& choice_;
    std::vector<bool> elements_;
    std::vector<bool> types_;
    std::vector<bool> chains_;
    std::vector<bool> residues_;
    std::map<std::string_view, std::vector<Range>> ranges_;  ///< By chain. Those of "" hold in all.
};

const WordColumn* words_named(const AtomFrame& frame, std::string_view name) {
    const WordColumn* column = nullptr;
    if (same_letters(name, "type")) column = frame.types.empty() ? &frame.elements : &frame.types;
    if (same_letters(name, "chain")) column = &frame.chains;
    if (same_letters(name, "residue")) column = &frame.residues;
    for (const WordColumn& other : frame.words) {
        if (same_letters(name, other.name)) column = &other;
    }
    return column != nullptr && !column->empty() ? column : nullptr;
}

std::function<double(std::size_t)> numbers_named(const AtomFrame& frame, std::string_view name) {
    for (const NumberColumn& column : frame.numbers) {
        if (same_letters(name, column.name)) return [&column](std::size_t atom) { return column.values[atom]; };
    }
    if (same_letters(name, "sequence") && !frame.residue_numbers.empty()) {
        return [&frame](std::size_t atom) { return static_cast<double>(frame.residue_numbers[atom]); };
    }
    if (same_letters(name, "radius")) return [&frame](std::size_t atom) { return frame.radius(atom); };
    for (int axis = 0; axis < 3; ++axis) {
        if (!same_letters(name, std::string(1, "xyz"[axis]))) continue;
        return [&frame, axis](std::size_t atom) { return frame.positions[atom][axis]; };
    }
    return nullptr;
}

std::vector<glm::vec3> colours_of_words(const WordColumn& column, const WordColumn* first) {
    std::unordered_map<std::string_view, std::size_t> places;
    for (const std::string& word : (first != nullptr ? *first : column).words) places.emplace(word, places.size());
    std::vector<glm::vec3> colours;
    for (const std::string& word : column.words) {
        const std::int64_t number = whole_number(word).value_or(0);
        const std::size_t place = places.emplace(word, places.size()).first->second;
        colours.emplace_back(palette_colour(number > 0 ? static_cast<std::size_t>(number - 1) : place));
    }
    return colours;
}

glm::vec3 mapped(const std::vector<glm::dvec3>& stops, const std::array<double, 2>& range, double value) {
    const double share = range[0] == range[1] ? 0.5 : (value - range[0]) / (range[1] - range[0]);
    if (std::isnan(value) || std::isnan(share)) return no_value_colour;
    if (stops.empty()) return glm::vec3(static_cast<float>(std::clamp(share, 0.0, 1.0) * 0.8 + 0.2));
    const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return glm::mix(stops[below], stops[std::min(below + 1, stops.size() - 1)], place - std::floor(place));
}

void colour_atoms(ShownAtoms& shown, const Atoms& look, const AtomFrame& first) {
    const AtomFrame& frame = *shown.frame;
    shown.colours.resize(shown.atoms.size());
    const auto paint = [&](const auto& colour_of) {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, shown.atoms.size(), 1U << 14U), [&](const auto& part) {
            for (std::size_t i = part.begin(); i < part.end(); ++i) shown.colours[i] = colour_of(shown.atoms[i]);
        });
    };
    if (same_letters(look.colour_by, "colour") && !frame.colours.empty()) {
        paint([&](std::size_t atom) { return frame.colours[atom]; });
    } else if (const WordColumn* column = words_named(frame, look.colour_by)) {
        const std::vector<glm::vec3> colours = colours_of_words(*column, words_named(first, look.colour_by));
        paint([&](std::size_t atom) { return colours[column->of_atom[atom]]; });
    } else if (const auto value_of = numbers_named(frame, look.colour_by)) {
        std::array own{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
        for (const std::uint32_t atom : shown.atoms) {
            const double value = value_of(atom);
            if (std::isfinite(value)) own = {std::min(own[0], value), std::max(own[1], value)};
        }
        shown.range = look.range.value_or(own[0] <= own[1] ? own : std::array{0.0, 1.0});
        paint([&](std::size_t atom) { return mapped(look.colour_map, *shown.range, value_of(atom)); });
    } else {
        paint([&](std::size_t atom) { return glm::vec3(frame.species[frame.elements.of_atom[atom]].colour); });
    }
}

/// Green, unless a colour map in use comes nearer to that than to pink.
glm::vec3 selection_colour(const ShownAtoms& shown, const Atoms& look) {
    constexpr glm::dvec3 green(0.35, 0.95, 0.3);
    constexpr glm::dvec3 pink(1, 0.3, 0.8);
    const auto nearest = [&](const glm::dvec3& colour) {
        double least = 2;
        for (const glm::dvec3& stop : look.colour_map) least = std::min(least, glm::distance(stop, colour));
        return least;
    };
    return shown.range && nearest(green) < nearest(pink) ? pink : green;
}

/// As in the figures of papers, a selection shows in its carbons, and its other elements can still be told apart.
void mark_selection(ShownAtoms& shown, const Atoms& look) {
    const WordColumn& elements = shown.frame->elements;
    const auto carbon = [&](std::uint32_t atom) { return elements.at(atom) == "C"; };
    const bool by_carbons = same_letters(look.colour_by, "element") && std::ranges::any_of(shown.selected, carbon);
    const glm::vec3 mark = selection_colour(shown, look);
    std::size_t place = 0;
    for (const std::uint32_t atom : shown.selected) {
        while (shown.atoms[place] != atom) ++place;
        const float share = !by_carbons ? 0.7F : carbon(atom) ? 0.95F : 0.12F;
        shown.colours[place] = glm::mix(shown.colours[place], mark, share);
    }
}

std::vector<Sphere> outline_of(const Cell& cell) {
    const double radius = outline_radius(cell);
    std::vector<Sphere> beads;
    for (int axis = 0; axis < 3 && radius > 0; ++axis) {
        const glm::dvec3 u = cell.edges[(axis + 1) % 3];
        const glm::dvec3 v = cell.edges[(axis + 2) % 3];
        const int steps = 1 + static_cast<int>(glm::length(cell.edges[axis]) / (0.7 * radius));
        for (const glm::dvec3& corner : {glm::dvec3(0), u, v, u + v}) {
            for (int step = 0; step <= steps; ++step) {
                const double share = static_cast<double>(step) / steps;
                beads.push_back({cell.origin + corner + cell.edges[axis] * share, radius, outline_colour});
            }
        }
    }
    return beads;
}

}  // namespace

bool same_letters(std::string_view a, std::string_view b) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    return std::ranges::equal(a, b, {}, lower, lower);
}

bool is_water(std::string_view residue) {
    constexpr std::string_view names[] = {"HOH",  "WAT",  "SOL", "H2O", "DOD", "D2O", "TIP",  "TIP3",
                                          "TIP4", "TIP5", "TP3", "T3P", "T4P", "SPC", "SPCE", "OPC"};
    return std::ranges::any_of(names, [&](std::string_view name) { return same_letters(name, residue); });
}

glm::dvec3 palette_colour(std::size_t index) {
    constexpr glm::dvec3 chosen[] = {{0.40, 0.64, 0.98}, {0.99, 0.62, 0.30}, {0.92, 0.42, 0.50}, {0.30, 0.80, 0.76},
                                     {0.72, 0.55, 0.95}, {0.98, 0.85, 0.38}, {0.98, 0.66, 0.82}, {0.62, 0.76, 0.42},
                                     {0.76, 0.58, 0.44}, {0.68, 0.86, 0.98}};
    if (index < std::size(chosen)) return chosen[index];
    // Steps of the golden angle keep neighbours far apart in hue.
    const double hue = static_cast<double>(index % 4096) * 2.399963;
    const double level = 0.62 + 0.06 * static_cast<double>(index % 3);
    return level + 0.26 * glm::dvec3(std::cos(hue), std::cos(hue - 2.094), std::cos(hue + 2.094));
}

std::vector<std::string> colour_columns(const AtomFrame& frame) {
    std::vector<std::string> names{"element", "type"};
    if (!frame.colours.empty()) names.emplace_back("colour");
    if (!frame.chains.empty()) names.emplace_back("chain");
    if (!frame.residues.empty()) names.emplace_back("residue");
    if (!frame.residue_numbers.empty()) names.emplace_back("sequence");
    const auto add = [&](const std::string& name) {
        if (std::ranges::none_of(names, [&](const auto& old) { return same_letters(old, name); }))
            names.push_back(name);
    };
    for (const NumberColumn& column : frame.numbers) add(column.name);
    for (const WordColumn& column : frame.words) add(column.name);
    for (const char* name : {"radius", "x", "y", "z"}) add(name);
    return names;
}

double outline_radius(const Cell& cell) { return cell.bounds().diagonal() / 700; }

ShownAtoms apply_look(std::shared_ptr<const AtomFrame> frame, const Atoms& look, const AtomFrame& first) {
    ShownAtoms shown{.frame = std::move(frame), .radius_scale = look.radius_scale};
    const AtomFrame& atoms = *shown.frame;
    const Chosen hidden(atoms, look.hidden);
    const Chosen selected(atoms, look.selected);
    const bool selecting = look.selected != AtomChoice();
    shown.atoms.reserve(atoms.size());
    for (std::uint32_t atom = 0; atom < atoms.size(); ++atom) {
        const bool passed_over = !atoms.passed_over.empty() && atoms.passed_over[atom];
        if (passed_over || atoms.radius(atom) <= 0 || hidden.by_any(atom)) continue;
        const bool chosen = selecting && selected.by_all(atom);
        if (chosen) shown.selected.push_back(atom);
        if (chosen || !selecting || !look.only_selected) shown.atoms.push_back(atom);
    }
    colour_atoms(shown, look, first);
    if (!look.only_selected) mark_selection(shown, look);
    if (look.cell && atoms.cell) shown.outline = outline_of(*atoms.cell);
    return shown;
}

}  // namespace raylume
