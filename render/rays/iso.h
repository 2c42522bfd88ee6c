// The first place where a layer crosses its level. For a label map, the border of its visible labels.

FN float above_level(RESOURCES, int layer, vec3 position) {
    return has_kind(resources, layer, KIND_LABELS) ? sample_labels(resources, layer, position).coverage - 0.5f
                                                   : filtered_value(resources, layer, position) - LAYER.iso;
}

/// False if either is NaN.
FN bool crosses(float one, float other) { return (one < 0.0f && other >= 0.0f) || (one >= 0.0f && other < 0.0f); }

/// Narrows a crossing that lies between two places on the track.
FN float refine_crossing(RESOURCES, int layer, Track track, float from, float to, float at_from, float at_to) {
    for (int i = 0; i < 3; ++i) {
        const float middle = 0.5f * (from + to);
        const float at_middle = above_level(resources, layer, along_track(track, middle));
        if (crosses(at_from, at_middle)) {
            to = middle;
            at_to = at_middle;
        } else if (crosses(at_middle, at_to)) {
            from = middle;
            at_from = at_middle;
        }
    }
    return from + (to - from) * at_from / (at_from - at_to);
}

STRUCT(Crossing) {
    float place;  // On the track, or a negative number if there is none.
    float past;   // Where the search for the next one begins.
};

/// The first crossing from `s` on.
FN Crossing next_crossing(RESOURCES, int layer, Track track, float s) {
    Crossing crossing;
    crossing.place = -1.0f;
    crossing.past = track.segments;
    while (true) {
        while (s < track.segments) {
            const int code = guide_along(resources, layer, segment_midpoint(track, s), track.pace);
            if (code < GUIDE_EMPTY) break;
            s += to_float(code - GUIDE_EMPTY);
        }
        if (!(s < track.segments)) return crossing;
        const float share = segment_share(track, s);
        const float steps = steps_for(resources, layer, FAR_AWAY, share * track.segment_length);
        const float stride = share / steps;
        float before = above_level(resources, layer, along_track(track, s));
        for (int i = 1; i <= to_int(steps); ++i) {
            // The last sample is exactly the next segment's first, so no crossing falls between them.
            const float place = i == to_int(steps) ? s + share : s + to_float(i) * stride;
            const float after = above_level(resources, layer, along_track(track, place));
            if (crosses(before, after)) {
                crossing.place =
                    max(refine_crossing(resources, layer, track, place - stride, place, before, after), 0.0f);
                crossing.past = place;
                return crossing;
            }
            before = after;
        }
        s += 1.0f;
    }
}

/// The place on the track, or a negative number.
FN float first_crossing(RESOURCES, int layer, Track track) {
    return next_crossing(resources, layer, track, 0.0f).place;
}

STRUCT(Surface) {
    vec3 colour;
    vec3 gradient;
};

/// For a position where the layer crosses its level.
FN Surface surface_at(RESOURCES, int layer, vec3 position) {
    Surface surface;
    if (has_kind(resources, layer, KIND_LABELS)) {
        const LabelSample labels = sample_labels(resources, layer, position);
        surface.colour = xyz(labels.look);
        surface.gradient = label_gradient(resources, layer, position, labels.leader);
    } else {
        surface.colour = has_kind(resources, layer, KIND_RGB) ? filtered_colour(resources, layer, position)
                                                              : xyz(classify(resources, layer, LAYER.iso));
        surface.gradient = gradient_at(resources, layer, position);
    }
    return surface;
}

FN Hit nearer_surface(RESOURCES, int layer, Track track, Hit nearest) {
    const float place = first_crossing(resources, layer, track);
    const float depth = track.enter + place * track.segment_length;
    if (place < 0.0f || depth >= nearest.depth) return nearest;

    const Surface surface = surface_at(resources, layer, along_track(track, place));
    const float k = facing(resources, layer, surface.gradient, heading_of(resources, layer, track));
    nearest.colour = shaded(resources, layer, surface.colour, k) * LAYER.brightness;
    nearest.depth = depth;
    return nearest;
}
