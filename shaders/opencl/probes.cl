// The self-test's kernels. The host defines IMAGES.

__kernel void increment(__global uint* words, uint first, uint pitch, uint width, uint height, uint amount) {
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    if (x < width && y < height) words[first + y * pitch + x] += amount;
}

// A texel holds four entries of a row. Rows are padded with zeros to whole texels.
#if IMAGES
#define MATRIX __read_only image2d_t
__constant sampler_t unfiltered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define TEXEL(matrix, x, y) read_imagef(matrix, unfiltered, (int2)(x, y))
#else
#define MATRIX __global const float4*
#define TEXEL(matrix, x, y) matrix[(y) * texels + (x)]
#endif

/// The matrices have 4 * `texels` rows and columns. Each work-item computes 4x4 entries.
__kernel void matmul(MATRIX left, MATRIX right, int texels, __global float4* product, int pitch) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= texels || y >= texels) return;
    float4 sums[4] = {(float4)(0.0f), (float4)(0.0f), (float4)(0.0f), (float4)(0.0f)};
    for (int i = 0; i < texels; ++i) {
        float4 below[4];
        for (int row = 0; row < 4; ++row) below[row] = TEXEL(right, x, 4 * i + row);
        for (int row = 0; row < 4; ++row) {
            const float4 across = TEXEL(left, i, 4 * y + row);
            sums[row] += across.x * below[0] + across.y * below[1] + across.z * below[2] + across.w * below[3];
        }
    }
    for (int row = 0; row < 4; ++row) product[(4 * y + row) * pitch + x] = sums[row];
}
