#include "tests/render/path_scenes.h"

#include <cmath>

namespace raylume::test {

Scene path_scene(const Camera& camera, std::vector<Layer> volumes) {
    return {.mode = Mode::path,
            .camera = camera,
            .volumes = std::move(volumes),
            .path = {.surfaces = false, .tonemap = Tonemap::none, .denoise = false}};
}

Layer medium_of(const VolumeInfo& info, const glm::dvec3& colour, double extinction) {
    Layer layer = even_layer(info, colour, 1 - std::exp(-1.0));
    layer.density = extinction;
    return layer;
}

Light sun_from(const glm::dvec3& direction, double size) {
    return {.kind = LightKind::directional, .direction = direction, .follows_camera = false, .size = size};
}

LinearImage traced(Renderer& renderer, const Scene& scene, int samples, int side, DrawOptions options) {
    options.samples = samples;
    renderer.render(scene, side, side, options);
    return renderer.linear_picture();
}

glm::dvec4 pixel_of(const LinearImage& image, int x, int y) {
    const std::size_t first = 4 * (static_cast<std::size_t>(y) * image.width + x);
    return {image.rgba.at(first), image.rgba.at(first + 1), image.rgba.at(first + 2), image.rgba.at(first + 3)};
}

glm::dvec4 mean_of(const LinearImage& image) {
    glm::dvec4 sum(0);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) sum += pixel_of(image, x, y);
    }
    return sum / static_cast<double>(image.width * image.height);
}

double distance_between(const LinearImage& a, const LinearImage& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) {
        if (i % 4 != 3) sum += std::pow(a.rgba[i] - b.rgba.at(i), 2);
    }
    return std::sqrt(sum / (3.0 * a.width * a.height));
}

}  // namespace raylume::test
