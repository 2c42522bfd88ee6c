#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/box.h"
#include "scene/spheres.h"

namespace raylume {

struct Scene;

/// A word for each atom, of which there are few different ones.
struct WordColumn {
    std::string name;
    std::vector<std::string> words;
    std::vector<std::uint32_t> of_atom;  ///< Indices into `words`. Empty if the file has no such column.

    [[nodiscard]] bool empty() const { return of_atom.empty(); }
    [[nodiscard]] const std::string& at(std::size_t atom) const { return words[of_atom[atom]]; }
};

struct NumberColumn {
    std::string name;
    std::vector<double> values;  ///< NaN where the file gives none.
};

/// A unit cell or a simulation box.
struct Cell {
    glm::dvec3 origin{0};
    glm::dmat3 edges{1};  ///< One a column.

    [[nodiscard]] Box bounds() const;
};

/// How the atoms of one element look, or the particles of one type.
struct Species {
    double radius = 1;
    glm::dvec3 colour{1};
    bool element = false;
};

/// The atoms of one model or moment. Each list has an item for every atom, or is empty if the file lacks it.
struct AtomFrame {
    std::vector<glm::dvec3> positions;  ///< In ångström, or in the file's own unit if it names none.
    WordColumn elements;                ///< Symbols, or the types of particles that are no element. Never lacking.
    std::vector<Species> species;       ///< One for each of the words of `elements`.
    WordColumn types;                   ///< The file's own, where it has them beside the elements.
    WordColumn names;
    WordColumn chains;
    WordColumn residues;
    std::vector<std::int64_t> residue_numbers;
    std::vector<double> radii;       ///< Replace the species' radii.
    std::vector<glm::vec3> colours;  ///< Replace the species' colours.
    std::vector<bool> passed_over;   ///< Alternate locations other than a residue's first, which are never drawn.
    std::vector<NumberColumn> numbers;
    std::vector<WordColumn> words;
    std::optional<Cell> cell;

    [[nodiscard]] std::size_t size() const { return positions.size(); }
    [[nodiscard]] double radius(std::size_t atom) const {
        return radii.empty() ? species[elements.of_atom[atom]].radius : radii[atom];
    }
};

/// What is known of a file of atoms once it is open. All but `frames` is of the first frame.
struct AtomInfo {
    std::string format;
    std::int64_t frames = 1;
    std::int64_t count = 0;
    Box bounds;  ///< Of the centres.
    double largest_radius = 0;
    std::optional<Cell> cell;
    std::vector<std::string> columns;  ///< What Atoms::colour_by may name.
    std::vector<std::string> notes;    ///< What the user should know, such as that the last frame is cut off.
};

struct ShownAtoms;

/// The frames of a file, read one at a time. Many threads may use it at once, and it never changes.
class AtomSource {
public:
    using ReadFrame = std::function<AtomFrame(std::int64_t frame)>;

    /// Reads the first frame. Of `known` it takes the format, the number of frames and the notes.
    AtomSource(AtomInfo known, ReadFrame read);
    AtomSource(const AtomSource&) = delete;
    AtomSource& operator=(const AtomSource&) = delete;
    ~AtomSource();

    [[nodiscard]] const AtomInfo& info() const { return info_; }
    [[nodiscard]] const AtomFrame& first_frame() const { return *first_; }

    /// The last few are kept, and while frames are asked for in order the next is read ahead. Throws FileError.
    [[nodiscard]] std::shared_ptr<const AtomFrame> frame(std::int64_t index) const;

    /// The last few looks are kept. Throws FileError.
    [[nodiscard]] std::shared_ptr<const ShownAtoms> shown(const Atoms& look) const;

    /// Null unless the look is among those kept, so the window's thread may call it.
    [[nodiscard]] std::shared_ptr<const ShownAtoms> shown_if_ready(const Atoms& look) const;

private:
    struct Kept;

    AtomInfo info_;
    std::shared_ptr<const AtomFrame> first_;
    std::unique_ptr<Kept> kept_;
};

/// A frame with a look applied. Its spheres are the atoms that are drawn, and after them the cell's outline.
struct ShownAtoms {
    std::shared_ptr<const AtomFrame> frame;
    double radius_scale = 1;
    std::vector<std::uint32_t> atoms;     ///< Each sphere's place in the frame.
    std::vector<glm::vec3> colours;       ///< Of each of `atoms`.
    std::vector<std::uint32_t> selected;  ///< Places in the frame of the drawn atoms that are selected.
    std::vector<Sphere> outline;
    std::optional<std::array<double, 2>> range;  ///< The values at the colour map's ends, if one is in use.

    [[nodiscard]] std::int64_t count() const { return std::ssize(atoms) + std::ssize(outline); }
    [[nodiscard]] Sphere at(std::int64_t index) const;
};

/// Holds every sphere of the first frame whole, hidden or not.
Box first_frame_bounds(const Atoms& atoms);

/// Whether any group of atoms has a selection.
bool has_selection(const Scene& scene);

/// The centres of the selected atoms that are drawn, or of all drawn atoms when nothing is selected.
/// It may read frames, and so take a while or throw FileError.
std::vector<glm::dvec3> selected_positions(const Scene& scene);

}  // namespace raylume
