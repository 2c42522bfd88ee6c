#include "io/atoms/headings.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "io/bulk/header_text.h"

namespace raylume {
namespace {

bool is_among(std::string_view word, std::string_view list) {
    return std::ranges::count(header_text::split(list), word) > 0;
}

/// In metres, or 0 for what is no length.
std::optional<double> size_of_unit(std::string_view word) {
    // Micrometres and ångström are also spelt with their Greek or Windows-1252 letters.
    constexpr std::pair<double, std::string_view> units[] = {
        {1e3, "km"},
        {1, "m"},
        {1e-2, "cm"},
        {1e-3, "mm"},
        {1e-6, "um µm \u03bcm \xB5m micron microns micrometer micrometers micrometre micrometres"},
        {1e-9, "nm"},
        {1e-10, "å Å \u212b \xC5 ang angstrom angstroms"},
        {0, "px pixel pixels voxel voxels in"},
    };
    const auto* const found =
        std::ranges::find_if(units, [&](const auto& each) { return is_among(word, each.second); });
    return found == std::end(units) ? std::nullopt : std::optional(found->first);
}

/// What a heading comes to without its letter case, its unit and words such as "position": of "Pos X [nm]", "x".
std::string core_of(std::string_view heading) {
    const std::string lowered = header_text::lower(heading.substr(0, heading.find_first_of("([")));
    constexpr std::string_view fillers = "pos position coord coordinate centre center centroid location";
    std::string core;
    for (const std::string_view word : header_text::split(lowered, " _.-/#%:\t")) {
        const bool unit = !core.empty() && size_of_unit(word);
        if (!unit && !is_among(word, fillers)) core += word;
    }
    if (core.size() > 1 && is_among(core.substr(1), fillers)) return core.substr(0, 1);
    if (core.size() > 1 && is_among(core.substr(0, core.size() - 1), fillers)) return core.substr(core.size() - 1);
    return core;
}

Role role_of(std::string_view core) {
    using enum Role;
    constexpr std::pair<Role, std::string_view> names[] = {
        {x, "x"},
        {y, "y"},
        {z, "z"},
        {radius, "radius rad radii"},
        {diameter, "diameter diam"},
        {red, "r red colorr colourr"},
        {green, "g green colorg colourg"},
        {blue, "b blue colorb colourb"},
        {colour, "colour color rgb hex hexcolor hexcolour colorhex colourhex"},
        {element, "element symbol species atom"},
        {type, "type atomtype particletype"},
        {name, "name atomname"},
        {chain, "chain chainid"},
        {residue, "residue resname residuename"},
        {residue_number, "resid resi resseq residuenumber"},
    };
    const auto* const found =
        std::ranges::find_if(names, [&](const auto& each) { return is_among(core, each.second); });
    return found == std::end(names) ? word : found->first;
}

/// ParaView numbers its axes from x. Those of napari and scikit-image end in z, y and x.
void find_numbered_axes(std::vector<Column>& columns) {
    for (const std::string_view stem : {"points", "axis", "centroid"}) {
        std::vector<Role*> axes;
        for (Column& column : columns) {
            std::string name = header_text::lower(column.name);
            std::erase_if(name, [](char letter) { return letter == ':' || letter == '_' || letter == '-'; });
            if (name == fmt::format("{}{}", stem, axes.size())) axes.push_back(&column.role);
        }
        if (axes.size() < 3) continue;
        if (stem != "points") std::ranges::reverse(axes);
        *axes[0] = Role::x;
        *axes[1] = Role::y;
        *axes[2] = Role::z;
        return;
    }
}

}  // namespace

std::optional<double> unit_in(std::string_view text) {
    const std::string lowered = header_text::lower(text);
    const std::vector<std::string_view> words = header_text::split(lowered, " _/[]()");
    return words.empty() ? std::nullopt : size_of_unit(words.back());
}

Role role_of_heading(std::string_view heading) { return role_of(core_of(heading)); }

std::vector<Column> columns_headed(const Fields& headings) {
    std::vector<Column> columns;
    for (const std::string_view heading : headings) {
        const std::string name = heading.empty() ? fmt::format("column {}", columns.size() + 1) : std::string(heading);
        columns.push_back({name, role_of_heading(heading)});
    }
    // Only all three make a colour. Any other "r" is a radius.
    const auto count = [&](Role role) { return std::ranges::count(columns, role, &Column::role); };
    const bool rgb = count(Role::red) > 0 && count(Role::green) > 0 && count(Role::blue) > 0;
    const auto green = std::ranges::find(columns, Role::green, &Column::role);
    const bool two_reds = rgb && count(Role::red) > 1;
    const bool sized = count(Role::radius) + count(Role::diameter) > 0;
    for (auto column = columns.begin(); column != columns.end(); ++column) {
        if (column->role < Role::red || column->role > Role::blue) continue;
        const bool plain_r = core_of(column->name) == "r";
        if (!rgb || (two_reds && plain_r && std::next(column) != green)) {
            column->role = plain_r && !sized ? Role::radius : Role::word;
        }
    }
    if (count(Role::x) == 0) find_numbered_axes(columns);
    return columns;
}

}  // namespace raylume
