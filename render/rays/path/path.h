// One sample of a pixel, as a chain of rays. A path holds one ray at a time, whether that comes from the camera, from a
// bounce, or goes to a light; so one loop flies them all, and follow() says what comes next.

#define STAGE_ONWARD 0
#define STAGE_SHADOW 1
#define STAGE_DONE 2

// In place of the count of bounces. The ground is lit like any matte surface, but keeps only the light that it misses.
#define ON_THE_GROUND (-1)

// A path that carries less than this may be ended by chance.
#define ROULETTE_BELOW 0.4f

// So that its square is still finite.
#define BRIGHTEST_SAMPLE 1e15f

STRUCT(Path) {
    Ray ray;
    float reach;
    float fine_reach;  // How much of the ray reads a layer's finest bricks.
    float number;      // Places the ray's first collision.
    vec3 promised;     // What a shadow ray brings if nothing is in its way.

    vec3 onward;  // The ray that follows a shadow ray.
    float onward_number;
    float density;  // That direction's: see light_from_afar().
    vec3 weight;

    vec3 light;
    float alpha;

    int stage;
    int bounces;  // So far.
    int x;
    int y;
    int sample_number;
    uint state;
};

/// The same for a pixel wherever its tile begins.
FN uint pixel_key(RESOURCES, int x, int y) {
    return hashed(hashed(hashed(to_uint(FRAME.path.seed)) + to_uint(y + FRAME.tile_top)) +
                  to_uint(x + FRAME.tile_left));
}

FN Ray lens_ray(RESOURCES, int x, int y, int sample_number, uint key) {
    const vec2 within = even_pair(sample_number, key) - 0.5f;
    const vec3 across = xyz(FRAME.view_right) * (to_float(x) - FRAME.centre_x + within.x) +
                        xyz(FRAME.view_up) * (FRAME.centre_y - to_float(y) + within.y);
    Ray ray;
    ray.origin = xyz(FRAME.view_position) + across * FRAME.origin_spread;
    ray.direction = across * FRAME.direction_spread - xyz(FRAME.view_backward);
    if (FRAME.path.aperture > 0.0f) {
        const vec2 pair = even_pair(sample_number, key + 1u);
        const float angle = 2.0f * HALF_TURN * pair.y - HALF_TURN;
        const vec3 aside = (xyz(FRAME.view_right) * cos(angle) + xyz(FRAME.view_up) * sin(angle)) *
                           (FRAME.path.aperture * sqrt(pair.x));
        ray.origin += aside * FRAME.path.focus;
        ray.direction -= aside;
    }
    ray.direction = unit_vector(ray.direction);
    return ray;
}

FN Path begin_path(RESOURCES, int x, int y, int sample_number) {
    const uint key = pixel_key(resources, x, y);
    close_pages(resources);
    Path path;
    path.fine_reach = FAR_AWAY;
    path.ray = lens_ray(resources, x, y, sample_number, key);
    path.reach = FAR_AWAY;
    path.number = even_pair(sample_number, key + 2u).x;
    path.promised = grey_of(0.0f);
    path.onward = path.ray.direction;
    path.onward_number = 0.0f;
    path.density = 0.0f;
    path.weight = grey_of(1.0f);
    path.light = grey_of(0.0f);
    path.alpha = 0.0f;
    path.stage = STAGE_ONWARD;
    path.bounces = 0;
    path.x = x;
    path.y = y;
    path.sample_number = sample_number;
    path.state = hashed(key ^ hashed(to_uint(sample_number) + 0x9e3779b9u));
    return path;
}

FN Encounter begin_search(RESOURCES, Path path) {
    return meet_surfaces(resources, path.ray, path.reach, path.fine_reach, path.stage == STAGE_SHADOW, path.state);
}

FN Flight flight_through(RESOURCES, int layer, Path path, Encounter met) {
    const uint state = hashed(path.state + to_uint(layer));
    Flight flight = begin_flight(resources, layer, path.ray, unclipped_span(resources, path.ray, met.depth),
                                 layer == 0 ? path.number : share_of(state), state);
    flight.fine_reach = path.fine_reach;
    flight.wary = stops_at_stand_ins(resources, path.sample_number);
    return flight;
}

/// Takes the path's sample into a plane's mean. The fourth component stays as it is unless `whole`.
FN void add_to_film(RESOURCES, int plane, Path path, vec4 term, bool whole) {
    if (path.sample_number > 0) {
        const vec4 mean = film_at(resources, plane, path.x, path.y);
        if (!whole) term.w = mean.w;
        term = mean + (term - mean) * (1.0f / to_float(path.sample_number + 1));
    }
    set_film(resources, plane, path.x, path.y, term);
}

FN void add_guides(RESOURCES, Path path, Bounce bounce, float depth) {
    if (BRICKED && !claim_guides(resources, path.x, path.y, path.sample_number)) return;
    add_to_film(resources, FILM_ALBEDO, path, vec4(min(bounce.albedo + bounce.glow, grey_of(1.0f)), 0.0f), false);
    add_to_film(resources, FILM_SHAPE, path, vec4(bounce.normal * (bounce.matte + bounce.mirror), depth), true);
}

FN void add_light(RESOURCES, Path path) {
    const float brightness = abs(luminance_of(path.light));
    const bool sound = brightness < FAR_AWAY && !isnan(brightness);
    const vec3 light = sound ? clamp(path.light, -BRIGHTEST_SAMPLE, BRIGHTEST_SAMPLE) : grey_of(0.0f);
    add_to_film(resources, FILM_LIGHT, path, vec4(light, path.alpha), true);

    const int word = 4 * film_index(resources, FILM_ALBEDO, path.x, path.y) + 3;
    const float mean = bits_float(word_in(resources, STORE_FILM, word));
    const float square = luminance_of(light) * luminance_of(light);
    set_word(resources, STORE_FILM, word,
             float_bits(mean + (square - mean) * (1.0f / to_float(path.sample_number + 1))));
}

/// The share of the light that is left when a path which has not found its way out in so many bounces finally does.
/// The chance that a random walk is still in a half-space falls as the root of its steps; this fits what follows.
FN float share_of_the_rest(float albedo, int bounces) {
    const float loss = -0.6931472f * log2(clamp(albedo, 1e-10f, 1.0f)) * to_float(bounces);
    return albedo / (1.0f + 1.4f * sqrt(max(loss, 0.0f)) + 2.0f * loss);
}

FN vec3 light_past_the_last_bounce(RESOURCES, vec3 albedo) {
    const int bounces = FRAME.path.bounces;
    if (bounces < LEAST_BOUNCES_WITH_REST) return grey_of(0.0f);
    return xyz(FRAME.path.ambient) * vec3(share_of_the_rest(albedo.x, bounces), share_of_the_rest(albedo.y, bounces),
                                          share_of_the_rest(albedo.z, bounces));
}

FN Path go_onward(Path path) {
    path.ray.direction = path.onward;
    path.number = path.onward_number;
    path.reach = FAR_AWAY;
    path.stage = largest_of(path.weight) > 0.0f ? STAGE_ONWARD : STAGE_DONE;
    return path;
}

/// Picks the next direction, and sends a shadow ray first if one can bring light.
FN Path scatter_at(RESOURCES, Path path, Bounce bounce) {
    const uint key = pixel_key(resources, path.x, path.y) + to_uint(3 * path.bounces + 6);
    const vec3 arriving = path.ray.direction;
    const vec3 weight = path.weight;
    const bool glass = is_any_layer() && bounce.refraction > 0.0f;
    const vec2 numbers = even_pair(path.sample_number, key);
    path.ray.origin = bounce.position;
    path.onward = scatter_direction(bounce, arriving, even_pair(path.sample_number, key + 1u), numbers.y);
    path.onward_number = numbers.x;

    const vec4 scattered = scattered_towards(bounce, arriving, path.onward);
    path.density = glass ? 0.0f : scattered.w;
    if (!glass) {
        path.weight *= scattered.w > 0.0f ? xyz(scattered) / scattered.w : bounce.albedo;
    } else if (dot(path.onward, bounce.normal) < 0.0f) {
        // A ray that goes through is tinted once on its way in, and once on its way out.
        path.weight *= sqrt(bounce.albedo);
        path.ray.origin = bounce.beyond;
    }
    const float survival = largest_of(path.weight) * (1.0f / ROULETTE_BELOW);
    if (path.bounces > 1 && survival < 1.0f) path.weight *= share_of(path.state) < survival ? 1.0f / survival : 0.0f;
    path = go_onward(path);
    if (glass || !has_something_to_aim_at(resources)) return path;

    const Aim aim = aim_at_light(resources, bounce.position, even_pair(path.sample_number, key + 2u));
    if (!(aim.density > 0.0f) || (path.bounces == ON_THE_GROUND && aim.reach < FAR_AWAY)) return path;
    const vec4 lit = scattered_towards(bounce, arriving, aim.direction);
    path.promised = weight * xyz(lit) * aim.radiance * (share_against(aim.density, lit.w) / aim.density);
    if (largest_of(path.promised) > 0.0f) {
        path.ray.direction = aim.direction;
        path.number = numbers.y;
        path.reach = aim.reach;
        path.stage = STAGE_SHADOW;
    }
    return path;
}

FN Bounce ground_bounce(RESOURCES, Ray ray) {
    Bounce bounce = plain_bounce(ray.origin + ray.direction * ((FRAME.path.ground.x - ray.origin.z) / ray.direction.z));
    bounce.albedo = grey_of(FRAME.path.ground.z);
    bounce.matte = 1.0f;
    return bounce;
}

/// Deals with what the path's ray met. Then the path has a new ray, or is done and on the film.
FN Path follow(RESOURCES, Path path, Encounter met) {
    const bool clear = met.what == MET_NOTHING;
    const bool from_camera = path.bounces == 0;
    const bool from_ground = path.bounces == ON_THE_GROUND;
    path.state = hashed(path.state + to_uint(MOST_LAYERS));

    vec3 brought = path.promised;
    if (path.stage == STAGE_ONWARD && clear != from_ground) {
        const bool seen = !from_camera || FRAME.path.shows_environment != 0;
        brought = seen ? path.weight * light_from_afar(resources, path.ray, path.density, !from_camera) : grey_of(0.0f);
    }
    if (clear && !from_ground) path.light += brought;
    if (from_ground && !clear) path.alpha += luminance_of(brought);

    if (path.stage == STAGE_SHADOW) {
        path = go_onward(path);
    } else if (from_ground) {
        path.light *= 1.0f - path.alpha;
        path.stage = STAGE_DONE;
    } else {
        Bounce bounce = plain_bounce(path.ray.origin);
        if (!clear) {
            bounce = bounce_met(resources, path.ray, met, path.density, path.fine_reach, from_camera);
            path.light += path.weight * bounce.glow;
            path.alpha = 1.0f;
        }
        if (from_camera) add_guides(resources, path, bounce, clear ? 0.0f : met.depth);
        const bool grounded = clear && from_camera && FRAME.path.ground.y > 0.0f && path.ray.direction.z < -1e-3f;
        if (grounded) bounce = ground_bounce(resources, path.ray);

        if (grounded || (!clear && path.bounces < FRAME.path.bounces)) {
            path.bounces = grounded ? ON_THE_GROUND : path.bounces + 1;
            path.fine_reach = from_camera ? first_fine_reach(resources) : path.fine_reach - met.depth;
            path = scatter_at(resources, path, bounce);
        } else {
            if (!clear) path.light += path.weight * light_past_the_last_bounce(resources, bounce.albedo);
            path.stage = STAGE_DONE;
        }
    }
    if (is_given_up(resources, path.sample_number)) {
        path.stage = STAGE_DONE;
    } else if (path.stage == STAGE_DONE) {
        add_light(resources, path);
        if (BRICKED) count_sample(resources, path.x, path.y, path.sample_number);
    }
    return path;
}

/// Adds the frame's samples to a pixel. CUDA has a loop of its own around the same steps, in cuda/path.cu.
FN void trace_pixel(RESOURCES, int x, int y) {
    for (int traced = 0;; ++traced) {
        const int sample_number = next_sample(resources, x, y, traced);
        if (sample_number < 0) break;
        Path path = begin_path(resources, x, y, sample_number);
        while (path.stage != STAGE_DONE) {
            Encounter met = begin_search(resources, path);
            for (int layer = 0; layer < layers_to_fly(resources); ++layer) {
                Flight flight = flight_through(resources, layer, path, met);
                while (is_flying(flight)) flight = fly_on(resources, layer, flight);
                met = after_flight(met, layer, flight, path.stage == STAGE_SHADOW);
            }
            path = follow(resources, path, met);
        }
    }
}

FN void run_path_pass(RESOURCES, int x, int y) {
    if (PROGRAM == PROGRAM_PATH || PROGRAM == PROGRAM_PATH_GENERAL) trace_pixel(resources, x, y);
    if (PROGRAM == PROGRAM_MAJORANT_RANGES) measure_cell(resources, x, y);
    if (PROGRAM == PROGRAM_MAJORANTS) bound_cell(resources, x, y);
    if (PROGRAM == PROGRAM_MAJORANT_SPREAD) try_reach(resources, x, y);
}
