#pragma once
#include "render/cpu/packets.h"

namespace raylume::cpu {

/// The rays of a square of pixels, and the nearest sphere that each has met.
struct RayBundle {
    /// Tests a ray against the sphere in a slot of the tree, exactly as the shared ray code does.
    void meet(rays::Resources& resources, int ray, int slot);

    alignas(64) std::array<Packet::Floats, 3> origin;
    std::array<Packet::Floats, 3> direction;
    Packet::Floats depth;
    std::array<Shared::SphereHit, packet_rays> nearest;
};

/// Takes all the rays through the tree together. False, with nothing done, if they do not head into one octant.
bool walk_together(rays::Resources& resources, RayBundle& bundle);

/// PROGRAM_FIND_SPHERES for the pixels from `first` up to `end`, where the frame has a tree or culls by tiles.
void find_spheres(rays::Resources& resources, glm::ivec2 first, glm::ivec2 end);

}  // namespace raylume::cpu
