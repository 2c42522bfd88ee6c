// Lighting from the gradient, with the light at the camera.

/// Central differences, one voxel each way; or the tricubic spline's own gradient, at their scale.
FN vec3 gradient_at(RESOURCES, int layer, vec3 position) {
    if (is_cubic(resources, layer)) return cubic_gradient(resources, layer, position) * LAYER.gradient_scale;
    const vec3 x = vec3(1.0f, 0.0f, 0.0f);
    const vec3 y = vec3(0.0f, 1.0f, 0.0f);
    const vec3 z = vec3(0.0f, 0.0f, 1.0f);
    return vec3(voxel_value(resources, layer, position + x) - voxel_value(resources, layer, position - x),
                voxel_value(resources, layer, position + y) - voxel_value(resources, layer, position - y),
                voxel_value(resources, layer, position + z) - voxel_value(resources, layer, position - z)) *
           LAYER.gradient_scale;
}

/// The ray's direction in voxel space, at the scale that facing() wants.
FN vec3 heading_of(RESOURCES, int layer, Track track) { return track.pace * (LAYER.spacing / track.segment_length); }

/// In the world, with the smallest spacing as the unit of length, for a gradient in voxel space.
FN float squared_length(RESOURCES, int layer, vec3 g) {
    const vec4 squares = LAYER.metric_squares;
    const vec4 products = LAYER.metric_products;
    return g.x * (squares.x * g.x + products.x * g.y + products.y * g.z) + g.y * (squares.y * g.y + products.z * g.z) +
           squares.z * g.z * g.z;
}

/// Beside a gap, the voxels' faces towards it stand in for the surface, so that masked data is not left in the dark.
FN float facing_gap(float slope, float heading, float metric) {
    return isnan(slope) ? min(abs(heading) * inversesqrt(metric), 1.0f) : 0.0f;
}

/// |normal . ray| in the world, for a gradient in voxel space. 0 where the gradient is zero.
FN float facing(RESOURCES, int layer, vec3 g, vec3 heading) {
    const float squared = squared_length(resources, layer, g);
    if (squared > LAYER.flat_gradient) return min(abs(dot(g, heading)) * inversesqrt(squared), 1.0f);
    if (READS_GRADIENT_CACHE(PROGRAM)) return 0.0f;  // It draws no volume that has gaps.
    const vec4 squares = LAYER.metric_squares;
    return largest_of(vec3(facing_gap(g.x, heading.x, squares.x), facing_gap(g.y, heading.y, squares.y),
                           facing_gap(g.z, heading.z, squares.z)));
}

FN vec3 shaded(RESOURCES, int layer, vec3 colour, float k) {
    const float highlight = exp2(LAYER.shininess * log2(max(2.0f * k * k - 1.0f, 1e-20f)));
    return colour * (LAYER.ambient + LAYER.diffuse * k) + LAYER.specular * highlight;
}
