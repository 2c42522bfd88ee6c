// Lighting from the gradient, with the light at the camera.

HWY_INLINE Floats facing(const rays::LayerFrame& layer, const Vectors& g, const Vectors& heading) {
    const glm::vec4 squares = layer.metric_squares;
    const glm::vec4 products = layer.metric_products;
    const Floats squared = g.x * (all(squares.x) * g.x + all(products.x) * g.y + all(products.y) * g.z) +
                           g.y * (all(squares.y) * g.y + all(products.z) * g.z) + all(squares.z) * g.z * g.z;
    const Floats along = hn::Abs(g.x * heading.x + g.y * heading.y + g.z * heading.z);
    return hn::IfThenElseZero(squared > all(layer.flat_gradient), hn::Min(along / hn::Sqrt(squared), all(1)));
}

HWY_INLINE Vectors shaded(const rays::LayerFrame& layer, const Vectors& colour, Floats k) {
    const Floats octaves = all(layer.shininess) * log2(hn::Max(all(2) * k * k - all(1), all(1e-20F)));
    const Floats highlight = all(layer.specular) * exp2(octaves);
    return moved({highlight, highlight, highlight}, colour, hn::MulAdd(all(layer.diffuse), k, all(layer.ambient)));
}
