// Random and evenly spread numbers, and directions made from them.

#define HALF_TURN 3.14159265f
#define BELOW_ONE 0.99999994f

FN uint hashed(uint x) {
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

/// A linear congruential generator, whose high bits are good.
FN uint next_state(uint state) { return state * 747796405u + 2891336453u; }

/// The high bits as a number in [0, 1).
FN float share_of(uint bits) { return to_float(to_signed(bits >> 8u)) * (1.0f / 16777216.0f); }

/// A permutation in which each bit depends only on those below it, after Laine and Karras.
FN uint scrambled(uint x, uint key) {
    x ^= x * 0x3d20adeau;
    x = (x + key) * ((key >> 16u) | 1u);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

/// Point `number` of Sobol's sequence in the unit square, shuffled and Owen-scrambled as `key` says (Burley, 2020).
FN vec2 even_pair(int number, uint key) {
    const uint order = hashed(key);
    const uint first = reverse_bits(scrambled(reverse_bits(to_uint(number)), order));
    // The second dimension's matrix is Pascal's triangle.
    uint second = first ^ ((first >> 1u) & 0x55555555u);
    second ^= (second >> 2u) & 0x33333333u;
    second ^= (second >> 4u) & 0x0f0f0f0fu;
    second ^= (second >> 8u) & 0x00ff00ffu;
    second ^= second >> 16u;
    const uint first_key = hashed(order);
    return vec2(share_of(reverse_bits(scrambled(first, first_key))),
                share_of(reverse_bits(scrambled(second, hashed(first_key)))));
}

/// Stretches the part of [0, 1) that a choice took over the whole, so that the number serves again.
FN float reused(float number, float from, float width) { return clamp((number - from) / width, 0.0f, BELOW_ONE); }

/// The direction whose cosine with the unit vector `axis` is 1 - `drop`, `turns` of the way around it.
FN vec3 around(vec3 axis, float drop, float turns) {
    const float sine = sqrt(max(drop * (2.0f - drop), 0.0f));
    const float x = sine * cos(2.0f * HALF_TURN * turns - HALF_TURN);
    const float y = sine * sin(2.0f * HALF_TURN * turns - HALF_TURN);
    // The reflection that takes the far pole to the axis.
    const float pole = axis.z < 0.0f ? -1.0f : 1.0f;
    const float across = x * axis.x + y * axis.y;
    const float shift = across / (1.0f + pole * axis.z);
    return vec3(x - axis.x * shift, y - axis.y * shift, -pole * across) + axis * (1.0f - drop);
}

FN vec3 unit_vector(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30f)); }

FN vec3 grey_of(float level) { return vec3(level, level, level); }
