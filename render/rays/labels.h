// Label maps: each voxel is classified first and the results are blended, so no label is ever invented.

FN float rank_of(RESOURCES, int layer, float value) { return floor(table_place(resources, layer, value) + 0.5f); }

FN vec4 label_look(RESOURCES, int layer, float value) {
    return table_at(resources, layer, LAYER.table_entries + to_int(rank_of(resources, layer, value)));
}

/// The unfiltered value of the voxel that holds `position`.
FN float nearest_value(RESOURCES, int layer, vec3 position) {
    const vec3 voxel = clamp(floor(position), vec3(0.0f, 0.0f, 0.0f), xyz(LAYER.size) - 1.0f);
    return whole_voxel(resources, layer, to_int(voxel.x), to_int(voxel.y), to_int(voxel.z));
}

/// One of the eight voxel centres around `position`, and its trilinear weight.
FN vec4 corner_around(vec3 position, int corner) {
    const vec3 side = vec3(to_float(corner & 1), to_float((corner >> 1) & 1), to_float(corner >> 2));
    const vec3 centre = floor(position - 0.5f) + side + 0.5f;
    const vec3 nearness = 1.0f - abs(position - centre);
    return vec4(centre, nearness.x * nearness.y * nearness.z);
}

STRUCT(LabelSample) {
    vec4 look;
    float coverage;  // The share of the weight that visible labels have.
    float leader;    // The value of the visible label with the most weight.
};

FN LabelSample sample_labels(RESOURCES, int layer, vec3 position) {
    LabelSample result;
    result.look = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    result.coverage = 0.0f;
    result.leader = 0.0f;
    float lead = 0.0f;
    const bool cubic = is_cubic(resources, layer);
    for (int i = 0; i < (cubic ? 64 : 8); ++i) {
        const vec3 neighbour = neighbour_around(position, i);
        const vec4 corner =
            cubic ? vec4(neighbour, neighbour_weight(position - neighbour).w) : corner_around(position, i);
        const float value = nearest_value(resources, layer, xyz(corner));
        const vec4 look = label_look(resources, layer, value);
        const float weight = look.w * corner.w;
        result.look += vec4(xyz(look) * weight, weight);
        if (look.w > 0.0f) result.coverage += corner.w;
        if (weight > lead) {
            lead = weight;
            result.leader = value;
        }
    }
    if (result.look.w > 0.0f) result.look = vec4(xyz(result.look) / result.look.w, result.look.w);
    return result;
}

FN float label_slope(RESOURCES, int layer, vec3 centre, vec3 axis, float label) {
    return (nearest_value(resources, layer, centre + axis) == label ? 1.0f : 0.0f) -
           (nearest_value(resources, layer, centre - axis) == label ? 1.0f : 0.0f);
}

/// The gradient of one label's mask.
FN vec3 label_gradient(RESOURCES, int layer, vec3 position, float label) {
    vec3 gradient = vec3(0.0f, 0.0f, 0.0f);
    if (is_cubic(resources, layer)) {
        // The weights' gradients add up to zero, so the other voxels say it all, and give exactly 0 inside a label.
        for (int i = 0; i < 64; ++i) {
            const vec3 neighbour = neighbour_around(position, i);
            if (nearest_value(resources, layer, neighbour) == label) continue;
            gradient -= xyz(neighbour_weight(position - neighbour)) * 2.0f;
        }
        return gradient;
    }
    for (int i = 0; i < 8; ++i) {
        const vec4 corner = corner_around(position, i);
        gradient += vec3(label_slope(resources, layer, xyz(corner), vec3(1.0f, 0.0f, 0.0f), label),
                         label_slope(resources, layer, xyz(corner), vec3(0.0f, 1.0f, 0.0f), label),
                         label_slope(resources, layer, xyz(corner), vec3(0.0f, 0.0f, 1.0f), label)) *
                    corner.w;
    }
    return gradient;
}
