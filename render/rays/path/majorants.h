// Builds layer 0's grid of majorants: see layout.h.
//
// For new voxels:  measure_cell
// On an edit:      bound_cells, then spread_emptiness along x, y and z
//
// A pass's x counts along a row of cells, or of words of four cells, and its y through the rows of all slices.
// pass_values[0] holds the pages of its source and target; pass_values[1] the page of the maxima, how many entries
// they have, and the axis. Row k of the maxima holds the greatest extinction in the 2^k entries from each one on.

FN int first_word(float page) { return to_int(page) * GRID_PAGE; }

FN int grid_byte(RESOURCES, int first, int cell) {
    return (word_in(resources, STORE_GRIDS, first + (cell >> 2)) >> (8 * (cell & 3))) & 255;
}

FN float grid_number(RESOURCES, int word) { return bits_float(word_in(resources, STORE_GRIDS, word)); }

FN int with_byte(int word, int place, int code) { return word | to_signed(to_uint(code) << to_uint(8 * place)); }

/// Stores the least and greatest of the voxels that values in the cell are filtered from. NaN is clear, so left out.
FN void measure_cell(RESOURCES, int x, int row) {
    const int layer = 0;
    const int rows = LAYER.majorant_slice / LAYER.majorant_row;
    const int apron = LAYER.cubic != 0 ? 1 : 0;
    vec2 range = vec2(FAR_AWAY, -FAR_AWAY);
    for (int k = -apron; k <= MAJORANT_VOXELS + apron; ++k) {
        for (int j = -apron; j <= MAJORANT_VOXELS + apron; ++j) {
            for (int i = -apron; i <= MAJORANT_VOXELS + apron; ++i) {
                const float value = clamped_texel(resources, x * MAJORANT_VOXELS - i, row % rows * MAJORANT_VOXELS - j,
                                                  row / rows * MAJORANT_VOXELS - k);
                if (!isnan(value)) range = vec2(min(range.x, value), max(range.y, value));
            }
        }
    }
    const int word = first_word(FRAME.pass_values[0].y) + 2 * (row * LAYER.majorant_row + x);
    set_word(resources, STORE_GRIDS, word, float_bits(range.x));
    set_word(resources, STORE_GRIDS, word + 1, float_bits(range.y));
}

/// The greatest extinction in the tables for values from `least` to `greatest`.
FN float greatest_extinction(RESOURCES, float least, float greatest) {
    const int layer = 0;
    const bool labels = LAYER.kind == KIND_LABELS;
    if (least > greatest || (!labels && (greatest <= LAYER.visible_low || least >= LAYER.visible_high))) return 0.0f;
    const float entries = FRAME.pass_values[1].y;
    const float low = labels ? rank_of(resources, layer, least) : least * LAYER.entry_scale + LAYER.entry_bias - 0.5f;
    const float high =
        labels ? rank_of(resources, layer, greatest) : greatest * LAYER.entry_scale + LAYER.entry_bias + 0.5f;
    const int from = to_int(clamp(low, 0.0f, entries - 1.0f));
    const int count = to_int(clamp(high, 0.0f, entries - 1.0f)) - from + 1;
    const int level = (float_bits(to_float(count)) >> 23) - 127;
    const int word = first_word(FRAME.pass_values[1].x) + level * to_int(entries) + from;
    return max(grid_number(resources, word), grid_number(resources, word + count - (1 << level)));
}

FN void bound_cells(RESOURCES, int x, int row) {
    const int layer = 0;
    const int word = row * (LAYER.majorant_row >> 2) + x;
    int codes = 0;
    for (int i = 0; i < 4; ++i) {
        const int range = first_word(FRAME.pass_values[0].x) + 2 * (4 * word + i);
        const float most =
            greatest_extinction(resources, grid_number(resources, range), grid_number(resources, range + 1));
        // The extra covers the rounding of the transfer texture to half floats.
        const float share = most * 1.002f * (LAYER.depth_scale / LAYER.top_majorant);
        const float below = clamp(-MAJORANTS_PER_OCTAVE * log2(max(share, 1e-10f)), 0.0f, MAJORANT_EMPTY - 1.0f);
        codes = with_byte(codes, i, most > 0.0f ? to_int(below) : MAJORANT_EMPTY + MAJORANT_REACH);
    }
    set_word(resources, STORE_GRIDS, first_word(FRAME.pass_values[0].y) + word, codes);
}

/// One axis of the distance, by the largest axis, from an empty cell to the nearest that is not.
FN void spread_emptiness(RESOURCES, int x, int row) {
    const int layer = 0;
    const int source = first_word(FRAME.pass_values[0].x);
    const int axis = to_int(FRAME.pass_values[1].z);
    const int rows = LAYER.majorant_slice / LAYER.majorant_row;
    const int count = axis == 0 ? LAYER.majorant_row : (axis == 1 ? rows : FRAME.height / rows);
    const int pitch = axis == 0 ? 1 : (axis == 1 ? LAYER.majorant_row : LAYER.majorant_slice);
    const int word = row * (LAYER.majorant_row >> 2) + x;
    int codes = 0;
    for (int i = 0; i < 4; ++i) {
        const int cell = 4 * word + i;
        const int place = axis == 0 ? 4 * x + i : (axis == 1 ? row % rows : row / rows);
        int code = grid_byte(resources, source, cell);
        for (int apart = 1; MAJORANT_EMPTY + apart <= code; ++apart) {
            const int behind = grid_byte(resources, source, cell - min(apart, place) * pitch);
            const int ahead = grid_byte(resources, source, cell + min(apart, count - 1 - place) * pitch);
            code = min(code, max(min(behind, ahead), MAJORANT_EMPTY + apart - 1));
        }
        codes = with_byte(codes, i, code);
    }
    set_word(resources, STORE_GRIDS, first_word(FRAME.pass_values[0].y) + word, codes);
}
