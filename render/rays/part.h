// One block's part of a picture, for ranks to composite: see render/part.h.
//
// pass_values[0] to [2] are the normals of the block's faces, [3] and [4] their least and greatest heights, and [5]
// holds the planes for solids and for cut faces, or -1, and the program that would draw the layers whole.
// STORE_GRIDS begins with two vectors for each layer: the whole layer's offset in voxel space and its size, and in
// their last places the scale and the bias from a value to its level. The fragments follow.

FN int solid_plane(RESOURCES) { return to_int(FRAME.pass_values[5].x); }
FN int face_plane(RESOURCES) { return to_int(FRAME.pass_values[5].y); }

FN void keep_fragment(RESOURCES, int plane, int x, int y, vec4 value, float key) {
    const int word = 4 * PART_HEADER_VECTORS + FRAGMENT_WORDS * film_index(resources, plane, x, y);
    set_word(resources, STORE_GRIDS, word, float_bits(value.x));
    set_word(resources, STORE_GRIDS, word + 1, float_bits(value.y));
    set_word(resources, STORE_GRIDS, word + 2, float_bits(value.z));
    set_word(resources, STORE_GRIDS, word + 3, float_bits(value.w));
    set_word(resources, STORE_GRIDS, word + 4, float_bits(key));
}

FN void keep_nothing(RESOURCES, int plane, int x, int y) {
    keep_fragment(resources, plane, x, y, vec4(0.0f, 0.0f, 0.0f, 0.0f), FAR_AWAY);
}

FN void keep_light(RESOURCES, int x, int y, Gathered gathered, float depth) {
    if (gathered.through <= FRAME.least_through) {
        keep_fragment(resources, 0, x, y, vec4(gathered.light / (1.0f - gathered.through), 1.0f), depth);
    } else {
        const float key = gathered.through < 1.0f ? depth : FAR_AWAY;
        keep_fragment(resources, 0, x, y, vec4(gathered.light, 1.0f - gathered.through), key);
    }
}

FN void keep_solid(RESOURCES, int x, int y, Hit hit) {
    if (solid_plane(resources) < 0) return;
    keep_fragment(resources, solid_plane(resources), x, y, vec4(hit.colour, 1.0f), hit.depth);
}

/// A rise depends on the values in the block, and a level does not.
FN float level_of_rise(RESOURCES, int layer, float rise) {
    const float value = (rise - LAYER.rise_bias) / LAYER.rise_scale;
    if (LAYER.kind == KIND_LABELS) return table_at(resources, layer, to_int(rank_of(resources, layer, value))).x;
    const float level =
        value * vector_in(resources, STORE_GRIDS, 2 * layer).w + vector_in(resources, STORE_GRIDS, 2 * layer + 1).w;
    return clamp(level, -1e37f, 1e37f);
}

FN float key_of_extreme(RESOURCES, int layer, float rise) {
    return level_of_rise(resources, layer, rise) * (FRAME.mode == MODE_MIP ? -1.0f : 1.0f);
}

/// Neighbours find the same distance to the face between them, bit for bit, so each place on a ray is in one block.
FN Span between_faces(Span span, Ray ray, vec3 normal, float low, float high) {
    const float start = dot(normal, ray.origin);
    const float pace = dot(normal, ray.direction);
    const float slowness = 1.0f / (abs(pace) > 1e-20f ? pace : 1e-20f);
    const float at_low = (low - start) * slowness;
    const float at_high = (high - start) * slowness;
    span.enter = max(span.enter, min(at_low, at_high));
    span.leave = min(span.leave, max(at_low, at_high));
    return span;
}

FN Span block_span(RESOURCES, Ray ray) {
    const vec4 low = FRAME.pass_values[3];
    const vec4 high = FRAME.pass_values[4];
    Span span;
    span.enter = 0.0f;
    span.leave = FAR_AWAY;
    span = between_faces(span, ray, xyz(FRAME.pass_values[0]), low.x, high.x);
    span = between_faces(span, ray, xyz(FRAME.pass_values[1]), low.y, high.y);
    return between_faces(span, ray, xyz(FRAME.pass_values[2]), low.z, high.z);
}

/// What lies in the whole layer, of which the device has only a part.
FN Span whole_span(RESOURCES, int layer, Ray ray, Span span) {
    const vec3 offset = xyz(vector_in(resources, STORE_GRIDS, 2 * layer));
    const vec3 size = xyz(vector_in(resources, STORE_GRIDS, 2 * layer + 1));
    const vec3 start = voxel_direction(resources, layer, ray.origin) + offset;
    const vec3 pace = voxel_direction(resources, layer, ray.direction);
    span = keep_within(span, start.x, pace.x, size.x);
    span = keep_within(span, start.y, pace.y, size.y);
    return keep_within(span, start.z, pace.z, size.z);
}

/// The place nearest to `t` where a march through the whole layers in the bits of `marched` would begin a segment.
FN float segment_start_near(RESOURCES, int marched, Ray ray, Span unclipped, float t) {
    if (!(t > unclipped.enter && t < unclipped.leave)) return clamp(t, unclipped.enter, unclipped.leave);
    Span between = unclipped;  // No layer begins or ends here.
    float segment = FAR_AWAY;
    float shell_segment = FAR_AWAY;
    float shell_enter = 0.0f;
    for (int layer = 0; layer < FRAME.layer_count; ++layer) {
        if (((marched >> layer) & 1) == 0) continue;
        const Span span = whole_span(resources, layer, ray, unclipped);
        if (!(span.enter < span.leave)) continue;
        if (t < span.enter) {
            between.leave = min(between.leave, span.enter);
        } else if (t >= span.leave) {
            between.enter = max(between.enter, span.leave);
        } else {
            between.enter = max(between.enter, span.enter);
            between.leave = min(between.leave, span.leave);
            const float own = LAYER.segment_voxels / largest_of(abs(voxel_direction(resources, layer, ray.direction)));
            segment = min(segment, own);
            if (LAYER.shell != 0 && own < shell_segment) {
                shell_segment = own;
                shell_enter = span.enter;
            }
        }
    }
    if (segment == FAR_AWAY) return t;
    // A shell keeps to its own segments, and shows most where it is sampled differently.
    const float first = shell_segment == segment ? shell_enter : between.enter;
    return clamp(first + floor((t - first) / segment + 0.5f) * segment, between.enter, between.leave);
}

/// The block takes the segments whose midpoints it holds, so the ranks sample a ray where one process would.
FN Span own_span(RESOURCES, int marched, Ray ray, Span unclipped, Span block) {
    Span own;
    own.enter = 0.0f;
    own.leave = 0.0f;
    if (!(max(block.enter, unclipped.enter) < min(block.leave, unclipped.leave))) return own;
    // One place in the code for both ends, so that a compiler cannot round them differently.
    for (int end = 0; end < 2; ++end) {
        own.enter = own.leave;
        own.leave = segment_start_near(resources, marched, ray, unclipped, end == 0 ? block.enter : block.leave);
    }
    return own;
}

/// For the modes that follow one layer at a time.
FN Track own_track(RESOURCES, int layer, Ray ray, Span unclipped, Span block) {
    Track track = layer_track(resources, layer, ray, own_span(resources, 1 << layer, ray, unclipped, block));
    // Rounding may add a sliver of a segment, which would be searched like a whole one, or leave a gap for a surface.
    // Of two surfaces the nearer counts, so there blocks overlap.
    const float rounding = 1e-3f;
    const float whole = floor(track.segments + 0.5f);
    if (whole > 0.0f && abs(track.segments - whole) < rounding) {
        track.segments = FRAME.mode == MODE_ISO ? whole + rounding : whole;
    }
    return track;
}

FN float whole_length(RESOURCES, int layer, Ray ray, Span unclipped) {
    const Span span = whole_span(resources, layer, ray, unclipped);
    return span.leave - span.enter;
}

FN void keep_extreme(RESOURCES, int layer, int x, int y, Track track) {
    const Extreme best = find_extreme(resources, layer, track);
    if (best.rise == -FAR_AWAY) return;
    const vec4 look = extreme_look(resources, layer, track, best);
    keep_fragment(resources, layer, x, y, vec4(xyz(look) * (look.w * LAYER.brightness), look.w),
                  key_of_extreme(resources, layer, best.rise));
}

FN void keep_mean(RESOURCES, int layer, int x, int y, vec4 mean, float covered) {
    if (LAYER.kind != KIND_LABELS) mean.w = level_of_rise(resources, layer, mean.w);
    keep_fragment(resources, layer, x, y, mean, covered);
}

FN void draw_part(RESOURCES, int x, int y) {
    const Ray ray = camera_ray(resources, x, y);
    const Span block = block_span(resources, ray);
    Hit hit = spheres_at(resources, ray, x, y);
    const Span unclipped = unclipped_span(resources, ray, hit.depth);
    if (face_plane(resources) >= 0) {
        vec4 face = vec4(0.0f, 0.0f, 0.0f, 0.0f);
        if (block.enter <= unclipped.enter && unclipped.enter < block.leave) face = cut_face(resources, ray, x, y);
        keep_fragment(resources, face_plane(resources), x, y, face, face.w > 0.0f ? 0.0f : FAR_AWAY);
    }

    if (FRAME.mode == MODE_DVR) {
        const Span span = own_span(resources, (1 << MOST_LAYERS) - 1, ray, unclipped, block);
        Gathered gathered = nothing_gathered();
        if (span.enter < span.leave) gathered = march_with_shells(resources, ray, span);
        keep_light(resources, x, y, gathered, span.enter);
    }
    for (int layer = 0; layer < (FRAME.mode == MODE_DVR ? 0 : FRAME.layer_count); ++layer) {
        const Track track = own_track(resources, layer, ray, unclipped, block);
        if (FRAME.mode != MODE_ISO) keep_nothing(resources, layer, x, y);
        if (!(track.segments > 0.0f)) continue;
        if (FRAME.mode == MODE_ISO) {
            hit = nearer_surface(resources, layer, track, hit);
        } else if (FRAME.mode == MODE_AVERAGE) {
            const Sum sum = sum_along(resources, layer, track, whole_length(resources, layer, ray, unclipped));
            if (sum.covered > 0.0f) {
                keep_mean(resources, layer, x, y, sum.total / sum.covered, sum.covered * track.segment_length);
            }
        } else {
            keep_extreme(resources, layer, x, y, track);
        }
    }
    keep_solid(resources, x, y, hit);
}
