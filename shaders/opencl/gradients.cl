// Packs the gradients of the slices from the global offset up to `end_slice`. Writing to 3D images is optional, so the
// host copies them there.

__kernel void pack_gradients(PASS_PARAMETERS, __global uchar4* out, int end_slice) {
    const int width = to_int(FRAME.layers[0].size.x);
    const int height = to_int(FRAME.layers[0].size.y);
    BEGIN_PASS(width, height, end_slice);
    const size_t row = (z - get_global_offset(2)) * height + y;
    out[row * width + x] = convert_uchar4((float4)(packed_gradient(resources, x, y, z) + 128.0f, 0.0f));
}
