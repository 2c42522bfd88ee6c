// Layers in bricks. The rest of the ray code stays in the layer's voxel space: it turns to the page of a place, and
// may then read up to five voxels around that place. docs/large-data.md gives the method.
//
// A page table is a grid of entries. One of 0 or more is the number of a record. Any other is minus (64 times the first
// word of a smaller grid, plus two bits for each axis that say how often that grid halves the entry's box).
// A record is (scale, guide), (offset, 0) and (corner, 0), as in Page; its guide is the bits of an int.

FN bool is_paged(RESOURCES, int layer) { return BRICKED && (PROGRAM < PROGRAM_GENERAL || LAYER.first_page != 0); }

/// Comes before all else in a pixel or a pass.
FN void close_pages(RESOURCES) {
    const int count = !BRICKED ? 0 : (PROGRAM < PROGRAM_GENERAL ? 1 : FRAME.layer_count);
    for (int layer = 0; layer < count; ++layer) {
        PAGE.low = vec3(FAR_AWAY, FAR_AWAY, FAR_AWAY);
        PAGE.high = PAGE.low;
        PAGE.scale = vec3(1.0f, 1.0f, 1.0f);
        PAGE.offset = vec3(0.0f, 0.0f, 0.0f);
        PAGE.corner = PAGE.offset;
        PAGE.guide = PAGE_CLEAR;
    }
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
    int shift_x = LAYER.page_shifts & 31;
    int shift_y = (LAYER.page_shifts >> 5) & 31;
    int shift_z = LAYER.page_shifts >> 10;
    const int row = (z >> shift_z) * ((to_int(last.y) >> shift_y) + 1) + (y >> shift_y);
    int entry =
        word_in(resources, STORE_PAGES, LAYER.first_page + row * ((to_int(last.x) >> shift_x) + 1) + (x >> shift_x));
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
    PAGE.corner = xyz(vector_in(resources, STORE_PAGES, record + 2));
    return entry;
}

/// Most rays find the mark made, and reading it costs far less than writing it.
FN void ask_for_page(RESOURCES, int record) {
    const int mark = FRAME.first_mark + record;
    if (word_in(resources, STORE_PAGES, mark) == 0) set_word(resources, STORE_PAGES, mark, 1);
}

/// For reading at a place whatever the transfer function shows there.
FN void turn_to(RESOURCES, int layer, vec3 position) {
    if (!is_paged(resources, layer) || (PAGE.guide != PAGE_CLEAR && is_on_page(resources, layer, position))) return;
    ask_for_page(resources, look_up_page(resources, layer, position));
}

/// How many paces from a place on the page still end on it.
FN int paces_on_page(RESOURCES, int layer, vec3 position, vec3 pace) {
    const vec3 room = vec3(pace.x > 0.0f ? PAGE.high.x - position.x : position.x - PAGE.low.x,
                           pace.y > 0.0f ? PAGE.high.y - position.y : position.y - PAGE.low.y,
                           pace.z > 0.0f ? PAGE.high.z - position.z : position.z - PAGE.low.z);
    const vec3 paces = room / (abs(pace) + 1e-10f);
    return to_int(max(min(min(paces.x, paces.y), paces.z), 0.0f));
}

FN int byte_in_pages(RESOURCES, int first_word, int index) {
    return (word_in(resources, STORE_PAGES, first_word + (index >> 2)) >> (8 * (index & 3))) & 255;
}

/// Turns to a segment's midpoint, and gives its byte of the guide.
FN int guide_for(RESOURCES, int layer, vec3 position) {
    if (!is_paged(resources, layer)) return guide_at(resources, layer, position);
    if (!is_on_page(resources, layer, position)) {
        const int record = look_up_page(resources, layer, position);
        if (PAGE.guide != PAGE_CLEAR) ask_for_page(resources, record);
    }
    if (PAGE.guide < 0) return PAGE.guide == PAGE_CLEAR ? GUIDE_EMPTY : PAGE_EVEN - PAGE.guide;
    const vec3 cell = (position * PAGE.scale + PAGE.offset - PAGE.corner) * (1.0f / to_float(CELL_VOXELS));
    const int row =
        clamp(to_int(cell.z), 0, LAYER.cells_z - 1) * LAYER.cells_y + clamp(to_int(cell.y), 0, LAYER.cells_y - 1);
    return byte_in_pages(resources, PAGE.guide, row * LAYER.cells_x + clamp(to_int(cell.x), 0, LAYER.cells_x - 1));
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
