#include "render/light_volume.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <iterator>
#include <numbers>
#include <span>
#include <utility>

#include "render/pass_runner.h"
#include "scene/light_direction.h"

namespace raylume {
namespace {

constexpr int cells_in_step = 1 << LIGHT_LEVELS;
constexpr double bytes_per_cell = (8.0 / 7 + 2) * sizeof(int);

/// A GPU's grid stays within the 128 MiB that OpenGL promises for a buffer. A processor's is built in seconds.
constexpr double most_cells_on_gpu = 10e6;
constexpr double most_cells_on_processor = 1e6;

/// In radii of the scene.
constexpr double usual_reach = 0.2;

std::span<const rays::LayerFrame> layers_of(const rays::Frame& frame) {
    return {frame.layers, static_cast<std::size_t>(frame.layer_count)};
}

glm::dmat4 to_voxels(const rays::LayerFrame& layer) {
    return glm::transpose(glm::dmat4(layer.to_voxel_x, layer.to_voxel_y, layer.to_voxel_z, glm::vec4(0, 0, 0, 1)));
}

/// Lays cells that are as long as they are wide over the volumes, with a margin for the light next to them.
rays::LightFrame grid_for(const rays::Frame& frame, double most_cells) {
    const glm::dmat4 to_first = to_voxels(frame.layers[0]);
    glm::dvec3 low(FAR_AWAY);
    glm::dvec3 high(-FAR_AWAY);
    double length = FAR_AWAY;
    for (const rays::LayerFrame& layer : layers_of(frame)) {
        if (layer.shell != 0) continue;
        const glm::dmat4 across = to_first * glm::inverse(to_voxels(layer));
        for (int i = 0; i < 8; ++i) {
            const glm::dvec3 corner(across *
                                    glm::dvec4(glm::dvec3(layer.size) * glm::dvec3(i & 1, i >> 1 & 1, i >> 2), 1));
            low = glm::min(low, corner);
            high = glm::max(high, corner);
        }
        length = std::min<double>(length, layer.spacing);
    }
    const glm::dmat3 steps(glm::inverse(to_first));
    const glm::dvec3 spacing(glm::length(steps[0]), glm::length(steps[1]), glm::length(steps[2]));
    constexpr double margins = 4;
    // A sweep starts up to this many rays squared, however thin the grid is.
    const double longest_side = std::sqrt(std::max(most_cells, most_cells_on_processor));
    const auto cells_of = [&] {
        return glm::ceil(((high - low) * spacing / length + margins) / double{cells_in_step}) * double{cells_in_step};
    };
    const auto too_many = [&](const glm::dvec3& cells) {
        return std::max({cells.x, cells.y, cells.z}) > longest_side ||
               cells.x * cells.y * cells.z > std::max(most_cells, std::pow(cells_in_step, 3));
    };
    while (too_many(cells_of())) length *= 1.02;

    const glm::dvec3 scale = spacing / length;
    return {.scale = glm::dvec4(scale, length),
            .bias = glm::dvec4(cells_of() / 2.0 - (low + high) / 2.0 * scale, 0),
            .cells = glm::dvec4(cells_of(), 0)};
}

int count_of(const rays::LightFrame& light) {
    const glm::ivec3 cells(light.cells);
    return cells.x * cells.y * cells.z;
}

void set_headings(const glm::dvec3& towards, const rays::LayerFrame& layer, rays::LightFrame& light) {
    const glm::dmat3 to_heading = glm::dmat3(to_voxels(layer)) * double{layer.spacing};
    light.voxel_towards = glm::dvec4(to_heading * towards, 0);
    light.heading_cosine = glm::dvec4(towards * glm::inverse(to_heading), 0);
}

rays::LightFrame light_settings(const rays::Frame& frame, const Shadows& shadows, const SceneSpace& space,
                                double most_cells) {
    rays::LightFrame light = grid_for(frame, most_cells);
    const glm::dvec3 towards = shadows.direction.value_or(glm::dvec3(0, 0, 1));
    const double reach = shadows.reach ? *shadows.reach / space.radius : usual_reach;
    light.bias.w = static_cast<float>(std::clamp(reach / light.scale.w, 2.0, 1e4));
    light.towards = glm::dvec4(towards, 0);
    set_headings(towards, frame.layers[0], light);
    light.shadows = shadows.cast ? 1 : 0;
    light.occlusion = shadows.occlusion ? 1 : 0;
    light.first_swept = (count_of(light) / 7 * 8 + 11) / 4 * 4;
    light.first_gathered = light.first_swept + count_of(light);
    return light;
}

glm::dmat4 scene_to_cells(const rays::Frame& frame) {
    return glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(frame.light.bias)), glm::dvec3(frame.light.scale)) *
           to_voxels(frame.layers[0]);
}

/// Sends the light through the grid from directions spread over its disc, each at another place within the cells.
void sweep(PassRunner& passes, double softness) {
    rays::Frame& frame = passes.frame();
    const glm::dvec3 towards(frame.light.towards);
    const glm::dvec3 across =
        glm::normalize(glm::cross(towards, std::abs(towards.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0)));
    const glm::dvec3 cells(frame.light.cells);
    const int directions = softness > 0 ? 16 : 4;
    for (int i = 0; i < directions; ++i) {
        const double turn = 2 * std::numbers::pi * std::numbers::phi * i;
        const double tilt = glm::radians(softness / 2) * std::sqrt((i + 0.5) / directions);
        const glm::dvec3 source =
            towards * std::cos(tilt) +
            (across * std::cos(turn) + glm::cross(towards, across) * std::sin(turn)) * std::sin(tilt);
        glm::dvec3 stride = glm::dmat3(scene_to_cells(frame)) * -source;
        const glm::dvec3 pace = glm::abs(stride);
        const int along = pace.x >= std::max(pace.y, pace.z) ? 0 : (pace.y >= pace.z ? 1 : 2);
        stride /= pace[along];

        glm::dvec3 corner(stride[along] > 0 ? 0.5 : cells[along] - 0.5);
        glm::ivec2 ray_count{};
        for (int side = 0; side < 2; ++side) {
            const int axis = side < along ? side : side + 1;
            const double drift = std::ceil(std::abs(stride[axis]) * cells[along]) + 1;
            corner[axis] =
                std::fmod(0.5 + i * (side == 0 ? 0.7548777 : 0.5698403), 1.0) - (stride[axis] > 0 ? drift : 0);
            ray_count[side] = static_cast<int>(cells[axis] + drift);
            frame.pass_values[1 + side] = glm::mat4(1)[axis];
        }
        frame.pass_values[0] = glm::dvec4(stride, 1.0 / directions);
        frame.pass_values[1].w = frame.light.cells[along];
        frame.pass_values[2].w = i == 0 ? 1 : 0;
        frame.pass_values[3] = glm::dvec4(corner, 0);
        passes.run(PROGRAM_LIGHT_SWEEP, ray_count,
                   3 * cells[along] + (frame.tree_leaves > 0 ? 1000 : frame.sphere_count));
    }
}

void set_pass_settings(rays::Frame& frame) {
    const glm::dmat4 to_scene = glm::inverse(scene_to_cells(frame));
    for (int column = 0; column < 4; ++column) frame.pass_values[4 + column] = to_scene[column];
    // Only the extinction is asked for, and the cells are too coarse to show the filter.
    for (rays::LayerFrame& layer : frame.layers) layer.shading = layer.cubic = 0;
}

glm::ivec2 rows_of(const rays::LightFrame& light, int level) {
    const glm::ivec3 cells = glm::ivec3(light.cells) >> level;
    return {cells.x, cells.y * cells.z};
}

/// Once the cells have their opacities.
void build(PassRunner& passes, double softness) {
    rays::Frame& frame = passes.frame();
    set_pass_settings(frame);
    for (int level = 1; level < LIGHT_LEVELS; ++level) {
        frame.pass_values[0].x = static_cast<float>(level);
        passes.run(PROGRAM_LIGHT_SHRINK, rows_of(frame.light, level), 8);
    }
    if (frame.light.shadows != 0) sweep(passes, softness);
    passes.run(PROGRAM_LIGHT_CAST, rows_of(frame.light, 0), 1000);
    passes.run(PROGRAM_LIGHT_PACK, rows_of(frame.light, 0), 60);
}

bool wants_light(const Scene& scene) {
    return scene.mode == Mode::dvr && (scene.shadows.cast || scene.shadows.occlusion);
}

int lit_program(int plain) {
    if (plain >= PROGRAM_GENERAL) return PROGRAM_FULL;
    return plain == PROGRAM_DVR_CACHED ? PROGRAM_LIT_CACHED : PROGRAM_LIT;
}

}  // namespace

std::uint64_t LightVolume::share_of(std::uint64_t budget, const Scene& scene) {
    return wants_light(scene) ? std::min(budget / 8, static_cast<std::uint64_t>(most_cells_on_gpu * bytes_per_cell))
                              : 0;
}

void LightVolume::follow(rays::Frame& frame) const {
    if (!store_) return;
    const glm::dmat4 from_voxels = to_cells_ * glm::inverse(to_voxels(frame.layers[0]));
    frame.light = light_;
    for (int axis = 0; axis < 3; ++axis) {
        frame.light.scale[axis] = static_cast<float>(from_voxels[axis][axis]);
        frame.light.bias[axis] = static_cast<float>(from_voxels[3][axis]);
    }
    set_headings(light_.towards, frame.layers[0], frame.light);
}

void LightVolume::measure(bool coarse_bricks, Launch& launch, Canvas& canvas, Progress& progress, BrickReport& report) {
    const glm::ivec2 size = rows_of(light_, 0);
    const auto run = [&](const PixelRect& part, bool /*rehearsing*/) {
        if (launch.bricked) follow(launch.frame);
        PassRunner passes(device_, launch, canvas, progress);
        set_pass_settings(passes.frame());
        const double fetches = 200.0 * launch.frame.layer_count;
        if (launch.bricked) {
            passes.run_in_bricks(PROGRAM_LIGHT_MEASURE, size, {part.left, part.top}, {part.right(), part.bottom()},
                                 fetches);
        } else {
            passes.run(PROGRAM_LIGHT_MEASURE, size, fetches);
        }
    };
    // A cell takes two samples along each axis.
    const BrickWork work{.run = run,
                         .coarse_spacing = coarse_bricks ? std::optional(light_.scale.w / 2.0) : std::nullopt};
    bricks_.cover(launch, {0, 0, size.x, size.y}, work, canvas, progress, report);
}

void LightVolume::prepare(const Scene& scene, const SceneSpace& space, const DrawOptions& options,
                          std::optional<std::uint64_t> room, Launch& launch, Canvas& canvas, Progress& progress,
                          BrickReport& report) {
    const bool has_volumes =
        std::ranges::any_of(layers_of(launch.frame), [](const auto& layer) { return layer.shell == 0; });
    if (!wants_light(scene) || !has_volumes) {
        built_for_.reset();
        store_.reset();
        return;
    }
    Shadows shadows = scene.shadows;
    shadows.direction = shadows.cast ? std::optional(light_direction(scene)) : std::nullopt;
    double most_cells = device_.info().is_gpu ? most_cells_on_gpu : most_cells_on_processor;
    if (room) most_cells = std::min(most_cells, static_cast<double>(*room) / bytes_per_cell - 4);
    const rays::LightFrame& light = launch.frame.light = light_settings(launch.frame, shadows, space, most_cells);
    launch.program = lit_program(launch.program);

    const std::size_t needed = sizeof(int) * static_cast<std::size_t>(light.first_gathered + count_of(light));
    if (bytes() != needed) {
        built_for_.reset();
        store_.reset();
        store_ = device_.make_store(needed);
    }
    launch.stores[STORE_GRIDS] = store_.get();

    Causes causes{.planes = cutting_planes(scene), .shadows = shadows, .space = space, .cells = light.cells};
    std::ranges::copy_if(scene.volumes, std::back_inserter(causes.layers), &Layer::visible);
    if (shadows.cast) causes.spheres = scene.spheres;
    causes.coarse_bricks = launch.bricked && (options.patience_ms || options.detail == Detail::pixel);
    const bool can_do_better = rough_ && (!options.patience_ms || bricks_.share_built() >= 1);
    if (built_for_ == causes && !can_do_better) return;

    built_for_.reset();
    light_ = light;
    to_cells_ = scene_to_cells(launch.frame);
    measure(causes.coarse_bricks, launch, canvas, progress, report);
    PassRunner passes(device_, launch, canvas, progress);
    build(passes, shadows.softness);
    rough_ = report.pyramid_share < 1;
    if (report.coming == 0) built_for_ = std::move(causes);
}

}  // namespace raylume
