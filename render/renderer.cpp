#include "render/renderer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "render/cast_samples.h"
#include "render/draw_slice.h"
#include "render/kernel_file.h"
#include "render/layer_cache.h"
#include "render/light_volume.h"
#include "render/part_film.h"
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

    FrameReport draw(const Scene& uncut, const DrawOptions& options, Canvas& canvas, Progress& progress,
                     const BlockPart* part = nullptr);

    /// Where the device runs out of memory for the work, the voxels give way and it is tried again.
    auto making_room(const auto& work) {
        for (std::optional<std::string> note;;) {
            try {
                auto result = work();
                if (note) notes.push_back(*note);
                return result;
            } catch (const OutOfDeviceMemory&) {
                note = layers.give_way();
                if (!note) throw;
            }
        }
    }

    std::unique_ptr<Device> device;
    Eraser eraser;
    LayerCache layers;
    LightVolume light{*device, layers.bricks()};
    std::optional<PathTracer> paths;  ///< While the scene is in path mode.
    SphereCache spheres{*device};
    SphereFilm sphere_film{*device};
    PartFilm part_film{*device, layers};
    std::vector<std::string> notes;
};

Renderer::Renderer(std::unique_ptr<Device> device) : state_(std::make_unique<State>(std::move(device))) {}

Renderer::Renderer(Renderer&& other) noexcept = default;

Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device_info() const { return state_->device->info(); }

MemoryUse Renderer::memory_use() const {
    MemoryUse use = state_->device->memory_use();
    use.ours = state_->layers.bytes() + state_->light.bytes() + state_->spheres.bytes() + state_->sphere_film.bytes() +
               state_->part_film.bytes() + (state_->paths ? state_->paths->bytes() : 0);
    return use;
}

std::int64_t Renderer::constant_sphere_limit() const { return state_->device->constant_sphere_limit(); }

std::unique_ptr<Canvas> Renderer::make_canvas(int width, int height) {
    check_size(width, height);
    return state_->making_room([&] { return state_->device->make_canvas(width, height); });
}

std::unique_ptr<Canvas> Renderer::share_canvas(const WindowSurface& surface) {
    check_size(surface.width, surface.height);
    return state_->device->share_canvas(surface);
}

FrameReport Renderer::State::draw(const Scene& uncut, const DrawOptions& options, Canvas& canvas, Progress& progress,
                                  const BlockPart* part) {
    if (leaves_slice_looks_open(uncut)) return draw(with_slice_looks(uncut, progress), options, canvas, progress, part);
    const std::optional<Scene> erased = eraser.applied_to(uncut, progress);
    const Scene& scene = erased ? *erased : uncut;
    if (scene.slices.shown) return draw_slice(scene, options, *device, layers, canvas, progress);
    if (scene.clip.size() > most_clip_planes) {
        throw Error(fmt::format("{} clip planes are more than {}", scene.clip.size(), most_clip_planes));
    }
    const SceneSpace space(bounds(part != nullptr ? part->whole : scene));
    const glm::ivec2 size = part != nullptr ? part->size : glm::ivec2(canvas.width(), canvas.height());
    Launch launch{.program = part != nullptr ? PROGRAM_PART : PROGRAM_SPHERES};
    launch.counting = options.count_fetches || options.heat_map;
    rays::Frame& frame = launch.frame = frame_settings(scene, space, options, size.x, size.y);

    if (holds_nothing(scene) && frame.keep_samples == 0) device->free_working_memory();

    FrameReport report;
    spheres.prepare(scene, space, options.memory, launch, canvas, report, progress);
    layers.prepare(scene, space, options, launch, progress);
    std::optional<std::uint64_t> room = layers.budget();
    if (room) *room -= std::min(*room, layers.bytes());
    BrickReport for_light;
    light.prepare(scene, space, options, room, launch, canvas, progress, for_light);

    if (scene.mode != Mode::path) {
        paths.reset();
    } else if (options.heat_map || spheres.serves_own_kernel()) {
        frame.mode = MODE_DVR;
    } else {
        if (!paths) paths.emplace(*device, layers);
        paths->draw(scene, space, options, launch, spheres.ray_work(), canvas, progress, report);
        if (const std::optional<std::string> note = paths->take_note()) notes.push_back(*note);
        return report;
    }

    if (part != nullptr) part_film.prepare(*part, space, launch);
    if (!spheres.serves_own_kernel()) sphere_film.prepare(scene, space, launch);
    const double for_spheres = sphere_film.pixel_work(frame, spheres.ray_work());
    const int band = rows_per_launch(frame, for_spheres, device->fetches_per_launch());
    cast_samples(*device, layers.bricks(), options, band, launch, canvas, progress, report, [&](int sample) {
        if (launch.bricked) light.follow(frame);
        if (part != nullptr) part_film.describe_layers(*part, space, launch);
        return sphere_film.fill(launch, sample, canvas);
    });
    if (part != nullptr) part_film.read(*part);
    add_unfinished(report.bricks, for_light);
    return report;
}

FrameReport Renderer::draw(const Scene& uncut, const DrawOptions& options, Canvas& canvas, Progress& progress) {
    return state_->making_room([&] { return state_->draw(uncut, options, canvas, progress); });
}

FrameReport Renderer::draw_part(const Scene& scene, const BlockPart& part, const DrawOptions& options, Canvas& canvas,
                                Progress& progress) {
    return state_->making_room([&] { return state_->draw(scene, options, canvas, progress, &part); });
}

void Renderer::read_film(std::span<glm::vec4> planes) const { state_->paths.value().read_film(planes); }

void Renderer::write_film(const Scene& scene, const Canvas& canvas, std::span<const glm::vec4> planes) {
    if (!state_->paths) state_->paths.emplace(*state_->device, state_->layers);
    state_->making_room([&] {
        state_->paths->write_film(scene, {canvas.width(), canvas.height()}, planes);
        return true;
    });
}

Image Renderer::render(const Scene& scene, int width, int height, const DrawOptions& options) {
    const std::unique_ptr<Canvas> canvas = make_canvas(width, height);
    Progress unwatched;
    draw(scene, options, *canvas, unwatched);
    return canvas->read();
}

std::vector<std::string> Renderer::take_notes() { return std::exchange(state_->notes, {}); }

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
