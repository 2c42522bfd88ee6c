// Emission and absorption through one scalar layer: the loop that most frames spend their time in.

/// Light gathered so far, and the share of the ray that still gets through.
STRUCT(Gathered) {
    vec3 light;
    float through;
    vec3 direct;     // With a light volume, a segment keeps apart what shadows dim,
    vec3 positions;  // and sums its steps' positions by their weights.
};

FN Gathered nothing_gathered() {
    Gathered gathered;
    gathered.light = vec3(0.0f, 0.0f, 0.0f);
    gathered.through = 1.0f;
    gathered.direct = gathered.light;
    gathered.positions = gathered.light;
    return gathered;
}

/// Equal steps through one segment.
STRUCT(Steps) {
    vec3 position;  // The middle of the next.
    vec3 stride;
    vec3 heading;
    float depth;         // Turns a step's extinction into halvings of the light.
    float cached_below;  // Steps of less weight than this may be shaded from the gradient cache.
    int count;
};

FN vec3 step_gradient(RESOURCES, Steps steps, vec3 position, float weight) {
    const bool cached = READS_GRADIENT_CACHE(PROGRAM) && weight < steps.cached_below;
    return cached ? cached_gradient_at(resources, in_texture(resources, 0, position))
                  : gradient_at(resources, 0, position);
}

/// Adds the step at `position` behind what has been gathered.
FN Gathered add_step(RESOURCES, Gathered front, Steps steps, vec3 position, vec4 look) {
    const float weight = front.through - front.through * exp2(-look.w * steps.depth);
    vec3 colour = xyz(look);
    if (is_lit(resources)) {
        Shade shade = flat_shade(resources, 0, colour);
        if (PROGRAM == PROGRAM_LIT_CACHED || FRAME.layers[0].shading != 0) {
            shade =
                surface_shade(resources, 0, colour, step_gradient(resources, steps, position, weight), steps.heading,
                              xyz(FRAME.light.voxel_towards), dot(steps.heading, xyz(FRAME.light.heading_cosine)));
        }
        colour = shade.ambient;
        front.direct += shade.direct * weight;
        front.positions += position * weight;
    } else if (PROGRAM != PROGRAM_DVR) {
        const vec3 gradient = step_gradient(resources, steps, position, weight);
        colour = shaded(resources, 0, colour, facing(resources, 0, gradient, steps.heading));
    }
    front.light += colour * weight;
    front.through -= weight;
    return front;
}

FN Gathered add_value(RESOURCES, Gathered front, Steps steps, vec3 position, float value) {
    if (!is_visible(resources, 0, value)) return front;
    return add_step(resources, front, steps, position, classify(resources, 0, value));
}

FN Gathered add_samples(RESOURCES, Gathered gathered, Steps steps) {
    steps.position += steps.stride * (FRAME.step_phase - 0.5f);
    // In pairs, so that one fetch's wait hides the other's.
    for (int left = steps.count; left > 0 && gathered.through > FRAME.least_through; left -= 2) {
        const vec3 next = steps.position + steps.stride;
        const float first = voxel_value(resources, 0, steps.position);
        const float second = left > 1 ? voxel_value(resources, 0, next) : -FAR_AWAY;
        gathered = add_value(resources, gathered, steps, steps.position, first);
        gathered = add_value(resources, gathered, steps, next, second);
        steps.position = next + steps.stride;
    }
    return gathered;
}

/// Integrates the transfer function between samples, where it has features that samples would miss.
FN Gathered add_slabs(RESOURCES, Gathered gathered, Steps steps) {
    float before = voxel_value(resources, 0, steps.position - steps.stride * 0.5f);
    for (int left = steps.count; left > 0 && gathered.through > FRAME.least_through; --left) {
        const float after = voxel_value(resources, 0, steps.position + steps.stride * 0.5f);
        const vec4 look = classify_across(resources, 0, before, voxel_value(resources, 0, steps.position), after);
        if (look.w > 0.0f) gathered = add_step(resources, gathered, steps, steps.position, look);
        before = after;
        steps.position += steps.stride;
    }
    return gathered;
}

/// Looks the light up once for a segment, at the mean of the places that it has gathered from.
FN Gathered add_lit_segment(RESOURCES, Gathered front, Gathered segment) {
    if (segment.through < front.through) {
        const vec2 light = light_at(resources, segment.positions / (front.through - segment.through));
        front.light += segment.light * light.x + segment.direct * light.y;
        front.through = segment.through;
    }
    return front;
}

FN Gathered march_layer(RESOURCES, Track track) {
    const int layer = 0;
    Steps steps;
    steps.heading = heading_of(resources, layer, track);
    Gathered gathered = nothing_gathered();
    float s = 0.0f;
    while (gathered.through > FRAME.least_through) {
        // A loop of its own, so that neighbouring rays finish skipping and then take their samples together.
        int code = GUIDE_EMPTY;
        while (s < track.segments) {
            code = guide_along(resources, layer, segment_midpoint(track, s), track.pace);
            if (code < GUIDE_EMPTY) break;
            s += to_float(code - GUIDE_EMPTY);
        }
        if (code >= GUIDE_EMPTY) break;

        const float share = segment_share(track, s);
        const float count = steps_for(resources, layer, risk_of(code) * gathered.through, share * track.segment_length);
        steps.stride = track.pace * (share / count);
        steps.position = along_track(track, s) + steps.stride * 0.5f;
        steps.depth = LAYER.depth_scale * track.segment_length * (share / count);
        steps.count = to_int(count);
        // Past the outermost voxel centres the cache is not the central difference, and a cut face lies just there.
        // An even page has no brick, and so nothing in the cache.
        steps.cached_below = s > 0.0f && !(BRICKED && PAGE.guide < 0) ? LAYER.cached_below : 0.0f;
        Gathered segment = gathered;
        if (is_lit(resources)) segment = nothing_gathered();
        segment.through = gathered.through;
        segment = code < GUIDE_SHARP ? add_samples(resources, segment, steps) : add_slabs(resources, segment, steps);
        if (is_lit(resources)) segment = add_lit_segment(resources, gathered, segment);
        gathered = segment;
        s += 1.0f;
    }
    gathered.light *= LAYER.brightness;
    return gathered;
}
