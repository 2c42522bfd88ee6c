#pragma once
#include <bit>
#include <glm/vec3.hpp>
#include <optional>
#include <string>

#include "scene/volume.h"

namespace raylume {

/// How to read a file that has no header.
struct RawLayout {
    Extent size{};
    VoxelType type = VoxelType::uint8;
    std::endian byte_order = std::endian::little;

    bool operator==(const RawLayout&) const = default;
};

/// What the user says about a data file. A scene keeps it, so that the file opens the same way again.
struct OpenOptions {
    std::optional<RawLayout> raw;
    std::optional<glm::dvec3> spacing;  ///< Replaces the file's voxel size.
    std::optional<std::string> series;
    std::optional<Box> cover;  ///< A crystal's map is repeated, by its cell and symmetry, to fill this box.

    bool operator==(const OpenOptions&) const = default;
};

}  // namespace raylume
