// Draws a band of a frame. Follows the ray code.

layout(local_size_x = CAST_GROUP_THREADS) in;

layout(rgba8, binding = PICTURE_IMAGE) writeonly restrict uniform image2D picture;
layout(rgba32f, binding = MEAN_IMAGE) restrict uniform image2D means;

layout(std430, binding = TALLY_STORE) restrict buffer TallyStore {
    uint fetches_low;
    uint fetches_high;
    uint loops_cut_short;
};

// Texture units serve four invocations at a time, fastest when their texels are close. So each four get a 2x2 square,
// each 32 get 8x4 pixels, and a group 16x8.
ivec2 pixel_in_group(int thread) {
    return ivec2((thread & 1) | ((thread >> 1) & 6) | ((thread >> 2) & 8),
                 ((thread >> 1) & 1) | ((thread >> 3) & 2) | ((thread >> 4) & 4));
}

void tally_fetches() {
    uint before = atomicAdd(fetches_low, uint(fetch_count));
    if (before + uint(fetch_count) < before) atomicAdd(fetches_high, 1u);
}

// Mesa's llvmpipe allows an invocation 65535 turns of all its loops together, and after that leaves each loop early.
// This one takes two turns or more unless that has happened.
void watch_loops() {
    int turns = 0;
    for (int rest = frame.width | 2; rest != 0; rest >>= 1) ++turns;
    if (turns < 2) loops_cut_short = 1u;
}

void main() {
    ivec2 pixel = ivec2(gl_WorkGroupID.xy) * ivec2(CAST_GROUP_WIDTH, CAST_GROUP_HEIGHT) +
                  pixel_in_group(int(gl_LocalInvocationID.x)) +
                  ivec2(BRICKED ? frame.first_column : 0, frame.first_row);
    vec4 colour = vec4(0.0);
    bool staged = false;
#if STAGING
    staged = frame.spheres_in_tiles != 0;
    if (staged) colour = run_tile(0, pixel.x, pixel.y);
#endif
    if (pixel.x >= (BRICKED ? frame.end_column : frame.width) || pixel.y >= frame.end_row) return;

#if PROGRAM >= FIRST_PASS
    if (!staged) run_pass(0, pixel.x, pixel.y);
#else
    if (!staged) colour = pixel_colour(0, pixel.x, pixel.y);
#endif
    if (COUNTING) tally_fetches();
    if (SOFTWARE != 0) watch_loops();

#if PROGRAM < FIRST_PASS
    if (frame.keep_samples != 0) {
        if (frame.sample_weight < 1.0) colour = mix(imageLoad(means, pixel), colour, frame.sample_weight);
        imageStore(means, pixel, colour);
    }
    // Rounded here, since drivers may round a store either way.
    imageStore(picture, pixel, floor(pixel_levels(0, colour)) * (1.0 / 255.0));
#endif
}
