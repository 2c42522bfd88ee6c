// Layers in bricks. The rest of the ray code stays in the layer's voxel space: it turns to the page of a place, and
// may then read up to five voxels around that place. docs/large-data.md gives the method.
//
// A page table is a grid of entries. One of 0 or more is the number of a record. Any other is minus (64 times the first
// word of a smaller grid, plus two bits for each axis that say how often that grid halves the entry's box).
// A record is (scale, guide), (offset, 1 for a stand-in) and (where the brick's first cell lies in the pool, 0): see
// Page. Its guide is the bits of an int.

FN bool is_paged(RESOURCES, int layer) { return BRICKED && (HAS_ONE_LAYER(PROGRAM) || LAYER.first_page != 0); }

FN int open_pages(RESOURCES) { return !BRICKED ? 0 : (HAS_ONE_LAYER(PROGRAM) ? 1 : FRAME.layer_count); }

/// Comes before all else in a pixel, a pass or a path.
FN void close_pages(RESOURCES) {
    for (int layer = 0; layer < open_pages(resources); ++layer) {
        PAGE.low = vec3(FAR_AWAY, FAR_AWAY, FAR_AWAY);
        PAGE.high = PAGE.low;
        PAGE.scale = vec3(1.0f, 1.0f, 1.0f);
        PAGE.offset = vec3(0.0f, 0.0f, 0.0f);
        PAGE.brick_offset = PAGE.offset;
        PAGE.guide = PAGE_CLEAR;
        PAGE.missed = 0;
        PAGE.coarse = 0;
    }
}

/// Some passes have a second table, of coarse bricks. The word before the first table says where it starts.
FN bool has_coarse_table(RESOURCES, int layer) { return (LAYER.page_shifts >> 15) != 0; }

FN void choose_table(RESOURCES, int layer, bool coarse) {
    if (!is_paged(resources, layer) || coarse == (PAGE.coarse != 0)) return;
    PAGE.coarse = coarse ? 1 : 0;
    PAGE.low.x = FAR_AWAY;
}

FN bool is_on_page(RESOURCES, int layer, vec3 p) {
    return p.x >= PAGE.low.x && p.y >= PAGE.low.y && p.z >= PAGE.low.z && p.x < PAGE.high.x && p.y < PAGE.high.y &&
           p.z < PAGE.high.z;
}

/// Returns the page's record.
FN int look_up_page(RESOURCES, int layer, vec3 position) {
    const vec3 last = xyz(LAYER.size) - 1.0f;
    const vec3 voxel = clamp(position, vec3(0.0f, 0.0f, 0.0f), last);
    const int x = to_int(voxel.x);
    const int y = to_int(voxel.y);
    const int z = to_int(voxel.z);
    const bool coarse = PROGRAM >= FIRST_PASS && PAGE.coarse != 0;
    const int table = coarse ? word_in(resources, STORE_PAGES, LAYER.first_page - 1) : LAYER.first_page;
    const int shifts = coarse ? LAYER.page_shifts >> 15 : LAYER.page_shifts;
    int shift_x = shifts & 31;
    int shift_y = (shifts >> 5) & 31;
    int shift_z = (shifts >> 10) & 31;
    const int row = (z >> shift_z) * ((to_int(last.y) >> shift_y) + 1) + (y >> shift_y);
    int entry = word_in(resources, STORE_PAGES, table + row * ((to_int(last.x) >> shift_x) + 1) + (x >> shift_x));
    while (entry < 0) {
        const int bits_x = -entry & 3;
        const int bits_y = (-entry >> 2) & 3;
        const int bits_z = (-entry >> 4) & 3;
        shift_x -= bits_x;
        shift_y -= bits_y;
        shift_z -= bits_z;
        const int inner_row = ((z >> shift_z) & ((1 << bits_z) - 1)) << bits_y | ((y >> shift_y) & ((1 << bits_y) - 1));
        entry = word_in(resources, STORE_PAGES,
                        (-entry >> 6) + (inner_row << bits_x | ((x >> shift_x) & ((1 << bits_x) - 1))));
    }
    const int record = FRAME.first_record + entry * PAGE_VECTORS;
    const vec4 scale = vector_in(resources, STORE_PAGES, record);
    PAGE.low =
        vec3(to_float(x >> shift_x << shift_x), to_float(y >> shift_y << shift_y), to_float(z >> shift_z << shift_z));
    PAGE.high = PAGE.low + vec3(to_float(1 << shift_x), to_float(1 << shift_y), to_float(1 << shift_z));
    PAGE.scale = xyz(scale);
    PAGE.guide = float_bits(scale.w);
    PAGE.offset = xyz(vector_in(resources, STORE_PAGES, record + 1));
    PAGE.brick_offset = PAGE.offset - xyz(vector_in(resources, STORE_PAGES, record + 2));
    return entry;
}

/// Most rays find the mark made, and reading it costs far less than writing it.
FN void ask_for_page(RESOURCES, int layer, int record) {
    if (PROGRAM == PROGRAM_PATH || PROGRAM == PROGRAM_PATH_GENERAL) {
        PAGE.missed |= word_in(resources, STORE_PAGES, 4 * (FRAME.first_record + record * PAGE_VECTORS) + 7);
    }
    const int mark = FRAME.first_mark + record;
    if (word_in(resources, STORE_PAGES, mark) == 0) set_word(resources, STORE_PAGES, mark, 1);
}

/// For reading at a place whatever the transfer function shows there.
FN void turn_to(RESOURCES, int layer, vec3 position) {
    if (!is_paged(resources, layer) || (PAGE.guide != PAGE_CLEAR && is_on_page(resources, layer, position))) return;
    ask_for_page(resources, layer, look_up_page(resources, layer, position));
}

/// How many paces from a place on the page still end on it.
FN int paces_on_page(RESOURCES, int layer, vec3 position, vec3 pace) {
    const vec3 room = vec3(pace.x > 0.0f ? PAGE.high.x - position.x : position.x - PAGE.low.x,
                           pace.y > 0.0f ? PAGE.high.y - position.y : position.y - PAGE.low.y,
                           pace.z > 0.0f ? PAGE.high.z - position.z : position.z - PAGE.low.z);
    const vec3 paces = room / (abs(pace) + 1e-10f);
    return to_int(max(min(min(paces.x, paces.y), paces.z), 0.0f));
}

#ifndef READS_PAGES_QUICKLY  // A prelude may have its own.
FN int byte_in_pages(RESOURCES, int first_word, int index) {
    return (word_in(resources, STORE_PAGES, first_word + (index >> 2)) >> (8 * (index & 3))) & 255;
}

/// The cell that holds a place along one axis, for a place of 0 or more.
FN int cell_along(float place) { return to_int(place * (1.0f / to_float(CELL_VOXELS))); }
#endif

FN vec2 range_in_pages(RESOURCES, int first_word, int cell) {
    const int word = first_word + 2 * cell;
    return vec2(bits_float(word_in(resources, STORE_PAGES, word)),
                bits_float(word_in(resources, STORE_PAGES, word + 1)));
}

/// The cell of the page's brick.
FN int cell_on_page(RESOURCES, int layer, vec3 position) {
    const vec3 last =
        vec3(to_float(LAYER.cells_x), to_float(LAYER.cells_y), to_float(LAYER.cells_z)) * to_float(CELL_VOXELS) - 1.0f;
    const vec3 place = abs(position * PAGE.scale + PAGE.brick_offset);
    const int row = cell_along(min(place.z, last.z)) * LAYER.cells_y + cell_along(min(place.y, last.y));
    return row * LAYER.cells_x + cell_along(min(place.x, last.x));
}

/// Turns to a segment's midpoint, and gives its byte of the guide.
FN int guide_for(RESOURCES, int layer, vec3 position) {
    if (!is_paged(resources, layer)) return guide_at(resources, layer, position);
    if (!is_on_page(resources, layer, position)) {
        const int record = look_up_page(resources, layer, position);
        if (PAGE.guide != PAGE_CLEAR) ask_for_page(resources, layer, record);
    }
    if (PAGE.guide < 0) return PAGE.guide == PAGE_CLEAR ? GUIDE_EMPTY : PAGE_EVEN - PAGE.guide;
    return byte_in_pages(resources, PAGE.guide, cell_on_page(resources, layer, position));
}

/// Likewise in the modes that have empty space, for segments that are `pace` apart. A brick's guide knows nothing of
/// the next, so no skip leaves the page.
FN int guide_along(RESOURCES, int layer, vec3 position, vec3 pace) {
    if (!is_paged(resources, layer)) return guide_near(resources, layer, position);
    const int code = guide_for(resources, layer, position);
    if (code < GUIDE_EMPTY) return code;
    if (FRAME.skip_empty_space == 0) return 0;
    const int to_the_edge = GUIDE_EMPTY + 1 + paces_on_page(resources, layer, position, pace);
    return PAGE.guide < 0 ? to_the_edge : min(code, to_the_edge);
}

FN vec3 in_texture(RESOURCES, int layer, vec3 position) {
    return BRICKED ? position * PAGE.scale + PAGE.offset : position;
}

FN float voxel_value(RESOURCES, int layer, vec3 position) {
    return value_at(resources, layer, in_texture(resources, layer, position));
}

FN vec3 voxel_colour(RESOURCES, int layer, vec3 position) {
    return colour_at(resources, layer, in_texture(resources, layer, position));
}

/// One voxel, unfiltered and within the volume.
FN float whole_voxel(RESOURCES, int layer, int x, int y, int z) {
    if (!BRICKED) return texel_at(resources, layer, x, y, z);
    const vec3 texel = in_texture(resources, layer, vec3(to_float(x), to_float(y), to_float(z)) + 0.5f);
    return texel_at(resources, layer, to_int(texel.x), to_int(texel.y), to_int(texel.z));
}

/// The least and the greatest value that a segment can read, once the page is that of its midpoint.
FN vec2 range_on_page(RESOURCES, int layer, vec3 position) {
    if (PAGE.guide < 0) {
        const float value = voxel_value(resources, layer, position);
        return isnan(value) ? vec2(-FAR_AWAY, -FAR_AWAY) : vec2(value, value);
    }
    const int cells = LAYER.cells_x * LAYER.cells_y * LAYER.cells_z;
    return range_in_pages(resources, PAGE.guide - 2 * cells, cell_on_page(resources, layer, position));
}
