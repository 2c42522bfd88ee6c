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
        const vec3 gradient = PROGRAM == PROGRAM_DVR_CACHED && weight < LAYER.tune_b
                                  ? cached_gradient_at(resources, position)
                                  : gradient_at(resources, layer, position);
        colour = shaded(resources, layer, colour, facing(resources, layer, gradient, heading));
    }
    front.light += colour * weight;
    front.through -= weight;
    return front;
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
        const float steps = steps_for(resources, layer, risk_of(code) * gathered.through, share * track.segment_length);
        const vec3 stride = track.pace * (share / steps);
        const float depth = LAYER.depth_scale * track.segment_length * (share / steps);
        vec3 position = along_track(track, s) + stride * 0.5f;
        if (code < GUIDE_SHARP) {
            for (int i = to_int(steps); i > 0 && gathered.through > FRAME.least_through; --i) {
                const float value = value_at(resources, layer, position);
                if (is_visible(resources, layer, value)) {
                    gathered = add_step(resources, gathered, classify(resources, layer, value), depth, position, heading);
                }
                position += stride;
            }
        } else {
            float before = value_at(resources, layer, along_track(track, s));
            for (int i = to_int(steps); i > 0 && gathered.through > FRAME.least_through; --i) {
                const float after = value_at(resources, layer, position + stride * 0.5f);
                const vec4 look = classify_between(resources, layer, before, after);
                if (look.w > 0.0f) gathered = add_step(resources, gathered, look, depth, position, heading);
                before = after;
                position += stride;
            }
        }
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
