// The self-test's kernels. The host defines IMAGES.

__kernel void increment(__global uint* words, uint first, uint pitch, uint width, uint height, uint amount) {
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    if (x < width && y < height) words[first + y * pitch + x] += amount;
}

#if IMAGES
#define MATRIX __read_only image2d_t
__constant sampler_t unfiltered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define ENTRY(matrix, row, column) read_imagef(matrix, unfiltered, (int2)(column, row)).x
#else
#define MATRIX __global const float*
#define ENTRY(matrix, row, column) matrix[(row) * side + (column)]
#endif

__kernel void matmul(MATRIX left, MATRIX right, int side, __global float* product, int pitch) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= side || row >= side) return;
    float sum = 0.0f;
    for (int i = 0; i < side; ++i) sum += ENTRY(left, row, i) * ENTRY(right, i, column);
    product[row * pitch + column] = sum;
}
