#pragma once
// Which memory mode suits a scene, and which cannot draw it: see docs/memory-modes.md.
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "render/draw_options.h"

namespace raylume {

/// Constant memory holds 64 KB.
inline constexpr std::int64_t most_spheres_in_constant_memory = 65536 / 16;

/// Why a mode cannot draw so many spheres on a device whose constant memory holds `constant_limit`, if it cannot.
/// `lit` spheres have shadows or ambient occlusion.
std::optional<std::string> memory_refusal(SphereMemory memory, std::int64_t spheres, std::int64_t constant_limit,
                                          bool lit);

std::string_view memory_name(SphereMemory memory);

/// Such as "global", or "auto (bvh)" for a mode that came to another.
std::string memory_label(SphereMemory wanted, SphereMemory used);

/// What a frame asks of its spheres.
struct SphereJob {
    std::int64_t spheres = 0;
    std::int64_t pixels = 0;
    std::int64_t constant_limit = 0;
    bool on_gpu = false;
    bool among_volumes = false;
    bool lit = false;         ///< With shadows or ambient occlusion.
    bool paths = false;       ///< Their rays share no tile, and their programs have no constant spheres.
    bool own_kernel = false;  ///< A user's, which gets the plain arrays.
};

/// What `wanted` comes to. Never SphereMemory::automatic.
SphereMemory choose_memory(SphereMemory wanted, const SphereJob& job);

}  // namespace raylume
