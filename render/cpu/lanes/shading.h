// Lighting from the gradient, with the light at the camera.

HWY_INLINE Floats facing_gap(Floats slope, Floats heading, float metric) {
    return hn::IfThenElseZero(hn::IsNaN(slope), hn::Min(hn::Abs(heading) / hn::Sqrt(all(metric)), all(1)));
}

HWY_INLINE Floats squared_length(const rays::LayerFrame& layer, const Vectors& g) {
    const glm::vec4 squares = layer.metric_squares;
    const glm::vec4 products = layer.metric_products;
    return g.x * (all(squares.x) * g.x + all(products.x) * g.y + all(products.y) * g.z) +
           g.y * (all(squares.y) * g.y + all(products.z) * g.z) + all(squares.z) * g.z * g.z;
}

HWY_INLINE Floats facing(const rays::LayerFrame& layer, const Vectors& g, const Vectors& heading) {
    const glm::vec4 squares = layer.metric_squares;
    const Floats squared = squared_length(layer, g);
    const Floats along = hn::Abs(g.x * heading.x + g.y * heading.y + g.z * heading.z);
    const Floats k = hn::IfThenElseZero(squared > all(layer.flat_gradient), hn::Min(along / hn::Sqrt(squared), all(1)));
    if (!any(hn::IsNaN(squared))) return k;
    return hn::Max(hn::Max(k, facing_gap(g.x, heading.x, squares.x)),
                   hn::Max(facing_gap(g.y, heading.y, squares.y), facing_gap(g.z, heading.z, squares.z)));
}

HWY_INLINE Vectors shaded(const rays::LayerFrame& layer, const Vectors& colour, Floats k) {
    const Floats octaves = all(layer.shininess) * log2(hn::Max(all(2) * k * k - all(1), all(1e-20F)));
    const Floats highlight = all(layer.specular) * exp2(octaves);
    return moved({highlight, highlight, highlight}, colour, hn::MulAdd(all(layer.diffuse), k, all(layer.ambient)));
}
