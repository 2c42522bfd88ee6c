#include "render/compare_memories.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "render/memory_modes.h"
#include "render/sphere_film.h"
#include "render/stopwatch.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr std::array compared{SphereMemory::constant, SphereMemory::global, SphereMemory::shared, SphereMemory::bvh,
                              SphereMemory::automatic};
constexpr double patience_ms = 1000;
constexpr double longest_frame_seconds = 20;

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// A rough guess at the time of a frame in which rays or tiles test every sphere.
double seconds_of_loops(SphereMemory memory, const Scene& scene, double pairs, const DeviceInfo& device) {
    if (memory == SphereMemory::bvh || memory == SphereMemory::automatic) return 0;
    const bool tiles = memory == SphereMemory::shared && scene.mode != Mode::path && !spheres_are_lit(scene);
    const double tests_per_second = std::max(device.compute_units, 4) * (device.is_gpu ? 1e10 : 3e8);
    return pairs / (tiles ? 128 : 1) / tests_per_second;
}

/// Returns the picture.
Image time_memory(Renderer& renderer, const Scene& scene, const DrawOptions& options, const Comparison& comparison,
                  Progress& progress, MemoryTiming& timing) {
    // The first frame may compile programs. The second takes the spheres off the device again.
    const std::unique_ptr<Canvas> speck = renderer.make_canvas(1, 1);
    renderer.draw(scene, options, *speck, progress);
    Scene bare = scene;
    bare.spheres.clear();
    renderer.draw(bare, options, *speck, progress);

    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(comparison.width, comparison.height);
    std::vector<double> kernel_ms;
    std::vector<double> read_back_ms;
    Image picture;
    for (double spent_ms = 0;
         kernel_ms.empty() || (std::ssize(kernel_ms) < comparison.frames && spent_ms < patience_ms);) {
        const FrameReport report = renderer.draw(scene, options, *canvas, progress);
        timing.used = report.memory;
        timing.upload_ms += report.upload_ms;
        timing.build_ms += report.build_ms;
        kernel_ms.push_back(report.kernel_ms);
        read_back_ms.push_back(milliseconds_of([&] { picture = canvas->read(); }));
        spent_ms += kernel_ms.back();
    }
    timing.kernel_ms = median_of(kernel_ms);
    timing.read_back_ms = median_of(read_back_ms);
    return picture;
}

}  // namespace

std::vector<MemoryTiming> compare_memories(Renderer& renderer, const Scene& scene, DrawOptions options,
                                           const Comparison& comparison, Progress& progress) {
    std::int64_t count = 0;
    for (const SphereGroup& group : scene.spheres) count += sphere_count(group);
    if (count == 0) throw Error("there are no spheres to compare the memory modes on");
    const double pairs = static_cast<double>(count) * comparison.width * comparison.height * options.samples;
    options.reuse_history = false;

    std::vector<MemoryTiming> timings;
    std::optional<Image> first_picture;
    progress.begin("Comparing the memory modes", compared.size());
    for (const SphereMemory memory : compared) {
        MemoryTiming& timing = timings.emplace_back(MemoryTiming{.memory = memory});
        options.memory = memory;
        if (auto reason = memory_refusal(memory, count, renderer.constant_sphere_limit(), spheres_are_lit(scene))) {
            timing.refusal = std::move(*reason);
        } else if (seconds_of_loops(memory, scene, pairs, renderer.device_info()) > longest_frame_seconds) {
            timing.refusal = fmt::format("a frame would take more than {} s", longest_frame_seconds);
        } else {
            try {
                Progress part(&progress);
                const Image picture = time_memory(renderer, scene, options, comparison, part, timing);
                if (!first_picture) first_picture = picture;
                timing.same_pixels = picture == *first_picture;
            } catch (const DeviceError& error) {
                timing.refusal = error.what();
            }
        }
        progress.advance(1);
    }
    return timings;
}

}  // namespace raylume
