// Fills the light volume. Each pass says what FRAME.pass_values mean to it, but for the last four: the columns of the
// matrix from cells to the scene. Unless it says otherwise, a pass's y counts the grid's rows, slice after slice.
//
// measure  each cell's mean opacity over its own length, and the mean of that opacity's root, which tell a solid that
//          fills part of a cell from a haze that fills all of it
// shrink   the same for cells 2, 4 and 8 times as long, each level after the one before
// sweep    from first_swept: the light that gets past the volumes, and past the spheres too
// cast     from first_gathered: occlusion and shadow just outside the surfaces
// pack     smooths those into what rays read, in place of the opacities

FN vec3 cell_in_scene(RESOURCES, vec3 place) {
    return xyz(FRAME.pass_values[4]) * place.x + xyz(FRAME.pass_values[5]) * place.y +
           xyz(FRAME.pass_values[6]) * place.z + xyz(FRAME.pass_values[7]);
}

FN vec3 level_cells(RESOURCES, int level) { return xyz(FRAME.light.cells) / to_float(1 << level); }

FN int level_start(RESOURCES, int level) {
    const int count = to_int(FRAME.light.cells.x) * to_int(FRAME.light.cells.y) * to_int(FRAME.light.cells.z);
    return (count - (count >> (3 * level))) / 7 * 8;
}

/// The cell that holds a place, or the nearest.
FN int cell_holding(vec3 cells, vec3 place) {
    const vec3 cell = clamp(place, vec3(0.0f, 0.0f, 0.0f), cells - 1.0f);
    return (to_int(cell.z) * to_int(cells.y) + to_int(cell.y)) * to_int(cells.x) + to_int(cell.x);
}

FN vec3 centre_of_cell(vec3 cells, int x, int y) {
    const int z = y / to_int(cells.y);
    return vec3(to_float(x), to_float(y - z * to_int(cells.y)), to_float(z)) + 0.5f;
}

FN bool is_within(vec3 place, vec3 size) { return largest_of(max(-place, place - size)) <= 0.0f; }

FN vec3 corner_side(int corner) {
    return vec3(to_float(corner & 1), to_float((corner >> 1) & 1), to_float(corner >> 2)) * 2.0f - 1.0f;
}

FN int word_of_shares(vec2 steps) { return to_int(steps.x) | (to_int(steps.y) << 16); }

/// In halvings of the light per scene unit, along `stride` about the point. Negative if nothing shows near it.
FN float extinction_about(RESOURCES, vec3 point, vec3 stride) {
    for (int i = 0; i < FRAME.clip_count; ++i) {
        if (dot(xyz(FRAME.clip[i]), point) > FRAME.clip[i].w) return -1.0f;
    }
    float extinction = -1.0f;
    for (int layer = 0; layer < FRAME.layer_count; ++layer) {
        const vec3 position = voxel_position(resources, layer, point);
        if (LAYER.shell != 0 || !is_within(position, xyz(LAYER.size))) continue;
        choose_table(resources, layer, has_coarse_table(resources, layer));
        const int code = guide_for(resources, layer, position);
        if (code >= GUIDE_EMPTY) continue;
        vec3 across = voxel_direction(resources, layer, stride);
        if (is_paged(resources, layer)) across *= min(SEGMENT_VOXELS / largest_of(abs(across)), 1.0f);
        // The frame has no shading, so neither the heading nor the light is read.
        extinction = max(extinction, 0.0f) +
                     layer_step(resources, layer, code >= GUIDE_SHARP, position, across, across, across).w;
    }
    return extinction;
}

FN void measure_opacity(RESOURCES, int x, int y) {
    const vec3 cells = xyz(FRAME.light.cells);
    const vec3 centre = centre_of_cell(cells, x, y);
    vec2 sum = vec2(0.0f, 0.0f);
    for (int i = 0; i < 8; ++i) {
        const vec3 side = corner_side(i);
        const vec3 point = cell_in_scene(resources, centre + side * 0.25f);
        const vec3 stride = cell_in_scene(resources, centre + side * 0.75f) - point;
        const float extinction = extinction_about(resources, point, stride);
        // Never quite 0 where something may show, which marks the cells that need their light.
        const float opacity = max(1.0f - exp2(-extinction * FRAME.light.scale.w), 1e-12f);
        if (extinction >= 0.0f) sum += vec2(opacity, sqrt(opacity));
    }
    const vec2 steps = floor(sum * (WHOLE_SHARE / 8.0f) + 0.5f);
    const vec2 marked = vec2(steps.x, sum.y > 0.0f ? max(steps.y, 1.0f) : 0.0f);
    set_word(resources, STORE_GRIDS, cell_holding(cells, centre), word_of_shares(marked));
}

/// [0].x is the level to fill.
FN void shrink_opacity(RESOURCES, int x, int y) {
    const int level = to_int(FRAME.pass_values[0].x);
    const vec3 cells = level_cells(resources, level);
    const vec3 centre = centre_of_cell(cells, x, y);
    const vec2 mean = shares_at(resources, level_start(resources, level - 1), cells * 2.0f, centre * 2.0f);
    set_word(resources, STORE_GRIDS, level_start(resources, level) + cell_holding(cells, centre),
             word_of_shares(floor(mean * WHOLE_SHARE + vec2(0.5f, 0.99f))));
}

/// Follows one ray of the light through the grid, a slice at a time. Together the rays visit each cell once.
/// [0] is the step to the next slice, and the share of the light that this direction brings. Ray (x, y) starts at
/// [3] + x [1] + y [2]. [1].w is how many slices there are, and [2].w is 1 for the first direction.
FN void sweep_light(RESOURCES, int x, int y) {
    const vec3 cells = xyz(FRAME.light.cells);
    const vec3 stride = xyz(FRAME.pass_values[0]);
    const vec3 corner = xyz(FRAME.pass_values[3]);
    const vec3 aside = xyz(FRAME.pass_values[1]) * to_float(x) + xyz(FRAME.pass_values[2]) * to_float(y);
    const vec3 start = corner + aside;
    Span slices;
    slices.enter = 0.0f;
    slices.leave = FRAME.pass_values[1].w;
    slices = keep_within(slices, start.x + 1.0f, stride.x, cells.x + 2.0f);
    slices = keep_within(slices, start.y + 1.0f, stride.y, cells.y + 2.0f);
    slices = keep_within(slices, start.z + 1.0f, stride.z, cells.z + 2.0f);
    if (!(slices.enter < slices.leave)) return;

    float blocked_from = FAR_AWAY;
    if (FRAME.sphere_count > 0) {
        const vec3 origin = cell_in_scene(resources, start);
        const vec3 pace = (cell_in_scene(resources, start + stride * 64.0f) - origin) / 64.0f;
        const float slowness = inversesqrt(dot(pace, pace));
        Ray ray;
        ray.direction = pace * slowness;
        const float outside = dot(origin, ray.direction) + 1.1f;
        ray.origin = origin - ray.direction * outside;
        const SphereHit hit = nearest_sphere(resources, ray, FAR_AWAY);
        if (hit.index >= 0) blocked_from = (hit.depth - outside) * slowness;
    }

    const float half_length = 0.5f * sqrt(dot(stride, stride));
    float light = FRAME.pass_values[0].w * WHOLE_SHARE;
    for (float slice = floor(slices.enter); slice < slices.leave; slice += 1.0f) {
        // Rounded before the ray's own whole numbers are added, so that no two rays can come to the same cell.
        const vec3 centre = floor(corner + stride * slice) + aside + 0.5f;
        if (!is_within(centre, cells)) continue;
        const int cell = cell_holding(cells, centre);
        const float opacity = shares_of(word_in(resources, STORE_GRIDS, cell)).x;
        const float passed = opacity > 0.0f ? exp2(half_length * log2(max(1.0f - opacity, 1e-6f))) : 1.0f;
        light *= passed;
        const int swept = FRAME.light.first_swept + cell;
        const int before = FRAME.pass_values[2].w > 0.0f ? 0 : word_in(resources, STORE_GRIDS, swept);
        set_word(resources, STORE_GRIDS, swept,
                 before + word_of_shares(vec2(light, slice < blocked_from ? light : 0.0f)));
        // Numbers that are nearly 0 would stall a processor.
        light = light > 0.5f ? light * passed : 0.0f;
    }
}

/// Towards less opacity, and as long as the change in opacity across the cell.
FN vec3 outward_slope(RESOURCES, vec3 cells, vec3 centre) {
    vec3 slope = vec3(0.0f, 0.0f, 0.0f);
    for (int i = 0; i < 27; ++i) {
        const vec3 side = vec3(to_float(i % 3), to_float(i / 3 % 3), to_float(i / 9)) - 1.0f;
        const vec3 weights = 2.0f - abs(side);
        const float opacity = shares_of(word_in(resources, STORE_GRIDS, cell_holding(cells, centre + side))).x;
        slope -= side * (opacity * weights.x * weights.y * weights.z);
    }
    return slope / 16.0f;
}

/// What gets through a cone, in steps that grow with its width.
FN float open_along(RESOURCES, vec3 start, vec3 direction) {
    const float reach = FRAME.light.bias.w;
    float open = 1.0f;
    float from = 0.5f;
    for (int i = 0; from < reach && open > 0.02f; ++i) {
        const float to = min(from * 1.5f + 0.75f, reach);
        const float middle = 0.5f * (from + to);
        const vec3 place = start + direction * middle;
        if (!is_within(place, xyz(FRAME.light.cells))) break;
        const int level = min(i >> 1, LIGHT_LEVELS - 1);
        const vec2 means = shares_at(resources, level_start(resources, level), level_cells(resources, level),
                                     place / to_float(1 << level));
        if (means.x > 0.0f) {
            const float filled = clamp(means.y * means.y / means.x, means.x, 1.0f);
            const float passed = exp2((to - from) * log2(max(1.0f - means.x / filled, 1e-6f)));
            open *= 1.0f - filled * (1.0f - passed) * (1.0f - middle * middle / (reach * reach));
        }
        from = to;
    }
    return open;
}

/// Over the half of the sky that a surface faces, or over all of it where `outward` is 0.
FN float openness(RESOURCES, vec3 start, vec3 outward) {
    const float all_round = 0.5f * (1.0f - sqrt(dot(outward, outward)));
    vec2 sum = vec2(0.0f, 0.0f);
    for (int i = 0; i < 14; ++i) {
        const float sense = i < 11 ? 1.0f : -1.0f;
        const vec3 axis = vec3(i % 3 == 0 ? sense : 0.0f, i % 3 == 1 ? sense : 0.0f, i % 3 == 2 ? sense : 0.0f);
        const vec3 direction = i < 8 ? corner_side(i) * 0.57735f : axis;
        const float weight = all_round + dot(outward, direction);
        if (weight > 0.0f) sum += vec2(open_along(resources, start, direction), 1.0f) * weight;
    }
    return sum.x / sum.y;
}

/// Leaves ten bits each of openness, light, and the weight to give them; 0 where no ray will look.
FN void cast_light(RESOURCES, int x, int y) {
    const vec3 cells = xyz(FRAME.light.cells);
    const vec3 centre = centre_of_cell(cells, x, y);
    const int cell = cell_holding(cells, centre);
    int word = 0;
    if (shares_at(resources, level_start(resources, 1), cells * 0.5f, centre * 0.5f).y > 0.0f) {
        const float opacity = shares_of(word_in(resources, STORE_GRIDS, cell)).x;
        const vec3 slope = outward_slope(resources, cells, centre);
        const vec3 outward = slope / max(sqrt(dot(slope, slope)), 0.15f);
        // Cells on both sides of a surface take the light of the air next to it, so the grid does not show there.
        const vec3 start = centre + outward * (0.75f + 1.25f * opacity);
        const vec3 nearer_the_light = start + cells_towards_light(resources) * SHADOW_BIAS;
        const float open = FRAME.light.occlusion != 0 ? openness(resources, start, outward) : 1.0f;
        const float light =
            FRAME.light.shadows != 0 ? shares_at(resources, FRAME.light.first_swept, cells, nearer_the_light).y : 1.0f;
        const float clear = 1.0f - opacity;
        word = to_int(open * 1023.0f + 0.5f) | (to_int(light * 1023.0f + 0.5f) << 10) |
               (to_int(clear * clear * 1000.0f + 20.0f) << 20);
    }
    set_word(resources, STORE_GRIDS, FRAME.light.first_gathered + cell, word);
}

FN int gathered_word(RESOURCES, vec3 place) {
    return word_in(resources, STORE_GRIDS, FRAME.light.first_gathered + cell_holding(xyz(FRAME.light.cells), place));
}

FN int smoothed_bytes(RESOURCES, vec3 centre) {
    if (gathered_word(resources, centre) == 0) return 65535;
    vec3 sum = vec3(0.0f, 0.0f, 0.0f);
    for (int i = 0; i < 27; ++i) {
        const vec3 side = vec3(to_float(i % 3), to_float(i / 3 % 3), to_float(i / 9)) - 1.0f;
        const vec3 weights = 3.0f - 2.0f * abs(side);
        const int word = gathered_word(resources, centre + side);
        sum += vec3(to_float(word & 1023), to_float((word >> 10) & 1023), 1023.0f) *
               (to_float(word >> 20) * weights.x * weights.y * weights.z);
    }
    return to_int(sum.x / sum.z * 255.0f + 0.5f) | (to_int(sum.y / sum.z * 255.0f + 0.5f) << 8);
}

FN void pack_light(RESOURCES, int x, int y) {
    const vec3 cells = xyz(FRAME.light.cells);
    const vec3 centre = centre_of_cell(cells, x, y);
    const uint next = to_uint(smoothed_bytes(resources, centre + vec3(1.0f, 0.0f, 0.0f)));
    set_word(resources, STORE_GRIDS, cell_holding(cells, centre),
             smoothed_bytes(resources, centre) | to_signed(next << 16));
}
