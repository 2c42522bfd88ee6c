// Camera rays, and where they meet clip planes and volumes.

STRUCT(Ray) {
    vec3 origin;
    vec3 direction;  // Of length 1.
};

/// A part of a ray, which is empty unless enter < leave.
STRUCT(Span) {
    float enter;
    float leave;
};

/// The nearest opaque thing.
STRUCT(Hit) {
    vec3 colour;
    float depth;
};

/// A ray through one layer, in voxel space: start + s * pace, for s from 0 to `segments`.
STRUCT(Track) {
    vec3 start;
    vec3 pace;
    float segments;
    float segment_length;  // In scene units.
    float enter;           // Where s = 0 is on the ray.
};

FN Ray camera_ray(RESOURCES, int x, int y) {
    const vec3 across =
        xyz(FRAME.view_right) * (to_float(x) - FRAME.centre_x) + xyz(FRAME.view_up) * (FRAME.centre_y - to_float(y));
    Ray ray;
    ray.origin = xyz(FRAME.view_position) + across * FRAME.origin_spread;
    ray.direction = across * FRAME.direction_spread - xyz(FRAME.view_backward);
    ray.direction *= inversesqrt(dot(ray.direction, ray.direction));
    return ray;
}

/// Keeps the part of `span` where rate * t <= room.
FN Span keep_below(Span span, float rate, float room) {
    if (rate > 0.0f) {
        span.leave = min(span.leave, room / rate);
    } else if (rate < 0.0f) {
        span.enter = max(span.enter, room / rate);
    } else if (room < 0.0f) {
        span.leave = 0.0f;
    }
    return span;
}

/// What the clip planes leave of the ray, up to `depth`.
FN Span unclipped_span(RESOURCES, Ray ray, float depth) {
    Span span;
    span.enter = 0.0f;
    span.leave = depth;
    for (int i = 0; i < FRAME.clip_count; ++i) {
        const vec3 normal = xyz(FRAME.clip[i]);
        span = keep_below(span, dot(normal, ray.direction), FRAME.clip[i].w - dot(normal, ray.origin));
    }
    return span;
}

FN vec3 voxel_direction(RESOURCES, int layer, vec3 direction) {
    return vec3(dot(xyz(LAYER.to_voxel_x), direction), dot(xyz(LAYER.to_voxel_y), direction),
                dot(xyz(LAYER.to_voxel_z), direction));
}

FN vec3 voxel_position(RESOURCES, int layer, vec3 position) {
    return voxel_direction(resources, layer, position) +
           vec3(LAYER.to_voxel_x.w, LAYER.to_voxel_y.w, LAYER.to_voxel_z.w);
}

FN float largest_of(vec3 v) { return max(max(v.x, v.y), v.z); }

/// Keeps the part of `span` where start + pace * t lies in [0, size].
FN Span keep_within(Span span, float start, float pace, float size) {
    // A ray along a face would otherwise give 0 * infinity.
    const float slowness = 1.0f / (abs(pace) > 1e-20f ? pace : 1e-20f);
    const float at_low = -start * slowness;
    const float at_high = (size - start) * slowness;
    span.enter = max(span.enter, min(at_low, at_high));
    span.leave = min(span.leave, max(at_low, at_high));
    return span;
}

FN Track layer_track(RESOURCES, int layer, Ray ray, Span span) {
    const vec3 start = voxel_position(resources, layer, ray.origin);
    const vec3 pace = voxel_direction(resources, layer, ray.direction);
    span = keep_within(span, start.x, pace.x, LAYER.size.x);
    span = keep_within(span, start.y, pace.y, LAYER.size.y);
    span = keep_within(span, start.z, pace.z, LAYER.size.z);
    Track track;
    track.segment_length = (PROGRAM >= PROGRAM_FULL ? LAYER.segment_voxels : SEGMENT_VOXELS) / largest_of(abs(pace));
    track.start = start + pace * span.enter;
    track.pace = pace * track.segment_length;
    // No ray is longer than the volume, whatever rounding says: every march ends.
    track.segments = min((span.leave - span.enter) / track.segment_length, LAYER.size.w);
    track.enter = span.enter;
    return track;
}

FN vec3 along_track(Track track, float s) { return track.start + track.pace * s; }

/// The share of the segment that begins at `s` which lies in the volume: less than 1 for the last.
FN float segment_share(Track track, float s) { return min(track.segments - s, 1.0f); }

FN vec3 segment_midpoint(Track track, float s) { return along_track(track, s + 0.5f * segment_share(track, s)); }
