// Shadows and ambient occlusion, read from the light volume.

struct Lighting {
    Floats ambient;
    Floats direct;
};

HWY_INLINE Lighting between(const Lighting& a, const Lighting& b, Floats f) {
    return {between(a.ambient, b.ambient, f), between(a.direct, b.direct, f)};
}

HWY_INLINE Lighting light_at(const rays::LightFrame& light, const std::int32_t* words, const Vectors& voxel) {
    const auto within = [&](Floats position, int axis) HWY_ATTR {
        const Floats place = hn::MulAdd(position, all(light.scale[axis]), all(light.bias[axis] - 0.5F));
        return hn::Min(hn::IfThenElseZero(place > all(0), place), all(light.cells[axis] - 1.001F));
    };
    const Vectors place{within(voxel.x, 0), within(voxel.y, 1), within(voxel.z, 2)};
    const Vectors low{hn::Floor(place.x), hn::Floor(place.y), hn::Floor(place.z)};
    const auto row = static_cast<std::int64_t>(light.cells.x);
    const std::int64_t slice = row * static_cast<std::int64_t>(light.cells.y);
    const Ints first = to_ints(low.z) * all_ints(slice) + to_ints(low.y) * all_ints(row) + to_ints(low.x);
    const auto along_row = [&](std::int64_t offset) HWY_ATTR {
        const Ints word = hn::GatherIndex(ints, words + offset, first);
        const auto level = [](Ints bits) HWY_ATTR { return to_floats(hn::And(bits, all_ints(255))) * all(1.0F / 255); };
        return between(Lighting{level(word), level(hn::ShiftRight<8>(word))},
                       Lighting{level(hn::ShiftRight<16>(word)), level(hn::ShiftRight<24>(word))}, place.x - low.x);
    };
    return between(between(along_row(0), along_row(row), place.y - low.y),
                   between(along_row(slice), along_row(slice + row), place.y - low.y), place.z - low.z);
}

struct Shade {
    Vectors ambient;
    Vectors direct;
};

HWY_INLINE Shade flat_shade(const rays::Frame& frame, const Vectors& colour) {
    const rays::LayerFrame& layer = frame.layers[0];
    const float share = frame.light.shadows != 0 ? layer.diffuse / std::max(layer.ambient + layer.diffuse, 1e-20F) : 0;
    return {scaled(colour, all(1 - share)), scaled(colour, all(share))};
}

HWY_INLINE Shade surface_shade(const rays::Frame& frame, const Vectors& colour, const Vectors& g,
                               const Vectors& heading) {
    const rays::LayerFrame& layer = frame.layers[0];
    const Floats k = facing(layer, g, heading);
    if (frame.light.shadows == 0) return {shaded(layer, colour, k), {all(0), all(0), all(0)}};

    const auto dot = [](const Vectors& v, const glm::vec4& u)
                         HWY_ATTR { return v.x * all(u.x) + v.y * all(u.y) + v.z * all(u.z); };
    const Floats squared = squared_length(layer, g);
    const Floats along = dot(g, frame.light.voxel_towards) / hn::Sqrt(squared);
    const Mask away = g.x * heading.x + g.y * heading.y + g.z * heading.z > all(0);
    const Floats lit =
        hn::IfThenElse(squared > all(layer.flat_gradient), hn::IfThenElse(away, hn::Neg(along), along), k);
    const Floats mirrored = hn::Clamp(all(2) * lit * k + dot(heading, frame.light.heading_cosine), all(1e-20F), all(1));
    const Floats highlight =
        hn::IfThenElseZero(lit > all(0), all(layer.specular) * exp2(all(layer.shininess) * log2(mirrored)));
    return {scaled(colour, hn::MulAdd(all(layer.diffuse * FILL_SHARE), k, all(layer.ambient))),
            moved({highlight, highlight, highlight}, colour, all(layer.diffuse * KEY_SHARE) * hn::Max(lit, all(0)))};
}

/// What a segment has gathered of each part, and of its steps' positions, before the light is looked up.
struct Unlit {
    Shade shade;
    Vectors positions;
};
