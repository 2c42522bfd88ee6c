// Where light goes from a collision. Three lobes share it out: Henyey and Greenstein's phase function, a matte surface,
// and a rough mirror (GGX). Each lobe is exactly the density that it is sampled with, so none makes or loses light.

STRUCT(Spot) {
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

FN Spot plain_spot(vec3 position) {
    Spot spot;
    spot.position = position;
    spot.beyond = position;
    spot.normal = vec3(0.0f, 0.0f, 1.0f);
    spot.albedo = grey_of(0.0f);
    spot.glow = grey_of(0.0f);
    spot.matte = 0.0f;
    spot.mirror = 0.0f;
    spot.tint = 0.0f;
    spot.roughness = 1.0f;
    spot.anisotropy = 0.0f;
    spot.refraction = 0.0f;
    return spot;
}

/// Schlick's term: 0 head on, 1 edge on.
FN float grazing_of(float cosine) {
    const float rest = clamp(1.0f - cosine, 0.0f, 1.0f);
    return rest * rest * rest * rest * rest;
}

FN float mirror_width(Spot spot) { return max(spot.roughness * spot.roughness, 0.004f); }

FN float facet_density(vec3 normal, vec3 halfway, float width) {
    const float along = dot(normal, halfway);
    const vec3 aside = halfway - normal * along;
    const float squared = dot(halfway, halfway);
    const float spread = (dot(aside, aside) / width + along * along * width) / max(squared, 1e-20f);
    return along > 0.0f ? 1.0f / (HALF_TURN * max(spread * spread, 1e-10f)) : 0.0f;
}

/// For a ray that goes on in the direction `onward`: the share of light for each unit of solid angle, and then the
/// density with which scatter_direction() picks it.
FN vec4 scattered_towards(Spot spot, vec3 arriving, vec3 onward) {
    const float g = spot.anisotropy;
    const float lean = max(1.0f + g * g - 2.0f * g * dot(arriving, onward), 1e-6f);
    const float phase = (1.0f - g * g) * (0.25f / HALF_TURN) * inversesqrt(lean) / lean;
    const float rise = dot(spot.normal, onward);
    const float plain = max(1.0f - spot.matte - spot.mirror, 0.0f) * phase + spot.matte * max(rise, 0.0f) / HALF_TURN;
    float shiny = 0.0f;
    if (rise > 0.0f && spot.mirror > 0.0f) {
        // What the facets send below the surface is turned up again.
        const float width = mirror_width(spot);
        const float facets = facet_density(spot.normal, onward - arriving, width) +
                             facet_density(spot.normal, onward - spot.normal * (2.0f * rise) - arriving, width);
        const float cosine = abs(dot(spot.normal, arriving));
        shiny = spot.mirror * facets * 0.5f / (cosine + sqrt(width * width + (1.0f - width * width) * cosine * cosine));
    }
    return vec4(spot.albedo * (plain + shiny * spot.tint) + shiny * (1.0f - spot.tint), plain + shiny);
}

/// Scales the part of `v` that lies across the normal.
FN vec3 squeezed(vec3 v, vec3 normal, float width) {
    return unit_vector(v * width + normal * (dot(normal, v) * (1.0f - width)));
}

FN vec3 reflected(vec3 direction, vec3 normal) { return direction - normal * (2.0f * dot(direction, normal)); }

/// Reflects or refracts at a facet, by Fresnel's equations.
FN vec3 through_glass(Spot spot, vec3 arriving, vec3 facet, float number) {
    const float ratio = spot.refraction;
    const float near_cosine = max(-dot(arriving, facet), 1e-6f);
    const float far_cosine = sqrt(max(1.0f - ratio * ratio * (1.0f - near_cosine * near_cosine), 0.0f));
    const float across = (ratio * near_cosine - far_cosine) / (ratio * near_cosine + far_cosine);
    const float along = (near_cosine - ratio * far_cosine) / (near_cosine + ratio * far_cosine);
    if (number < 0.5f * (across * across + along * along)) return reflected(arriving, facet);
    return arriving * ratio + facet * (ratio * near_cosine - far_cosine);
}

/// `pair` picks the lobe and the direction; `number` decides at glass.
FN vec3 scatter_direction(Spot spot, vec3 arriving, vec2 pair, float number) {
    const bool shiny = pair.x < spot.mirror;
    const bool surface = pair.x < spot.mirror + spot.matte;
    const float from = shiny ? 0.0f : (surface ? spot.mirror : spot.mirror + spot.matte);
    const float u = reused(pair.x, from, shiny ? spot.mirror : (surface ? spot.matte : 1.0f - from));

    // Visible facets are drawn from a spherical cap (Dupuy and Benyoub, 2023).
    const vec3 view = squeezed(-arriving, spot.normal, mirror_width(spot));
    const float g = spot.anisotropy;
    const float bend = 1.0f + g - 2.0f * g * u;
    const float phase_drop = 2.0f * u * (1.0f - g) * (1.0f - g) * (1.0f + g - g * u) / (bend * bend);
    const float drop = shiny ? u * (1.0f + dot(view, spot.normal)) : (surface ? 1.0f - sqrt(1.0f - u) : phase_drop);
    vec3 onward = around(surface ? spot.normal : arriving, drop, pair.y);
    if (shiny) {
        const vec3 facet = squeezed(onward + view, spot.normal, mirror_width(spot));
        if (is_any_layer() && spot.refraction > 0.0f) return unit_vector(through_glass(spot, arriving, facet, number));
        onward = reflected(arriving, facet);
        if (dot(onward, spot.normal) < 0.0f) onward = reflected(onward, spot.normal);
    }
    return unit_vector(onward);
}
