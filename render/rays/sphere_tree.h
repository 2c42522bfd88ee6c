// The tree of boxes over the spheres. It is perfectly balanced, so it needs no links and a walk needs no stack:
// node 1 is the root, node i has the children 2i and 2i + 1, and the nodes from `tree_leaves` on are leaves.
// The spheres fill slots in the leaves' order, `leaf_spheres` to a leaf and one more in the first `fuller_leaves`.
//
// STORE_TREE holds a word for each slot, the index of its sphere; then a vector for each slot, the sphere's shape;
// then three vectors for each node above the leaves: along x, y and z, both children's low and both their high ends.

// An empty box runs from this down to its negative.
#define BEYOND_THE_SCENE 1e15f

// A ray at a leaf waits this long for the others of its warp to reach theirs. Fewer steps or more are slower.
#define STEPS_BETWEEN_LEAVES 4

FN int first_slot(RESOURCES, int leaf) { return leaf * FRAME.leaf_spheres + min(leaf, FRAME.fuller_leaves); }
FN int shape_place(RESOURCES, int slot) { return (FRAME.sphere_count + 3) / 4 + slot; }
FN int node_place(RESOURCES, int node) { return shape_place(resources, FRAME.sphere_count) + 3 * (node - 1); }

/// A ray, ready for boxes: it is at x where x * slowness + shift.
STRUCT(BoxRay) {
    vec3 slowness;
    vec3 enter_shift;
    vec3 leave_shift;
};

FN float slowness_of(float pace) { return 1.0f / (abs(pace) > 1e-18f ? pace : 1e-18f); }

FN BoxRay box_ray(Ray ray) {
    BoxRay ready;
    ready.slowness = vec3(slowness_of(ray.direction.x), slowness_of(ray.direction.y), slowness_of(ray.direction.z));
    // Boxes grow by more than rounding can move a hit, so that none is lost which a plain loop finds.
    const vec3 margin = abs(ready.slowness) * (2e-6f * (largest_of(abs(ray.origin)) + 1.0f));
    ready.enter_shift = -ray.origin * ready.slowness - margin;
    ready.leave_shift = -ray.origin * ready.slowness + margin;
    return ready;
}

/// Narrows (enter, enter, leave, leave) of two boxes by their ends along an axis.
FN vec4 between_ends(vec4 spans, vec4 ends, float slowness, float enter_shift, float leave_shift) {
    const bool rises = slowness > 0.0f;
    return vec4(max(spans.x, (rises ? ends.x : ends.z) * slowness + enter_shift),
                max(spans.y, (rises ? ends.y : ends.w) * slowness + enter_shift),
                min(spans.z, (rises ? ends.z : ends.x) * slowness + leave_shift),
                min(spans.w, (rises ? ends.w : ends.y) * slowness + leave_shift));
}

/// Where a walk stands. Bit k of `waiting` is set if the sibling of the node k levels up is still to be visited.
STRUCT(Walk) {
    int node;  // 0 at the end.
    int waiting;
};

FN Walk walk_on(Walk walk) {
    // A power of two has its logarithm in its exponent.
    const int levels = (float_bits(to_float(walk.waiting & -walk.waiting)) >> 23) - 127;
    if (walk.waiting == 0) {
        walk.node = 0;
    } else {
        walk.node = (walk.node >> levels) ^ 1;
        walk.waiting = (walk.waiting >> levels) ^ 1;
    }
    return walk;
}

/// Goes down to the nearer child that the ray meets before `depth`, or on if it meets neither.
FN Walk walk_down(RESOURCES, Walk walk, BoxRay ray, float depth) {
    const int place = node_place(resources, walk.node);
    const vec4 x = vector_in(resources, STORE_TREE, place);
    const vec4 y = vector_in(resources, STORE_TREE, place + 1);
    const vec4 z = vector_in(resources, STORE_TREE, place + 2);
    vec4 spans = vec4(0.0f, 0.0f, depth, depth);
    spans = between_ends(spans, x, ray.slowness.x, ray.enter_shift.x, ray.leave_shift.x);
    spans = between_ends(spans, y, ray.slowness.y, ray.enter_shift.y, ray.leave_shift.y);
    spans = between_ends(spans, z, ray.slowness.z, ray.enter_shift.z, ray.leave_shift.z);
    const bool left = spans.x <= spans.z;
    const bool right = spans.y <= spans.w;
    if (!left && !right) return walk_on(walk);
    walk.node = 2 * walk.node + (!left || (right && spans.y < spans.x) ? 1 : 0);
    walk.waiting = 2 * walk.waiting + (left && right ? 1 : 0);
    return walk;
}

FN SphereHit nearest_in_leaf(RESOURCES, Ray ray, SphereHit nearest, int leaf) {
    const int end = first_slot(resources, leaf + 1);
    for (int slot = first_slot(resources, leaf); slot < end; ++slot) {
        const vec4 shape = vector_in(resources, STORE_TREE, shape_place(resources, slot));
        if (closest_approach(ray, shape).y > 0.0f) {
            nearest = nearer_sphere(nearest, ray, shape, word_in(resources, STORE_TREE, slot));
        }
    }
    return nearest;
}

/// With `any_will_do` it ends at the first leaf that holds a hit.
FN SphereHit nearest_in_tree(RESOURCES, Ray ray, SphereHit nearest, bool any_will_do) {
    const BoxRay ready = box_ray(ray);
    Walk walk;
    walk.node = 1;
    walk.waiting = 0;
    while (walk.node != 0) {
        for (int turn = 0; turn < STEPS_BETWEEN_LEAVES && walk.node != 0 && walk.node < FRAME.tree_leaves; ++turn) {
            walk = walk_down(resources, walk, ready, nearest.depth);
        }
        if (walk.node >= FRAME.tree_leaves) {
            nearest = nearest_in_leaf(resources, ray, nearest, walk.node - FRAME.tree_leaves);
            if (any_will_do && nearest.index >= 0) walk.waiting = 0;
            walk = walk_on(walk);
        }
    }
    return nearest;
}
