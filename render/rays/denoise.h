// The denoiser's filter: 3 x 3 taps that lie twice as far apart in each pass. A tap counts for less the more its light
// differs beyond what the noise explains, and the more its albedo, normal and depth differ.
//
// A vector of FILM_NOISE holds the variance of the pixel's mean, the depth, and the normal and albedo as three bytes.
//
// pass_values: [0] is the taps' spacing, which of each pair of planes is read, the share of the plain film to mix into
// the result, and what a change in alpha weighs against one in light. [1] is what a squared difference costs, in
// halvings of the weight: in light per variance, in the normal, and in the albedo; then the tap's share of that
// variance. [2] is how far depths may differ, per pixel apart and in all; then a side tap's weight, and how many
// samples it takes to trust a pixel's own variance. [3].x is 1 to filter even the pixels that have no variance.

/// For components from 0 to 1. A float holds whole numbers of 24 bits exactly.
FN float as_three_bytes(vec3 shares) {
    return dot(floor(clamp(shares, 0.0f, 1.0f) * 255.0f + 0.5f), vec3(1.0f, 256.0f, 65536.0f));
}

/// Only differences between results have a meaning, in steps of 1 / 255.
FN vec3 three_bytes_of(float number) {
    const int word = to_int(number);
    return vec3(byte_above_shift(word, 0), byte_above_shift(word, 1), byte_above_shift(word, 2));
}

/// A few samples say little about their own variance, so the spread among the neighbours stands in for it.
FN void measure_noise(RESOURCES, int x, int y) {
    const float samples = film_at(resources, FILM_NOISE + 1, x, y).y;
    const float alpha_weight = FRAME.pass_values[0].w;
    const float pooled_share = max(1.0f - (samples - 1.0f) / FRAME.pass_values[2].w, 0.0f);
    const int reach = pooled_share > 0.0f ? 2 : 1;
    vec4 sums = vec4(0.0f, 0.0f, 0.0f, 0.0f);  // Luminance, alpha, their squares, and the squares of their means.
    float weights = 0.0f;
    for (int j = -reach; j <= reach; ++j) {
        for (int i = -reach; i <= reach; ++i) {
            if (!is_on_film(resources, x + i, y + j)) continue;
            const float weight = exp2(-to_float(i * i + j * j) / to_float(reach * reach));
            const vec4 signal = film_at(resources, FILM_SIGNAL, x + i, y + j);
            const float luminance = min(luminance_of(xyz(signal)), 1e15f);
            const float alpha = clamp(signal.w, 0.0f, 1.0f);
            // No share's square exceeds the share.
            const float squared = film_at(resources, FILM_NOISE + 1, x + i, y + j).x + alpha_weight * alpha;
            sums += vec4(luminance, alpha, squared, luminance * luminance + alpha_weight * alpha * alpha) * weight;
            weights += weight;
        }
    }
    sums /= weights;
    const float pooled = (sums.z - sums.x * sums.x - alpha_weight * sums.y * sums.y) / samples;
    const float own = (sums.z - sums.w) / max(samples - 1.0f, 1.0f);
    const float variance = max(own + (pooled - own) * pooled_share, 0.0f);

    const vec4 shape = film_at(resources, FILM_SHAPE, x, y);
    const float depth = shape.w / max(film_at(resources, FILM_LIGHT, x, y).w, 1e-6f);
    const vec3 albedo = sqrt(max(xyz(film_at(resources, FILM_ALBEDO, x, y)), vec3(0.0f, 0.0f, 0.0f)));
    set_film(resources, FILM_NOISE, x, y,
             vec4(variance, depth, as_three_bytes(xyz(shape) * 0.5f + 0.5f), as_three_bytes(albedo)));
}

FN void filter_noise(RESOURCES, int x, int y) {
    const int spacing = to_int(FRAME.pass_values[0].x);
    const int side = to_int(FRAME.pass_values[0].y);
    const vec4 costs = FRAME.pass_values[1];
    const vec4 signal = film_at(resources, FILM_SIGNAL + side, x, y);
    const vec4 noise = film_at(resources, FILM_NOISE + side, x, y);

    vec4 change = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    float variance = noise.x;
    float weights = 1.0f;
    // A pixel of a faint haze may have met nothing yet, and so looks as certain as the background does.
    if (noise.x > 0.0f || FRAME.pass_values[3].x > 0.0f) {
        const vec3 normal = three_bytes_of(noise.z);
        const vec3 albedo = three_bytes_of(noise.w);
        const float pixel = FRAME.origin_spread + FRAME.direction_spread * noise.y;
        const float leeway = FRAME.pass_values[2].x * pixel * to_float(spacing) + FRAME.pass_values[2].y;
        const float depth_cost = noise.y > 0.0f ? 1.0f / (leeway * leeway) : 0.0f;
        const vec4 parts = vec4(0.3f, 0.5f, 0.2f, FRAME.pass_values[0].w);
        for (int tap = 0; tap < 9; ++tap) {
            const int i = x + (tap % 3 - 1) * spacing;
            const int j = y + (tap / 3 - 1) * spacing;
            if (tap == 4) continue;
            // Read in any case, so that all the reads can be under way at once.
            const int column = clamp(i, 0, FRAME.width - 1);
            const int row = clamp(j, 0, FRAME.height - 1);
            const vec4 apart = film_at(resources, FILM_SIGNAL + side, column, row) - signal;
            const vec4 other = film_at(resources, FILM_NOISE + side, column, row);
            const vec3 turn = three_bytes_of(other.z) - normal;
            const vec3 tint = three_bytes_of(other.w) - albedo;
            const float deeper = other.y > 0.0f ? other.y - noise.y : 0.0f;
            const float cost =
                costs.x * dot(apart * apart, parts) / (noise.x + (other.x - noise.x) * costs.w + 1e-30f) +
                costs.y * dot(turn, turn) + costs.z * dot(tint, tint) + depth_cost * deeper * deeper;
            const float nearness = FRAME.pass_values[2].z * ((tap & 1) != 0 ? 1.0f : FRAME.pass_values[2].z);
            const float weight = i == column && j == row && cost < 24.0f ? nearness * exp2(-cost) : 0.0f;
            change += apart * weight;
            variance += other.x * weight * weight;
            weights += weight;
        }
    }
    vec4 result = signal + change / weights;
    if (FRAME.pass_values[0].z > 0.0f)
        result += (film_at(resources, FILM_LIGHT, x, y) - result) * FRAME.pass_values[0].z;
    set_film(resources, FILM_SIGNAL + 1 - side, x, y, result);
    set_film(resources, FILM_NOISE + 1 - side, x, y, vec4(variance / (weights * weights), noise.y, noise.z, noise.w));
}
