// The memory mode `shared`. The threads of a tile share out the spheres, put those that the tile may see in shared
// memory, and then each tests only these. The processor's back end culls in loops of its own.
#if STAGING

/// Every thread of the tile must come here, also one whose pixel is past the edge.
FN SphereHit nearest_in_tile(RESOURCES, Ray ray, int right, int down) {
    const vec4 tile = tile_box(resources);
    const float half_width = 0.5f * tile.z;
    const float half_height = 0.5f * tile.w;
    const Cone cone = cone_around(resources, to_int(tile.x + half_width) + right, to_int(tile.y + half_height) + down,
                                  sqrt(half_width * half_width + half_height * half_height));
    const int threads = to_int(tile.z * tile.w);
    SphereHit nearest = no_sphere_within(FAR_AWAY);
    for (int first = 0; first < FRAME.sphere_count; first += TILE_SLOTS) {
        if (tile_thread(resources) == 0) clear_stage(resources);
        wait_for_tile(resources);
        const int end = min(first + TILE_SLOTS, FRAME.sphere_count);
        for (int i = first + tile_thread(resources); i < end; i += threads) {
            const vec4 sphere = global_sphere(resources, i);
            if (cone_meets(cone, sphere)) stage_sphere(resources, sphere, i);
        }
        wait_for_tile(resources);
        const int count = staged_count(resources);
        for (int slot = 0; slot < count; ++slot) {
            nearest = nearer_sphere(nearest, ray, staged_sphere(resources, slot), staged_index(resources, slot));
        }
        wait_for_tile(resources);
    }
    return nearest;
}

/// Stands in for pixel_colour() or run_pass() in the programs that STAGES_SPHERES names.
FN vec4 run_tile(RESOURCES, int x, int y) {
    const int right = PROGRAM == PROGRAM_FIND_SPHERES ? -FRAME.film_margin : 0;
    const int down = PROGRAM == PROGRAM_FIND_SPHERES ? FRAME.film_top : 0;
    const SphereHit nearest = nearest_in_tile(resources, camera_ray(resources, x + right, y + down), right, down);
    if (PROGRAM == PROGRAM_FIND_SPHERES && x < FRAME.width && y < FRAME.end_row) keep_sphere(resources, x, y, nearest);
    return shown_colour(resources, over_hit(resources, nothing_gathered(), plain_hit(resources, nearest), false));
}

#endif
