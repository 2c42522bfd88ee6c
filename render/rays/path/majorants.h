// Builds layer 0's grid of majorants: see layout.h.
//
// For new voxels:  measure_cell
// On an edit:      bound_cell, then try_reach for longer and longer reaches
//
// A pass's x counts along a row of cells, and its y through the rows of all slices. pass_values[0] holds the pages of
// its source and target.

FN int first_word(float page) { return to_int(page) * GRID_PAGE; }

FN float grid_number(RESOURCES, int word) { return bits_float(word_in(resources, STORE_GRIDS, word)); }

FN float share_in(int cell) { return bits_float(cell >> MAJORANT_SHIFT << MAJORANT_SHIFT); }
FN int reach_in(int cell) { return cell & ((1 << REACH_BITS) - 1); }
FN int cell_word(int bound, int tried, int reach) { return bound << MAJORANT_SHIFT | tried << REACH_BITS | reach; }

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

/// The greatest extinction in the tables for values from `least` to `greatest`. It reads a table of maxima that is
/// `entries` wide: its row k has the greatest extinction in the 2^k entries from each one on.
FN float greatest_extinction(RESOURCES, int layer, int table, float entries, float least, float greatest) {
    const bool labels = LAYER.kind == KIND_LABELS;
    if (least > greatest || (!labels && (greatest <= LAYER.visible_low || least >= LAYER.visible_high))) return 0.0f;
    const float low = labels ? rank_of(resources, layer, least) : least * LAYER.entry_scale + LAYER.entry_bias - 0.5f;
    const float high =
        labels ? rank_of(resources, layer, greatest) : greatest * LAYER.entry_scale + LAYER.entry_bias + 0.5f;
    const int from = to_int(clamp(low, 0.0f, entries - 1.0f));
    const int count = to_int(clamp(high, 0.0f, entries - 1.0f)) - from + 1;
    const int level = (float_bits(to_float(count)) >> 23) - 127;
    const int word = table + level * to_int(entries) + from;
    return max(grid_number(resources, word), grid_number(resources, word + count - (1 << level)));
}

/// The extra covers the rounding of the transfer texture to half floats.
FN float share_of_top(RESOURCES, int layer, float extinction) {
    return clamp(extinction * 1.002f * (LAYER.depth_scale / LAYER.top_majorant), 1e-6f, 1.0f);
}

/// pass_values[1] holds the page of the table of maxima, and its width.
FN void bound_cell(RESOURCES, int x, int row) {
    const int layer = 0;
    const int cell = row * LAYER.majorant_row + x;
    const int range = first_word(FRAME.pass_values[0].x) + 2 * cell;
    const float most = greatest_extinction(resources, layer, first_word(FRAME.pass_values[1].x), FRAME.pass_values[1].y,
                                           grid_number(resources, range), grid_number(resources, range + 1));
    const float share = share_of_top(resources, layer, most);
    const int bound = most > 0.0f ? ((float_bits(share) - 1) >> MAJORANT_SHIFT) + 1 : 0;
    set_word(resources, STORE_GRIDS, first_word(FRAME.pass_values[0].y) + cell, cell_word(bound, bound, 0));
}

/// The work of flying one cell's length, in strides. `proposals` is that of the proposals at a share of 1.
FN float work_in(int cell, float proposals) {
    return 1.0f / (to_float(reach_in(cell)) + 0.5f) + share_in(cell) * proposals;
}

/// pass_values[1] holds the reach, how much longer it is than the one before, and `proposals`. The boxes around eight
/// cells cover the new box if it is at most twice as large; the first takes all 27.
FN void try_reach(RESOURCES, int x, int row) {
    const int layer = 0;
    const int source = first_word(FRAME.pass_values[0].x);
    const int reach = to_int(FRAME.pass_values[1].x);
    const int growth = to_int(FRAME.pass_values[1].y);
    const int leap = reach == 1 ? 1 : 2 * growth;
    const int rows = LAYER.majorant_slice / LAYER.majorant_row;
    int bound = 0;
    for (int k = -growth; k <= growth; k += leap) {
        const int slice = source + clamp(row / rows + k, 0, FRAME.height / rows - 1) * LAYER.majorant_slice;
        for (int j = -growth; j <= growth; j += leap) {
            const int start = slice + clamp(row % rows + j, 0, rows - 1) * LAYER.majorant_row;
            for (int i = -growth; i <= growth; i += leap) {
                const int other = word_in(resources, STORE_GRIDS, start + clamp(x + i, 0, LAYER.majorant_row - 1));
                bound = max(bound, (other & ((1 << MAJORANT_SHIFT) - 1)) >> REACH_BITS);
            }
        }
    }
    const int cell = row * LAYER.majorant_row + x;
    const int before = word_in(resources, STORE_GRIDS, source + cell);
    const int kept = cell_word(before >> MAJORANT_SHIFT, bound, reach_in(before));
    const int longer = cell_word(bound, bound, reach);
    const float proposals = FRAME.pass_values[1].z;
    set_word(resources, STORE_GRIDS, first_word(FRAME.pass_values[0].y) + cell,
             work_in(longer, proposals) < work_in(kept, proposals) ? longer : kept);
}
