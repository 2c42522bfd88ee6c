// Tricubic filtering with the B-spline. Its weights are never negative, so a value stays within the range of the
// 4 x 4 x 4 voxels around it, and each pair of voxels along an axis can be read with one trilinear fetch.

FN bool is_cubic(RESOURCES, int layer) { return PROGRAM >= PROGRAM_FULL && LAYER.cubic != 0; }

/// Two places along one axis, and then the weight of each.
FN vec4 spline_taps(float place) {
    const float centre = floor(place - 0.5f) + 0.5f;
    const float f = place - centre;
    const float first = (1.0f - f) * (1.0f - f) * (1.0f - f) * (1.0f / 6.0f);
    const float last = f * f * f * (1.0f / 6.0f);
    const float low = first + 2.0f / 3.0f + f * f * (0.5f * f - 1.0f);
    return vec4(centre - first / low, centre + 1.0f + last / (1.0f - low), low, 1.0f - low);
}

/// The same for the spline's derivative, where both weights are `z` with opposite signs.
FN vec4 slope_taps(float place) {
    const float centre = floor(place - 0.5f) + 0.5f;
    const float f = place - centre;
    const float weight = 0.5f + f * (1.0f - f);
    return vec4(centre - 0.5f * (1.0f - f) * (1.0f - f) / weight, centre + 1.0f + 0.5f * f * f / weight, weight, 0.0f);
}

/// Blends as a + (b - a) w, which keeps an even region exactly even.
FN float across_taps(float first, float second, vec4 taps) { return first + (second - first) * taps.w; }

/// The spline over the plane through `through` that the unit vectors `u` and `v` span.
FN float plane_of_taps(RESOURCES, int layer, vec3 through, vec3 u, vec4 u_taps, vec3 v, vec4 v_taps) {
    const vec3 low = through + v * v_taps.x;
    const vec3 high = through + v * v_taps.y;
    return across_taps(across_taps(voxel_value(resources, layer, low + u * u_taps.x),
                                   voxel_value(resources, layer, low + u * u_taps.y), u_taps),
                       across_taps(voxel_value(resources, layer, high + u * u_taps.x),
                                   voxel_value(resources, layer, high + u * u_taps.y), u_taps),
                       v_taps);
}

FN float cubic_value(RESOURCES, int layer, vec3 position) {
    const vec3 x = vec3(1.0f, 0.0f, 0.0f);
    const vec3 y = vec3(0.0f, 1.0f, 0.0f);
    const vec4 x_taps = spline_taps(position.x);
    const vec4 y_taps = spline_taps(position.y);
    const vec4 z_taps = spline_taps(position.z);
    return across_taps(plane_of_taps(resources, layer, vec3(0.0f, 0.0f, z_taps.x), x, x_taps, y, y_taps),
                       plane_of_taps(resources, layer, vec3(0.0f, 0.0f, z_taps.y), x, x_taps, y, y_taps), z_taps);
}

/// The spline's derivative along the unit vector `axis`.
FN float cubic_slope(RESOURCES, int layer, vec3 position, vec3 axis, vec3 u, vec3 v) {
    const vec4 taps = slope_taps(dot(position, axis));
    const vec4 u_taps = spline_taps(dot(position, u));
    const vec4 v_taps = spline_taps(dot(position, v));
    return taps.z * (plane_of_taps(resources, layer, axis * taps.y, u, u_taps, v, v_taps) -
                     plane_of_taps(resources, layer, axis * taps.x, u, u_taps, v, v_taps));
}

/// Per two voxels, as central differences are.
FN vec3 cubic_gradient(RESOURCES, int layer, vec3 position) {
    const vec3 x = vec3(1.0f, 0.0f, 0.0f);
    const vec3 y = vec3(0.0f, 1.0f, 0.0f);
    const vec3 z = vec3(0.0f, 0.0f, 1.0f);
    return vec3(cubic_slope(resources, layer, position, x, y, z), cubic_slope(resources, layer, position, y, x, z),
                cubic_slope(resources, layer, position, z, x, y)) *
           2.0f;
}

/// The value as the layer asks to be filtered.
FN float filtered_value(RESOURCES, int layer, vec3 position) {
    if (is_cubic(resources, layer)) return cubic_value(resources, layer, position);
    return voxel_value(resources, layer, position);
}

/// Likewise an RGB layer's colour.
FN vec3 filtered_colour(RESOURCES, int layer, vec3 position) {
    if (!is_cubic(resources, layer)) return voxel_colour(resources, layer, position);
    const vec4 x = spline_taps(position.x);
    const vec4 y = spline_taps(position.y);
    const vec4 z = spline_taps(position.z);
    vec3 colour = vec3(0.0f, 0.0f, 0.0f);
    for (int i = 0; i < 8; ++i) {
        const vec3 tap = vec3((i & 1) == 0 ? x.x : x.y, (i & 2) == 0 ? y.x : y.y, (i & 4) == 0 ? z.x : z.y);
        colour += voxel_colour(resources, layer, tap) *
                  (((i & 1) == 0 ? x.z : x.w) * ((i & 2) == 0 ? y.z : y.w) * ((i & 4) == 0 ? z.z : z.w));
    }
    return colour;
}

/// The weight of a voxel whose centre is `apart` behind a place, and that weight's derivative.
FN vec2 spline_weight(float apart) {
    const float a = abs(apart);
    const float rest = 2.0f - a;
    const float slope = a < 1.0f ? a * (1.5f * a - 2.0f) : -0.5f * rest * rest;
    return vec2(a < 1.0f ? 2.0f / 3.0f + a * a * (0.5f * a - 1.0f) : rest * rest * rest * (1.0f / 6.0f),
                apart < 0.0f ? -slope : slope);
}

/// One of the 64 voxel centres that the spline weighs at `position`.
FN vec3 neighbour_around(vec3 position, int neighbour) {
    const vec3 side = vec3(to_float(neighbour & 3), to_float((neighbour >> 2) & 3), to_float(neighbour >> 4));
    return floor(position - 0.5f) + side - 0.5f;
}

/// The gradient of a voxel's weight at a place `apart` from its centre, and then the weight.
FN vec4 neighbour_weight(vec3 apart) {
    const vec2 x = spline_weight(apart.x);
    const vec2 y = spline_weight(apart.y);
    const vec2 z = spline_weight(apart.z);
    return vec4(x.y * y.x * z.x, x.x * y.y * z.x, x.x * y.x * z.y, x.x * y.x * z.x);
}
