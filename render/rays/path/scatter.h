// Where light goes from a collision. Three lobes share it out: Henyey and Greenstein's phase function, a matte surface,
// and a rough mirror (GGX). Each lobe is exactly the density that it is sampled with, so none makes or loses light.

STRUCT(Bounce) {
    vec3 position;  // Where rays leave from.
    vec3 beyond;    // Or those that go through glass.
    vec3 normal;    // Towards the side that the ray came from.
    vec3 albedo;
    vec3 glow;
    float matte;  // The shares of two lobes. The phase function has the rest.
    float mirror;
    float tint;  // How much of the albedo the mirror takes on.
    float roughness;
    float anisotropy;
    float refraction;  // For glass, the index on this side over that on the other. Otherwise 0.
};

FN Bounce plain_bounce(vec3 position) {
    Bounce bounce;
    bounce.position = position;
    bounce.beyond = position;
    bounce.normal = vec3(0.0f, 0.0f, 1.0f);
    bounce.albedo = grey_of(0.0f);
    bounce.glow = grey_of(0.0f);
    bounce.matte = 0.0f;
    bounce.mirror = 0.0f;
    bounce.tint = 0.0f;
    bounce.roughness = 1.0f;
    bounce.anisotropy = 0.0f;
    bounce.refraction = 0.0f;
    return bounce;
}

/// Schlick's term: 0 head on, 1 edge on.
FN float grazing_of(float cosine) {
    const float rest = clamp(1.0f - cosine, 0.0f, 1.0f);
    return rest * rest * rest * rest * rest;
}

FN float mirror_width(Bounce bounce) { return max(bounce.roughness * bounce.roughness, 0.004f); }

FN float facet_density(vec3 normal, vec3 halfway, float width) {
    const float along = dot(normal, halfway);
    const vec3 aside = halfway - normal * along;
    const float squared = dot(halfway, halfway);
    const float spread = (dot(aside, aside) / width + along * along * width) / max(squared, 1e-20f);
    return along > 0.0f ? 1.0f / (HALF_TURN * max(spread * spread, 1e-10f)) : 0.0f;
}

/// For a ray that goes on in the direction `onward`: the share of light for each unit of solid angle, and then the
/// density with which scatter_direction() picks it.
FN vec4 scattered_towards(Bounce bounce, vec3 arriving, vec3 onward) {
    const float g = bounce.anisotropy;
    const float lean = max(1.0f + g * g - 2.0f * g * dot(arriving, onward), 1e-6f);
    const float phase = (1.0f - g * g) * (0.25f / HALF_TURN) * inversesqrt(lean) / lean;
    const float rise = dot(bounce.normal, onward);
    const float plain =
        max(1.0f - bounce.matte - bounce.mirror, 0.0f) * phase + bounce.matte * max(rise, 0.0f) / HALF_TURN;
    float shiny = 0.0f;
    if (rise > 0.0f && bounce.mirror > 0.0f) {
        // What the facets send below the surface is turned up again.
        const float width = mirror_width(bounce);
        const float facets = facet_density(bounce.normal, onward - arriving, width) +
                             facet_density(bounce.normal, onward - bounce.normal * (2.0f * rise) - arriving, width);
        const float cosine = abs(dot(bounce.normal, arriving));
        shiny =
            bounce.mirror * facets * 0.5f / (cosine + sqrt(width * width + (1.0f - width * width) * cosine * cosine));
    }
    return vec4(bounce.albedo * (plain + shiny * bounce.tint) + shiny * (1.0f - bounce.tint), plain + shiny);
}

/// Scales the part of `v` that lies across the normal.
FN vec3 squeezed(vec3 v, vec3 normal, float width) {
    return unit_vector(v * width + normal * (dot(normal, v) * (1.0f - width)));
}

FN vec3 reflected(vec3 direction, vec3 normal) { return direction - normal * (2.0f * dot(direction, normal)); }

/// Reflects or refracts at a facet, by Fresnel's equations.
FN vec3 through_glass(Bounce bounce, vec3 arriving, vec3 facet, float number) {
    const float ratio = bounce.refraction;
    const float near_cosine = max(-dot(arriving, facet), 1e-6f);
    const float far_cosine = sqrt(max(1.0f - ratio * ratio * (1.0f - near_cosine * near_cosine), 0.0f));
    const float across = (ratio * near_cosine - far_cosine) / (ratio * near_cosine + far_cosine);
    const float along = (near_cosine - ratio * far_cosine) / (near_cosine + ratio * far_cosine);
    if (number < 0.5f * (across * across + along * along)) return reflected(arriving, facet);
    return arriving * ratio + facet * (ratio * near_cosine - far_cosine);
}

/// `pair` picks the lobe and the direction; `number` decides at glass.
FN vec3 scatter_direction(Bounce bounce, vec3 arriving, vec2 pair, float number) {
    const bool shiny = pair.x < bounce.mirror;
    const bool surface = pair.x < bounce.mirror + bounce.matte;
    const float from = shiny ? 0.0f : (surface ? bounce.mirror : bounce.mirror + bounce.matte);
    const float u = reused(pair.x, from, shiny ? bounce.mirror : (surface ? bounce.matte : 1.0f - from));

    // Visible facets are drawn from a spherical cap (Dupuy and Benyoub, 2023).
    const vec3 view = squeezed(-arriving, bounce.normal, mirror_width(bounce));
    const float g = bounce.anisotropy;
    const float bend = 1.0f + g - 2.0f * g * u;
    const float phase_drop = 2.0f * u * (1.0f - g) * (1.0f - g) * (1.0f + g - g * u) / (bend * bend);
    const float drop = shiny ? u * (1.0f + dot(view, bounce.normal)) : (surface ? 1.0f - sqrt(1.0f - u) : phase_drop);
    vec3 onward = around(surface ? bounce.normal : arriving, drop, pair.y);
    if (shiny) {
        const vec3 facet = squeezed(onward + view, bounce.normal, mirror_width(bounce));
        if (is_any_layer() && bounce.refraction > 0.0f)
            return unit_vector(through_glass(bounce, arriving, facet, number));
        onward = reflected(arriving, facet);
        if (dot(onward, bounce.normal) < 0.0f) onward = reflected(onward, bounce.normal);
    }
    return unit_vector(onward);
}
