#include "render/memory_modes.h"

#include <fmt/format.h>

#include <algorithm>

namespace raylume {
namespace {

// Past these a frame takes many seconds on the fastest GPU.
constexpr std::int64_t most_spheres_in_a_loop = 1'000'000;
constexpr std::int64_t most_spheres_in_tiles = 16'000'000;

// The constant cache holds 8 KB. Past that, a loop over constant memory misses on every sphere.
constexpr std::int64_t most_spheres_in_constant_cache = 8192 / 16;

bool plain_loop_is_fastest(const SphereJob& job) {
    constexpr std::int64_t tests_in_no_time = 200'000;
    if (job.spheres > std::min(job.constant_limit, most_spheres_in_constant_cache)) return false;
    if (job.spheres * job.pixels <= tests_in_no_time) return true;
    if (job.lit || job.paths) return job.spheres <= 8;
    // Beside a volume the other modes take a launch of their own.
    return job.spheres <= (job.on_gpu && job.among_volumes ? 32 : 2);
}

SphereMemory fastest_memory(const SphereJob& job) {
    if (plain_loop_is_fastest(job)) return SphereMemory::constant;
    const std::int64_t most_for_tiles = job.on_gpu ? 4096 : 200;
    return job.lit || job.paths || job.spheres > most_for_tiles ? SphereMemory::bvh : SphereMemory::shared;
}

}  // namespace

std::optional<std::string> memory_refusal(SphereMemory memory, std::int64_t spheres, std::int64_t constant_limit,
                                          bool lit) {
    if (memory == SphereMemory::constant && spheres > constant_limit) {
        return fmt::format("{} spheres do not fit in the constant memory, which holds {}", spheres, constant_limit);
    }
    // Rays to the light leave their tile.
    if ((memory == SphereMemory::global || (memory == SphereMemory::shared && lit)) &&
        spheres > most_spheres_in_a_loop) {
        return fmt::format("{} spheres are too many for every ray to test each; the most is {}", spheres,
                           most_spheres_in_a_loop);
    }
    if (memory == SphereMemory::shared && spheres > most_spheres_in_tiles) {
        return fmt::format("{} spheres are too many for every tile to test each; the most is {}", spheres,
                           most_spheres_in_tiles);
    }
    return std::nullopt;
}

std::string_view memory_name(SphereMemory memory) { return sphere_memory_names.at(static_cast<std::size_t>(memory)); }

std::string memory_label(SphereMemory wanted, SphereMemory used) {
    if (wanted == used) return std::string(memory_name(used));
    return fmt::format("{} ({})", memory_name(wanted), memory_name(used));
}

SphereMemory choose_memory(SphereMemory wanted, const SphereJob& job) {
    const SphereMemory memory = wanted == SphereMemory::automatic ? fastest_memory(job) : wanted;
    if (job.own_kernel) return memory == SphereMemory::constant ? memory : SphereMemory::global;
    return job.paths && memory != SphereMemory::bvh ? SphereMemory::global : memory;
}

}  // namespace raylume
