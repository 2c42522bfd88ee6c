#include "render/path/path_tracer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <iterator>
#include <limits>

#include "scene/colour.h"
#include "scene/error.h"

namespace raylume {
namespace {

static_assert(static_cast<int>(Tonemap::agx) == TONEMAP_AGX && static_cast<int>(Tonemap::none) == TONEMAP_NONE);

/// Drawing can be cancelled only between launches, but the last paths of each leave most of a GPU idle. So a launch
/// takes as many rows, or samples, as fitted in this time before.
constexpr double launch_ms = 40;
constexpr double least_brief_rows = 8;
constexpr int most_samples_in_launch = 32;

void set_path_settings(const Scene& scene, const SceneSpace& space, const DrawOptions& options, rays::Frame& frame) {
    const PathSettings& settings = scene.path;
    const Camera& camera = scene.camera;
    const double focus = settings.focus.value_or(glm::distance(camera.position, camera.target)) / space.radius;
    const double advance = glm::distance(space.point(camera.position), glm::dvec3(frame.view_position));

    rays::PathFrame& path = frame.path;
    path.aperture = static_cast<float>(std::clamp(settings.aperture, 0.0, 10.0) / 2);
    path.focus = static_cast<float>(std::clamp(focus - advance, -1e6, 1e6));
    path.exposure = static_cast<float>(std::exp2(std::clamp(settings.exposure, -60.0, 60.0)));
    path.least_majorant = options.local_majorants ? 0 : 1;
    path.bounces = std::clamp(settings.bounces, 0, PathTracer::most_bounces_followed);
    path.surfaces = settings.surfaces ? 1 : 0;
    path.tonemap = static_cast<int>(settings.tonemap);
    path.shows_environment = scene.background || options.transparent ? 0 : 1;
    path.shown_plane = FILM_LIGHT;

    choose_sample(frame, 0);
    frame.keep_samples = 0;
    frame.spheres_in_constant = 0;
}

void set_medium(const Medium& medium, rays::LayerFrame& layer) {
    constexpr double sharpest_lobe = 0.99;
    layer.anisotropy = static_cast<float>(std::clamp(medium.anisotropy, -sharpest_lobe, sharpest_lobe));
    layer.roughness = static_cast<float>(std::clamp(medium.roughness, 0.0, 1.0));
    layer.gloss = static_cast<float>(std::clamp(medium.gloss, 0.0, 1e3));
    layer.emission = static_cast<float>(std::clamp(medium.emission, 0.0, 1e20));
}

int program_for(const rays::Frame& frame) {
    const rays::LayerFrame& layer = frame.layers[0];
    const bool plain = layer.kind == KIND_SCALAR && layer.gradient_points == 0 && layer.shell == 0;
    return frame.layer_count == 1 && frame.sphere_count == 0 && plain ? PROGRAM_PATH : PROGRAM_PATH_GENERAL;
}

/// A generous guess at the work of one sample, in fetches of the kind that neighbouring pixels share.
double sample_work(const rays::Frame& frame, double sphere_work) {
    constexpr double scattered_fetch = 4;
    constexpr double voxels_of_dense_edges = 32;
    double ray = 16 + sphere_work + frame.path.light_count + frame.path.lamp_count;
    for (const rays::LayerFrame& layer : std::span(frame.layers, static_cast<std::size_t>(frame.layer_count))) {
        const glm::dmat3 to_voxel(layer.to_voxel_x, layer.to_voxel_y, layer.to_voxel_z);
        const glm::dmat3 to_scene = glm::inverse(to_voxel);
        const double diagonal = glm::length(glm::dvec3(layer.size) * to_scene);
        const double edges = std::min(glm::length(glm::dvec3(voxels_of_dense_edges) * to_scene), diagonal);
        const double proposals = layer.shell != 0
                                     ? std::min(diagonal / layer.asked_step, 1024.0 * layer.size.w)
                                     : layer.top_majorant * (frame.path.least_majorant < 1 ? edges : diagonal);
        ray += layer.size.w + proposals * (layer.cubic != 0 ? 4 : 1) * (layer.gradient_points > 0 ? 4 : 1);
    }
    // Most paths leave early: the mean length of a random walk from a surface grows as the root of its limit.
    const double bounces = std::min<double>(frame.path.bounces, 4 * std::sqrt(frame.path.bounces));
    return scattered_fetch * ray * (1 + bounces);
}

void add(FrameReport& report, const LaunchReport& launched) {
    report.kernel_ms += launched.kernel_ms;
    report.fetches += launched.fetches;
}

}  // namespace

void PathTracer::prepare_film(int film_planes, const DrawOptions& options, Launch& launch) {
    const glm::ivec2 size(launch.frame.width, launch.frame.height);
    const std::size_t pixels = static_cast<std::size_t>(size.x) * size.y;
    const std::size_t vectors = pixels * film_planes + (launch.bricked ? (pixels + 3) / 4 : 0);
    const bool fits = film_ && size == film_size_ && film_->bytes() >= vectors * sizeof(glm::vec4);
    // In bricks the pixels count their samples, and so can catch up on a new film.
    if (options.first_sample > 0 && !fits && !(launch.bricked && size == film_size_)) {
        throw Error("samples can be added only to a picture of the same size that was drawn in path mode");
    }
    if (!fits) {
        if (vectors > std::numeric_limits<int>::max() / 4) {
            throw Error(fmt::format("{}x{} pixels are too many for path mode to draw at once", size.x, size.y));
        }
        film_.reset();
        denoiser_.forget();
        bricked_.forget_counts();
        film_ = device_.make_store(vectors * sizeof(glm::vec4));
        film_size_ = size;
    }
    launch.stores[STORE_FILM] = film_.get();
}

void PathTracer::add_samples(const PixelRect& part, int first, int end, Launch& launch, double sphere_work,
                             Canvas& canvas, Progress& progress, FrameReport& report) {
    rays::Frame& frame = launch.frame;
    rays::PathFrame& path = frame.path;
    const int width = part.width;
    const int height = part.height;
    const double safe_rows = device_.fetches_per_launch() / (sample_work(frame, sphere_work) * width);
    int at_once = 1;
    launch.program = program_for(frame);
    frame.first_column = part.left;
    frame.end_column = part.right();
    for (path.first_sample = first; path.first_sample < end; path.first_sample += path.samples) {
        path.samples = std::min(at_once, end - path.first_sample);
        const double brief_rows = std::max(launch_ms / (slowest_pixel_ms_ * width), least_brief_rows);
        const auto band = static_cast<int>(std::clamp<double>(std::min(safe_rows, brief_rows), 1, height));
        double slowest_ms = 1e-3;
        for (frame.first_row = part.top; frame.first_row < part.bottom(); frame.first_row += band) {
            progress.throw_if_cancelled();
            frame.end_row = std::min(frame.first_row + band, part.bottom());
            const LaunchReport launched = device_.cast(launch, canvas);
            add(report, launched);
            slowest_ms = std::max(slowest_ms, launched.kernel_ms);
        }
        slowest_pixel_ms_ = slowest_ms / path.samples / band / width;
        // llvmpipe limits the turns of all a pixel's loops in one launch.
        if (device_.info().is_gpu && band == height) {
            // In bricks, a launch may have been brief only because its samples were there already.
            const int most = launch.bricked ? std::min(2 * at_once, most_samples_in_launch) : most_samples_in_launch;
            at_once = static_cast<int>(std::clamp<double>(launch_ms * path.samples / slowest_ms, 1, most));
        }
    }
}

/// Denoises the film and shows it, with the cut faces.
void PathTracer::develop(const Scene& scene, const DrawOptions& options, Launch& launch, Canvas& canvas,
                         Progress& progress, FrameReport& report) {
    rays::Frame& frame = launch.frame;
    frame.path.first_sample = options.first_sample;
    frame.path.samples = options.samples;
    frame.first_row = 0;
    frame.end_row = frame.height;
    launch.program = PROGRAM_DEVELOP;
    if (frame.cut_faces == 0) {  // Then one program serves for any layers.
        launch.volumes.clear();
        launch.bricked = false;
        frame.layer_count = 0;
    }
    PassRunner passes(device_, launch, canvas, progress);
    frame.path.shown_plane = denoiser_.run(scene, options, passes);
    report.kernel_ms += passes.kernel_ms();

    const auto show = [&](const PixelRect& part, bool /*rehearsing*/) {
        frame.first_column = part.left;
        frame.end_column = part.right();
        frame.first_row = part.top;
        frame.end_row = part.bottom();
        add(report, device_.cast(launch, canvas));
    };
    BrickReport faces;
    layers_.bricks().cover(launch, {0, 0, frame.width, frame.height}, {show}, canvas, progress, faces);
    add_unfinished(report.bricks, faces);
    report.bricks.overflows |= faces.overflows;
}

void PathTracer::draw(const Scene& scene, const SceneSpace& space, const DrawOptions& options, Launch launch,
                      double sphere_work, Canvas& canvas, Progress& progress, FrameReport& report) {
    if (options.first_sample + options.samples < 1) return;
    shown_.reset();
    rays::Frame& frame = launch.frame;
    set_path_settings(scene, space, options, frame);
    std::vector<Layer> visible;
    std::ranges::copy_if(scene.volumes, std::back_inserter(visible), &Layer::visible);
    lights_.prepare(scene, space, launch);
    prepare_film(Denoiser::film_planes(scene, options), options, launch);

    if (options.first_sample == 0) restarts_ = options.reuse_history ? restarts_ + 1 : 0;
    constexpr std::uint32_t far_apart = 0x9e3779b9;
    frame.path.seed = static_cast<int>(scene.path.seed + restarts_ * far_apart);
    // The settings and tables of a layer in bricks may change with each brick that comes.
    const auto trace = [&](const PixelRect& part, int first, int end) {
        for (std::size_t i = 0; i < visible.size(); ++i) set_medium(visible[i].medium, frame.layers[i]);
        report.kernel_ms += majorants_.prepare(visible, layers_, launch, canvas, progress);
        add_samples(part, first, end, launch, sphere_work, canvas, progress, report);
    };
    if (launch.bricked) {
        bricked_.add_samples(visible, options, launch, trace, canvas, progress, report.bricks);
    } else {
        bricked_.forget_counts();
        trace({0, 0, frame.width, frame.height}, options.first_sample, options.first_sample + options.samples);
    }
    develop(scene, options, launch, canvas, progress, report);
    shown_ = frame;
}

LinearImage PathTracer::linear_picture() const {
    if (!shown_) throw Error("the last picture was not finished");
    const rays::Frame& frame = *shown_;
    std::vector<glm::vec4> pixels(static_cast<std::size_t>(frame.width) * frame.height);
    film_->read(std::as_writable_bytes(std::span(pixels)), frame.path.shown_plane * pixels.size() * sizeof pixels[0]);

    const bool transparent = frame.background.w == 0;
    const bool over_colour = !transparent && frame.path.shows_environment == 0;
    const glm::vec3 behind = over_colour ? linear_from_srgb(glm::dvec3(frame.background)) : glm::dvec3(0);
    LinearImage image{frame.width, frame.height};
    image.rgba.reserve(4 * pixels.size());
    for (const glm::vec4& pixel : pixels) {
        const float alpha = std::clamp(pixel.a, 0.0F, 1.0F);
        const glm::vec3 light = glm::max(glm::vec3(pixel) * frame.path.exposure, 0.0F) + behind * (1 - alpha);
        image.rgba.insert(image.rgba.end(), {light.r, light.g, light.b, transparent ? alpha : 1});
    }
    return image;
}

void PathTracer::read_film(std::span<glm::vec4> planes) const { film_->read(std::as_writable_bytes(planes), 0); }

void PathTracer::write_film(const Scene& scene, const glm::ivec2& size, std::span<const glm::vec4> planes) {
    Launch launch{.bricked = true};  // Leaves room for counts.
    launch.frame.width = size.x;
    launch.frame.height = size.y;
    prepare_film(Denoiser::film_planes(scene, {}), {}, launch);
    film_->write(std::as_bytes(planes), 0);
    bricked_.take_over_film();
}

std::uint64_t PathTracer::bytes() const { return majorants_.bytes() + lights_.bytes() + (film_ ? film_->bytes() : 0); }

}  // namespace raylume
