// Emission and absorption through any number of layers of any kind, blended at every step.

/// One layer's colour and extinction over the step from `position - stride / 2` to `position + stride / 2`.
/// With a light volume, `light` is what light_at gives and then the cosine between the ray and the light.
FN vec4 layer_step(RESOURCES, int layer, bool sharp, vec3 position, vec3 stride, vec3 heading, vec3 light) {
    vec4 look = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    float label = 0.0f;
    if (LAYER.kind == KIND_LABELS) {
        const LabelSample labels = sample_labels(resources, layer, position);
        look = labels.look;
        label = labels.leader;
    } else if (sharp) {
        look = classify_across(resources, layer, filtered_value(resources, layer, position - stride * 0.5f),
                               filtered_value(resources, layer, position),
                               filtered_value(resources, layer, position + stride * 0.5f));
    } else {
        const float value = filtered_value(resources, layer, position);
        if (is_visible(resources, layer, value)) look = classify(resources, layer, value);
    }
    if (!(look.w > 0.0f)) return vec4(0.0f, 0.0f, 0.0f, 0.0f);

    vec3 colour = LAYER.kind == KIND_RGB ? filtered_colour(resources, layer, position) : xyz(look);
    float extinction = look.w * LAYER.depth_scale;
    Shade shade = flat_shade(resources, layer, colour);
    if (LAYER.shading != 0 || LAYER.gradient_points > 0) {
        const vec3 gradient = LAYER.kind == KIND_LABELS ? label_gradient(resources, layer, position, label)
                                                        : gradient_at(resources, layer, position);
        if (LAYER.gradient_points > 0) extinction *= gradient_factor(resources, layer, gradient);
        if (LAYER.shading != 0 && is_lit(resources)) {
            const vec3 towards = voxel_direction(resources, layer, xyz(FRAME.light.towards)) * LAYER.spacing;
            shade = surface_shade(resources, layer, colour, gradient, heading, towards, light.z);
        } else if (LAYER.shading != 0) {
            colour = shaded(resources, layer, colour, facing(resources, layer, gradient, heading));
        }
    }
    if (is_lit(resources)) colour = shade.ambient * light.x + shade.direct * light.y;
    return vec4(colour * LAYER.brightness, extinction);
}

/// Takes `steps` equal steps through `span`. Bit i of `present` and of `sharp` speaks for layer i.
FN Gathered blend_layers(RESOURCES, Gathered gathered, Ray ray, Span span, float steps, int present, int sharp) {
    const float stride = (span.leave - span.enter) / steps;
    for (int i = 0; i < to_int(steps) && gathered.through > FRAME.least_through; ++i) {
        const vec3 point =
            ray.origin + ray.direction * (span.enter + (to_float(i) + (sharp != 0 ? 0.5f : FRAME.step_phase)) * stride);
        vec3 light = vec3(1.0f, 1.0f, 0.0f);
        if (is_lit(resources)) {
            light = vec3(light_at(resources, voxel_position(resources, 0, point)),
                         dot(ray.direction, xyz(FRAME.light.towards)));
        }
        vec3 glow = vec3(0.0f, 0.0f, 0.0f);
        float extinction = 0.0f;
        for (int layer = 0; layer < FRAME.layer_count; ++layer) {
            if (((present >> layer) & 1) == 0) continue;
            const vec3 pace = voxel_direction(resources, layer, ray.direction);
            const vec4 look =
                layer_step(resources, layer, ((sharp >> layer) & 1) != 0, voxel_position(resources, layer, point),
                           pace * stride, pace * LAYER.spacing, light);
            glow += xyz(look) * look.w;
            extinction += look.w;
        }
        if (extinction > 0.0f) {
            const float weight = gathered.through - gathered.through * exp2(-extinction * stride);
            gathered.light += glow * (weight / extinction);
            gathered.through -= weight;
        }
    }
    return gathered;
}

/// Adds what lies in `unclipped` behind what has been gathered. Shells are left out.
FN Gathered march_layers(RESOURCES, Gathered gathered, Ray ray, Span unclipped) {
    Span spans[MOST_LAYERS];
    float segment_lengths[MOST_LAYERS];
    float t = FAR_AWAY;
    float finish = 0.0f;
    for (int layer = 0; layer < FRAME.layer_count; ++layer) {
        Track track = layer_track(resources, layer, ray, unclipped);
        if (PROGRAM >= PROGRAM_FULL && LAYER.shell != 0) track.segments = 0.0f;
        spans[layer].enter = track.enter;
        spans[layer].leave = track.segments > 0.0f ? track.enter + track.segments * track.segment_length : 0.0f;
        segment_lengths[layer] = track.segment_length;
        if (track.segments > 0.0f) {
            t = min(t, track.enter);
            finish = max(finish, spans[layer].leave);
        }
    }

    while (t < finish && gathered.through > FRAME.least_through) {
        // The segment is short enough for every layer here, and no layer begins or ends within it.
        float boundary = finish;
        float segment_length = finish;
        for (int layer = 0; layer < FRAME.layer_count; ++layer) {
            if (t >= spans[layer].leave) continue;
            const bool inside = t >= spans[layer].enter;
            boundary = min(boundary, inside ? spans[layer].leave : spans[layer].enter);
            if (inside) segment_length = min(segment_length, segment_lengths[layer]);
        }
        Span segment;
        segment.enter = t;
        // Moves on even where a segment is too short to change a float.
        segment.leave = min(t + max(segment_length, t * 1e-6f), boundary);

        const float middle = 0.5f * (segment.enter + segment.leave);
        float clear_until = boundary;
        float steps = 1.0f;
        int present = 0;
        int sharp = 0;
        for (int layer = 0; layer < FRAME.layer_count; ++layer) {
            if (t < spans[layer].enter || t >= spans[layer].leave) continue;
            const int code =
                guide_along(resources, layer, voxel_position(resources, layer, ray.origin + ray.direction * middle),
                            voxel_direction(resources, layer, ray.direction) * segment_lengths[layer]);
            if (code >= GUIDE_EMPTY) {
                clear_until =
                    min(clear_until, middle + (to_float(code - GUIDE_EMPTY) - 0.49f) * segment_lengths[layer]);
            } else {
                present |= 1 << layer;
                if (code >= GUIDE_SHARP) sharp |= 1 << layer;
                steps = max(steps, steps_for(resources, layer, risk_of(code) * gathered.through, segment.leave - t));
            }
        }

        t = segment.leave;
        if (present != 0) {
            gathered = blend_layers(resources, gathered, ray, segment, steps, present, sharp);
        } else {
            // Whole segments, so that skipping does not move the samples that follow.
            t += max(floor((clear_until - t) / segment_length), 0.0f) * segment_length;
        }
    }
    return gathered;
}
