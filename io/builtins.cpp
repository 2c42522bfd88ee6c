#include "io/builtins.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "scene/error.h"
#include "scene/orbital.h"
#include "scene/phantom.h"

namespace raylume {
namespace {

constexpr std::string_view phantom_name = "builtin:phantom";
constexpr std::int64_t default_phantom_edge = 256;
constexpr std::int64_t least_phantom_edge = 16;
constexpr std::int64_t greatest_phantom_edge = 4096;

std::int64_t phantom_edge(const std::string& name) {
    if (name == phantom_name) return default_phantom_edge;
    const char* const end = name.data() + name.size();
    std::int64_t edge = 0;
    const bool whole = std::from_chars(name.data() + phantom_name.size() + 1, end, edge).ptr == end;
    if (!whole || edge < least_phantom_edge || edge > greatest_phantom_edge) {
        throw FileError(name, fmt::format("the number of voxels along an edge must be from {} to {}",
                                          least_phantom_edge, greatest_phantom_edge));
    }
    return edge;
}

}  // namespace

bool is_builtin(const std::filesystem::path& input) { return input.string().starts_with("builtin:"); }

std::shared_ptr<const VoxelSource> builtin_volume(const std::filesystem::path& name, const OpenOptions& options) {
    const std::string text = name.string();
    if (text == builtin_volume_name) return make_orbital(options.spacing);
    if (text == phantom_name || text.starts_with(fmt::format("{}-", phantom_name))) {
        return make_phantom(phantom_edge(text), options.spacing);
    }
    if (text == builtin_spheres_name) throw FileError(name, "is a scene of spheres, not a volume");
    throw FileError(name, fmt::format("there is no such built-in; there are {0}, {1}, {2} and {2}-EDGE",
                                      builtin_volume_name, builtin_spheres_name, phantom_name));
}

Scene builtin_spheres_scene() {
    return {.background = glm::dvec3(0),
            .camera = {.position = {0, 0, 2000}, .up = {0, 1, 0}, .height = 1024},
            .spheres = {RandomSpheres{}}};
}

Scene builtin_volume_scene(Layer layer, double aspect) {
    const Box box = layer.voxels->info().bounds(0.5);
    layer.shading = true;
    layer.material = {.ambient = 0.3, .diffuse = 0.8, .specular = 0.45, .shininess = 30};
    layer.transfer.unit = box.diagonal() / 200;
    // Each sign of the wave is a shell of coloured glass around solid cores.
    layer.transfer.points = {
        {-0.5, {0.8, 1, 1}, 0.9},        {-0.45, {0.5, 0.95, 1}, 0.9},   {-0.42, {0.1, 0.6, 0.9}, 0.01},
        {-0.26, {0.1, 0.55, 0.9}, 0.01}, {-0.23, {0.25, 0.72, 1}, 0.28}, {-0.2, {0.05, 0.35, 0.8}, 0},
        {0.3, {1, 0.2, 0.2}, 0},         {0.35, {1, 0.35, 0.15}, 0.16},  {0.4, {1, 0.35, 0.1}, 0.01},
        {0.7, {1, 0.5, 0.1}, 0.02},      {0.75, {1, 0.8, 0.3}, 0.9}};
    layer.brightness = 1.15;
    layer.iso = -0.25;

    // The orbital is a ball, so the view can leave out the corners of its box.
    const double radius = box.diagonal() / (2 * std::sqrt(3.0));
    const glm::dvec3 half_edge(radius / std::sqrt(3.0));
    const Camera camera =
        fitted({.position = {0.35, -1, 0.3}}, {box.centre() - half_edge, box.centre() + half_edge}, aspect);
    return {.camera = camera, .volumes = {std::move(layer)}};
}

}  // namespace raylume
