// The step rule. A byte of the guide is a float here.

HWY_INLINE Floats risk_of(Floats code) {
    const Floats level = code - hn::IfThenElseZero(code >= all(GUIDE_SHARP), all(GUIDE_SHARP));
    return exp2(hn::MulAdd(level, all(0.25F), all(GUIDE_LEAST_OCTAVE)));
}

HWY_INLINE Floats steps_for(const rays::Frame& frame, Floats risk, Floats extent) {
    const Floats rate = hn::Max(risk, all(frame.risk_floor));
    const Floats per_voxel = hn::Min(hn::Min(rate, hn::Sqrt(all(0.5F) * rate)), all(1.125F / USUAL_STEP));
    const Floats steps = hn::Ceil(per_voxel * all(USUAL_STEP / frame.layers[0].asked_step) * extent);
    return hn::Clamp(steps, all(1), all(MOST_STEPS_IN_SEGMENT));
}

HWY_INLINE Floats guide_near(const rays::Frame& frame, const CpuVolume& volume, const Vectors& position) {
    const Floats code = guide_at(frame.layers[0], volume, position);
    return frame.skip_empty_space != 0 ? code : hn::IfThenElseZero(code < all(GUIDE_EMPTY), code);
}
