#include "render/frame_settings.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "render/slice_settings.h"

namespace raylume {
namespace {

static_assert(most_visible_layers == MOST_LAYERS && most_clip_planes + 6 == MOST_CLIP_PLANES);
static_assert(static_cast<int>(Mode::dvr) == MODE_DVR && static_cast<int>(Mode::mip) == MODE_MIP &&
              static_cast<int>(Mode::minip) == MODE_MINIP && static_cast<int>(Mode::average) == MODE_AVERAGE &&
              static_cast<int>(Mode::iso) == MODE_ISO && static_cast<int>(Mode::path) == MODE_PATH);
static_assert(static_cast<int>(VolumeKind::rgb) == KIND_RGB && static_cast<int>(VolumeKind::labels) == KIND_LABELS);

// The most that one step may get a pixel wrong. These bound the worst case: the errors that happen are several times
// smaller. They keep white noise and thin shaded fog within 45 dB: see docs/performance.md.
constexpr double step_tolerance = 2.0 / 255;
constexpr double extreme_tolerance = 10.0 / 255;

/// Where the gradient is noise, shading errs as much as a change of this many times the glow.
constexpr double shading_roughness = 4;

/// Gradient points can take the extinction from all to nothing within a voxel.
constexpr double gradient_factor_roughness = 10;

/// In radii of the scene. From there it is less than a pixel, and further out a ray's sums could overflow to NaN.
constexpr double out_of_sight = 1e9;

/// What may be left of a ray that ends early.
constexpr float least_through = 2.0F / 255;

float narrowed(double value) { return static_cast<float>(std::clamp<double>(value, -FAR_AWAY, FAR_AWAY)); }

void set_placement(rays::LayerFrame& settings, const VolumeInfo& info, const SceneSpace& space) {
    const glm::dmat3 to_index = glm::inverse(glm::dmat3(info.index_to_world) / space.radius);
    const glm::dvec3 shift = 0.5 - to_index * space.point(glm::dvec3(info.index_to_world[3]));
    settings.to_voxel_x = glm::dvec4(glm::row(to_index, 0), shift.x);
    settings.to_voxel_y = glm::dvec4(glm::row(to_index, 1), shift.y);
    settings.to_voxel_z = glm::dvec4(glm::row(to_index, 2), shift.z);

    const double spacing = info.smallest_spacing() / space.radius;
    const glm::dmat3 metric = to_index * glm::transpose(to_index) * (spacing * spacing);
    settings.metric_squares = glm::dvec4(metric[0][0], metric[1][1], metric[2][2], 0);
    settings.metric_products = 2.0 * glm::dvec4(metric[0][1], metric[0][2], metric[1][2], 0);
    settings.spacing = narrowed(spacing);
}

void set_value_maps(rays::LayerFrame& settings, Mode mode, TexelFormat format, const TexelMeaning& meaning,
                    const TransferTables& tables) {
    const double span = tables.high - tables.low;
    const auto map = [&](double per_span, double at_low, float& scale, float& bias) {
        scale = narrowed(per_span / span);
        bias = narrowed(at_low - tables.low * scale);
    };
    settings.table_entries = (static_cast<int>(tables.tables.size()) - tables.gradient_points) / 2;
    map(static_cast<double>(tables.texture.size()) - 3, 1.5, settings.entry_scale, settings.entry_bias);
    if (settings.kind == KIND_LABELS) {
        settings.table_scale = format == TexelFormat::unorm8 ? 255 : 65535;
    } else {
        map(settings.table_entries - 3, 1, settings.table_scale, settings.table_bias);
    }
    // With a negative slope in the file, the largest value is the smallest texel.
    const bool falling = (mode == Mode::minip) != (meaning.scale < 0 && mode != Mode::average);
    map(falling ? -1 : 1, falling ? 1 : 0, settings.rise_scale, settings.rise_bias);
    settings.visible_low = narrowed(tables.visible_low);
    settings.visible_high = narrowed(tables.visible_high);

    // The spline's fetches lie at unlike places within their voxels, so their rounding does not cancel.
    const double rounding =
        (settings.cubic != 0 ? 2.4e-6 : 3e-7) * std::max(std::abs(tables.low), std::abs(tables.high)) / span;
    settings.gradient_scale = narrowed(1 / span);
    settings.flat_gradient = narrowed(std::min(rounding * rounding, 1e-6));
}

rays::LayerFrame grid_of(const Layer& layer, const Extent& size) {
    const auto [x, y, z] = size;
    const auto cells = [](std::int64_t voxels) { return static_cast<int>(voxels / CELL_VOXELS + 1); };
    rays::LayerFrame settings{};
    settings.cubic = layer.cubic ? 1 : 0;
    settings.segment_voxels = layer.cubic ? CUBIC_SEGMENT_VOXELS : SEGMENT_VOXELS;
    settings.size = glm::vec4(x, y, z, static_cast<float>(std::max({x, y, z})) / settings.segment_voxels + 1);
    settings.cells_x = cells(x);
    settings.cells_y = cells(y);
    settings.cells_z = cells(z);
    settings.kind = static_cast<int>(layer.kind);
    return settings;
}

}  // namespace

SceneSpace::SceneSpace(const Box& bounds)
    : centre(bounds.centre()), radius(bounds.diagonal() > 0 ? bounds.diagonal() / 2 : 1) {}

rays::LayerFrame layer_grid(const Layer& layer) { return grid_of(layer, layer.voxels->info().size); }

Mode layer_mode(const Layer& layer, Mode mode) {
    if (mode != Mode::dvr && mode != Mode::path) return mode;
    return layer.shell ? Mode::iso : Mode::dvr;
}

rays::LayerFrame layer_settings(const Layer& layer, Mode mode, const SceneSpace& space, TexelFormat format,
                                const TexelMeaning& meaning, const TransferTables& tables) {
    const VolumeInfo grid{.size = layer.voxels->info().size, .index_to_world = index_to_world(layer)};
    return layer_settings(layer, grid, mode, space, format, meaning, tables);
}

rays::LayerFrame layer_settings(const Layer& layer, const VolumeInfo& grid, Mode mode, const SceneSpace& space,
                                TexelFormat format, const TexelMeaning& meaning, const TransferTables& tables) {
    rays::LayerFrame settings = grid_of(layer, grid.size);
    set_placement(settings, grid, space);
    set_value_maps(settings, mode, format, meaning, tables);

    settings.ambient = narrowed(layer.material.ambient);
    settings.diffuse = narrowed(layer.material.diffuse);
    settings.specular = narrowed(layer.material.specular);
    settings.shininess = narrowed(layer.material.shininess);
    settings.shading = layer.shading ? 1 : 0;
    settings.brightness = narrowed(layer.brightness);
    if (layer.shell) settings.shell_look = glm::dvec4(layer.shell->colour, layer.shell->opacity);
    settings.iso = narrowed((layer.iso - meaning.offset) / meaning.scale);

    const double extinction = layer.density * tables.peak / layer.transfer.unit;
    settings.depth_scale = narrowed(std::min(extinction * space.radius * std::numbers::log2e, 1e30));
    settings.asked_step = narrowed(layer.step * settings.spacing);
    const double contrast = layer.shading ? layer.material.diffuse + layer.material.specular : 0;
    settings.shading_risk = narrowed(shading_roughness * contrast * contrast +
                                     (tables.gradient_points > 0 ? gradient_factor_roughness : 0));
    settings.gradient_points = tables.gradient_points;
    // Rays take differences across two voxels, as shares of the tables' span.
    const double data_span = (tables.high - tables.low) * std::abs(meaning.scale);
    settings.magnitude_scale = narrowed(data_span / (2 * grid.smallest_spacing()) / tables.magnitude_unit);
    // The cache's rounding averages out over many faint steps, but would show in one that dominates its pixel.
    settings.cached_below = narrowed(0.4 * layer.step * layer.step);
    const bool extreme = mode == Mode::mip || mode == Mode::minip;
    const double change = mode == Mode::dvr ? extinction * grid.smallest_spacing() : tables.steepest;
    const double risk = change * std::max(layer.brightness, 1.0) / (extreme ? extreme_tolerance : step_tolerance);
    settings.risk_scale = narrowed(std::clamp(risk, 1e-20, 1e20));
    settings.unseen_rise = narrowed(1.0 / 255 / std::max(change * layer.brightness, 1e-20));
    return settings;
}

rays::Frame frame_settings(const Scene& scene, const SceneSpace& space, const DrawOptions& options, int width,
                           int height) {
    const Camera& camera = scene.camera;
    const glm::dmat4 view = camera.inverse_view();
    const glm::dvec3 backward = view[2];
    const glm::dvec3 eye = space.point(camera.position);
    constexpr double clear_of_the_scene = 1.01;
    const double advance = std::max(glm::dot(eye, backward) - clear_of_the_scene, 0.0);
    const Tile tile = options.tile.value_or(Tile{0, 0, width, height});
    const double direction_spread = camera.height ? 0 : 2 * std::tan(glm::radians(camera.fov) / 2) / tile.whole_height;

    rays::Frame frame{};
    frame.view_right = view[0];
    frame.view_up = view[1];
    frame.view_backward = view[2];
    frame.view_position = glm::dvec4(glm::clamp(eye - backward * advance, -out_of_sight, out_of_sight), 1);
    frame.direction_spread = narrowed(direction_spread);
    frame.origin_spread = narrowed(std::min(
        camera.height ? *camera.height / space.radius / tile.whole_height : direction_spread * advance, out_of_sight));
    frame.background = options.transparent ? glm::dvec4(0) : glm::dvec4(scene.background.value_or(glm::dvec3(0)), 1);
    frame.width = width;
    frame.height = height;
    frame.tile_left = tile.left;
    frame.tile_top = tile.top;
    frame.whole_width = tile.whole_width;
    frame.whole_height = tile.whole_height;
    frame.mode = static_cast<int>(scene.mode);
    for (const ClipPlane& plane : cutting_planes(scene)) {
        const glm::dvec3 normal = glm::normalize(plane.normal);
        frame.clip[frame.clip_count++] = glm::vec4(normal, narrowed(glm::dot(normal, space.point(plane.point))));
    }
    frame.skip_empty_space = options.skip_empty_space ? 1 : 0;
    frame.heat_map = options.heat_map ? 1 : 0;
    frame.keep_samples = options.keep_samples || options.first_sample + options.samples > 1 ? 1 : 0;
    frame.least_through = options.end_rays_early ? least_through : -1;
    frame.risk_floor = options.long_steps ? 1e-10F : FAR_AWAY;
    set_slice_view(frame, scene, space);
    return frame;
}

void choose_sample(rays::Frame& frame, int sample) {
    // The R2 sequence covers a pixel evenly after any number of samples, and starts at its centre.
    const auto place = [&](double advance) { return std::fmod(0.5 + sample * advance, 1.0); };
    // Narrowed first, so that a pixel has the very same ray in every tile.
    frame.centre_x =
        narrowed(frame.whole_width / 2.0 - place(0.7548776662466927)) - static_cast<float>(frame.tile_left);
    frame.centre_y =
        narrowed(frame.whole_height / 2.0 - place(0.5698402909980532)) - static_cast<float>(frame.tile_top);
    // Rings that one sample leaves average out over several.
    frame.step_phase = narrowed(place(std::numbers::phi));
    frame.sample_weight = 1 / static_cast<float>(sample + 1);
}

}  // namespace raylume
