#pragma once
// The measures of the tree that render/rays/sphere_tree.h describes. CUDA compiles this for the device too.
#include <array>
#include <cstddef>

namespace raylume {

struct TreeShape {
    /// With at least 4 to a leaf, a sphere takes at most 32 bytes of the tree.
    static constexpr int most_in_a_leaf = 8;

    explicit constexpr TreeShape(int count) : spheres(count) {
        while (leaves * most_in_a_leaf < count) leaves *= 2;
        leaf_spheres = count / leaves;
        fuller_leaves = count % leaves;
    }

    [[nodiscard]] constexpr int first_slot(int leaf) const {
        return leaf * leaf_spheres + (leaf < fuller_leaves ? leaf : fuller_leaves);
    }

    /// Where the slots' shapes begin in the store, after their indices.
    [[nodiscard]] constexpr std::size_t shapes_offset() const {
        return (static_cast<std::size_t>(spheres) + 3) / 4 * 16;
    }

    [[nodiscard]] constexpr std::size_t bytes() const {
        return shapes_offset() + 16 * static_cast<std::size_t>(spheres) + 48 * static_cast<std::size_t>(leaves - 1);
    }

    int spheres;
    int leaves = 2;
    int leaf_spheres = 0;
    int fuller_leaves = 0;
};

/// Which of x, y, z and the radius to part some spheres by, given the least and the greatest of each.
constexpr int parting_axis(const std::array<float, 4>& least, const std::array<float, 4>& greatest) {
    // Parting by radius helps where all the spheres overlap. A few giants among small ones must not bring it about.
    const float radii = greatest[3] - least[3];
    float widest = 2 * (radii < 4 * least[3] ? radii : 4 * least[3]);
    int axis = 3;
    for (int i = 0; i < 3; ++i) {
        if (greatest[i] - least[i] <= widest) continue;
        widest = greatest[i] - least[i];
        axis = i;
    }
    return axis;
}

}  // namespace raylume
