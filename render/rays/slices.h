// The data in a plane: slices, and the faces that cuts leave. Colours here are multiplied by their alpha.

/// A pixel's place in a plane, in scene space.
STRUCT(Spot) {
    vec3 point;
    vec3 right;  // To the next pixel, in the plane.
    vec3 up;
};

FN vec4 laid_over(vec4 front, vec4 back) { return front + back * (1.0f - front.w); }

FN bool lies_within(RESOURCES, int layer, vec3 position, float margin) {
    return largest_of(margin - position) <= 0.0f && largest_of(position + margin - xyz(LAYER.size)) <= 0.0f;
}

STRUCT(LabelVote) {
    float leader;  // The value of the label that has the most weight around a position.
    float lead;    // By how much, from 0 at a border to 1.
};

/// Labels compete for a position, which rounds their borders and invents none.
FN LabelVote vote_at(RESOURCES, int layer, vec3 position) {
    LabelVote vote;
    vote.lead = 1.0f;
    turn_to(resources, layer, position);
    if ((LAYER.slice_flags & SLICE_SMOOTH) == 0) {
        vote.leader = nearest_value(resources, layer, position);
        return vote;
    }
    // A slice through the voxels' centres does not ask the next slice, whatever rounding says.
    const vec3 low = clamp(position - 0.499f, vec3(0.0f, 0.0f, 0.0f), xyz(LAYER.size) - 1.0f);
    const vec3 high = clamp(position + 0.499f, vec3(0.0f, 0.0f, 0.0f), xyz(LAYER.size) - 1.0f);
    float values[8];
    bool even = true;
    for (int i = 0; i < 8; ++i) {
        values[i] = whole_voxel(resources, layer, to_int((i & 1) != 0 ? high.x : low.x),
                                to_int((i & 2) != 0 ? high.y : low.y), to_int((i & 4) != 0 ? high.z : low.z));
        even = even && values[i] == values[0];
    }
    vote.leader = values[0];
    if (even) return vote;

    float weights[8];
    const vec3 past = position - 0.5f - floor(position - 0.5f);
    for (int i = 0; i < 8; ++i) {
        weights[i] = ((i & 1) != 0 ? past.x : 1.0f - past.x) * ((i & 2) != 0 ? past.y : 1.0f - past.y) *
                     ((i & 4) != 0 ? past.z : 1.0f - past.z);
    }
    float most = 0.0f;
    float second = 0.0f;
    for (int i = 0; i < 8; ++i) {
        if (i > 0 && values[i] == vote.leader) continue;
        float weight = 0.0f;
        for (int j = 0; j < 8; ++j) weight += values[j] == values[i] ? weights[j] : 0.0f;
        if (weight > most) {
            second = most;
            most = weight;
            vote.leader = values[i];
        } else {
            second = max(second, weight);
        }
        if (most + second > 0.9999f) break;
    }
    vote.lead = most - second;
    return vote;
}

/// `outlined` is the share of the pixel that the label's outline covers.
FN vec4 label_paint(RESOURCES, int layer, float value, float outlined) {
    const vec4 look = label_look(resources, layer, value);
    const float fill = LAYER.slice_colour.w;
    const float alpha = (LAYER.slice_flags & SLICE_OUTLINE) != 0 ? fill + (1.0f - fill) * outlined : fill;
    return vec4(xyz(look), 1.0f) * (look.w > 0.0f ? alpha : 0.0f);
}

/// Looks to four sides for a border, whose distance in pixels draws the outline and softens the edge.
FN vec4 paint_labels(RESOURCES, int layer, Spot spot, vec3 position) {
    const float reach = FRAME.outline_width + 0.5f;
    const vec3 right = voxel_direction(resources, layer, spot.right) * reach;
    const vec3 up = voxel_direction(resources, layer, spot.up) * reach;
    const LabelVote own = vote_at(resources, layer, position);
    float neighbour = own.leader;
    float closeness_across = 0.0f;  // One over the distance.
    float closeness_up = 0.0f;
    // Magnified, the sides lie among the voxels that have just agreed.
    const bool settled = own.lead == 1.0f && (LAYER.slice_flags & SLICE_SMOOTH) != 0 &&
                         max(largest_of(abs(right)), largest_of(abs(up))) < 0.499f;
    for (int side = settled ? 4 : 0; side < 4; ++side) {
        const vec3 aside = position + (side < 2 ? right : up) * ((side & 1) != 0 ? 1.0f : -1.0f);
        turn_to(resources, layer, aside);
        if (own.lead == 1.0f && nearest_value(resources, layer, aside) == own.leader) continue;
        const LabelVote other = vote_at(resources, layer, aside);
        if (other.leader == own.leader) continue;
        const float closeness = (1.0f + other.lead / max(own.lead, 1e-4f)) / reach;
        if (closeness > max(closeness_across, closeness_up)) neighbour = other.leader;
        if (side < 2) closeness_across = max(closeness_across, closeness);
        if (side >= 2) closeness_up = max(closeness_up, closeness);
    }
    if (neighbour == own.leader) return label_paint(resources, layer, own.leader, 0.0f);
    const float away = inversesqrt(closeness_across * closeness_across + closeness_up * closeness_up);
    const float inside = min(away + 0.5f, 1.0f);
    return label_paint(resources, layer, own.leader, clamp(reach - away, 0.0f, 1.0f)) * inside +
           label_paint(resources, layer, neighbour, 1.0f) * (1.0f - inside);
}

/// An RGB layer's colour, and the value.
FN vec4 image_sample(RESOURCES, int layer, vec3 position) {
    const bool smoothed = (LAYER.slice_flags & SLICE_SMOOTH) != 0;
    turn_to(resources, layer, position);
    if (LAYER.kind == KIND_RGB) {
        const vec3 place = smoothed ? position : floor(position) + 0.5f;
        return vec4(voxel_colour(resources, layer, place), voxel_value(resources, layer, place));
    }
    float value = smoothed ? filtered_value(resources, layer, position) : 0.0f;
    // A gap takes its own voxel, and not its neighbours too.
    if (!smoothed || isnan(value)) value = nearest_value(resources, layer, position);
    return vec4(value, value, value, value);
}

STRUCT(SlabSample) {
    vec4 taken;
    float weight;  // 0 if there were no values.
};

/// Reads each voxel that the slab touches along its fastest axis once, as near to its centre as the slab allows.
FN SlabSample sample_slab(RESOURCES, int layer, vec3 position, vec3 pace, float reach) {
    Span span;
    span.enter = -reach;
    span.leave = reach;
    span = keep_within(span, position.x, pace.x, LAYER.size.x);
    span = keep_within(span, position.y, pace.y, LAYER.size.y);
    span = keep_within(span, position.z, pace.z, LAYER.size.z);
    SlabSample slab;
    slab.taken = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    slab.weight = 0.0f;
    if (!(span.enter < span.leave)) return slab;

    const float fastest = largest_of(abs(pace));
    const float rate = abs(pace.x) == fastest ? pace.x : abs(pace.y) == fastest ? pace.y : pace.z;
    const float start = abs(pace.x) == fastest ? position.x : abs(pace.y) == fastest ? position.y : position.z;
    const vec3 stride = pace / rate;
    const float low = max(start + min(span.enter * rate, span.leave * rate), 0.0f);
    const float high = min(start + max(span.enter * rate, span.leave * rate), largest_of(xyz(LAYER.size)));
    // A slab that ends on a voxel's face does not touch the next, whatever rounding says.
    const float graze = min(0.01f, 0.25f * (high - low));
    const int last = to_int(high - graze);
    const float rise = FRAME.slab_mode == MODE_MINIP ? -LAYER.slice_rise : LAYER.slice_rise;
    for (int voxel = to_int(low + graze); voxel <= last; ++voxel) {
        const float place = clamp(to_float(voxel) + 0.5f, low, high);
        const vec4 found = image_sample(resources, layer, position + stride * (place - start));
        if (isnan(found.w)) continue;
        const float weight = max(min(to_float(voxel + 1), high) - max(to_float(voxel), low), 1e-6f);
        if (FRAME.slab_mode == MODE_AVERAGE) {
            slab.taken += (found - slab.taken) * (weight / (slab.weight + weight));
        } else if (slab.weight == 0.0f || found.w * rise > slab.taken.w * rise) {
            slab.taken = found;
        }
        slab.weight += weight;
    }
    return slab;
}

/// Images are added, and overlays are laid over them in the scene's order. `across` is the plane's normal in a slice.
FN vec4 paint_spot(RESOURCES, Spot spot, vec3 across) {
    const bool on_face = PROGRAM != PROGRAM_SLICE;
    vec4 images = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    vec4 overlays = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    for (int layer = 0; layer < FRAME.layer_count; ++layer) {
        const vec3 position = voxel_position(resources, layer, spot.point);
        const bool thick = !on_face && FRAME.slab_reach > 0.0f && LAYER.kind != KIND_LABELS;
        // A plane along a volume's side cuts nothing.
        if (!thick && !lies_within(resources, layer, position, on_face ? 0.01f : 0.0f)) continue;
        if (LAYER.kind == KIND_LABELS) {
            overlays = laid_over(paint_labels(resources, layer, spot, position), overlays);
            continue;
        }
        SlabSample slab;
        if (thick) {
            slab = sample_slab(resources, layer, position, voxel_direction(resources, layer, across), FRAME.slab_reach);
        } else {
            slab.taken = image_sample(resources, layer, position);
            slab.weight = isnan(slab.taken.w) ? 0.0f : 1.0f;
        }
        if (slab.weight == 0.0f) continue;

        if ((LAYER.slice_flags & SLICE_TRANSFER_COLOURS) != 0) {
            const vec4 look = classify(resources, layer, slab.taken.w);
            const bool shows = is_visible(resources, layer, slab.taken.w) && look.w > 0.0f;
            if (shows) overlays = laid_over(vec4(xyz(look), 1.0f) * LAYER.slice_colour.w, overlays);
            continue;
        }
        const vec3 level = clamp(xyz(slab.taken) * LAYER.window_scale + LAYER.window_bias, 0.0f, 1.0f);
        // On a face, the air and the noise at the bottom of the window do not hide what lies behind.
        const float cover = on_face ? clamp((largest_of(level) - 0.03f) * 20.0f, 0.0f, 1.0f) : 1.0f;
        const float share = cover * LAYER.slice_colour.w;
        images = vec4(xyz(images) + level * xyz(LAYER.slice_colour) * share, max(images.w, share));
    }
    return laid_over(overlays, min(images, 1.0f));
}

/// The rays of a slice start in its plane.
FN vec4 slice_pixel(RESOURCES, Ray ray) {
    Spot spot;
    spot.point = ray.origin;
    spot.right = xyz(FRAME.view_right) * FRAME.origin_spread;
    spot.up = xyz(FRAME.view_up) * FRAME.origin_spread;
    return laid_over(paint_spot(resources, spot, ray.direction), FRAME.background);
}

/// What the ray meets where it passes the last of the planes that had removed its way.
FN vec4 cut_face(RESOURCES, Ray ray, int x, int y) {
    float depth = 0.0f;
    vec3 normal = ray.direction;
    for (int i = 0; i < FRAME.clip_count; ++i) {
        const float rate = dot(xyz(FRAME.clip[i]), ray.direction);
        const float room = FRAME.clip[i].w - dot(xyz(FRAME.clip[i]), ray.origin);
        if (rate < 0.0f && room / rate > depth) {
            depth = room / rate;
            normal = xyz(FRAME.clip[i]) / rate;
        }
    }
    if (depth == 0.0f || !(depth < unclipped_span(resources, ray, sphere_depth_at(resources, ray, x, y)).leave)) {
        return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    }
    const float pixel = FRAME.origin_spread + FRAME.direction_spread * depth;
    Spot spot;
    spot.point = ray.origin + ray.direction * depth;
    spot.right = (xyz(FRAME.view_right) - ray.direction * dot(normal, xyz(FRAME.view_right))) * pixel;
    spot.up = (xyz(FRAME.view_up) - ray.direction * dot(normal, xyz(FRAME.view_up))) * pixel;
    return paint_spot(resources, spot, ray.direction);
}
