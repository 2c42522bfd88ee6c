// Programs that fill stores, and draw nothing.

/// Runs once for each x below the frame's width and each y among its rows.
FN void run_pass(RESOURCES, int x, int y) {
    close_pages(resources);
    if (PROGRAM == PROGRAM_BRICK_GUIDE) build_brick_guide(resources, x, y);
    if (PROGRAM == PROGRAM_PART) draw_part(resources, x, y);
    if (PROGRAM == PROGRAM_LIGHT_MEASURE) measure_opacity(resources, x, y);
    if (PROGRAM == PROGRAM_LIGHT_SHRINK) shrink_opacity(resources, x, y);
    if (PROGRAM == PROGRAM_LIGHT_SWEEP) sweep_light(resources, x, y);
    if (PROGRAM == PROGRAM_LIGHT_CAST) cast_light(resources, x, y);
    if (PROGRAM == PROGRAM_LIGHT_PACK) pack_light(resources, x, y);
    if (PROGRAM == PROGRAM_FIT_TREE) fit_node(resources, x, y);
    if (PROGRAM == PROGRAM_FIND_SPHERES) find_sphere(resources, x, y);
    if (PROGRAM == PROGRAM_LIGHT_SPHERES) light_sphere(resources, x, y);
    if (PROGRAM == PROGRAM_SHADE_SPHERES) shade_sphere(resources, x, y);
    if (PROGRAM == PROGRAM_DENOISE_GATHER) gather_samples(resources, x, y);
    if (PROGRAM == PROGRAM_DENOISE_MEASURE) measure_noise(resources, x, y);
    if (PROGRAM == PROGRAM_DENOISE_FILTER) filter_noise(resources, x, y);
}
