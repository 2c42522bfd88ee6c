#pragma once
#include <glm/mat3x3.hpp>
#include <span>

#include "scene/open_options.h"

// What VTK's legacy and XML formats share.
namespace raylume {

/// The first and last point's index along x, then y, then z.
struct VtkExtent {
    Extent first{};
    Extent last{};

    /// Reads six numbers. Throws Error.
    static VtkExtent parse(std::string_view field, std::string_view text);

    /// Cells lie between the points, but a flat grid still has one layer of them.
    [[nodiscard]] Extent size(bool of_cells) const;
};

struct VtkGrid {
    VtkExtent extent;
    glm::dvec3 origin{0};
    glm::dvec3 spacing{0};  ///< 0 when unstated.
    glm::dmat3 directions{1};
};

glm::dvec3 parse_vtk_vector(std::string_view field, std::string_view text);
glm::dmat3 parse_vtk_directions(std::string_view field, std::string_view text);

struct VtkArray {
    std::string name;
    VoxelType type = VoxelType::uint8;
    std::int64_t components = 1;
    bool of_cells = false;
    bool active = false;  ///< The file marks it as its scalars.
};

/// Picks the array that `options` names, or else the likeliest, describes it in `info` and returns its number.
std::size_t choose_vtk_array(const VtkGrid& grid, std::span<const VtkArray> arrays, const OpenOptions& options,
                             VolumeInfo& info);

}  // namespace raylume
