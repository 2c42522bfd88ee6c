#include "render/sphere_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "render/sphere_film.h"
#include "render/sphere_order.h"
#include "render/stopwatch.h"
#include "render/tree_shape.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr std::int64_t spheres_in_a_part = 1 << 20;
constexpr std::uint64_t bytes_per_sphere = 2 * sizeof(glm::vec4);

/// A sphere that has moved only widens the boxes above it, so a few of them are not worth a new order.
constexpr std::int64_t most_strays = 256;

/// The material is no part of the arrays.
bool same_spheres(const SphereGroup& a, const SphereGroup& b) {
    using Spheres = SphereGroup::variant;
    return static_cast<const Spheres&>(a) == static_cast<const Spheres&>(b);
}

}  // namespace

std::uint64_t SphereCache::bytes() const {
    return (held_ ? held_->count * bytes_per_sphere : 0) + (tree_.store ? tree_.store->bytes() : 0);
}

double SphereCache::ray_work() const {
    const double count = held_ ? held_->count : 0;
    return uses_tree_ ? std::min(2 * count, 100 + 8 * std::cbrt(count) + 4 * held_->overlap) : count;
}

void SphereCache::refuse_if_too_many(SphereMemory memory, std::int64_t count, bool lit) const {
    if (const auto reason = memory_refusal(memory, count, device_.constant_sphere_limit(), lit)) {
        throw Error(fmt::format("{}; use {}", *reason, own_kernel_ ? "the built-in kernel" : "--memory auto"));
    }
}

SphereMemory SphereCache::choose(const Scene& scene, SphereMemory wanted, std::int64_t count,
                                 const rays::Frame& frame) const {
    const SphereJob job{.spheres = count,
                        .pixels = std::int64_t{frame.whole_width} * frame.whole_height,
                        .constant_limit = device_.constant_sphere_limit(),
                        .on_gpu = device_.info().is_gpu,
                        .among_volumes = std::ranges::any_of(scene.volumes, &Layer::visible),
                        .lit = spheres_are_lit(scene),
                        .paths = scene.mode == Mode::path,
                        .own_kernel = own_kernel_};
    const SphereMemory memory = choose_memory(wanted, job);
    // Clip planes may yet bring the spheres within constant memory.
    const bool may_shrink = memory == SphereMemory::constant && frame.clip_count > 0;
    refuse_if_too_many(may_shrink ? SphereMemory::global : memory, count, job.lit);
    const std::uint64_t needed =
        count * bytes_per_sphere + (memory == SphereMemory::bvh ? TreeShape(static_cast<int>(count)).bytes() : 0);
    if (const DeviceInfo& info = device_.info(); info.memory_bytes > 0 && needed > info.memory_bytes) {
        throw Error(fmt::format("{} spheres need {} MiB, and {} has {} MiB", count, needed >> 20U, info.name,
                                info.memory_bytes >> 20U));
    }
    return memory;
}

void SphereCache::send(const SphereSource& source, std::int64_t first, std::int64_t end, Progress& progress) {
    const bool takes_a_while = end - first > spheres_in_a_part;
    if (takes_a_while) progress.begin("Uploading the spheres", end - first);
    SphereArrays part{.part_of = source.count()};
    for (; first < end; first += spheres_in_a_part) {
        part.first = first;
        source.read(first, std::min(first + spheres_in_a_part, end), part);
        device_.set_spheres(part);
        if (takes_a_while) progress.advance(part.shapes.size());
    }
}

void SphereCache::upload(const Scene& scene, const SceneSpace& space, const SphereSource& source, const Planes& planes,
                         Progress& progress) {
    // Should this fail, nothing counts as held.
    const std::optional<Held> before = std::exchange(held_, std::nullopt);
    const std::vector<std::int64_t>& starts = source.starts();
    tree_.fitted_to.reset();
    std::int64_t count = source.count();
    if (!before || before->starts.back() != count || !planes.empty()) tree_ = {};

    if (!planes.empty() || count == 0) {
        SphereArrays arrays;
        source.read(0, count, arrays);
        clip_spheres(arrays, planes);
        device_.set_spheres(arrays);
        count = std::ssize(arrays.shapes);
    } else if (before && before->clipped_by.empty() && before->starts == starts) {
        std::int64_t strays = 0;
        for (std::size_t i = 0; i < scene.spheres.size(); ++i) {
            const bool same = same_spheres(before->groups[i], scene.spheres[i]);
            if (!same) strays += starts[i + 1] - starts[i];
            if (!same || before->space != space) send(source, starts[i], starts[i + 1], progress);
        }
        if (strays > most_strays || 8 * strays > count) tree_.ordered = false;
    } else {
        tree_.ordered = false;
        send(source, 0, count, progress);
    }
    held_ = Held{scene.spheres, space, starts, source.overlap(), planes, static_cast<int>(count)};
}

void SphereCache::order(const SphereSource& source, Progress& progress) {
    if (held_->count > spheres_in_a_part) progress.begin("Sorting the spheres", 0);
    if (!tree_.store) tree_.store = device_.make_store(TreeShape(held_->count).bytes());
    if (!device_.order_spheres(*tree_.store, held_->count)) {
        const std::vector<int> indices = sphere_order(source, progress);
        tree_.store->write(std::as_bytes(std::span(indices)), 0);
    }
    tree_.ordered = true;
}

void SphereCache::fit(Launch launch, Canvas& canvas) {
    constexpr int nodes_in_a_row = 256;
    launch.program = PROGRAM_FIT_TREE;
    launch.counting = false;
    rays::Frame& frame = launch.frame;
    for (frame.fitted_level = frame.tree_leaves / 2; frame.fitted_level > 0; frame.fitted_level /= 2) {
        frame.width = std::min(frame.fitted_level, nodes_in_a_row);
        frame.first_row = 0;
        frame.end_row = frame.fitted_level / frame.width;
        device_.cast(launch, canvas);
    }
}

void SphereCache::prepare(const Scene& scene, const SceneSpace& space, SphereMemory wanted, Launch& launch,
                          Canvas& canvas, FrameReport& report, Progress& progress) {
    rays::Frame& frame = launch.frame;
    const bool same = held_ && held_->space == space && std::ranges::equal(held_->groups, scene.spheres, same_spheres);
    // Atoms are read and dressed only if they are needed.
    std::optional<SphereSource> opened;
    const auto source = [&]() -> const SphereSource& {
        return opened ? *opened : opened.emplace(scene.spheres, space);
    };
    const std::int64_t count = same ? held_->starts.back() : source().count();

    report.memory = choose(scene, wanted, count, frame);
    uses_tree_ = report.memory == SphereMemory::bvh && count > 0;
    const Planes planes(frame.clip, frame.clip + frame.clip_count);
    const Planes on_host = uses_tree_ || count == 0 ? Planes() : planes;
    if (!same || held_->clipped_by != on_host) {
        report.upload_ms = milliseconds_of([&] { upload(scene, space, source(), on_host, progress); });
    }
    refuse_if_too_many(report.memory, held_->count, false);
    frame.sphere_count = held_->count;
    frame.spheres_in_constant = report.memory == SphereMemory::constant ? 1 : 0;
    frame.spheres_in_tiles = report.memory == SphereMemory::shared && held_->count > 0 ? 1 : 0;
    if (!uses_tree_) return;

    const TreeShape shape(held_->count);
    frame.tree_leaves = shape.leaves;
    frame.leaf_spheres = shape.leaf_spheres;
    frame.fuller_leaves = shape.fuller_leaves;
    if (!tree_.ordered) report.build_ms = milliseconds_of([&] { order(source(), progress); });
    launch.stores[STORE_TREE] = tree_.store.get();
    if (tree_.fitted_to != planes) {
        tree_.fitted_to.reset();
        report.build_ms += milliseconds_of([&] { fit(launch, canvas); });
        tree_.fitted_to = planes;
    }
}

}  // namespace raylume
