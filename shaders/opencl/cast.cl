// The kernel that draws a band of rows, which begins at the global offset.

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
    __global uint* restrict fetches, __global float4* store0, __global float4* store1, __global float4* store2,
    __global float4* store3, __global float4* store4) {
#if FRAME_BY_VALUE
    FRAME_POINTER frame = &frame_value;
#endif
    const int2 place = (int2)((int)get_global_id(0), (int)get_global_id(1));

    Bindings own;
    own.fetches = 0;
    own.constant_spheres = constant_spheres;
    own.sphere_shapes = sphere_shapes;
    own.sphere_colours = sphere_colours;
    own.stores[0] = store0;
    own.stores[1] = store1;
    own.stores[2] = store2;
    own.stores[3] = store3;
    own.stores[4] = store4;
    Bindings* bindings = &own;

    vec4 colour;
    const bool staged = STAGING && FRAME.spheres_in_tiles != 0;
#if STAGING
    __local Stage stage;
    own.stage = &stage;
    if (staged) colour = run_tile(resources, place.x, place.y);
#endif
    if (place.x >= (BRICKED ? FRAME.end_column : FRAME.width) || place.y >= FRAME.end_row) return;

#if PROGRAM >= FIRST_PASS
    if (!staged) run_pass(resources, place.x, place.y);
    if (COUNTING) add_to_count(fetches, own.fetches);
#else
    if (!staged) colour = pixel_colour(resources, place.x, place.y);
    if (COUNTING) add_to_count(fetches, own.fetches);

    const int pixel = place.y * FRAME.width + place.x;
    if (FRAME.keep_samples != 0) {
        if (FRAME.sample_weight < 1.0f) colour = mix(means[pixel], colour, FRAME.sample_weight);
        means[pixel] = colour;
    }
    pixels[pixel] = convert_uchar4(pixel_levels(resources, colour));
#endif
}
