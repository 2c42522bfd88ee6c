// What a byte of the guide means, and the number of steps that follows from it.
//
// In dvr, average and iso mode:
//   GUIDE_EMPTY + n   nothing shows in this segment and the n - 1 after it
//   otherwise         the cell's risk, in quarter octaves, plus GUIDE_SHARP where samples would miss a narrow
//                     feature of the transfer function
// Risk is the most that a step of one voxel can get a pixel wrong, in units of the error that one step may make.
//
// In mip and minip mode it is 0 where there are no values, else a ceiling on their rise.

#define GUIDE_EMPTY 128
#define GUIDE_SHARP 64
#define GUIDE_LEAST_OCTAVE (-5.0f)
#define GUIDE_RISE_LEVELS 254.0f

// Keeps a launch short whatever step is asked for.
#define MOST_STEPS_IN_SEGMENT 1024.0f

FN int risk_code(float risk) {
    return to_int(clamp(4.0f * (log2(max(risk, 1e-10f)) - GUIDE_LEAST_OCTAVE) + 0.5f, 0.0f, GUIDE_SHARP - 1.0f));
}

FN float risk_of(int code) { return exp2(to_float(code & (GUIDE_SHARP - 1)) * 0.25f + GUIDE_LEAST_OCTAVE); }

FN float finest_steps(RESOURCES, int layer, float extent) {
    return min(ceil(extent / LAYER.finest_step), MOST_STEPS_IN_SEGMENT);
}

/// How many equal steps to take through `extent` scene units. The error of a long step grows with its length. Below
/// about two voxels no voxel can be missed any more and the error falls with the cube, so fewer steps are needed.
FN float steps_for(RESOURCES, int layer, float risk, float extent) {
    const float voxels = extent / LAYER.spacing;
    const float rate = max(risk, FRAME.risk_floor);
    const float per_voxel = min(rate, exp2(log2(rate * LAYER.tune_a) * (1.0f / 3.0f)));
    return max(min(ceil(per_voxel * LAYER.quality * voxels), finest_steps(resources, layer, extent)), 1.0f);
}

/// The guide's byte for a point in voxel space, in the modes that have empty space.
FN int guide_near(RESOURCES, int layer, vec3 position) {
    const int code = guide_at(resources, layer, position);
    return FRAME.skip_empty_space != 0 || code < GUIDE_EMPTY ? code : 0;
}
