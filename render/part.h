#pragma once
// What one block of space adds to a picture that several processes draw: see docs/large-data.md.
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "scene/scene.h"

namespace raylume {

/// The points p of the world where low <= p * normals < high. A bound may be infinite.
struct Block {
    glm::dmat3 normals{1};  ///< Columns of length 1.
    glm::dvec3 low{0};
    glm::dvec3 high{0};
};

/// What one pixel's ray met in one block. Colours are multiplied by alpha.
///
/// | Plane                      | `value`                             | `key`                           |
/// | dvr                        | Light and opacity                   | The depth at which it begins    |
/// | A layer in mip and minip   | The look of the extreme value       | Least for the most extreme      |
/// | A layer in average         | The mean colour, and the mean level | The length that it is a mean of |
/// | Solids: spheres, iso       | Colour                              | Depth                           |
/// | Cut faces                  | Colour and alpha                    | 0                               |
///
/// The mean of a label map is its mean look.
struct Fragment {
    static constexpr float nothing = 3.0e38F;

    glm::vec4 value{0};
    float key = nothing;

    [[nodiscard]] bool empty() const { return !(key < nothing); }
};

/// How many fragments each pixel has, and which is which.
struct FragmentPlanes {
    explicit FragmentPlanes(const Scene& scene);

    int volumes = 0;  ///< They come first.
    int solid = -1;   ///< -1 where the scene has no use for one.
    int face = -1;
    int count = 0;
};

/// A layer's values on a scale that is the same in every block, and that floats serve well.
struct LevelScale {
    explicit LevelScale(const TransferFunction& transfer);

    [[nodiscard]] double level_of(double value) const { return (value - anchor) / width; }
    [[nodiscard]] double value_of(double level) const { return anchor + level * width; }

    double anchor = 0;
    double width = 1;
};

struct BlockPart {
    const Scene& whole;  ///< Its volumes are never read.
    Block block;
    glm::ivec2 size{0};             ///< Of the tile to draw.
    std::span<Fragment> fragments;  ///< Plane after plane, top row first.
};

/// How many voxels around its block a layer must have: half a segment, and what a sample there reads.
inline constexpr int block_border = 5;

/// The most fragments in a part. They fit in the 128 MiB that OpenGL promises for a buffer.
inline constexpr int most_fragments = 6'000'000;

}  // namespace raylume
