// Shadows and ambient occlusion on spheres: the passes that turn the marks of sphere_film.h into colours.
//
// A pixel casts one ray of each kind. The pixels of any square of SPHERE_PATTERN a side take well-spread directions
// between them, and each then takes the mean over its square, so the first sample is smooth already.

/// Two numbers in [0, 1) for a pixel of the film. They depend on its place in the whole picture alone.
FN vec2 pattern_point(RESOURCES, int x, int y) {
    const int column = x - FRAME.film_margin + FRAME.tile_left + SPHERE_PATTERN;
    const int row = y + FRAME.film_top + FRAME.tile_top + SPHERE_PATTERN;
    // Knight's moves, so that a part of the square gets directions that are far apart too.
    const int turn = (column + 2 * row) % SPHERE_PATTERN * SPHERE_PATTERN + (column + 3 * row) % SPHERE_PATTERN;
    // A Fibonacci lattice, which each sample shifts along the R2 sequence.
    const uint sample_number = to_uint(FRAME.sphere_sample);
    const uint rise = 0x80000000u + sample_number * 0xC13FA9A9u;
    const uint around = to_uint(turn) * 0x9E3779B9u + sample_number * 0x91E10DA5u;
    const float step_up = to_float(to_signed(rise >> 8u)) / 16777216.0f;
    return vec2((to_float(turn) + step_up) / to_float(SPHERE_PATTERN * SPHERE_PATTERN),
                to_float(to_signed(around >> 8u)) / 16777216.0f);
}

FN vec3 unit_length(vec3 v) { return v * inversesqrt(dot(v, v)); }

/// Directions fall as the cosine from the normal.
FN vec3 towards_the_sky(RESOURCES, vec3 normal, vec2 point) {
    const float up = 1.0f - 2.0f * point.x;
    const float ring = sqrt(max(1.0f - up * up, 0.0f));
    const float angle = 6.2831853f * point.y;
    const vec3 across = xyz(FRAME.view_right) * cos(angle) + xyz(FRAME.view_up) * sin(angle);
    return unit_length(normal * 1.001f + across * ring + xyz(FRAME.view_backward) * up);
}

FN vec3 towards_the_light(RESOURCES, vec2 point) {
    const vec3 middle = xyz(FRAME.sphere_light);
    const vec3 side =
        unit_length(abs(middle.z) < 0.7f ? vec3(-middle.y, middle.x, 0.0f) : vec3(0.0f, -middle.z, middle.y));
    const float angle = 6.2831853f * point.y;
    const vec3 across = side * cos(angle) + cross(middle, side) * sin(angle);
    return unit_length(middle + across * (FRAME.sphere_light.w * sqrt(point.x)));
}

FN SphereSurface marked_surface(RESOURCES, Ray ray, vec4 mark) {
    const int index = marked_index(mark);
    // Another program found the hit, and may have rounded a grazing ray the other way.
    const vec2 approach = closest_approach(ray, global_sphere(resources, index));
    return sphere_surface(resources, ray, sphere_crossing(vec2(approach.x, max(approach.y, 0.0f)), index));
}

FN vec3 facing_normal(SphereSurface surface, Ray ray) {
    return dot(surface.outward, ray.direction) > 0.0f ? -surface.outward : surface.outward;
}

FN void light_sphere(RESOURCES, int x, int y) {
    vec4 mark = vector_in(resources, STORE_FILM, mark_place(resources, x, y));
    if (marked_index(mark) < 0) return;
    Ray ray = film_ray(resources, x, y);
    const SphereSurface surface = marked_surface(resources, ray, mark);
    const vec3 normal = facing_normal(surface, ray);
    const vec2 point = pattern_point(resources, x, y);
    ray.origin = clear_of_surface(surface, normal);
    if (FRAME.sphere_reach > 0.0f) {
        ray.direction = towards_the_sky(resources, normal, point);
        if (sphere_blocks(resources, ray, FRAME.sphere_reach)) mark.z = 0.0f;
    }
    if (FRAME.sphere_shadows != 0) {
        ray.direction = towards_the_light(resources, point);
        if (dot(ray.direction, normal) <= 0.0f || sphere_blocks(resources, ray, FAR_AWAY)) mark.w = 0.0f;
    }
    set_vector(resources, STORE_FILM, mark_place(resources, x, y), mark);
}

/// How much of the sky and of the light a marked pixel sees, judged by its square.
FN vec2 mean_of_marks(RESOURCES, int x, int y, vec4 mark, float radius) {
    // A sphere of a few pixels has too few rays of its own, and borrows from others at about its depth.
    const float pixel = FRAME.origin_spread + FRAME.direction_spread * mark.x;
    const float borrowed = clamp(1.25f - 0.25f * radius / pixel, 0.0f, 1.0f);
    const float close_by = 4.0f * max(radius, pixel);
    // On a large sphere the squares would show in the sky's share. There it is the mean of all that hold the pixel.
    const bool large = radius > 20.0f * pixel;
    const int reach = large ? SPHERE_PATTERN - 1 : SPHERE_PATTERN / 2;
    vec2 sky = vec2(0.0f, 0.0f);
    vec2 light = vec2(0.0f, 0.0f);
    for (int down = -reach; down <= reach; ++down) {
        for (int right = -reach; right <= reach; ++right) {
            const vec4 other = vector_in(resources, STORE_FILM, mark_place(resources, x + right, y + down));
            const float weight = other.y == mark.y ? 1.0f : (abs(other.x - mark.x) < close_by ? borrowed : 0.0f);
            const int across = max(right, -right);
            const int along = max(down, -down);
            const int squares = large ? (SPHERE_PATTERN - across) * (SPHERE_PATTERN - along) : 1;
            sky += vec2(other.z, 1.0f) * (weight * to_float(squares));
            if (max(across, along) <= SPHERE_PATTERN / 2) light += vec2(other.w, 1.0f) * weight;
        }
    }
    return vec2(sky.x / sky.y, FRAME.sphere_light.w > 0.0f ? light.x / light.y : mark.w);
}

/// `seen` holds the shares of the sky and of the light. Colours are not linear, so no part is ever quite black.
FN vec3 lit_colour(RESOURCES, vec3 colour, vec3 normal, vec3 view, vec2 seen) {
    const float ambient = (0.12f + 0.88f * seen.x) * (0.55f + 0.45f * dot(normal, view));
    if (FRAME.sphere_shadows == 0) return colour * (1.2f * ambient);
    const vec3 light = xyz(FRAME.sphere_light);
    const float direct = max(dot(normal, light), 0.0f) * seen.y;
    const vec3 halfway = light + view;
    const float mirrored = max(dot(normal, halfway), 0.0f) * inversesqrt(max(dot(halfway, halfway), 1e-12f));
    const float sky = FRAME.sphere_reach > 0.0f ? 0.8f : 0.5f;
    return colour * (sky * ambient + 0.5f * direct) + 0.25f * direct * pow(mirrored, 48.0f);
}

FN void shade_sphere(RESOURCES, int x, int y) {
    const int margin = FRAME.film_margin;
    if (min(x, y) < margin || x >= FRAME.width - margin || y >= FRAME.end_row - margin) return;
    const vec4 mark = vector_in(resources, STORE_FILM, mark_place(resources, x, y));
    Hit hit = plain_hit(resources, no_sphere_within(mark.x));
    if (marked_index(mark) >= 0) {
        const Ray ray = film_ray(resources, x, y);
        const SphereSurface surface = marked_surface(resources, ray, mark);
        vec2 seen = mean_of_marks(resources, x, y, mark, surface.radius);
        seen.y *= light_past_volumes(resources, ray.origin + ray.direction * mark.x);
        hit.colour =
            min(lit_colour(resources, surface.colour, facing_normal(surface, ray), -ray.direction, seen), 1.0f);
    }
    keep_hit(resources, x, y, hit);
}
