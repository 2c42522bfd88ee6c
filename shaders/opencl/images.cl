// Fetches through the device's samplers.

__constant sampler_t filtered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
__constant sampler_t unfiltered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define READ_FILTERED(image, place) read_imagef(image, filtered, place)
#define READ_UNFILTERED(image, place) read_imagef(image, unfiltered, place)

// A processor's samplers are long routines. Eight copies at every fetch take Intel's compiler most of a minute.
#if !FOR_GPU && MOST_LAYERS > 1
#define SAMPLING_FN __attribute__((noinline))
#else
#define SAMPLING_FN FN
#endif

SAMPLING_FN float4 filtered_texel(RESOURCES, int layer, vec3 position) {
    count_fetch(bindings);
    const float4 place = (float4)(position, 0.0f);
    return OF_LAYER(READ_FILTERED, voxels, place);
}

FN float value_at(RESOURCES, int layer, vec3 position) { return filtered_texel(resources, layer, position).x; }
FN vec3 colour_at(RESOURCES, int layer, vec3 position) { return filtered_texel(resources, layer, position).yzw; }

SAMPLING_FN float texel_at(RESOURCES, int layer, int x, int y, int z) {
    count_fetch(bindings);
    const int4 place = (int4)(x, y, z, 0);
    const float4 texel = OF_LAYER(READ_UNFILTERED, voxels, place);
    return texel.x;
}

FN vec3 cached_gradient_at(RESOURCES, vec3 position) {
#if READS_GRADIENT_CACHE(PROGRAM)
    count_fetch(bindings);
    return read_imagef(gradients, filtered, (float4)(position, 0.0f)).xyz - 128.0f / 255.0f;
#else
    return 0.0f;
#endif
}
