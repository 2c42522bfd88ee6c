// The first thing that a ray meets, and how that treats light. Each layer is flown through by itself, and the nearest
// collision wins: that is the same as flying through the sum of their extinctions.

#define MET_NOTHING (-1)
#define MET_SPHERE MOST_LAYERS  // Plus its index. The numbers below are layers.

// A change of this share of the transfer function's span across two voxels makes 63% of the scattering a surface's.
#define SURFACE_GRADIENT 0.07f

STRUCT(Encounter) {
    float depth;  // How far the ray may go, until it meets something.
    float value;  // In a layer. For a sphere, half the chord.
    int what;
};

/// Each crossing of a shell stops the ray with the chance of its opacity.
FN Encounter nearer_shell(RESOURCES, int layer, Ray ray, Span span, Encounter met, uint state) {
    const Track track = layer_track(resources, layer, ray, span);
    const vec3 heading = heading_of(resources, layer, track);
    float from = 0.0f;
    while (true) {
        const Crossing crossing = next_crossing(resources, layer, track, from);
        if (crossing.place < 0.0f) return met;
        const Surface surface = surface_at(resources, layer, along_track(track, crossing.place));
        state = next_state(state);
        if (share_of(state) < shell_opacity(resources, layer, facing(resources, layer, surface.gradient, heading))) {
            met.depth = track.enter + crossing.place * track.segment_length;
            met.what = layer;
            return met;
        }
        from = crossing.past;
    }
}

/// Spheres and shells. With `any_will_do`, a sphere may be any that lies in the way.
FN Encounter meet_surfaces(RESOURCES, Ray ray, float reach, float fine_reach, bool any_will_do, uint state) {
    Encounter met;
    met.depth = reach;
    met.value = 0.0f;
    met.what = MET_NOTHING;
    if (!is_any_layer()) return met;
    const SphereHit hit = FRAME.tree_leaves > 0 ? nearest_in_tree(resources, ray, no_sphere_within(reach), any_will_do)
                                                : nearest_of_all(resources, ray, no_sphere_within(reach));
    if (hit.index >= 0) {
        met.depth = any_will_do ? 0.0f : hit.depth;
        met.value = hit.half_chord;
        met.what = MET_SPHERE + hit.index;
    }
    for (int layer = 0; layer < FRAME.layer_count; ++layer) {
        if (LAYER.shell == 0) continue;
        const bool paged = is_paged(resources, layer);
        for (int coarse = 0; coarse < (paged && fine_reach < FAR_AWAY ? 2 : 1); ++coarse) {
            Span span = unclipped_span(resources, ray, met.depth);
            if (paged && coarse == 0) span.leave = min(span.leave, fine_reach);
            if (coarse == 1) span.enter = max(span.enter, fine_reach);
            choose_table(resources, layer, coarse == 1);
            met = nearer_shell(resources, layer, ray, span, met,
                               hashed(state - to_uint(layer + 1 + coarse * MOST_LAYERS)));
        }
    }
    return met;
}

FN Encounter after_flight(Encounter met, int layer, Flight flight, bool any_will_do) {
    if (flight.depth < 0.0f) {
        met.depth = any_will_do ? 0.0f : flight.enter + flight.t;
        met.value = flight.value;
        met.what = layer;
    }
    return met;
}

/// The gradient of one label's mask, blurred over a ball of `radius` voxels; about 1 at a flat border. A wider ball
/// than the filter's hides the voxels' steps.
FN vec3 blurred_label_gradient(RESOURCES, int layer, vec3 position, float label, int radius) {
    const float squared_radius = to_float(radius * radius);
    const vec3 centre = floor(position - 0.5f) + 0.5f;
    vec3 gradient = grey_of(0.0f);
    for (int k = 1 - radius; k <= radius; ++k) {
        for (int j = 1 - radius; j <= radius; ++j) {
            for (int i = 1 - radius; i <= radius; ++i) {
                const vec3 voxel = centre + vec3(to_float(i), to_float(j), to_float(k));
                const float weight = 1.0f - dot(position - voxel, position - voxel) / squared_radius;
                // The other labels say it all, and give exactly 0 inside this one.
                if (weight > 0.0f && nearest_value(resources, layer, voxel) != label)
                    gradient += (position - voxel) * weight;
            }
        }
    }
    return gradient * (12.0f / (HALF_TURN * squared_radius * squared_radius));
}

/// `seen` says that the ray comes from the camera, which makes a smoother normal worth its cost.
FN Bounce layer_bounce(RESOURCES, int layer, Ray ray, Encounter met, float fine_reach, bool seen) {
    Bounce bounce = plain_bounce(ray.origin + ray.direction * met.depth);
    const vec3 position = voxel_position(resources, layer, bounce.position);
    choose_table(resources, layer, met.depth >= fine_reach);
    turn_to(resources, layer, position);
    const bool shell = is_any_layer() && LAYER.shell != 0;
    const bool labels = is_any_layer() && LAYER.kind == KIND_LABELS;
    vec3 colour = xyz(LAYER.shell_look);
    if (shell && labels) met.value = sample_labels(resources, layer, position).leader;
    if (!shell || labels) colour = xyz(look_of(resources, layer, met.value));
    if (!shell && is_any_layer() && LAYER.kind == KIND_RGB) colour = filtered_colour(resources, layer, position);
    bounce.albedo = linear_of(clamp(colour * LAYER.brightness, 0.0f, 1.0f));
    bounce.glow = bounce.albedo * LAYER.emission;
    bounce.anisotropy = LAYER.anisotropy;
    bounce.roughness = LAYER.roughness;
    if (FRAME.path.surfaces == 0 && !shell) return bounce;

    const vec3 gradient =
        labels ? blurred_label_gradient(resources, layer, position, met.value, seen && LAYER.cubic != 0 ? 4 : 2)
               : gradient_at(resources, layer, position);
    const float squared = squared_length(resources, layer, gradient);
    if (!(squared > LAYER.flat_gradient && squared < FAR_AWAY)) return bounce;
    const vec3 slope = gradient * (inversesqrt(squared) * LAYER.spacing);
    const vec3 normal = unit_vector(xyz(LAYER.to_voxel_x) * slope.x + xyz(LAYER.to_voxel_y) * slope.y +
                                    xyz(LAYER.to_voxel_z) * slope.z);
    const float cosine = dot(normal, ray.direction);
    const float surface = shell ? 1.0f : 1.0f - exp2(squared * (-1.442695f / (SURFACE_GRADIENT * SURFACE_GRADIENT)));
    const float edge_on = max(0.96f - LAYER.roughness, 0.0f);
    bounce.normal = cosine < 0.0f ? normal : -normal;
    bounce.mirror = surface * min(LAYER.gloss * (0.04f + edge_on * grazing_of(abs(cosine))), 1.0f);
    bounce.matte = surface - bounce.mirror;
    // The collision lies within the surface's blurred edge, which would shadow it.
    const float lift = (shell ? 0.25f : surface) / largest_of(abs(voxel_direction(resources, layer, normal)));
    bounce.position += bounce.normal * lift;
    return bounce;
}

FN SphereSurface surface_met(RESOURCES, Ray ray, Encounter met) {
    SphereHit hit;
    hit.depth = met.depth;
    hit.half_chord = met.value;
    hit.index = met.what - MET_SPHERE;
    return sphere_surface(resources, ray, hit);
}

/// `density` is the one that the ray was drawn with: see light_from_afar().
FN Bounce sphere_bounce(RESOURCES, Ray ray, SphereSurface surface, float density) {
    const vec4 material = vector_in(resources, STORE_LIGHTS, FRAME.path.first_material + surface.group);
    const int finish = to_int(material.x);
    const bool outside = dot(surface.outward, ray.direction) < 0.0f;
    const vec3 colour = linear_of(clamp(surface.colour, 0.0f, 1.0f));
    Bounce bounce = plain_bounce(clear_of_surface(surface, -ray.direction));
    bounce.beyond = clear_of_surface(surface, ray.direction);
    bounce.normal = outside ? surface.outward : -surface.outward;
    bounce.albedo = colour;
    bounce.roughness = material.y;
    bounce.mirror = finish == FINISH_METAL || finish == FINISH_GLASS ? 1.0f : 0.0f;
    bounce.matte = 1.0f - bounce.mirror;
    if (finish == FINISH_METAL) bounce.tint = 1.0f - grazing_of(-dot(bounce.normal, ray.direction));
    if (finish == FINISH_GLASS) bounce.refraction = outside ? 1.0f / material.z : material.z;
    if (finish == FINISH_EMISSIVE) {
        const float squared_radius = surface.radius * surface.radius;
        bounce.glow =
            colour * (material.w * lamp_share(resources, surface.centre - ray.origin, squared_radius, density));
        bounce.albedo = grey_of(0.0f);
    }
    return bounce;
}

FN int layers_to_fly(RESOURCES) { return is_any_layer() ? FRAME.layer_count : 1; }

FN Bounce bounce_met(RESOURCES, Ray ray, Encounter met, float density, float fine_reach, bool seen) {
    if (!is_any_layer()) return layer_bounce(resources, 0, ray, met, fine_reach, seen);
    Bounce bounce = plain_bounce(ray.origin);
    if (met.what >= MET_SPHERE) bounce = sphere_bounce(resources, ray, surface_met(resources, ray, met), density);
    // OpenGL wants neighbouring pixels to read the same layer at a time.
    for (int layer = 0; layer < FRAME.layer_count; ++layer) {
        if (layer == met.what) bounce = layer_bounce(resources, layer, ray, met, fine_reach, seen);
    }
    return bounce;
}
