// Where a ray meets one sphere. Every memory mode comes here, which is why all give the same pixels.

STRUCT(SphereHit) {
    float depth;
    float half_chord;
    int index;  // For global_sphere and sphere_colour, or -1 for none.
};

FN SphereHit no_sphere_within(float depth) {
    SphereHit none;
    none.depth = depth;
    none.half_chord = 0.0f;
    none.index = -1;
    return none;
}

/// How far along the ray it comes closest to the centre, and the square of half the chord there, which is above 0 only
/// if its line meets the sphere. `sphere` holds the centre and the squared radius.
FN vec2 closest_approach(Ray ray, vec4 sphere) {
    // The usual b * b - c cancels for small spheres far away.
    const vec3 to_centre = xyz(sphere) - ray.origin;
    const float along = dot(to_centre, ray.direction);
    const vec3 aside = to_centre - ray.direction * along;
    return vec2(along, sphere.w - dot(aside, aside));
}

/// For a line that meets the sphere. The depth is above 0 only if the ray does.
FN SphereHit sphere_crossing(vec2 approach, int index) {
    SphereHit met;
    met.half_chord = sqrt(approach.y);
    met.depth = approach.x > met.half_chord ? approach.x - met.half_chord : approach.x + met.half_chord;
    met.index = index;
    return met;
}

/// For spheres that come in the scene's order.
FN SphereHit nearer_in_turn(SphereHit nearest, vec2 approach, int index) {
    if (approach.y > 0.0f) {
        const SphereHit met = sphere_crossing(approach, index);
        if (met.depth > 0.0f && met.depth < nearest.depth) nearest = met;
    }
    return nearest;
}

/// Of two at one depth the first in the scene wins, in whatever order they are met.
FN SphereHit nearer_sphere(SphereHit nearest, Ray ray, vec4 sphere, int index) {
    const vec2 approach = closest_approach(ray, sphere);
    if (approach.y > 0.0f) {
        const SphereHit met = sphere_crossing(approach, index);
        if (met.depth > 0.0f && met.depth <= nearest.depth) {
            if (met.depth < nearest.depth || index < nearest.index) nearest = met;
        }
    }
    return nearest;
}

/// The points that the rays of a tile of pixels may reach.
STRUCT(Cone) {
    Ray axis;
    float shift;  // No ray starts or heads further from the axis than these.
    float turn;
};

/// For the pixels within a distance of one. The extra covers rounding.
FN Cone cone_around(RESOURCES, int x, int y, float pixels) {
    Cone cone;
    cone.axis = camera_ray(resources, x, y);
    cone.shift = pixels * FRAME.origin_spread + 1e-5f;
    cone.turn = pixels * FRAME.direction_spread + 1e-5f;
    return cone;
}

FN bool cone_meets(Cone cone, vec4 sphere) {
    const vec3 to_centre = xyz(sphere) - cone.axis.origin;
    const vec3 aside = to_centre - cone.axis.direction * dot(to_centre, cone.axis.direction);
    const float girth = sqrt(sphere.w) + cone.shift;
    const float reach = girth + (sqrt(dot(to_centre, to_centre)) + girth) * cone.turn;
    return dot(aside, aside) <= reach * reach;
}
