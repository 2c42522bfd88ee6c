// The kernels that build a volume's grids, as render/rays/guide.h describes.

FN void store_range(__global uchar* out, int float_ranges, int cell, vec2 range) {
    if (float_ranges) {
        ((__global float2*)out)[cell] = range;
    } else {
        ((__global ushort2*)out)[cell] = convert_ushort2(range * 65535.0f + 0.5f);
    }
}

__kernel void measure_cells(PASS_PARAMETERS, __global uchar* out) {
    BEGIN_CELL_PASS;
    store_range(out, float_ranges, cell_index(resources, x, y, z), cell_range(resources, x, y, z));
}

__kernel void widen_ranges(PASS_PARAMETERS, __global uchar* out) {
    BEGIN_CELL_PASS;
    store_range(out, float_ranges, cell_index(resources, x, y, z), widened_range(resources, x, y, z));
}

__kernel void classify_cells(PASS_PARAMETERS, __global uchar* out) {
    BEGIN_CELL_PASS;
    const int cell = cell_index(resources, x, y, z);
    out[cell] = classify_cell(resources, cell);
}

__kernel void spread_distances(PASS_PARAMETERS, __global uchar* out, int axis) {
    BEGIN_CELL_PASS;
    out[cell_index(resources, x, y, z)] = spread_distance(resources, x, y, z, axis);
}
