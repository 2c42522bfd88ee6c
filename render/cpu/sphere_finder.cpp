#include "render/cpu/sphere_finder.h"

#include <ranges>
#include <vector>

namespace raylume::cpu {
namespace {

/// Keeps the indices of the spheres that a ray of the box may meet.
void cull(rays::Resources& resources, glm::ivec2 first, glm::ivec2 end, const auto& indices, std::vector<int>& kept) {
    const glm::ivec2 middle = (first + end) / 2;
    const Shared::Cone cone =
        Shared::cone_around(resources, middle.x - resources.frame.film_margin, middle.y + resources.frame.film_top,
                            glm::length(glm::vec2(middle - first)));
    kept.clear();
    for (const int index : indices) {
        if (Shared::cone_meets(cone, rays::global_sphere(resources, index))) kept.push_back(index);
    }
}

void find_among(rays::Resources& resources, glm::ivec2 first, glm::ivec2 end, const std::vector<int>& indices) {
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            const Shared::Ray ray = Shared::film_ray(resources, x, y);
            Shared::SphereHit nearest = Shared::no_sphere_within(FAR_AWAY);
            for (const int index : indices) {
                nearest = Shared::nearer_sphere(nearest, ray, rays::global_sphere(resources, index), index);
            }
            Shared::keep_sphere(resources, x, y, nearest);
        }
    }
}

void find_in_tree(rays::Resources& resources, glm::ivec2 first, glm::ivec2 end) {
    RayBundle bundle;
    for (int lane = 0; lane < packet_rays; ++lane) {
        const Shared::Ray ray = Shared::film_ray(resources, first.x + lane % packet_side, first.y + lane / packet_side);
        for (int axis = 0; axis < 3; ++axis) {
            bundle.origin[axis][lane] = ray.origin[axis];
            bundle.direction[axis][lane] = ray.direction[axis];
        }
    }
    bundle.depth.fill(FAR_AWAY);
    bundle.nearest.fill(Shared::no_sphere_within(FAR_AWAY));
    const bool walked = walk_together(resources, bundle);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            if (walked) {
                Shared::keep_sphere(resources, x, y, bundle.nearest[(y - first.y) * packet_side + x - first.x]);
            } else {
                Shared::find_sphere(resources, x, y);
            }
        }
    }
}

}  // namespace

void RayBundle::meet(rays::Resources& resources, int ray, int slot) {
    const Shared::Ray own{{origin[0][ray], origin[1][ray], origin[2][ray]},
                          {direction[0][ray], direction[1][ray], direction[2][ray]}};
    const glm::vec4 shape = rays::vector_in(resources, STORE_TREE, Shared::shape_place(resources, slot));
    nearest[ray] = Shared::nearer_sphere(nearest[ray], own, shape, rays::word_in(resources, STORE_TREE, slot));
    depth[ray] = nearest[ray].depth;
}

void find_spheres(rays::Resources& resources, glm::ivec2 first, glm::ivec2 end) {
    const bool has_tree = resources.frame.tree_leaves > 0;
    std::vector<int> in_tile;
    std::vector<int> in_block;
    if (!has_tree) cull(resources, first, end, std::views::iota(0, resources.frame.sphere_count), in_tile);
    for (int y = first.y; y < end.y; y += packet_side) {
        for (int x = first.x; x < end.x; x += packet_side) {
            const glm::ivec2 block_end = glm::min(glm::ivec2(x, y) + packet_side, end);
            if (has_tree) {
                find_in_tree(resources, {x, y}, block_end);
            } else {
                cull(resources, {x, y}, block_end, in_tile, in_block);
                find_among(resources, {x, y}, block_end, in_block);
            }
        }
    }
}

}  // namespace raylume::cpu
