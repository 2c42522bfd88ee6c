// From values to colour and extinction.

struct Looks {
    Vectors colour;
    Floats extinction;  ///< Opacity outside dvr mode.
};

HWY_INLINE Looks choose(Mask mask, const Looks& yes, const Looks& no) {
    return {{hn::IfThenElse(mask, yes.colour.x, no.colour.x), hn::IfThenElse(mask, yes.colour.y, no.colour.y),
             hn::IfThenElse(mask, yes.colour.z, no.colour.z)},
            hn::IfThenElse(mask, yes.extinction, no.extinction)};
}

/// Whether any value from `least` to `greatest` may show. False for NaN.
HWY_INLINE Mask is_visible(const rays::LayerFrame& layer, Floats least, Floats greatest) {
    return hn::And(greatest > all(layer.visible_low), least < all(layer.visible_high));
}

template <int shift>
HWY_INLINE Floats ten_bits(Ints words) {
    return to_floats(words & all_ints(1023 << shift)) * all(1.0F / (1023 << shift));
}

HWY_INLINE Looks classify(const rays::LayerFrame& layer, const CpuVolume& volume, Floats value) {
    static_assert(CpuVolume::colours_per_entry == 8);
    const Floats texel = hn::MulAdd(value, all(layer.entry_scale), all(layer.entry_bias));
    const Floats place = hn::Clamp(texel - all(0.5F), all(0), all(static_cast<float>(volume.extinctions.size() - 2)));
    const Ints colour_index = hn::Max(to_ints(place * all(CpuVolume::colours_per_entry)), all_ints(0));
    const Ints entry = hn::ShiftRight<3>(colour_index);
    const Ints colour = hn::GatherIndex(ints, volume.colours.data(), colour_index);
    const Pair extinction = gather_pair(volume.extinctions.data(), entry + entry);
    return {{ten_bits<0>(colour), ten_bits<10>(colour), ten_bits<20>(colour)},
            between(extinction.low, extinction.high, place - to_floats(entry))};
}

/// A place in the table of integrals.
struct TablePlace {
    Floats place;
    Floats entry;
    Ints index;  ///< In floats.
};

HWY_INLINE TablePlace table_place(const rays::LayerFrame& layer, Floats value) {
    const Floats place =
        hn::Clamp(hn::MulAdd(value, all(layer.table_scale), all(layer.table_bias)), all(-1e9F), all(1e9F));
    const Ints entry = clamped(to_ints(place), 0, layer.table_entries - 2);
    return {place, to_floats(entry), hn::ShiftLeft<2>(entry)};
}

/// One component's mean, from its running integrals.
HWY_INLINE Floats mean_between(const float* integrals, const TablePlace& from, const TablePlace& to) {
    const Floats before = hn::GatherIndex(floats, integrals, from.index);
    const Floats after = hn::GatherIndex(floats, integrals, to.index);
    const Floats first_entry = hn::GatherIndex(floats, integrals + 4, from.index) - before;
    const Floats last_entry = hn::GatherIndex(floats, integrals + 4, to.index) - after;
    const Floats sum = after - before + last_entry * (to.place - to.entry) - first_entry * (from.place - from.entry);
    return hn::IfThenElse(to.entry > from.entry, sum / (to.place - from.place), first_entry);
}

/// The colour is still multiplied by the extinction.
HWY_INLINE Looks mean_between(const rays::LayerFrame& layer, const CpuVolume& volume, Floats one, Floats other) {
    const Floats least = hn::Min(one, other);
    const Floats greatest = hn::Max(one, other);
    const TablePlace from = table_place(layer, least);
    const TablePlace to = table_place(layer, greatest);
    const auto* integrals = reinterpret_cast<const float*>(volume.tables.tables.data() + layer.table_entries);
    const Looks mean{{mean_between(integrals, from, to), mean_between(integrals + 1, from, to),
                      mean_between(integrals + 2, from, to)},
                     mean_between(integrals + 3, from, to)};
    return choose(is_visible(layer, least, greatest), mean, {{all(0), all(0), all(0)}, all(0)});
}

/// Lanes whose extinction is not above 0 hold no colour.
HWY_INLINE Looks classify_across(const rays::LayerFrame& layer, const CpuVolume& volume, Mask wanted, Floats before,
                                 Floats middle, Floats after) {
    const Mask turns = hn::And(wanted, hn::Or(middle<hn::Min(before, after), middle> hn::Max(before, after)));
    Looks mean = mean_between(layer, volume, before, hn::IfThenElse(turns, middle, after));
    if (any(turns)) {
        const Looks second = mean_between(layer, volume, middle, after);
        const Vectors colour = moved(scaled(mean.colour, all(0.5F)), second.colour, all(0.5F));
        mean = choose(turns, {colour, (mean.extinction + second.extinction) * all(0.5F)}, mean);
    }
    const Vectors colour = scaled(mean.colour, all(1) / hn::Max(mean.extinction, all(1e-30F)));
    return {
        {hn::Clamp(colour.x, all(0), all(1)), hn::Clamp(colour.y, all(0), all(1)), hn::Clamp(colour.z, all(0), all(1))},
        mean.extinction};
}
