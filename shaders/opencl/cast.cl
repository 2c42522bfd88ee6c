// The kernel that draws a band of rows, which begins at the global offset.

/// Bits 0, 2, 4 and 6.
FN int even_bits(int i) { return (i & 1) | (i >> 1 & 2) | (i >> 2 & 4) | (i >> 3 & 8); }

/// Texture units serve four work-items at a time, fastest when their texels are close. In Z order each four get a 2x2
/// square and each 32 get 8x4 pixels. A work-group is square or twice as wide as high, and its sides are powers of two.
FN int2 pixel_of_work_item(void) {
    const int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    return (int2)((int)(get_global_id(0) - get_local_id(0)) + even_bits(item),
                  (int)(get_global_id(1) - get_local_id(1)) + even_bits(item >> 1));
}

/// Adds to a count of two words, low word first. 64-bit atomics are optional.
FN void add_to_count(__global uint* count, uint more) {
    if (atomic_add(count, more) > UINT_MAX - more) atomic_inc(count + 1);
}

__kernel void cast(
#if FRAME_BY_VALUE
    const Frame frame_value,
#else
    FRAME_POINTER frame,
#endif
    VOLUME_PARAMETERS, __constant float4* constant_spheres, __global const float4* restrict sphere_shapes,
    __global const float4* restrict sphere_colours, __global uchar4* restrict pixels, __global float4* restrict means,
    __global uint* restrict fetches) {
#if FRAME_BY_VALUE
    FRAME_POINTER frame = &frame_value;
#endif
    const int2 place = pixel_of_work_item();
    if (place.x >= FRAME.width || place.y >= FRAME.end_row) return;

    Bindings own;
    own.fetches = 0;
    own.constant_spheres = constant_spheres;
    own.sphere_shapes = sphere_shapes;
    own.sphere_colours = sphere_colours;
    Bindings* bindings = &own;
    vec3 colour = pixel_colour(resources, place.x, place.y);
    if (COUNTING) add_to_count(fetches, own.fetches);

    const int pixel = place.y * FRAME.width + place.x;
    if (FRAME.keep_samples != 0) {
        if (FRAME.sample_weight < 1.0f) colour = mix(xyz(means[pixel]), colour, FRAME.sample_weight);
        means[pixel] = (float4)(colour, 1.0f);
    }
    pixels[pixel] = convert_uchar4((float4)(colour, 1.0f) * 255.0f + 0.5f);
}
