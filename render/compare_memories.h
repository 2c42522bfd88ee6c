#pragma once
#include <string>
#include <vector>

#include "render/renderer.h"

namespace raylume {

/// What one memory mode costs on a device, for a scene.
struct MemoryTiming {
    SphereMemory memory = SphereMemory::automatic;
    std::string refusal;                       ///< Why it was not timed. Empty if it was.
    SphereMemory used = SphereMemory::global;  ///< What it came to.
    double upload_ms = 0;                      ///< Once for the spheres, like the tree's build.
    double build_ms = 0;
    double kernel_ms = 0;  ///< The median of the frames, like the read-back.
    double read_back_ms = 0;
    bool same_pixels = true;  ///< As the first mode that was timed.
};

struct Comparison {
    int width = 0;
    int height = 0;
    int frames = 9;  ///< For each mode, or fewer if they are slow.
};

/// Times every mode from a device that holds no spheres, `auto` last. Throws Error if the scene has none.
std::vector<MemoryTiming> compare_memories(Renderer& renderer, const Scene& scene, DrawOptions options,
                                           const Comparison& comparison, Progress& progress);

}  // namespace raylume
