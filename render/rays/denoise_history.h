// The denoiser's first stage: the film, with what was gathered for the camera before it moved.
//
// pass_values: [0].x is 1 to carry the history over to the new view and 0 to merge; [0].y the film's samples; [0].z the
// share of its weight that the carried history keeps; [0].w is 1 if history is kept at all. [4] to [7] are the old
// view's right, up, backward and position, and the first two have its origin's and its direction's spread in w.

// Each of the first two pairs is read by one pass and written by the next.
#define FILM_SIGNAL FILM_DENOISER       // Radiance and alpha.
#define FILM_NOISE (FILM_DENOISER + 2)  // After merging: mean squared luminance, and samples. Then see denoise.h.
#define FILM_HISTORY (FILM_DENOISER + 4)
#define FILM_CARRIED (FILM_DENOISER + 5)

// The most samples that history counts for: lights that follow the camera make old ones wrong.
#define MOST_HISTORY 12.0f

STRUCT(History) {
    vec4 signal;
    float squared;
    float samples;
    float depth;  // Along the view's axis, or 0 where nothing was met.
};

FN History history_at(RESOURCES, int plane, int x, int y) {
    const int first = 4 * film_index(resources, plane, x, y);
    const vec2 red_green = unpack_halves(word_in(resources, STORE_FILM, first));
    const vec2 blue_alpha = unpack_halves(word_in(resources, STORE_FILM, first + 1));
    const vec2 root_samples = unpack_halves(word_in(resources, STORE_FILM, first + 2));
    History history;
    history.signal = vec4(red_green.x, red_green.y, blue_alpha.x, blue_alpha.y);
    history.squared = root_samples.x * root_samples.x;
    history.samples = root_samples.y;
    history.depth = bits_float(word_in(resources, STORE_FILM, first + 3));
    return history;
}

FN void set_history(RESOURCES, int plane, int x, int y, History history) {
    const float largest_half = 65000.0f;
    const vec4 signal = clamp(history.signal, 0.0f, largest_half);
    const int first = 4 * film_index(resources, plane, x, y);
    set_word(resources, STORE_FILM, first, pack_halves(vec2(signal.x, signal.y)));
    set_word(resources, STORE_FILM, first + 1, pack_halves(vec2(signal.z, signal.w)));
    set_word(resources, STORE_FILM, first + 2,
             pack_halves(vec2(min(sqrt(history.squared), largest_half), min(history.samples, MOST_HISTORY))));
    set_word(resources, STORE_FILM, first + 3, float_bits(history.depth));
}

FN bool is_on_film(RESOURCES, int x, int y) { return x >= 0 && y >= 0 && x < FRAME.width && y < FRAME.height; }

/// The mean and the deviation of the depths that the rays of a pixel and its neighbours met. 0 if they met nothing.
FN vec2 depths_around(RESOURCES, int x, int y) {
    vec3 sums = vec3(0.0f, 0.0f, 0.0f);
    for (int j = y - 1; j <= y + 1; ++j) {
        for (int i = x - 1; i <= x + 1; ++i) {
            if (!is_on_film(resources, i, j)) continue;
            const float depth = film_at(resources, FILM_SHAPE, i, j).w;
            const float alpha = film_at(resources, FILM_LIGHT, i, j).w;
            if (depth > 0.0f && alpha > 0.0f) sums += vec3(alpha, depth, depth * depth / alpha);
        }
    }
    if (sums.x == 0.0f) return vec2(0.0f, 0.0f);
    const float mean = sums.y / sums.x;
    return vec2(mean, sqrt(max(sums.z / sums.x - mean * mean, 0.0f)));
}

/// Trusts history less the further its luminance is from what the new samples around the pixel allow.
FN float agreement(RESOURCES, int x, int y, History history) {
    vec2 sums = vec2(0.0f, 0.0f);
    for (int j = y - 2; j <= y + 2; ++j) {
        for (int i = x - 2; i <= x + 2; ++i) {
            const vec4 film =
                film_at(resources, FILM_LIGHT, clamp(i, 0, FRAME.width - 1), clamp(j, 0, FRAME.height - 1));
            const float luminance = luminance_of(xyz(film));
            sums += vec2(luminance, luminance * luminance) * (1.0f / 25.0f);
        }
    }
    const float old = luminance_of(xyz(history.signal));
    const float allowed =
        max(sums.y - sums.x * sums.x, 0.0f) + 0.25f * max(history.squared - old * old, 0.0f) + 1e-4f * old * old;
    return exp2(-(old - sums.x) * (old - sums.x) / (allowed + 1e-20f));
}

FN void carry_history(RESOURCES, int x, int y) {
    const vec2 depths = depths_around(resources, x, y);
    const Ray ray = camera_ray(resources, x, y);
    const vec3 offset = ray.origin + ray.direction * depths.x - xyz(FRAME.pass_values[7]);
    const float depth = -dot(offset, xyz(FRAME.pass_values[6]));
    const float pixel = FRAME.pass_values[4].w + FRAME.pass_values[5].w * depth;

    History sum;
    sum.signal = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    sum.squared = 0.0f;
    sum.samples = 0.0f;
    sum.depth = depth;
    if (depths.x > 0.0f && depth > 0.0f) {
        const float old_x = clamp(FRAME.centre_x + dot(offset, xyz(FRAME.pass_values[4])) / pixel, -2.0f, 1e6f);
        const float old_y = clamp(FRAME.centre_y - dot(offset, xyz(FRAME.pass_values[5])) / pixel, -2.0f, 1e6f);
        for (int corner = 0; corner < 4; ++corner) {
            const int i = to_int(floor(old_x)) + (corner & 1);
            const int j = to_int(floor(old_y)) + (corner >> 1);
            if (!is_on_film(resources, i, j)) continue;
            const History old = history_at(resources, FILM_HISTORY, i, j);
            // Something else was in front then, or this is in front now.
            if (old.depth == 0.0f || abs(old.depth - depth) > 2.0f * depths.y + 4.0f * pixel) continue;
            const float weight = old.samples * (1.0f - abs(to_float(i) - old_x)) * (1.0f - abs(to_float(j) - old_y));
            sum.signal += old.signal * weight;
            sum.squared += old.squared * weight;
            sum.samples += weight;
        }
    }
    if (sum.samples > 0.0f) {
        sum.signal /= sum.samples;
        sum.squared /= sum.samples;
        sum.samples *= agreement(resources, x, y, sum);
    }
    set_history(resources, FILM_CARRIED, x, y, sum);
}

FN void merge_history(RESOURCES, int x, int y) {
    History merged;
    merged.signal = film_at(resources, FILM_LIGHT, x, y);
    merged.squared = min(film_at(resources, FILM_ALBEDO, x, y).w, 1e30f);
    merged.samples = FRAME.pass_values[0].y;
    if (FRAME.pass_values[0].z > 0.0f) {
        const History carried = history_at(resources, FILM_CARRIED, x, y);
        const float added = carried.samples * FRAME.pass_values[0].z;
        merged.samples += added;
        merged.signal += (carried.signal - merged.signal) * (added / merged.samples);
        merged.squared += (carried.squared - merged.squared) * (added / merged.samples);
    }
    set_film(resources, FILM_SIGNAL, x, y, merged.signal);
    set_film(resources, FILM_NOISE + 1, x, y, vec4(merged.squared, merged.samples, 0.0f, 0.0f));
    if (FRAME.pass_values[0].w > 0.0f) {
        merged.depth =
            -depths_around(resources, x, y).x * dot(camera_ray(resources, x, y).direction, xyz(FRAME.view_backward));
        set_history(resources, FILM_HISTORY, x, y, merged);
    }
}

FN void gather_samples(RESOURCES, int x, int y) {
    if (FRAME.pass_values[0].x > 0.0f) {
        carry_history(resources, x, y);
    } else {
        merge_history(resources, x, y);
    }
}
