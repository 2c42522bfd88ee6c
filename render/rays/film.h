// What path mode keeps for each pixel, and the way from there to the picture.
//
// STORE_FILM holds planes of width * height vectors, top row first. The tracer's planes are means over the samples.
// A sample's guides come from the first thing that its ray meets; if it meets nothing, or only the ground, they are 0.
// frame.h numbers the planes.

FN int film_index(RESOURCES, int plane, int x, int y) { return (plane * FRAME.height + y) * FRAME.width + x; }

FN vec4 film_at(RESOURCES, int plane, int x, int y) {
    return vector_in(resources, STORE_FILM, film_index(resources, plane, x, y));
}

FN void set_film(RESOURCES, int plane, int x, int y, vec4 value) {
    set_vector(resources, STORE_FILM, film_index(resources, plane, x, y), value);
}

/// Of linear sRGB.
FN float luminance_of(vec3 light) { return dot(light, vec3(0.2126f, 0.7152f, 0.0722f)); }

FN float raised(float base, float power) { return exp2(power * log2(max(base, 1e-30f))); }

FN float srgb_level(float light) {
    return light <= 0.0031308f ? light * 12.92f : 1.055f * raised(light, 1.0f / 2.4f) - 0.055f;
}

FN float linear_level(float level) {
    return level <= 0.04045f ? level * (1.0f / 12.92f) : raised((level + 0.055f) * (1.0f / 1.055f), 2.4f);
}

FN vec3 srgb_of(vec3 light) { return vec3(srgb_level(light.x), srgb_level(light.y), srgb_level(light.z)); }

FN vec3 linear_of(vec3 colour) { return vec3(linear_level(colour.x), linear_level(colour.y), linear_level(colour.z)); }

/// Sobotka's AgX curve: from 10 stops below middle grey to 6.5 above, through a sigmoid of slope 2.4 there.
FN float agx_level(float light) {
    const float place = clamp(log2(max(light, 1e-10f) / 0.18f), -10.0f, 6.5f) * (2.4f / 16.5f);
    // Each arm's scale makes it end at 0 or 1.
    const float power = place < 0.0f ? 3.0f : 3.25f;
    const float scale = place < 0.0f ? 0.50696f : 0.52118f;
    return 0.5f + place / raised(1.0f + raised(abs(place) / scale, power), 1.0f / power);
}

/// From light to what a screen should give off, 0 to 1.
FN vec3 tone_mapped(RESOURCES, vec3 light) {
    if (FRAME.path.tonemap == TONEMAP_NONE) return clamp(light, 0.0f, 1.0f);
    // The primaries are drawn in, so that bright colours fade to white, and pushed out again after the curve.
    const vec3 white = vec3(0.0424f, 0.0784f, 0.0792f);
    const vec3 inset = light * 0.8f + dot(light, white);
    const vec3 levels = vec3(agx_level(inset.x), agx_level(inset.y), agx_level(inset.z));
    return linear_of(clamp((levels - dot(levels, white)) / 0.8f, 0.0f, 1.0f));
}

/// The pixel in sRGB, multiplied by alpha. A background is not tone mapped, so it shows as it was given.
FN vec4 developed_pixel(RESOURCES, int x, int y) {
    const vec4 film = film_at(resources, FRAME.path.shown_plane, x, y);
    const vec3 light = xyz(film) * FRAME.path.exposure;
    if (FRAME.path.shows_environment != 0) return vec4(srgb_of(tone_mapped(resources, light)), 1.0f);

    const float alpha = clamp(film.w, 0.0f, 1.0f);
    const vec3 own = tone_mapped(resources, light / max(alpha, 1e-6f));
    if (FRAME.background.w == 0.0f) return vec4(srgb_of(own) * alpha, alpha);
    const vec3 covered = FRAME.path.tonemap == TONEMAP_NONE ? light : own * alpha;
    return vec4(srgb_of(covered + linear_of(xyz(FRAME.background)) * (1.0f - alpha)), 1.0f);
}
