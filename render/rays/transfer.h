// From values to colour and extinction. Outside dvr mode the fourth component is opacity.
//
// A layer's tables hold `table_entries` bounds (see guide.h), then as many running integrals of
// (extinction * colour, extinction); or for a label map, each label's colour and extinction.
// Last come the gradient points, as (magnitude, factor).

FN bool is_visible(RESOURCES, int layer, float value) {
    return value > LAYER.visible_low && value < LAYER.visible_high;
}

FN vec4 classify(RESOURCES, int layer, float value) {
    return transfer_at(resources, layer, value * LAYER.entry_scale + LAYER.entry_bias);
}

FN float table_place(RESOURCES, int layer, float value) { return value * LAYER.table_scale + LAYER.table_bias; }

/// The mean of (extinction * colour, extinction) between two values.
FN vec4 mean_between(RESOURCES, int layer, float one, float other) {
    const float least = min(one, other);
    const float greatest = max(one, other);
    if (greatest <= LAYER.visible_low || least >= LAYER.visible_high) return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    const float last = to_float(LAYER.table_entries - 2);
    const float from = clamp(table_place(resources, layer, least), -1e9f, 1e9f);
    const float to = clamp(table_place(resources, layer, greatest), -1e9f, 1e9f);
    const float from_entry = clamp(floor(from), 0.0f, last);
    const float to_entry = clamp(floor(to), 0.0f, last);
    const int from_index = LAYER.table_entries + to_int(from_entry);
    const int to_index = LAYER.table_entries + to_int(to_entry);
    const vec4 up_to_first = table_at(resources, layer, from_index);
    vec4 mean = table_at(resources, layer, from_index + 1) - up_to_first;
    if (to_index > from_index) {
        // Whole entries are subtracted first: they are large and nearly equal.
        const vec4 up_to_last = table_at(resources, layer, to_index);
        const vec4 last_entry = table_at(resources, layer, to_index + 1) - up_to_last;
        mean = (up_to_last - up_to_first + last_entry * (to - to_entry) - mean * (from - from_entry)) / (to - from);
    }
    return mean;
}

/// The transfer function over all the values that a step passes, so that it cannot miss a narrow feature.
/// Where the ray turns back within the step, its halves count apart.
FN vec4 classify_across(RESOURCES, int layer, float before, float middle, float after) {
    if (isnan(before + middle + after)) return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    const bool turns = middle < min(before, after) || middle > max(before, after);
    vec4 mean = mean_between(resources, layer, before, turns ? middle : after);
    if (turns) mean = (mean + mean_between(resources, layer, middle, after)) * 0.5f;
    if (!(mean.w > 0.0f)) return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    return vec4(clamp(xyz(mean) / mean.w, 0.0f, 1.0f), mean.w);
}

/// What the gradient points make of the extinction. Next to a gap the gradient counts as zero.
FN float gradient_factor(RESOURCES, int layer, vec3 gradient) {
    const float squared = squared_length(resources, layer, gradient);
    const float magnitude = squared > LAYER.flat_gradient ? sqrt(squared) * LAYER.magnitude_scale : 0.0f;
    int low = 2 * LAYER.table_entries;
    int high = low + LAYER.gradient_points - 1;
    while (high - low > 1) {
        const int middle = (low + high) >> 1;
        if (table_at(resources, layer, middle).x <= magnitude) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const vec4 below = table_at(resources, layer, low);
    const vec4 above = table_at(resources, layer, high);
    if (magnitude >= above.x) return above.y;
    if (magnitude <= below.x) return below.y;
    return below.y + (above.y - below.y) * ((magnitude - below.x) / (above.x - below.x));
}
