// The tests that draw a scene.
#include <glm/gtc/matrix_transform.hpp>

#include "api/backends.h"
#include "api/selftest/checks.h"
#include "render/stopwatch.h"
#include "scene/memory_volume.h"

namespace raylume::selftest {
namespace {

// No multiple of any block.
constexpr int width = 253;
constexpr int height = 187;
constexpr std::int64_t edge = 64;

/// A cube around the origin, two units wide, of `field(position)` between 0 and 1.
Layer cube_of(double (*field)(const glm::dvec3&)) {
    constexpr double spacing = 2.0 / edge;
    VolumeInfo info{.type = VoxelType::uint16, .size = {edge, edge, edge}, .slope = 1.0 / 65535};
    info.index_to_world = glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(spacing / 2 - 1)), glm::dvec3(spacing));
    const auto volume = std::make_shared<MemoryVolume>(info);
    std::int64_t i = 0;
    for (std::uint16_t& voxel : volume->voxels<std::uint16_t>()) {
        const glm::dvec4 index(i % edge, i / edge % edge, i / edge / edge, 1);
        voxel = static_cast<std::uint16_t>(std::lround(65535 * field(glm::dvec3(info.index_to_world * index))));
        ++i;
    }
    return {.path = "the test volume", .voxels = volume};
}

/// Two translucent shells of a lopsided ring, with empty space around them and in the middle.
Scene ring_scene(bool shading) {
    Layer layer = cube_of([](const glm::dvec3& p) {
        const double from_ring = std::hypot(std::hypot(p.x, p.y) - 0.55, p.z - 0.3 * p.x);
        return std::max(1 - from_ring / (0.4 + 0.08 * p.y), 0.0);
    });
    layer.shading = shading;
    layer.transfer.unit = 0.1;
    layer.transfer.points = {{0.1, {0.1, 0.4, 1}, 0},
                             {0.25, {0.2, 0.7, 1}, 0.4},
                             {0.4, {1, 1, 1}, 0.05},
                             {0.65, {1, 0.5, 0.1}, 0.8},
                             {0.8, {1, 0.2, 0.1}, 0}};
    return {.background = glm::dvec3(0.1, 0.1, 0.15), .camera = {.position = {1.5, -3, 2.2}}, .volumes = {layer}};
}

Scene sphere_scene() { return {.camera = {.position = {0, -2000, 0}, .height = 1024}, .spheres = {RandomSpheres{}}}; }

double ramp(const glm::dvec3& p) { return 0.5 + 0.3 * p.x + 0.15 * p.z; }

/// Fills the picture, and each ray meets one value all the way.
Scene ramp_scene() {
    Layer layer = cube_of(ramp);
    layer.transfer.points = {{0, {0, 0.3, 1}, 0}, {1, {1, 0.8, 0}, 0.8}};
    return {.camera = {.position = {0, -3, 0}, .height = 1.4}, .volumes = {layer}};
}

glm::dvec3 ramp_formula(const Scene& scene, const glm::dvec3& ray) {
    const glm::dvec4 look = scene.volumes[0].transfer.at(ramp(ray));
    return glm::dvec3(look) * (1 - std::pow(1 - look.w, 2));
}

glm::dvec3 sphere_formula(const Scene& scene, const glm::dvec3& ray) {
    glm::dvec3 colour(0);
    double nearest = std::numeric_limits<double>::infinity();
    for (std::int64_t i = 0; i < sphere_count(scene.spheres[0]); ++i) {
        const Sphere sphere = sphere_at(scene.spheres[0], i);
        const glm::dvec2 aside = glm::dvec2(ray.x - sphere.centre.x, ray.z - sphere.centre.z) / sphere.radius;
        if (glm::dot(aside, aside) >= 1) continue;
        const double cosine = std::sqrt(1 - glm::dot(aside, aside));
        if (const double depth = sphere.centre.y - cosine * sphere.radius; depth < nearest) {
            nearest = depth;
            colour = sphere.colour * cosine;
        }
    }
    return colour;
}

/// The colour of the ray along y through a point.
using Formula = glm::dvec3 (*)(const Scene&, const glm::dvec3&);

Image picture_of(Formula formula, const Scene& scene) {
    Image image{width, height};
    const double pixel = *scene.camera.height / height;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const glm::dvec4 colour(
                formula(scene, glm::dvec3(x + 0.5 - width / 2.0, 0, height / 2.0 - y - 0.5) * pixel), 1);
            for (int c = 0; c < 4; ++c) image.rgba.push_back(static_cast<std::uint8_t>(std::lround(255 * colour[c])));
        }
    }
    return image;
}

/// From 0 to 1. A ray that grazes an edge may fall on either side of it, so there a neighbour's colour is right too.
double largest_error(const Image& found, const Image& expected) {
    constexpr int least_edge = 16;
    if (found.rgba.size() != expected.rgba.size()) return std::numeric_limits<double>::infinity();
    const auto at = [](const Image& image, int x, int y) {
        const int pixel = std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1);
        const std::uint8_t* bytes = &image.rgba[4 * static_cast<std::size_t>(pixel)];
        return glm::ivec4(bytes[0], bytes[1], bytes[2], bytes[3]);
    };
    const auto largest_of = [](const glm::ivec4& v) { return std::max({v.x, v.y, v.z, v.w}); };
    int largest = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            glm::ivec4 low = at(expected, x, y);
            glm::ivec4 high = low;
            for (int i = 0; i < 9; ++i) {
                low = glm::min(low, at(expected, x + i % 3 - 1, y + i / 3 - 1));
                high = glm::max(high, at(expected, x + i % 3 - 1, y + i / 3 - 1));
            }
            if (largest_of(high - low) < least_edge) low = high = at(expected, x, y);
            const glm::ivec4 colour = at(found, x, y);
            largest = std::max(largest, largest_of(glm::abs(colour - glm::clamp(colour, low, high))));
        }
    }
    return largest / 255.0;
}

/// Times the second frame: the first uploads the scene and builds its kernel.
Image draw(Renderer& renderer, const Scene& scene, double& milliseconds) {
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(width, height);
    Progress unwatched;
    renderer.draw(scene, {}, *canvas, unwatched);
    milliseconds += renderer.draw(scene, {}, *canvas, unwatched).kernel_ms;
    return canvas->read();
}

void compare_with_cpu(Renderer& renderer, const Scene& scene, std::string_view part, SelftestResult& result) {
    // Each back end picks its own steps, and a GPU shades from gradients that it keeps in 8 bits.
    result.tolerance = 8.0 / 255;
    Renderer cpu(open_device({.backend = "cpu"}));
    record(result, part, largest_error(draw(renderer, scene, result.device_ms), draw(cpu, scene, result.cpu_ms)));
}

void compare_with_formula(Renderer& renderer, const Scene& scene, Formula formula, std::string_view part,
                          SelftestResult& result) {
    result.tolerance = 2.0 / 255;
    Image expected;
    result.cpu_ms += milliseconds_of([&] { expected = picture_of(formula, scene); });
    record(result, part, largest_error(draw(renderer, scene, result.device_ms), expected));
}

}  // namespace

void check_render(Renderer& renderer, SelftestResult& result) {
    if (renderer.device_info().backend == "cpu") {
        compare_with_formula(renderer, ramp_scene(), ramp_formula, "the volume", result);
        compare_with_formula(renderer, sphere_scene(), sphere_formula, "the spheres", result);
    } else {
        compare_with_cpu(renderer, ring_scene(true), "the volume", result);
        compare_with_cpu(renderer, sphere_scene(), "the spheres", result);
    }
}

void check_module(Renderer& renderer, SelftestResult& result) {
    compare_with_cpu(renderer, ring_scene(false), "the volume", result);
}

}  // namespace raylume::selftest
