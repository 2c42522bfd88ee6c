// The spheres along any ray, from whichever memory the frame names.

/// CUDA has a constant array for each file of kernels, and fills those of these programs. The rest read global memory.
FN bool reads_constant_spheres(RESOURCES) {
    const bool casts = PROGRAM <= PROGRAM_GENERAL && PROGRAM != PROGRAM_LIT && PROGRAM != PROGRAM_LIT_CACHED;
    const bool has_them = casts || PROGRAM == PROGRAM_FIND_SPHERES || PROGRAM == PROGRAM_LIGHT_SPHERES;
    return has_them && !BRICKED && FRAME.spheres_in_constant != 0;
}

FN vec2 approach_of(RESOURCES, Ray ray, bool in_constant, int index) {
    return closest_approach(ray, in_constant ? constant_sphere(resources, index) : global_sphere(resources, index));
}

FN SphereHit loop_over_spheres(RESOURCES, Ray ray, SphereHit nearest, bool in_constant) {
    // Most spheres are missed, so four share a branch. The programs for volumes keep to the short form.
    const int in_fours = STAGES_SPHERES(PROGRAM) || PROGRAM == PROGRAM_LIGHT_SPHERES ? FRAME.sphere_count & ~3 : 0;
    for (int i = 0; i < in_fours; i += 4) {
        const vec2 first = approach_of(resources, ray, in_constant, i);
        const vec2 second = approach_of(resources, ray, in_constant, i + 1);
        const vec2 third = approach_of(resources, ray, in_constant, i + 2);
        const vec2 fourth = approach_of(resources, ray, in_constant, i + 3);
        if (max(max(first.y, second.y), max(third.y, fourth.y)) > 0.0f) {
            nearest = nearer_in_turn(nearer_in_turn(nearest, first, i), second, i + 1);
            nearest = nearer_in_turn(nearer_in_turn(nearest, third, i + 2), fourth, i + 3);
        }
    }
    for (int i = in_fours; i < FRAME.sphere_count; ++i) {
        nearest = nearer_in_turn(nearest, approach_of(resources, ray, in_constant, i), i);
    }
    return nearest;
}

/// The plain loop.
FN SphereHit nearest_of_all(RESOURCES, Ray ray, SphereHit nearest) {
    if (reads_constant_spheres(resources)) return loop_over_spheres(resources, ray, nearest, true);
    return loop_over_spheres(resources, ray, nearest, false);
}

/// The first surface before `reach`, met from outside or from inside. Without one the depth is `reach`.
FN SphereHit nearest_sphere(RESOURCES, Ray ray, float reach) {
    if (FRAME.tree_leaves > 0) return nearest_in_tree(resources, ray, no_sphere_within(reach), false);
    return nearest_of_all(resources, ray, no_sphere_within(reach));
}

FN bool sphere_blocks(RESOURCES, Ray ray, float reach) {
    if (FRAME.tree_leaves > 0) return nearest_in_tree(resources, ray, no_sphere_within(reach), true).index >= 0;
    return nearest_of_all(resources, ray, no_sphere_within(reach)).index >= 0;
}

STRUCT(SphereSurface) {
    vec3 centre;
    float radius;
    vec3 outward;  // The normal, also where the ray came from inside.
    vec3 colour;
    int group;  // Its place among the scene's groups of spheres.
};

FN SphereSurface sphere_surface(RESOURCES, Ray ray, SphereHit hit) {
    const vec4 shape = global_sphere(resources, hit.index);
    const vec4 look = sphere_colour(resources, hit.index);
    // Built from the closest approach, which is as precise for a small sphere as for a large one.
    const vec3 to_centre = xyz(shape) - ray.origin;
    const float along = dot(to_centre, ray.direction);
    const vec3 aside = to_centre - ray.direction * along;
    const vec3 radial = ray.direction * (along > hit.half_chord ? -hit.half_chord : hit.half_chord) - aside;
    SphereSurface surface;
    surface.centre = xyz(shape);
    surface.radius = sqrt(shape.w);
    surface.outward = radial * inversesqrt(dot(radial, radial));
    surface.colour = xyz(look) * surface.radius;
    surface.group = to_int(look.w);
    return surface;
}

/// A point just off the surface, on the side that `heading` leads to, from which a ray does not meet it again at once.
FN vec3 clear_of_surface(SphereSurface surface, vec3 heading) {
    const float gap = 3e-6f * surface.radius + 2e-7f * largest_of(abs(surface.centre));
    return surface.centre + surface.outward * (surface.radius + (dot(heading, surface.outward) > 0.0f ? gap : -gap));
}

/// A sphere without shadows or occlusion, or the background.
FN Hit plain_hit(RESOURCES, SphereHit nearest) {
    Hit hit;
    hit.depth = nearest.depth;
    hit.colour = xyz(FRAME.background);
    if (nearest.index >= 0) hit.colour = xyz(sphere_colour(resources, nearest.index)) * nearest.half_chord;
    return hit;
}
