// The largest, smallest or mean value on a ray.

FN bool has_kind(RESOURCES, int layer, int kind) { return PROGRAM == PROGRAM_GENERAL && LAYER.kind == kind; }

/// The furthest that a ray has risen through the transfer function: upwards for mip, downwards for minip.
STRUCT(Extreme) {
    float rise;
    float place;  // Along the track.
};

FN float rise_ceiling(int code) { return to_float(code - 1) * (1.0f / GUIDE_RISE_LEVELS); }

/// The largest guide byte whose segment cannot visibly beat `rise`.
FN int beaten_code(RESOURCES, int layer, float rise) {
    if (FRAME.skip_empty_space == 0 || rise == -FAR_AWAY) return 0;
    return 1 + to_int(clamp(rise + LAYER.tune_c / LAYER.risk_scale, 0.0f, 1.0f) * GUIDE_RISE_LEVELS);
}

FN Extreme search_segment(RESOURCES, int layer, Track track, float s, int code, Extreme best) {
    const float share = segment_share(track, s);
    const float headroom = rise_ceiling(code) - max(best.rise, 0.0f);
    const float steps = steps_for(resources, layer, max(headroom, 0.0f) * LAYER.risk_scale, share * track.segment_length);
    const float stride = share / steps;
    float place = s + 0.5f * stride;
    for (int i = to_int(steps); i > 0; --i) {
        const vec3 position = along_track(track, place);
        const float value = has_kind(resources, layer, KIND_LABELS) ? nearest_value(resources, layer, position)
                                                                    : value_at(resources, layer, position);
        const float rise = value * LAYER.rise_scale + LAYER.rise_bias;
        if (rise > best.rise) {
            best.rise = rise;
            best.place = place;
        }
        place += stride;
    }
    return best;
}

FN vec4 project_extreme(RESOURCES, int layer, Track track) {
    // The most promising segment goes first. What it finds rules out most of the others.
    int top_code = 0;
    float top = 0.0f;
    const int count = to_int(ceil(track.segments));
    for (int i = 0; i < count; ++i) {
        const int code = guide_at(resources, layer, segment_midpoint(track, to_float(i)));
        if (code > top_code) {
            top_code = code;
            top = to_float(i);
        }
    }
    Extreme best;
    best.rise = -FAR_AWAY;
    best.place = 0.0f;
    best = search_segment(resources, layer, track, top, top_code, best);

    float s = 0.0f;
    for (int beaten = beaten_code(resources, layer, best.rise); beaten < top_code; s += 1.0f) {
        int code = 0;
        while (s < track.segments) {
            code = guide_at(resources, layer, segment_midpoint(track, s));
            if (code > beaten && s != top) break;
            s += 1.0f;
        }
        if (s >= track.segments) break;
        best = search_segment(resources, layer, track, s, code, best);
        beaten = beaten_code(resources, layer, best.rise);
    }

    if (best.rise == -FAR_AWAY) return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    const vec3 position = along_track(track, best.place);
    if (has_kind(resources, layer, KIND_LABELS)) {
        return label_look(resources, layer, nearest_value(resources, layer, position));
    }
    const vec4 look = classify(resources, layer, (best.rise - LAYER.rise_bias) * LAYER.value_per_rise);
    return has_kind(resources, layer, KIND_RGB) ? vec4(colour_at(resources, layer, position), look.w) : look;
}

FN vec4 project_average(RESOURCES, int layer, Track track) {
    // The mean of labels would be another label, so there the looks are averaged.
    const bool labels = has_kind(resources, layer, KIND_LABELS);
    const float step_weight = LAYER.spacing / (track.segments * track.segment_length);
    vec4 sum = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    float covered = 0.0f;
    const int count = to_int(ceil(track.segments));
    for (int segment = 0; segment < count; ++segment) {
        const float s = to_float(segment);
        const float share = segment_share(track, s);
        const float risk = risk_of(guide_near(resources, layer, segment_midpoint(track, s))) * step_weight;
        const float steps = steps_for(resources, layer, risk * 64.0f, share * track.segment_length);
        const float stride = share / steps;
        for (int i = 0; i < to_int(steps); ++i) {
            const vec3 position = along_track(track, s + (to_float(i) + 0.5f) * stride);
            vec4 term = vec4(0.0f, 0.0f, 0.0f, 0.0f);
            if (labels) {
                const vec4 look = sample_labels(resources, layer, position).look;
                term = vec4(xyz(look) * look.w, look.w);
            } else {
                term.w = value_at(resources, layer, position) * LAYER.rise_scale + LAYER.rise_bias;
                if (has_kind(resources, layer, KIND_RGB)) term = vec4(colour_at(resources, layer, position), term.w);
            }
            if (abs(term.w) < FAR_AWAY) {  // Not NaN.
                sum += term * stride;
                covered += stride;
            }
        }
    }
    if (covered == 0.0f) return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    const vec4 mean = sum / covered;
    if (labels) return vec4(xyz(mean) / max(mean.w, 1e-20f), mean.w);
    const vec4 look = classify(resources, layer, (mean.w - LAYER.rise_bias) * LAYER.value_per_rise);
    return has_kind(resources, layer, KIND_RGB) ? vec4(xyz(mean), look.w) : look;
}
