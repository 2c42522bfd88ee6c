// Builds what rays consult, one cell or voxel at a time, for layer 0.
//
// On upload:  cell_range, then widened_range over its results. The second grid is kept.
// On an edit: classify_cell over the ranges; in dvr and iso mode then spread_distance along x, y and z, each pass over
//             the bytes of the one before.
// On demand:  packed_gradient.
//
// A range is (least, greatest). With NaN among the voxels its least is -FAR_AWAY, and with nothing else so is its
// greatest. An entry of the bounds table holds the glow there (extinction times the
// mean square of the colour), and three running sums: of how much
// (extinction * colour, extinction) has changed, of that change times its steepness, and of entries that show.

// How far empty space is measured, in cells.
#define GUIDE_REACH 16

FN int cell_index(RESOURCES, int x, int y, int z) {
    return (z * FRAME.layers[0].cells_y + y) * FRAME.layers[0].cells_x + x;
}

FN float clamped_texel(RESOURCES, int x, int y, int z) {
    const vec4 size = FRAME.layers[0].size;
    return texel_at(resources, 0, clamp(x, 0, to_int(size.x) - 1), clamp(y, 0, to_int(size.y) - 1),
                    clamp(z, 0, to_int(size.z) - 1));
}

FN vec2 clamped_range(RESOURCES, int x, int y, int z) {
    const int layer = 0;
    return range_at(resources, cell_index(resources, clamp(x, 0, LAYER.cells_x - 1), clamp(y, 0, LAYER.cells_y - 1),
                                          clamp(z, 0, LAYER.cells_z - 1)));
}

FN vec2 cell_range(RESOURCES, int x, int y, int z) {
    vec2 range = vec2(FAR_AWAY, -FAR_AWAY);
    for (int k = z * CELL_VOXELS; k < (z + 1) * CELL_VOXELS; ++k) {
        for (int j = y * CELL_VOXELS; j < (y + 1) * CELL_VOXELS; ++j) {
            for (int i = x * CELL_VOXELS; i < (x + 1) * CELL_VOXELS; ++i) {
                const float fetched = clamped_texel(resources, i, j, k);
                const float value = isnan(fetched) ? -FAR_AWAY : fetched;
                range = vec2(min(range.x, value), max(range.y, value));
            }
        }
    }
    return range;
}

FN vec2 widened_range(RESOURCES, int x, int y, int z) {
    vec2 range = vec2(FAR_AWAY, -FAR_AWAY);
    for (int k = z - 1; k <= z + 1; ++k) {
        for (int j = y - 1; j <= y + 1; ++j) {
            for (int i = x - 1; i <= x + 1; ++i) {
                const vec2 other = clamped_range(resources, i, j, k);
                range = vec2(min(range.x, other.x), max(range.y, other.y));
            }
        }
    }
    return range;
}

FN vec4 bounds_at(RESOURCES, float entry) {
    return table_at(resources, 0, to_int(clamp(entry, 0.0f, to_float(FRAME.layers[0].table_entries - 1))));
}

FN int classify_labels(RESOURCES, vec2 range) {
    const int layer = 0;
    const float shown = bounds_at(resources, rank_of(resources, layer, range.y) + 1.0f).w -
                        bounds_at(resources, rank_of(resources, layer, range.x)).w;
    if (FRAME.mode != MODE_AVERAGE && shown == 0.0f) return GUIDE_EMPTY + GUIDE_REACH;
    if (range.x == range.y) return FRAME.mode == MODE_ISO ? GUIDE_EMPTY + GUIDE_REACH : 0;
    return risk_code(2.0f * LAYER.risk_scale);
}

FN int classify_emission(RESOURCES, vec2 range) {
    const int layer = 0;
    if (range.y <= LAYER.visible_low || range.x >= LAYER.visible_high) return GUIDE_EMPTY + GUIDE_REACH;
    const float last = to_float(LAYER.table_entries - 1);
    const float from = clamp(floor(table_place(resources, layer, range.x)), 0.0f, last - 1.0f);
    const float to = clamp(floor(table_place(resources, layer, range.y)) + 1.0f, 1.0f, last);
    const vec4 low = bounds_at(resources, from);
    const vec4 high = bounds_at(resources, to);
    if (high.w == low.w) return GUIDE_EMPTY + GUIDE_REACH;
    if (range.x == range.y && LAYER.kind != KIND_RGB) return 0;

    // Shading, the voxels' own colours and gaps can all vary where the transfer function does not.
    const float change = high.y - low.y;
    const float glow = 0.5f * (low.x + high.x);
    const float unforeseen = LAYER.shading_risk + (LAYER.kind == KIND_RGB || range.x == -FAR_AWAY ? 10.0f : 0.0f);
    const int code = risk_code((change + unforeseen * glow) * LAYER.risk_scale);

    // An edge may squeeze the cell's whole range into a few voxels.
    const float span = range.x == -FAR_AWAY ? to - from : (range.y - range.x) * LAYER.table_scale;
    const float entries_per_step = span * 0.25f * LAYER.asked_step / LAYER.spacing;
    const bool sharp = (high.z - low.z) * entries_per_step > change && change * LAYER.risk_scale > 0.5f;
    return sharp ? code + GUIDE_SHARP : code;
}

FN int classify_range(RESOURCES, vec2 range) {
    const int layer = 0;
    const bool no_values = range.y == -FAR_AWAY;
    if (FRAME.mode == MODE_MIP || FRAME.mode == MODE_MINIP) {
        const float rise = (LAYER.rise_scale > 0.0f ? range.y : range.x) * LAYER.rise_scale + LAYER.rise_bias;
        return no_values ? 0 : 1 + to_int(ceil(clamp(rise, 0.0f, 1.0f) * GUIDE_RISE_LEVELS));
    }
    if (LAYER.kind == KIND_LABELS) return classify_labels(resources, range);
    if (FRAME.mode == MODE_AVERAGE) {
        const float change = LAYER.kind == KIND_RGB ? 1.0f : min((range.y - range.x) * LAYER.rise_scale, 1e20f);
        return risk_code(change * LAYER.risk_scale / GUIDE_AVERAGE_VOXELS);
    }
    if (no_values) return GUIDE_EMPTY + GUIDE_REACH;
    if (FRAME.mode == MODE_ISO) return range.x < LAYER.iso && range.y >= LAYER.iso ? 0 : GUIDE_EMPTY + GUIDE_REACH;
    return classify_emission(resources, range);
}

FN int classify_cell(RESOURCES, int cell) { return classify_range(resources, range_at(resources, cell)); }

/// What the pass before wrote. For a brick, that is in STORE_PAGES from `first_word` on.
FN int earlier_byte(RESOURCES, int first_word, int cell) {
    return PROGRAM == PROGRAM_BRICK_GUIDE ? byte_in_pages(resources, first_word, cell) : guide_byte(resources, cell);
}

/// One pass of the distance, by the largest axis, from an empty cell to the nearest that is not. The pass along z
/// turns cells into the segments that a ray may skip.
FN int spread_among(RESOURCES, int first_word, int x, int y, int z, int axis) {
    const int layer = 0;
    const int cell = cell_index(resources, x, y, z);
    const int code = earlier_byte(resources, first_word, cell);
    if (code < GUIDE_EMPTY) return code;

    const int place = axis == 0 ? x : (axis == 1 ? y : z);
    const int count = axis == 0 ? LAYER.cells_x : (axis == 1 ? LAYER.cells_y : LAYER.cells_z);
    const int pitch = axis == 0 ? 1 : (axis == 1 ? LAYER.cells_x : LAYER.cells_x * LAYER.cells_y);
    int nearest = code - GUIDE_EMPTY;
    for (int apart = 1; apart < nearest; ++apart) {
        const int behind = earlier_byte(resources, first_word, cell - min(apart, place) * pitch);
        const int ahead = earlier_byte(resources, first_word, cell + min(apart, count - 1 - place) * pitch);
        nearest = min(nearest, max(min(behind, ahead) - GUIDE_EMPTY, apart));
    }
    return GUIDE_EMPTY + (axis == 2 ? 1 + to_int(to_float((nearest - 1) * CELL_VOXELS) / SEGMENT_VOXELS) : nearest);
}

FN int spread_distance(RESOURCES, int x, int y, int z, int axis) { return spread_among(resources, 0, x, y, z, axis); }

/// A cell's widened range, or the nearest cell's. For a brick, those are in STORE_PAGES from `first_word` on.
FN vec2 kept_range(RESOURCES, int first_word, int x, int y, int z) {
    const int layer = 0;
    if (PROGRAM != PROGRAM_BRICK_GUIDE) return clamped_range(resources, x, y, z);
    return range_in_pages(resources, first_word,
                          cell_index(resources, clamp(x, 0, LAYER.cells_x - 1), clamp(y, 0, LAYER.cells_y - 1),
                                     clamp(z, 0, LAYER.cells_z - 1)));
}

/// A voxel's gradient as three whole numbers within ±127. Only directions matter, so it is divided by the local
/// range of values; that changes slowly, and filtering still weighs neighbours as it should.
/// `origin` is where the first cell lies in the texture.
FN vec3 pack_gradient_among(RESOURCES, int first_word, vec3 origin, int x, int y, int z) {
    const vec3 gradient = vec3(clamped_texel(resources, x + 1, y, z) - clamped_texel(resources, x - 1, y, z),
                               clamped_texel(resources, x, y + 1, z) - clamped_texel(resources, x, y - 1, z),
                               clamped_texel(resources, x, y, z + 1) - clamped_texel(resources, x, y, z - 1));
    const vec3 voxel = vec3(to_float(x), to_float(y), to_float(z)) - origin;
    float spread = 0.0f;
    for (int i = 0; i < 8; ++i) {
        const vec4 corner = corner_around((voxel + 0.5f) / to_float(CELL_VOXELS), i);
        const vec2 range = kept_range(resources, first_word, to_int(corner.x), to_int(corner.y), to_int(corner.z));
        spread += (range.y - range.x) * corner.w;
    }
    const float scale = max(0.5f * spread, largest_of(abs(gradient)));
    if (!(scale > 0.0f)) return vec3(0.0f, 0.0f, 0.0f);
    // Dithered, so that an even slope does not round the same way everywhere.
    const float dither = dot(voxel, vec3(0.8191725f, 0.6710436f, 0.5497005f));
    return clamp(floor(gradient * (127.0f / scale) + (dither - floor(dither)) * 0.999f), -127.0f, 127.0f);
}

FN vec3 packed_gradient(RESOURCES, int x, int y, int z) {
    return pack_gradient_among(resources, 0, vec3(0.0f, 0.0f, 0.0f), x, y, z);
}
