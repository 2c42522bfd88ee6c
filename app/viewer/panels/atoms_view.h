#pragma once
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/atoms.h"

namespace raylume::viewer {

/// The part of the spheres panel that sets how a file of atoms looks.
class AtomsView {
public:
    void draw(Atoms& atoms);

private:
    enum Kind : std::uint8_t { types, chains, residues };

    void draw_colours(Atoms& atoms) const;
    void draw_choices(Atoms& atoms);
    void draw_names(Atoms& atoms) const;
    void draw_typed_residues(Atoms& atoms);
    void list_names(const AtomFrame& frame);

    std::weak_ptr<const AtomSource> source_;
    std::optional<std::array<double, 2>> range_;  ///< These two are as last drawn, so they do not flicker.
    std::size_t selected_ = 0;
    bool has_water_ = false;
    Kind kind_ = types;
    std::array<std::vector<std::string>, 3> names_;  ///< Of each kind.
    std::optional<std::string> typing_;
};

}  // namespace raylume::viewer
