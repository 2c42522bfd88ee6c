#include "app/ranks/blocks.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>
#include <limits>

#include "render/frame.h"
#include "scene/projection.h"

namespace raylume::ranks {
namespace {

// Boxes here hold heights along a block's normals, unless they are said to lie in the world.

constexpr double endless = std::numeric_limits<double>::infinity();

glm::dvec3 corner_of(const Box& box, int corner) {
    return glm::mix(box.low, box.high, glm::bvec3((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0));
}

Box moved(const Box& box, const glm::dmat4& matrix) {
    Box result;
    for (int corner = 0; corner < 8; ++corner)
        result.include(glm::dvec3(matrix * glm::dvec4(corner_of(box, corner), 1)));
    return result;
}

glm::dmat4 to_heights(const glm::dmat3& normals) { return {glm::transpose(normals)}; }

glm::dvec3 size_of(const Layer& layer) {
    const auto [x, y, z] = layer.voxels->info().size;
    return {x, y, z};
}

Box box_of(const Layer& layer, const glm::dmat3& normals) {
    return moved({glm::dvec3(-0.5), size_of(layer) - 0.5}, to_heights(normals) * index_to_world(layer));
}

Box overlap(const Box& one, const Box& other) { return {glm::max(one.low, other.low), glm::min(one.high, other.high)}; }

bool has_room(const Box& box) { return glm::all(glm::lessThan(box.low, box.high)); }

class Splitter {
public:
    explicit Splitter(const Scene& scene) {
        const auto voxels = [](const Layer& layer) {
            return layer.visible ? voxel_count(layer.voxels->info().size) : 0;
        };
        const Layer& largest = *std::ranges::max_element(scene.volumes, {}, voxels);
        const glm::dmat3 rises = glm::transpose(glm::inverse(glm::dmat3(index_to_world(largest))));
        for (int axis = 0; axis < 3; ++axis) {
            voxels_per_height_[axis] = glm::length(rises[axis]);
            normals_[axis] = rises[axis] / voxels_per_height_[axis];
        }
        for (const Layer& layer : scene.volumes) {
            if (layer.visible) loads_.push_back({box_of(layer, normals_), static_cast<double>(voxels(layer))});
        }
    }

    void split(const Box& space, int count, std::vector<Block>& blocks) const {
        if (count == 1) return blocks.push_back({normals_, space.low, space.high});
        Box filled;
        for (const Load& load : loads_) {
            if (has_room(overlap(load.box, space))) filled.include(overlap(load.box, space));
        }
        const int axis = axis_to_cut(filled);
        const int count_below = count / 2;
        const double wanted = voxels_in(space) * count_below / count;
        Box below = space;
        double low = filled.low[axis];
        double high = filled.high[axis];
        for (int step = 0; step < std::numeric_limits<double>::digits; ++step) {
            below.high[axis] = (low + high) / 2;
            (voxels_in(below) < wanted ? low : high) = below.high[axis];
        }
        Box above = space;
        above.low[axis] = below.high[axis];
        split(below, count_below, blocks);
        split(above, count - count_below, blocks);
    }

private:
    struct Load {
        Box box;
        double voxels = 0;
    };

    /// The longest, which keeps borders small. Of about equal ones the slowest in storage, which keeps reads long.
    [[nodiscard]] int axis_to_cut(const Box& filled) const {
        const glm::dvec3 lengths = (filled.high - filled.low) * voxels_per_height_ * glm::dvec3(1, 1.1, 1.2);
        return lengths.z >= std::max(lengths.x, lengths.y) ? 2 : (lengths.y >= lengths.x ? 1 : 0);
    }

    [[nodiscard]] double voxels_in(const Box& space) const {
        double voxels = 0;
        for (const Load& load : loads_) {
            const Box common = overlap(load.box, space);
            const glm::dvec3 shares = (common.high - common.low) / (load.box.high - load.box.low);
            if (has_room(common)) voxels += load.voxels * shares.x * shares.y * shares.z;
        }
        return voxels;
    }

    glm::dmat3 normals_{1};
    glm::dvec3 voxels_per_height_{1};
    std::vector<Load> loads_;
};

/// What the block has of a box, which is first widened by more than rays round.
Box part_of(const Box& box, const Block& block) {
    const glm::dvec3 slack(1e-4 * box.diagonal());
    return overlap({box.low - slack, box.high + slack}, {block.low, block.high});
}

}  // namespace

std::vector<Block> split_into_blocks(const Scene& scene, int count) {
    std::vector<Block> blocks;
    Splitter(scene).split({glm::dvec3(-endless), glm::dvec3(endless)}, count, blocks);
    return blocks;
}

VoxelRegion region_around(const Block& block, const Layer& layer) {
    VoxelRegion region{.size = {1, 1, 1}, .channel = layer.channel, .frame = layer.frame};
    const Box own = part_of(box_of(layer, block.normals), block);
    if (!has_room(own)) return region;
    const Box indices = moved(own, glm::inverse(to_heights(block.normals) * index_to_world(layer)));

    // Whole cells, and the next one out, so that the block's guide says what the whole layer's would.
    constexpr double cell = CELL_VOXELS;
    const glm::dvec3 low = glm::floor((indices.low + 0.5 - double{block_border}) / cell) * cell;
    const glm::dvec3 high = glm::max(glm::floor((indices.high + 0.5) / cell + 2.0) * cell,
                                     glm::ceil(indices.high + 0.5 + double{block_border}));
    const glm::dvec3 first = glm::clamp(low, glm::dvec3(0), size_of(layer) - 1.0);
    const glm::dvec3 end = glm::clamp(high, first + 1.0, size_of(layer));
    for (int axis = 0; axis < 3; ++axis) {
        region.first.at(axis) = std::llround(first[axis]);
        region.size.at(axis) = std::llround(end[axis] - first[axis]);
    }
    return region;
}

PixelRect covered_by(const Block& block, const Scene& scene, const PixelRect& within, const glm::ivec2& picture) {
    Box filled;
    const auto include = [&](const Box& box) {
        if (has_room(part_of(box, block))) filled.include(part_of(box, block));
    };
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) include(box_of(layer, block.normals));
    }
    for (const SphereGroup& group : scene.spheres) {
        if (std::holds_alternative<Atoms>(group)) return within;  // They may have left their bounds.
        if (const Box box = bounds(group); !box.empty()) include(moved(box, to_heights(block.normals)));
    }
    if (filled.empty()) return {};

    const glm::dmat3 to_world = glm::inverse(glm::transpose(block.normals));
    glm::dvec2 low(endless);
    glm::dvec2 high(-endless);
    int behind = 0;
    for (int corner = 0; corner < 8; ++corner) {
        if (const std::optional<glm::dvec2> place = place_of(scene.camera, to_world * corner_of(filled, corner))) {
            const glm::dvec2 pixel = glm::dvec2(picture) / 2.0 + *place * glm::dvec2(picture.y, -picture.y);
            low = glm::min(low, pixel);
            high = glm::max(high, pixel);
        } else {
            ++behind;
        }
    }
    if (behind > 0) return behind == 8 ? PixelRect() : within;

    // Magnified, a ray's rounding spans many pixels.
    const glm::dvec2 slack = 1.0 + 1e-4 * (high - low);
    const glm::dvec2 start(within.left, within.top);
    const glm::dvec2 end = start + glm::dvec2(within.width, within.height);
    const glm::ivec2 first(glm::clamp(glm::floor(low - slack), start, end));
    const glm::ivec2 size = glm::ivec2(glm::clamp(glm::ceil(high + slack), start, end)) - first;
    return {first.x, first.y, size.x, size.y};
}

}  // namespace raylume::ranks
