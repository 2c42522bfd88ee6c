// The largest, smallest or mean value on a ray, as a rise: -FAR_AWAY where the ray meets no values.

HWY_INLINE Floats rise_of(const rays::LayerFrame& layer, Floats value) {
    return hn::MulAdd(value, all(layer.rise_scale), all(layer.rise_bias));
}

HWY_INLINE Gathered projected(const rays::Frame& frame, const CpuVolume& volume, Floats rise) {
    const rays::LayerFrame& layer = frame.layers[0];
    const Looks looks = classify(layer, volume, (rise - all(layer.rise_bias)) / all(layer.rise_scale));
    const Floats opacity = hn::IfThenElseZero(rise > all(-FAR_AWAY), looks.extinction);
    return {scaled(looks.colour, opacity * all(layer.brightness)), all(1) - opacity};
}

HWY_INLINE Floats beaten_code(const rays::Frame& frame, Floats rise) {
    if (frame.skip_empty_space == 0) return all(0);
    const rays::LayerFrame& layer = frame.layers[0];
    const Floats reached = hn::Clamp(rise + all(layer.unseen_rise), all(0), all(1));
    return hn::IfThenElseZero(rise > all(-FAR_AWAY), all(1) + hn::Floor(reached * all(GUIDE_RISE_LEVELS)));
}

struct Extremes {
    Floats rise;
    Floats place;
};

HWY_INLINE Extremes higher(Mask wanted, const Extremes& best, const Extremes& other) {
    const Mask beats = hn::And(wanted, other.rise > best.rise);
    return {hn::IfThenElse(beats, other.rise, best.rise), hn::IfThenElse(beats, other.place, best.place)};
}

template <typename Texel>
HWY_INLINE Extremes try_place(const rays::LayerFrame& layer, Sampler<Texel>& sampler, const Tracks& tracks, Mask wanted,
                              const Extremes& best, Floats place) {
    return higher(wanted, best, {rise_of(layer, sampler.value_at(wanted, along_track(tracks, place))), place});
}

template <typename Texel>
HWY_INLINE Extremes climb(const rays::LayerFrame& layer, Sampler<Texel>& sampler, const Tracks& tracks, Mask waiting,
                          Extremes best, Floats reach) {
    const Floats middle = best.place;
    for (const float side : {-1.0F, 1.0F}) {
        const Floats place = hn::Clamp(hn::MulAdd(all(side), reach, middle), all(0), tracks.segments);
        for (Mask left = waiting; any(left);) {
            const Mask now = sampler.reach(left, along_track(tracks, place));
            best = try_place(layer, sampler, tracks, now, best, place);
            left = hn::AndNot(now, left);
        }
    }
    return best;
}

template <typename Texel>
HWY_INLINE Extremes search_segment(const rays::Frame& frame, Sampler<Texel>& sampler, const Tracks& tracks, Mask wanted,
                                   Floats s, Floats code, const Extremes& best) {
    const rays::LayerFrame& layer = frame.layers[0];
    const Floats share = segment_share(tracks, s);
    const Floats ceiling = (code - all(1)) * all(1 / GUIDE_RISE_LEVELS);
    const Floats risk = hn::Max(ceiling - hn::Max(best.rise, all(0)), all(0)) * all(layer.risk_scale);
    const Floats steps = all(2) * hn::Ceil(all(0.25F) * steps_for(frame, risk, share * tracks.segment_length));
    const Floats stride = hn::IfThenElseZero(wanted, share / steps);
    Extremes top{all(-FAR_AWAY), all(0)};
    for (Mask left = wanted; any(left);) {
        Mask now = sampler.reach(left, segment_midpoint(tracks, s));
        left = hn::AndNot(now, left);
        for (Floats i = all(0.5F); any(now); i += all(1), now = hn::And(now, i < steps)) {
            top = try_place(layer, sampler, tracks, now, top, hn::MulAdd(i, stride, s));
        }
    }
    return higher(wanted, best, climb(layer, sampler, tracks, wanted, top, stride / all(3)));
}

/// Searches the same segments in the same order as the shared code, which lists them in batches first.
template <typename Texel>
HWY_INLINE Floats find_extreme(const rays::Frame& frame, const CpuVolume& volume, Sampler<Texel>& sampler,
                               const Tracks& tracks) {
    const rays::LayerFrame& layer = frame.layers[0];
    Extremes scouted{all(0), all(0)};  // Its rise is a byte of the guide.
    for (Floats s = all(0); any(s < tracks.segments); s += all(2)) {
        scouted = higher(s < tracks.segments, scouted, {guide_at(layer, volume, segment_midpoint(tracks, s)), s});
    }
    const Mask inside = tracks.segments > all(0);
    Extremes best =
        search_segment(frame, sampler, tracks, inside, scouted.place, scouted.rise, {all(-FAR_AWAY), all(0)});

    Floats beaten = beaten_code(frame, best.rise);
    for (Floats s = all(0); any(s < tracks.segments); s += all(1)) {
        const Floats code = guide_at(layer, volume, segment_midpoint(tracks, s));
        const Mask may_beat = hn::And(hn::And(s < tracks.segments, s != scouted.place), code > beaten);
        if (!any(may_beat)) continue;
        best = search_segment(frame, sampler, tracks, may_beat, s, code, best);
        beaten = beaten_code(frame, best.rise);
    }
    const Floats asked = all(layer.asked_step) / tracks.segment_length;
    for (const float reach : {0.35F, 0.15F}) best = climb(layer, sampler, tracks, inside, best, all(reach) * asked);
    return best.rise;
}

template <typename Texel>
HWY_INLINE Floats find_average(const rays::Frame& frame, const CpuVolume& volume, Sampler<Texel>& sampler,
                               const Tracks& tracks, Floats averaged, Floats& covered) {
    const rays::LayerFrame& layer = frame.layers[0];
    const Floats step_weight = all(layer.spacing) / averaged;
    Floats sum = all(0);
    for (Floats next = all(0); any(next < tracks.segments);) {
        const Floats s = next;
        const Vectors midpoint = segment_midpoint(tracks, s);
        Mask now = sampler.reach(s < tracks.segments, midpoint);
        next += hn::IfThenElseZero(now, all(1));
        const Floats share = segment_share(tracks, s);
        const Floats risk = risk_of(guide_near(frame, volume, midpoint)) * step_weight;
        const Floats steps = steps_for(frame, risk * all(GUIDE_AVERAGE_VOXELS), share * tracks.segment_length);
        const Floats stride = hn::IfThenElseZero(now, share / steps);
        for (Floats i = all(0.5F); any(now); i += all(1), now = hn::And(now, i < steps)) {
            const Floats rise = rise_of(layer, sampler.value_at(now, along_track(tracks, hn::MulAdd(i, stride, s))));
            const Mask counts = hn::And(now, hn::Abs(rise) < all(FAR_AWAY));
            sum += hn::IfThenElseZero(counts, rise * stride);
            covered += hn::IfThenElseZero(counts, stride);
        }
    }
    return hn::IfThenElse(covered > all(0), sum / covered, all(-FAR_AWAY));
}
