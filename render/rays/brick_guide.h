// The guide of some of layer 0's bricks: the passes of guide.h, with a row for each brick and an x for each four cells.
//
// From FRAME.first_mark on, STORE_PAGES lists the first word of each brick's block. A block holds the cells' ranges as
// pairs of floats, then the guide, then as many bytes that the passes alternate with.
// pass_values[0] is the axis to spread along, or -1 to classify; and 1 if the result goes to those spare bytes.

FN void build_brick_guide(RESOURCES, int x, int y) {
    const int layer = 0;
    const int axis = to_int(FRAME.pass_values[0].x);
    const int to_spare = to_int(FRAME.pass_values[0].y);
    const int cells = LAYER.cells_x * LAYER.cells_y * LAYER.cells_z;
    const int block = word_in(resources, STORE_PAGES, FRAME.first_mark + y);
    const int from = block + 2 * cells + (1 - to_spare) * (cells >> 2);
    int word = 0;
    for (int i = 0; i < 4; ++i) {
        const int cell = 4 * x + i;
        int code = 0;
        if (axis < 0) {
            code = classify_range(resources, range_in_pages(resources, block, cell));
        } else {
            const int row = cell / LAYER.cells_x;
            code = spread_among(resources, from, cell - row * LAYER.cells_x, row % LAYER.cells_y, row / LAYER.cells_y,
                                axis);
        }
        word |= to_signed(to_uint(code) << (8 * i));
    }
    set_word(resources, STORE_PAGES, block + 2 * cells + to_spare * (cells >> 2) + x, word);
}
