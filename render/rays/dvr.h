// Emission and absorption through one scalar layer: the loop that most frames spend their time in.

/// Light gathered so far, and the share of the ray that still gets through.
STRUCT(Gathered) {
    vec3 light;
    float through;
};

FN Gathered nothing_gathered() {
    Gathered gathered;
    gathered.light = vec3(0.0f, 0.0f, 0.0f);
    gathered.through = 1.0f;
    return gathered;
}

/// Adds one step behind what has been gathered. `depth` turns the step's extinction into halvings of the light.
FN Gathered add_step(RESOURCES, Gathered front, vec4 look, float depth, vec3 position, vec3 heading) {
    const int layer = 0;
    const float weight = front.through - front.through * exp2(-look.w * depth);
    vec3 colour = xyz(look);
    if (PROGRAM != PROGRAM_DVR) {
        // The cache's rounding averages out over many faint steps, but would show in one that dominates its pixel.
        const vec3 gradient = PROGRAM == PROGRAM_DVR_CACHED && weight < 0.1f ? cached_gradient_at(resources, position)
                                                                             : gradient_at(resources, layer, position);
        colour = shaded(resources, layer, colour, facing(resources, layer, gradient, heading));
    }
    front.light += colour * weight;
    front.through -= weight;
    return front;
}

/// Equal steps through one segment.
STRUCT(Steps) {
    vec3 position;  // The middle of the first.
    vec3 stride;
    float depth;
    int count;
};

FN Gathered add_value(RESOURCES, Gathered front, float value, float depth, vec3 position, vec3 heading) {
    if (!is_visible(resources, 0, value)) return front;
    return add_step(resources, front, classify(resources, 0, value), depth, position, heading);
}

FN Gathered add_samples(RESOURCES, Gathered gathered, Steps steps, vec3 heading) {
    // In pairs, so that one fetch's wait hides the other's.
    for (int left = steps.count; left > 0 && gathered.through > FRAME.least_through; left -= 2) {
        const vec3 next = steps.position + steps.stride;
        const float first = value_at(resources, 0, steps.position);
        const float second = left > 1 ? value_at(resources, 0, next) : -FAR_AWAY;
        gathered = add_value(resources, gathered, first, steps.depth, steps.position, heading);
        gathered = add_value(resources, gathered, second, steps.depth, next, heading);
        steps.position = next + steps.stride;
    }
    return gathered;
}

/// Integrates the transfer function between samples, where it has features that samples would miss.
FN Gathered add_slabs(RESOURCES, Gathered gathered, Steps steps, vec3 heading) {
    float before = value_at(resources, 0, steps.position - steps.stride * 0.5f);
    for (int left = steps.count; left > 0 && gathered.through > FRAME.least_through; --left) {
        const float after = value_at(resources, 0, steps.position + steps.stride * 0.5f);
        const vec4 look = classify_between(resources, 0, before, after);
        if (look.w > 0.0f) gathered = add_step(resources, gathered, look, steps.depth, steps.position, heading);
        before = after;
        steps.position += steps.stride;
    }
    return gathered;
}

FN Gathered march_layer(RESOURCES, Track track) {
    const int layer = 0;
    const vec3 heading = heading_of(resources, layer, track);
    Gathered gathered = nothing_gathered();
    float s = 0.0f;
    while (gathered.through > FRAME.least_through) {
        // A loop of its own, so that neighbouring rays finish skipping and then take their samples together.
        int code = GUIDE_EMPTY;
        while (s < track.segments) {
            code = guide_near(resources, layer, segment_midpoint(track, s));
            if (code < GUIDE_EMPTY) break;
            s += to_float(code - GUIDE_EMPTY);
        }
        if (code >= GUIDE_EMPTY) break;

        const float share = segment_share(track, s);
        const float count = steps_for(resources, layer, risk_of(code) * gathered.through, share * track.segment_length);
        Steps steps;
        steps.stride = track.pace * (share / count);
        steps.position = along_track(track, s) + steps.stride * 0.5f;
        steps.depth = LAYER.depth_scale * track.segment_length * (share / count);
        steps.count = to_int(count);
        gathered = code < GUIDE_SHARP ? add_samples(resources, gathered, steps, heading)
                                      : add_slabs(resources, gathered, steps, heading);
        s += 1.0f;
    }
    gathered.light *= LAYER.brightness;
    return gathered;
}

FN vec3 in_front_of(RESOURCES, Gathered gathered, vec3 behind) {
    // What a ray that ended early did not reach most likely looks like what it did.
    if (gathered.through <= FRAME.least_through) return gathered.light / (1.0f - gathered.through);
    return gathered.light + behind * gathered.through;
}
