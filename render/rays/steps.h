// What a byte of the guide means, and the number of steps that follows from it.
//
// In dvr, average and iso mode:
//   GUIDE_EMPTY + n   nothing shows in this segment and the n - 1 after it
//   otherwise         the cell's risk, in quarter octaves, plus GUIDE_SHARP where samples would miss a narrow
//                     feature of the transfer function
// Risk is the most that a step of one voxel can get a pixel wrong, in units of the error that one step may make.
//
// In mip and minip mode it is 0 where there are no values, else a ceiling on their rise.

#define GUIDE_SHARP 64
#define GUIDE_LEAST_OCTAVE (-5.0f)

// A step's share of an average depends on the ray's length. The guide holds the risk for a ray of this many voxels.
#define GUIDE_AVERAGE_VOXELS 64.0f

// The step, in voxels, that tolerances are stated for. Asking for another scales every step.
#define USUAL_STEP 0.5f

// Keeps a launch short whatever step is asked for.
#define MOST_STEPS_IN_SEGMENT 1024.0f

FN int risk_code(float risk) {
    return to_int(clamp(4.0f * (log2(max(risk, 1e-10f)) - GUIDE_LEAST_OCTAVE) + 0.5f, 0.0f, GUIDE_SHARP - 1.0f));
}

FN float risk_of(int code) { return exp2(to_float(code & (GUIDE_SHARP - 1)) * 0.25f + GUIDE_LEAST_OCTAVE); }

/// How many equal steps to take through `extent` scene units. The error of a long step grows with its length. Below
/// two voxels no voxel can be missed any more and the error falls with the square, so fewer steps are needed.
/// The riskiest places get an eighth more than were asked for, to make up for the error allowed elsewhere.
FN float steps_for(RESOURCES, int layer, float risk, float extent) {
    if (BRICKED) {
        // The voxels that count are those of the brick, which may be coarser.
        const float fineness = max(largest_of(PAGE.scale), 1.0f / 64.0f);
        risk = min(risk, 1e30f) / fineness;
        extent *= fineness;
    }
    const float rate = max(risk, FRAME.risk_floor);
    const float per_voxel = min(min(rate, sqrt(0.5f * rate)), 1.125f / USUAL_STEP);
    return clamp(ceil(per_voxel * (USUAL_STEP / LAYER.asked_step) * extent), 1.0f, MOST_STEPS_IN_SEGMENT);
}

/// The guide's byte for a point in voxel space, in the modes that have empty space.
FN int guide_near(RESOURCES, int layer, vec3 position) {
    const int code = guide_at(resources, layer, position);
    return FRAME.skip_empty_space != 0 || code < GUIDE_EMPTY ? code : 0;
}
