// The largest, smallest or mean value on a ray.

FN bool has_kind(RESOURCES, int layer, int kind) { return PROGRAM >= PROGRAM_GENERAL && LAYER.kind == kind; }

/// The furthest that a ray has risen through the transfer function: upwards for mip, downwards for minip.
STRUCT(Extreme) {
    float rise;
    float place;  // Along the track.
};

// How many segments one int can list.
#define SEGMENTS_IN_BATCH 30

FN float rise_ceiling(int code) { return to_float(code - 1) * (1.0f / GUIDE_RISE_LEVELS); }

/// The largest guide byte whose segment cannot visibly beat `rise`.
FN int beaten_code(RESOURCES, int layer, float rise) {
    if (FRAME.skip_empty_space == 0 || rise == -FAR_AWAY) return 0;
    return 1 + to_int(clamp(rise + LAYER.unseen_rise, 0.0f, 1.0f) * GUIDE_RISE_LEVELS);
}

FN Extreme nothing_risen() {
    Extreme none;
    none.rise = -FAR_AWAY;
    none.place = 0.0f;
    return none;
}

FN Extreme try_place(RESOURCES, int layer, Track track, Extreme best, float place) {
    const vec3 position = along_track(track, place);
    const float value = has_kind(resources, layer, KIND_LABELS) ? nearest_value(resources, layer, position)
                                                                : filtered_value(resources, layer, position);
    const float rise = value * LAYER.rise_scale + LAYER.rise_bias;
    if (rise > best.rise) {
        best.rise = rise;
        best.place = place;
    }
    return best;
}

/// Looks a little way to each side of the best place.
FN Extreme climb(RESOURCES, int layer, Track track, Extreme best, float reach) {
    const float place = best.place;
    best = try_place(resources, layer, track, best, max(place - reach, 0.0f));
    return try_place(resources, layer, track, best, min(place + reach, track.segments));
}

/// Half the steps and a climb from the highest of them come nearer to a peak than all the steps would.
FN Extreme search_segment(RESOURCES, int layer, Track track, float s, int code, Extreme best) {
    const float share = segment_share(track, s);
    const float headroom = max(rise_ceiling(code) - max(best.rise, 0.0f), 0.0f);
    const float pairs =
        ceil(0.25f * steps_for(resources, layer, headroom * LAYER.risk_scale, share * track.segment_length));
    const float stride = 0.5f * share / pairs;
    Extreme top = nothing_risen();
    float place = s + 0.5f * stride;
    for (int left = to_int(pairs); left > 0; --left) {
        top = try_place(resources, layer, track, try_place(resources, layer, track, top, place), place + stride);
        place += 2.0f * stride;
    }
    top = climb(resources, layer, track, top, stride / 3.0f);
    return top.rise > best.rise ? top : best;
}

FN int segment_code(RESOURCES, int layer, Track track, int segment) {
    return guide_for(resources, layer, segment_midpoint(track, to_float(segment)));
}

/// Searches the segments from `first` whose bits are set, as long as they may still beat the best.
FN Extreme search_batch(RESOURCES, int layer, Track track, int first, int candidates, Extreme best) {
    while (candidates != 0) {
        const int beaten = beaten_code(resources, layer, best.rise);
        int segment = 0;
        int code = 0;
        while (candidates != 0 && code <= beaten) {
            segment = first + to_int(log2(to_float(candidates & -candidates)) + 0.5f);
            candidates &= candidates - 1;
            code = segment_code(resources, layer, track, segment);
        }
        if (code > beaten) best = search_segment(resources, layer, track, to_float(segment), code, best);
    }
    return best;
}

FN Extreme find_extreme(RESOURCES, int layer, Track track) {
    // A promising segment goes first. What it finds rules out most of the others.
    const int count = to_int(ceil(track.segments));
    int scouted = 0;
    int scouted_code = 0;
    for (int i = 0; i < count; i += 2) {
        const int code = segment_code(resources, layer, track, i);
        if (code > scouted_code) scouted = i;
        scouted_code = max(scouted_code, code);
    }
    turn_to(resources, layer, segment_midpoint(track, to_float(scouted)));
    Extreme best = search_segment(resources, layer, track, to_float(scouted), scouted_code, nothing_risen());

    // Neighbouring rays list their candidates together and then search them together, wherever each one's lie.
    for (int first = 0; first < count; first += SEGMENTS_IN_BATCH) {
        const int beaten = beaten_code(resources, layer, best.rise);
        int candidates = 0;
        for (int i = 0; i < min(count - first, SEGMENTS_IN_BATCH); ++i) {
            if (segment_code(resources, layer, track, first + i) > beaten && first + i != scouted) candidates |= 1 << i;
        }
        best = search_batch(resources, layer, track, first, candidates, best);
    }
    float asked = LAYER.asked_step / track.segment_length;
    if (is_paged(resources, layer)) asked = min(asked, 1.0f);  // The climb stays within the brick's border.
    turn_to(resources, layer, along_track(track, best.place));
    return climb(resources, layer, track, climb(resources, layer, track, best, 0.35f * asked), 0.15f * asked);
}

FN vec4 extreme_look(RESOURCES, int layer, Track track, Extreme best) {
    if (best.rise == -FAR_AWAY) return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    const vec3 position = along_track(track, best.place);
    if (has_kind(resources, layer, KIND_LABELS)) {
        return label_look(resources, layer, nearest_value(resources, layer, position));
    }
    const vec4 look = classify(resources, layer, (best.rise - LAYER.rise_bias) / LAYER.rise_scale);
    return has_kind(resources, layer, KIND_RGB) ? vec4(filtered_colour(resources, layer, position), look.w) : look;
}

FN vec4 project_extreme(RESOURCES, int layer, Track track) {
    return extreme_look(resources, layer, track, find_extreme(resources, layer, track));
}

STRUCT(Sum) {
    vec4 total;     // Of an RGB layer's colour, and the rise.
    float covered;  // In segments.
};

/// The track is part of a mean over `averaged` scene units.
FN Sum sum_along(RESOURCES, int layer, Track track, float averaged) {
    // The mean of labels would be another label, so there the looks are averaged.
    const bool labels = has_kind(resources, layer, KIND_LABELS);
    const float step_weight = LAYER.spacing / averaged;
    Sum sum;
    sum.total = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    sum.covered = 0.0f;
    const int count = to_int(ceil(track.segments));
    for (int segment = 0; segment < count; ++segment) {
        const float s = to_float(segment);
        const float share = segment_share(track, s);
        const float risk = risk_of(guide_along(resources, layer, segment_midpoint(track, s), track.pace)) * step_weight;
        const float steps = steps_for(resources, layer, risk * GUIDE_AVERAGE_VOXELS, share * track.segment_length);
        const float stride = share / steps;
        for (int i = 0; i < to_int(steps); ++i) {
            const vec3 position = along_track(track, s + (to_float(i) + 0.5f) * stride);
            vec4 term = vec4(0.0f, 0.0f, 0.0f, 0.0f);
            if (labels) {
                const vec4 look = sample_labels(resources, layer, position).look;
                term = vec4(xyz(look) * look.w, look.w);
            } else {
                term.w = filtered_value(resources, layer, position) * LAYER.rise_scale + LAYER.rise_bias;
                if (has_kind(resources, layer, KIND_RGB))
                    term = vec4(filtered_colour(resources, layer, position), term.w);
            }
            if (abs(term.w) < FAR_AWAY) {  // Not NaN.
                sum.total += term * stride;
                sum.covered += stride;
            }
        }
    }
    return sum;
}

FN vec4 project_average(RESOURCES, int layer, Track track) {
    const Sum sum = sum_along(resources, layer, track, track.segments * track.segment_length);
    if (sum.covered == 0.0f) return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    const vec4 mean = sum.total / sum.covered;
    if (has_kind(resources, layer, KIND_LABELS)) return vec4(xyz(mean) / max(mean.w, 1e-20f), mean.w);
    const vec4 look = classify(resources, layer, (mean.w - LAYER.rise_bias) / LAYER.rise_scale);
    return has_kind(resources, layer, KIND_RGB) ? vec4(xyz(mean), look.w) : look;
}
