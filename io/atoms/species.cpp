#include "io/atoms/species.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <unordered_map>

#include "io/atoms/colour_text.h"
#include "io/atoms/gemmi_calls.h"
#include "io/bulk/header_text.h"
#include "scene/atom_look.h"

namespace raylume {
namespace {

/// The hues that chemists expect, light enough to take shadows on a dark ground.
glm::dvec3 colour_of(const Element& element) {
    static const std::map<std::string_view, std::string_view> colours{
        {"H", "#f7f7f7"},  {"He", "#c4f4f4"}, {"Li", "#c48cf5"}, {"Be", "#b4e04c"}, {"B", "#f8b0a8"},
        {"C", "#bfc2c7"},  {"N", "#527cff"},  {"O", "#fa4a42"},  {"F", "#a4e87c"},  {"Ne", "#a8dcf0"},
        {"Na", "#a470ee"}, {"Mg", "#7ce05c"}, {"Al", "#c0b4bc"}, {"Si", "#ecc494"}, {"P", "#ff962e"},
        {"S", "#ffdc3c"},  {"Cl", "#50d860"}, {"Ar", "#7cccE4"}, {"K", "#9458d8"},  {"Ca", "#48c088"},
        {"Ti", "#b4bcc8"}, {"Cr", "#8ca0cc"}, {"Mn", "#a480cc"}, {"Fe", "#e07440"}, {"Co", "#ec90a8"},
        {"Ni", "#68c878"}, {"Cu", "#d88c54"}, {"Zn", "#8890c0"}, {"Se", "#f8ac34"}, {"Br", "#b84434"},
        {"Ag", "#d8d8dc"}, {"I", "#a838b0"},  {"Pt", "#d0d0e4"}, {"Au", "#fccc44"}, {"Pb", "#787c8c"},
    };
    const auto found = colours.find(element.symbol);
    if (found != colours.end()) return *colour_from_text(found->second);
    return glm::mix(palette_colour(static_cast<std::size_t>(element.number)), glm::dvec3(0.72), 0.3);
}

/// Of "1HB2" it is "HB".
std::string_view letters_of(std::string_view label) {
    const auto letter = [](char each) { return (each >= 'A' && each <= 'Z') || (each >= 'a' && each <= 'z'); };
    const auto first = std::ranges::find_if(label, letter);
    return {first, std::find_if_not(first, label.end(), letter)};
}

bool is_among_symbols(std::string_view word, std::string_view list) {
    return std::ranges::any_of(header_text::split(list), [&](auto each) { return same_letters(each, word); });
}

/// Takes "Fe", "FE", "Fe2+", "C12" and force fields' labels such as "OW".
std::optional<Element> element_labelled(std::string_view label) {
    const std::string_view letters = letters_of(label);
    if (const auto element = element_with_symbol(letters)) return element;
    const bool organic = letters.size() == 2 && is_among_symbols(letters.substr(0, 1), "H C N O");
    return organic ? element_with_symbol(letters.substr(0, 1)) : std::nullopt;
}

/// "CA" is a carbon, unless its residue is called so too.
std::optional<Element> element_of_atom(std::string_view name, std::string_view residue) {
    const std::string_view letters = letters_of(name);
    if (same_letters(letters, letters_of(residue)) || same_letters(residue, "ion")) {
        for (const auto& [ion, symbol] : {std::pair{"SOD", "Na"}, {"CLA", "Cl"}, {"POT", "K"}, {"CAL", "Ca"}}) {
            if (same_letters(letters, ion)) return element_with_symbol(symbol);
        }
        if (letters.size() == 2 && element_with_symbol(letters)) return element_with_symbol(letters);
    }
    if (is_among_symbols(letters, "SC")) return std::nullopt;  // A coarse-grained side chain.
    if (is_among_symbols(letters, "Al Ag Au Br Cl Cu Fe Li Mg Mn Ni Se Si Zn")) return element_with_symbol(letters);
    const std::string_view first = letters.substr(0, 1);
    return is_among_symbols(first, "H D C N O S P F I K") ? element_with_symbol(first) : std::nullopt;
}

/// The elements that a column of labels stands for. Types that count up from 1, or are called A and B, are none.
std::vector<std::optional<Element>> elements_labelled(const WordColumn& labels, bool may_be_numbers) {
    std::vector<std::optional<Element>> elements;
    std::int64_t greatest = 0;
    std::size_t blank = 0;
    for (const std::string& word : labels.words) {
        const std::int64_t number = may_be_numbers ? header_text::to_integer(word).value_or(0) : 0;
        greatest = std::max(greatest, number);
        blank += word.empty() ? 1 : 0;
        elements.push_back(number > 0 && number < 1000 ? element_with_number(static_cast<int>(number))
                                                       : element_labelled(word));
    }
    const auto known = static_cast<std::size_t>(std::ranges::count_if(elements, &std::optional<Element>::has_value));
    const bool counted = greatest == std::ssize(elements) && !same_letters(labels.name, "Z");
    if (counted || 2 * known + blank <= elements.size()) elements.assign(elements.size(), std::nullopt);
    return elements;
}

/// Half the median distance to the nearest neighbour, so that particles that are packed just touch.
double touching_radius(const std::vector<glm::dvec3>& positions) {
    // The sample is picked by position, so the order of the rows does not matter.
    const std::size_t wanted = std::clamp<std::size_t>(10'000'000 / (positions.size() + 1), 16, 500);
    const std::uint64_t threshold = ~std::uint64_t{0} / std::max(positions.size() / wanted, std::size_t{1});
    std::vector<glm::dvec3> sample;
    for (const glm::dvec3& position : positions) {
        std::uint64_t hash = 1;
        for (const double coordinate : {position.x, position.y, position.z}) {
            hash = (hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9E3779B97F4A7C15ULL;
            hash ^= hash >> 32U;
        }
        if (hash * 0xBF58476D1CE4E5B9ULL <= threshold && sample.size() < 3 * wanted) sample.push_back(position);
    }
    std::vector<double> squares(sample.size());
    tbb::parallel_for(std::size_t{0}, sample.size(), [&](std::size_t i) {
        double least = HUGE_VAL;
        for (const glm::dvec3& position : positions) {
            const double square = glm::dot(position - sample[i], position - sample[i]);
            if (square < least && square > 0) least = square;
        }
        squares[i] = least;
    });
    std::ranges::sort(squares);
    const double median = squares.empty() ? HUGE_VAL : squares[squares.size() / 2];
    return std::isfinite(median) ? std::sqrt(median) / 2 : 1;
}

/// Gathers a frame's species, each once.
class SpeciesList {
public:
    std::uint32_t place_of(const std::optional<Element>& element, std::string_view label) {
        std::string word(element ? element->symbol : label);
        const auto [entry, fresh] = places_.try_emplace(word, static_cast<std::uint32_t>(words.size()));
        if (fresh) {
            words.push_back(std::move(word));
            species.push_back(element ? Species{element->radius, colour_of(*element), true} : Species{});
        }
        return entry->second;
    }

    std::vector<std::string> words;
    std::vector<Species> species;

private:
    std::unordered_map<std::string, std::uint32_t> places_;
};

}  // namespace

std::optional<double> choose_species(AtomFrame& frame, std::optional<double> particle_radius) {
    WordColumn given = std::move(frame.elements);
    const WordColumn& labels = given.empty() ? frame.types : given;
    const std::vector<std::optional<Element>> labelled = elements_labelled(labels, !given.empty());
    const bool by_names = !frame.names.empty() && !frame.residues.empty();

    constexpr std::uint32_t unknown = ~0U;
    SpeciesList list;
    std::vector<std::uint32_t> of_label(labels.words.size(), unknown);
    std::unordered_map<std::uint64_t, std::uint32_t> of_name;
    std::vector<std::uint32_t> of_atom(frame.size(), 0);
    for (std::size_t atom = 0; atom < frame.size(); ++atom) {
        if (!labels.empty() && (labelled[labels.of_atom[atom]] || !by_names)) {
            const std::uint32_t label = labels.of_atom[atom];
            if (of_label[label] == unknown) of_label[label] = list.place_of(labelled[label], labels.words[label]);
            of_atom[atom] = of_label[label];
        } else if (by_names) {
            const std::uint64_t key = std::uint64_t{frame.names.of_atom[atom]} << 32U | frame.residues.of_atom[atom];
            const auto [entry, fresh] = of_name.try_emplace(key);
            if (fresh)
                entry->second = list.place_of(element_of_atom(frame.names.at(atom), frame.residues.at(atom)), "X");
            of_atom[atom] = entry->second;
        }
    }
    if (list.words.empty() && frame.size() > 0) list.place_of(std::nullopt, "particle");

    // Labels such as "OW" and "HW" say more than the elements do.
    if (frame.types.empty() && !by_names && given.words.size() > list.words.size()) frame.types = std::move(given);
    frame.elements = {"element", std::move(list.words), std::move(of_atom)};
    frame.species = std::move(list.species);

    if (std::ranges::all_of(frame.species, &Species::element)) return std::nullopt;
    if (!particle_radius) {
        const bool among_atoms = std::ranges::any_of(frame.species, &Species::element);
        particle_radius = among_atoms || !frame.radii.empty() ? 1 : touching_radius(frame.positions);
    }
    // Colours go by the labels' own order, so that they stay with their particles from frame to frame.
    std::vector<std::string> sorted = frame.elements.words;
    std::ranges::sort(sorted);
    for (std::size_t i = 0; i < frame.species.size(); ++i) {
        const std::string& word = frame.elements.words[i];
        const std::int64_t number = header_text::to_integer(word).value_or(0);
        const std::int64_t rank = number > 0 ? number - 1 : std::ranges::lower_bound(sorted, word) - sorted.begin();
        if (!frame.species[i].element)
            frame.species[i] = {*particle_radius, palette_colour(static_cast<std::size_t>(rank))};
    }
    return particle_radius;
}

}  // namespace raylume
