#include "render/renderer.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/draw_slice.h"
#include "render/kernel_file.h"
#include "render/layer_cache.h"
#include "render/light_volume.h"
#include "render/path/path_tracer.h"
#include "render/slice_settings.h"
#include "render/sphere_cache.h"
#include "render/sphere_film.h"
#include "scene/erasing/eraser.h"
#include "scene/error.h"

namespace raylume {
namespace {

void check_size(int width, int height) {
    if (std::min(width, height) < 1 || std::max(width, height) > largest_image_side) {
        throw Error(
            fmt::format("cannot draw {}x{} pixels: each side must be from 1 to {}", width, height, largest_image_side));
    }
}

/// The most work that one pixel can be, in fetches.
double worst_pixel(const rays::Frame& frame, double for_spheres) {
    double fetches = 1 + for_spheres;
    for (const rays::LayerFrame& layer : std::span(frame.layers, static_cast<std::size_t>(frame.layer_count))) {
        const glm::dmat3 to_voxel(layer.to_voxel_x, layer.to_voxel_y, layer.to_voxel_z);
        const double diagonal = glm::length(glm::dvec3(layer.size) * glm::inverse(to_voxel));
        const double steps = std::min(diagonal / layer.asked_step, 1024.0 * layer.size.w) + layer.size.w;
        fetches +=
            steps * (layer.shading != 0 ? 8 : 2) * (layer.kind == KIND_LABELS ? 8 : 1) * (layer.cubic != 0 ? 8 : 1);
    }
    return fetches;
}

int rows_per_launch(const rays::Frame& frame, double for_spheres, double fetches_per_launch) {
    constexpr int tile_rows = 16;
    const double rows = std::min<double>(fetches_per_launch / (worst_pixel(frame, for_spheres) * frame.width),
                                         SphereFilm::most_rows(frame));
    return rows >= tile_rows ? static_cast<int>(rows) / tile_rows * tile_rows : std::max(static_cast<int>(rows), 1);
}

}  // namespace

struct Renderer::State {
    explicit State(std::unique_ptr<Device> opened) : device(std::move(opened)), layers(*device) {}

    std::unique_ptr<Device> device;
    Eraser eraser;
    LayerCache layers;
    LightVolume light{*device};
    std::optional<PathTracer> paths;  ///< While the scene is in path mode.
    SphereCache spheres{*device};
    SphereFilm sphere_film{*device};
};

Renderer::Renderer(std::unique_ptr<Device> device) : state_(std::make_unique<State>(std::move(device))) {}

Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device_info() const { return state_->device->info(); }

MemoryUse Renderer::memory_use() const {
    MemoryUse use = state_->device->memory_use();
    use.ours = state_->layers.bytes() + state_->light.bytes() + state_->spheres.bytes() + state_->sphere_film.bytes() +
               (state_->paths ? state_->paths->bytes() : 0);
    return use;
}

std::int64_t Renderer::constant_sphere_limit() const { return state_->device->constant_sphere_limit(); }

std::unique_ptr<Canvas> Renderer::make_canvas(int width, int height) {
    check_size(width, height);
    return state_->device->make_canvas(width, height);
}

std::unique_ptr<Canvas> Renderer::share_canvas(const WindowSurface& surface) {
    check_size(surface.width, surface.height);
    return state_->device->share_canvas(surface);
}

FrameReport Renderer::draw(const Scene& uncut, const DrawOptions& options, Canvas& canvas, Progress& progress) {
    if (leaves_slice_looks_open(uncut)) return draw(with_slice_looks(uncut, progress), options, canvas, progress);
    const std::optional<Scene> erased = state_->eraser.applied_to(uncut, progress);
    const Scene& scene = erased ? *erased : uncut;
    if (scene.slices.shown) return draw_slice(scene, options, *state_->device, state_->layers, canvas, progress);
    if (scene.clip.size() > most_clip_planes) {
        throw Error(fmt::format("{} clip planes are more than {}", scene.clip.size(), most_clip_planes));
    }
    const SceneSpace space(bounds(scene));
    Launch launch;
    launch.counting = options.count_fetches || options.heat_map;
    rays::Frame& frame = launch.frame = frame_settings(scene, space, options, canvas.width(), canvas.height());

    FrameReport report;
    state_->spheres.prepare(scene, space, options.memory, launch, canvas, report, progress);
    state_->layers.prepare(scene, space, options.budget_bytes, launch, progress);
    std::optional<std::uint64_t> room = options.budget_bytes;
    if (room) *room -= std::min(*room, state_->layers.bytes());
    state_->light.prepare(scene, space, room, launch, canvas, progress);

    if (scene.mode != Mode::path) {
        state_->paths.reset();
    } else if (options.heat_map || state_->spheres.serves_own_kernel()) {
        frame.mode = MODE_DVR;
    } else {
        if (!state_->paths) state_->paths.emplace(*state_->device, state_->layers);
        state_->paths->draw(scene, space, options, launch, state_->spheres.ray_work(), canvas, progress, report);
        return report;
    }

    if (!state_->spheres.serves_own_kernel()) state_->sphere_film.prepare(scene, space, launch);
    const double for_spheres = state_->sphere_film.pixel_work(frame, state_->spheres.ray_work());
    const int band = rows_per_launch(frame, for_spheres, state_->device->fetches_per_launch());
    for (int sample = options.first_sample; sample < options.first_sample + options.samples; ++sample) {
        choose_sample(frame, sample);
        for (frame.first_row = 0; frame.first_row < frame.height; frame.first_row += band) {
            progress.throw_if_cancelled();
            frame.end_row = std::min(frame.first_row + band, frame.height);
            report.kernel_ms += state_->sphere_film.fill(launch, sample, canvas);
            const LaunchReport launched = state_->device->cast(launch, canvas);
            report.kernel_ms += launched.kernel_ms;
            report.fetches += launched.fetches;
        }
    }
    return report;
}

Image Renderer::render(const Scene& scene, int width, int height, const DrawOptions& options) {
    const std::unique_ptr<Canvas> canvas = make_canvas(width, height);
    Progress unwatched;
    draw(scene, options, *canvas, unwatched);
    return canvas->read();
}

std::vector<std::string> Renderer::take_notes() { return state_->layers.take_notes(); }

LinearImage Renderer::linear_picture() const {
    if (!state_->paths) throw Error("the last picture was not drawn in path mode");
    return state_->paths->linear_picture();
}

void Renderer::load_kernel(const std::filesystem::path& path) {
    try {
        state_->device->load_kernel(read_kernel_file(path));
        state_->spheres.serve_own_kernel(true);
    } catch (const DeviceError& error) {
        throw FileError(path, error.what());
    }
}

void Renderer::use_builtin_kernel() {
    state_->device->use_builtin_kernel();
    state_->spheres.serve_own_kernel(false);
}

}  // namespace raylume
