// Shadows and ambient occlusion in dvr mode, read from the grid that light_passes.h fills.
//
// The grid follows the axes of layer 0, and the centre of cell i is at i + 0.5. STORE_GRIDS begins with a word for each
// cell: as bytes, how open it is to the sky and how much of the light reaches it, then the same for the next along x.

// With shadows, these shares of the diffuse term come from the camera, so that what lies in shadow keeps its shape,
// and from the light.
#define FILL_SHARE 0.3f
#define KEY_SHARE 0.95f

FN bool is_lit(RESOURCES) {
    return PROGRAM == PROGRAM_LIT || PROGRAM == PROGRAM_LIT_CACHED ||
           (PROGRAM == PROGRAM_FULL && FRAME.light.cells.x > 0.0f);
}

FN vec3 light_place(RESOURCES, vec3 voxel) { return voxel * xyz(FRAME.light.scale) + xyz(FRAME.light.bias); }

/// The first of the eight cells around a place, and the weights of the others.
STRUCT(CellBlock) {
    vec3 fraction;
    int first;
    int row;
    int slice;
};

FN CellBlock block_around(vec3 cells, vec3 place) {
    const vec3 within = clamp(place - 0.5f, vec3(0.0f, 0.0f, 0.0f), cells - 1.001f);
    const vec3 low = floor(within);
    CellBlock block;
    block.fraction = within - low;
    block.row = to_int(cells.x);
    block.slice = block.row * to_int(cells.y);
    block.first = to_int(low.z) * block.slice + to_int(low.y) * block.row + to_int(low.x);
    return block;
}

FN vec2 between_pairs(vec2 first, vec2 second, float fraction) { return first + (second - first) * fraction; }

/// Adding this exponent turns a byte into 2^23 more than itself, more quickly than a conversion would.
FN float byte_above_shift(int word, int byte) { return bits_float(((word >> (8 * byte)) & 255) | 0x4B000000); }

FN vec2 light_along_row(RESOURCES, int cell, float fraction) {
    const int word = word_in(resources, STORE_GRIDS, cell);
    const vec2 first = vec2(byte_above_shift(word, 0), byte_above_shift(word, 1));
    const vec2 second = vec2(byte_above_shift(word, 2), byte_above_shift(word, 3));
    return (first - 8388608.0f) + (second - first) * fraction;
}

/// What is left of the ambient and of the direct light, at a position in the voxel space of layer 0.
FN vec2 light_at(RESOURCES, vec3 voxel) {
    const CellBlock block = block_around(xyz(FRAME.light.cells), light_place(resources, voxel));
    const vec3 f = block.fraction;
    const int above = block.first + block.slice;
    return between_pairs(between_pairs(light_along_row(resources, block.first, f.x),
                                       light_along_row(resources, block.first + block.row, f.x), f.y),
                         between_pairs(light_along_row(resources, above, f.x),
                                       light_along_row(resources, above + block.row, f.x), f.y),
                         f.z) *
           (1.0f / 255.0f);
}

/// A colour's two parts: what occlusion dims, and what shadows do.
STRUCT(Shade) {
    vec3 ambient;
    vec3 direct;
};

/// Where nothing is in the way they add up to the colour.
FN Shade flat_shade(RESOURCES, int layer, vec3 colour) {
    const float share = FRAME.light.shadows != 0 ? LAYER.diffuse / max(LAYER.ambient + LAYER.diffuse, 1e-20f) : 0.0f;
    Shade shade;
    shade.direct = colour * share;
    shade.ambient = colour - shade.direct;
    return shade;
}

/// `towards` is the light's direction as a heading, and `cosine` that of its angle with the ray.
FN Shade surface_shade(RESOURCES, int layer, vec3 colour, vec3 gradient, vec3 heading, vec3 towards, float cosine) {
    const float k = facing(resources, layer, gradient, heading);
    Shade shade;
    if (FRAME.light.shadows == 0) {
        shade.ambient = shaded(resources, layer, colour, k);
        shade.direct = vec3(0.0f, 0.0f, 0.0f);
        return shade;
    }
    // The normal is the one on the camera's side. Beside a gap there is none, and k stands in.
    const float squared = squared_length(resources, layer, gradient);
    const float along = dot(gradient, towards) * inversesqrt(squared);
    const float lit = squared > LAYER.flat_gradient ? (dot(gradient, heading) > 0.0f ? -along : along) : k;
    const float mirrored = clamp(2.0f * lit * k + cosine, 1e-20f, 1.0f);
    const float highlight = lit > 0.0f ? exp2(LAYER.shininess * log2(mirrored)) : 0.0f;
    shade.ambient = colour * (LAYER.ambient + LAYER.diffuse * FILL_SHARE * k);
    shade.direct = colour * (LAYER.diffuse * KEY_SHARE * max(lit, 0.0f)) + LAYER.specular * highlight;
    return shade;
}

// The passes keep two shares in a word, in steps of one over this.
#define WHOLE_SHARE 32767.0f

// Light is looked up this many cells nearer to its source, so that a surface does not shadow itself.
#define SHADOW_BIAS 1.5f

FN vec2 shares_of(int word) { return vec2(to_float(word & 32767), to_float(word >> 16)) * (1.0f / WHOLE_SHARE); }

FN vec2 shares_along_row(RESOURCES, int word, float fraction) {
    return between_pairs(shares_of(word_in(resources, STORE_GRIDS, word)),
                         shares_of(word_in(resources, STORE_GRIDS, word + 1)), fraction);
}

/// Trilinear, in the grid that starts at word `first`.
FN vec2 shares_at(RESOURCES, int first, vec3 cells, vec3 place) {
    const CellBlock block = block_around(cells, place);
    const vec3 f = block.fraction;
    const int below = first + block.first;
    const int above = below + block.slice;
    return between_pairs(between_pairs(shares_along_row(resources, below, f.x),
                                       shares_along_row(resources, below + block.row, f.x), f.y),
                         between_pairs(shares_along_row(resources, above, f.x),
                                       shares_along_row(resources, above + block.row, f.x), f.y),
                         f.z);
}

/// The light's direction among the cells, of length 1.
FN vec3 cells_towards_light(RESOURCES) {
    const vec3 towards = xyz(FRAME.light.voxel_towards) * xyz(FRAME.light.scale);
    return towards * inversesqrt(dot(towards, towards));
}

/// The share of the light that the volumes let through to any point in the scene.
FN float light_past_volumes(RESOURCES, vec3 point) {
    if (FRAME.light.shadows == 0) return 1.0f;
    const vec3 cells = xyz(FRAME.light.cells);
    const vec3 start = light_place(resources, voxel_position(resources, 0, point));
    const vec3 towards = cells_towards_light(resources);
    Span span;
    span.enter = 0.0f;
    span.leave = FAR_AWAY;
    span = keep_within(span, start.x, towards.x, cells.x);
    span = keep_within(span, start.y, towards.y, cells.y);
    span = keep_within(span, start.z, towards.z, cells.z);
    if (!(span.enter < span.leave)) return 1.0f;
    return shares_at(resources, FRAME.light.first_swept, cells, start + towards * span.enter).x;
}
