// What the kernels of guide.cl and gradients.cl share: one work-item for each cell or voxel of layer 0.

#define PASS_PARAMETERS FRAME_POINTER frame, VOLUME_PARAMETERS, __global const uchar *ranges, int float_ranges

#define BEGIN_PASS(size_x, size_y, size_z)                       \
    const int x = get_global_id(0);                              \
    const int y = get_global_id(1);                              \
    const int z = get_global_id(2);                              \
    if (x >= (size_x) || y >= (size_y) || z >= (size_z)) return; \
    Bindings own;                                                \
    own.ranges = ranges;                                         \
    own.float_ranges = float_ranges;                             \
    Bindings* bindings = &own

#define BEGIN_CELL_PASS BEGIN_PASS(FRAME.layers[0].cells_x, FRAME.layers[0].cells_y, FRAME.layers[0].cells_z)
