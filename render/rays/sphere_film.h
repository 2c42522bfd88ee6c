// Passes find each pixel's sphere ahead of the program that draws a band, which so stays small and fast.
//
// Their frame is the band with a margin around it, counted from 0. STORE_FILM begins with a colour and a depth for
// each of its pixels. Spheres that are to be lit first leave a mark, from `film_marks` on: the depth, the index, and
// whether a ray reached the sky and the light.

// An index travels in the bits of a float. This keeps it from being a subnormal one, which a device may take for 0.
#define MARKED_INDEX 0x20000000

FN Ray film_ray(RESOURCES, int x, int y) { return camera_ray(resources, x - FRAME.film_margin, y + FRAME.film_top); }
FN int mark_place(RESOURCES, int x, int y) { return FRAME.film_marks + y * FRAME.width + x; }
FN int marked_index(vec4 mark) { return float_bits(mark.y) - MARKED_INDEX; }

FN void keep_hit(RESOURCES, int x, int y, Hit hit) {
    set_vector(resources, STORE_FILM, y * FRAME.width + x, vec4(hit.colour, hit.depth));
}

FN void keep_sphere(RESOURCES, int x, int y, SphereHit nearest) {
    if (FRAME.film_marks == 0) {
        keep_hit(resources, x, y, plain_hit(resources, nearest));
    } else {
        const vec4 mark = vec4(nearest.depth, bits_float(nearest.index + MARKED_INDEX), 1.0f, 1.0f);
        set_vector(resources, STORE_FILM, mark_place(resources, x, y), mark);
    }
}

FN void find_sphere(RESOURCES, int x, int y) {
    keep_sphere(resources, x, y, nearest_sphere(resources, film_ray(resources, x, y), FAR_AWAY));
}

/// For the programs that draw: the sphere or the background that a pixel's ray ends on.
FN Hit spheres_at(RESOURCES, Ray ray, int x, int y) {
    if (FRAME.spheres_in_film == 0)
        return plain_hit(resources, nearest_of_all(resources, ray, no_sphere_within(FAR_AWAY)));
    const int row = (y - FRAME.film_top) * (FRAME.width + 2 * FRAME.film_margin);
    const vec4 kept = vector_in(resources, STORE_FILM, row + x + FRAME.film_margin);
    Hit hit;
    hit.colour = xyz(kept);
    hit.depth = kept.w;
    return hit;
}

/// Also for path mode, which has a tree and no such film.
FN float sphere_depth_at(RESOURCES, Ray ray, int x, int y) {
    if (PROGRAM == PROGRAM_DEVELOP) return nearest_sphere(resources, ray, FAR_AWAY).depth;
    return spheres_at(resources, ray, x, y).depth;
}
