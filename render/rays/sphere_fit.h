// The pass that fills in the tree of sphere_tree.h, once its slots have their indices. It runs for each level, from
// the leaves' parents up. The clip planes act here, so moving one needs no new order and costs a ray nothing.

/// As clips_away() in render/sphere_arrays.cpp.
FN bool is_clipped(RESOURCES, vec4 sphere) {
    bool clipped = false;
    for (int i = 0; i < FRAME.clip_count; ++i) {
        const vec4 plane = FRAME.clip[i];
        if (fma(plane.x, sphere.x, fma(plane.y, sphere.y, fma(plane.z, sphere.z, -plane.w))) > ON_THE_PLANE) {
            clipped = true;
        }
    }
    return clipped;
}

STRUCT(Bounds) {
    vec3 low;
    vec3 high;
};

/// Copies a leaf's spheres to its slots. Those that cannot show get a shape that no ray meets.
FN Bounds fill_leaf(RESOURCES, int leaf) {
    const int first = first_slot(resources, leaf);
    const int end = first_slot(resources, leaf + 1);
    // Equal spheres lie in a row, and only the earliest shows. Without the others a heap of them costs a ray little.
    const int neighbour = word_in(resources, STORE_TREE, max(first - 1, 0));
    const vec4 known = global_sphere(resources, neighbour);
    Bounds box;
    box.low = vec3(BEYOND_THE_SCENE, BEYOND_THE_SCENE, BEYOND_THE_SCENE);
    box.high = -box.low;
    for (int slot = first; slot < end; ++slot) {
        const int index = word_in(resources, STORE_TREE, slot);
        vec4 shape = global_sphere(resources, index);
        const bool repeats =
            index > neighbour && shape.x == known.x && shape.y == known.y && shape.z == known.z && shape.w == known.w;
        if (repeats || is_clipped(resources, shape)) {
            shape.w = -1.0f;
        } else {
            box.low = min(box.low, xyz(shape) - sqrt(shape.w));
            box.high = max(box.high, xyz(shape) + sqrt(shape.w));
        }
        set_vector(resources, STORE_TREE, shape_place(resources, slot), shape);
    }
    return box;
}

FN Bounds fitted_bounds(RESOURCES, int node) {
    if (node >= FRAME.tree_leaves) return fill_leaf(resources, node - FRAME.tree_leaves);
    const int place = node_place(resources, node);
    const vec4 x = vector_in(resources, STORE_TREE, place);
    const vec4 y = vector_in(resources, STORE_TREE, place + 1);
    const vec4 z = vector_in(resources, STORE_TREE, place + 2);
    Bounds box;
    box.low = vec3(min(x.x, x.y), min(y.x, y.y), min(z.x, z.y));
    box.high = vec3(max(x.z, x.w), max(y.z, y.w), max(z.z, z.w));
    return box;
}

/// The frame has a pixel for each node of the level.
FN void fit_node(RESOURCES, int x, int y) {
    const int node = FRAME.fitted_level + y * FRAME.width + x;
    const Bounds left = fitted_bounds(resources, 2 * node);
    const Bounds right = fitted_bounds(resources, 2 * node + 1);
    const int place = node_place(resources, node);
    set_vector(resources, STORE_TREE, place, vec4(left.low.x, right.low.x, left.high.x, right.high.x));
    set_vector(resources, STORE_TREE, place + 1, vec4(left.low.y, right.low.y, left.high.y, right.high.y));
    set_vector(resources, STORE_TREE, place + 2, vec4(left.low.z, right.low.z, left.high.z, right.high.z));
}
