#include "render/gl/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "embedded/gl_bindings.h"
#include "embedded/gl_cast.h"
#include "embedded/gl_guide.h"
#include "embedded/gl_prelude.h"
#include "embedded/gl_probes.h"
#include "embedded/gl_types.h"
#include "render/probes.h"
#include "render/ray_source.h"
#include "render/rays/part_layout.h"

namespace raylume::gl {
namespace {

/// Comments are left out: some compilers refuse quotes and all but ASCII even there.
std::string shader_of(std::initializer_list<std::string_view> parts) {
    std::string shader = "#version 430 core\n";
    for (const std::string_view part : parts) {
        for (const auto characters : std::views::split(part, '\n')) {
            const std::string_view line(characters.begin(), characters.end());
            shader += line.substr(0, line.find("//"));
            shader += '\n';
        }
    }
    return shader;
}

std::string prelude(const DeviceInfo& device, const Variant& variant) {
    return fmt::format(
        "#define PROGRAM {}\n#define COUNTING {}\n#define LAYERS {}\n#define LABELS {:d}\n#define SOFTWARE {:d}\n"
        "#define BRICKED {}\n#define PAGES {:d}\n#define CONSTANT_SPHERES {}\n{}{}{}{}",
        variant.program, variant.counting, variant.layers, variant.labels, !device.is_gpu, variant.bricked,
        uses_pages(variant.program, variant.bricked), constant_spheres_on(device), embedded::gl_bindings(),
        embedded::gl_types(), frame_source(), embedded::gl_prelude());
}

}  // namespace

int constant_spheres_on(const DeviceInfo& device) {
    // Larger blocks are ordinary memory on the drivers that allow them.
    constexpr std::uint64_t most_bytes = 65536;
    return static_cast<int>(std::min(device.constant_memory_bytes, most_bytes) / sizeof(glm::vec4));
}

/// A GPU has one program for any mix of layers, so that showing or hiding one compiles nothing.
Variant variant_for(const DeviceInfo& device, const Launch& launch) {
    const std::span layers(launch.frame.layers, launch.volumes.size());
    Variant variant{.program = launch.program, .counting = launch.counting, .bricked = launch.bricked};
    if (layers.size() > 1) variant.layers = device.is_gpu ? MOST_LAYERS : static_cast<int>(layers.size());
    const bool any_layers = (launch.program >= PROGRAM_GENERAL && launch.program <= PROGRAM_SLICE) ||
                            launch.program == PROGRAM_PATH_GENERAL || launch.program == PROGRAM_PART;
    if (any_layers && !device.is_gpu) {
        variant.labels = std::ranges::count(layers, KIND_LABELS, &rays::LayerFrame::kind) > 0;
    }
    return variant;
}

std::string cast_source(const DeviceInfo& device, const Variant& variant) {
    return shader_of({prelude(device, variant), ray_source(), path_source(variant.program), embedded::gl_cast()});
}

std::string pass_source(const DeviceInfo& device, Pass pass) {
    constexpr std::array names{"CELL_RANGE", "WIDEN", "CLASSIFY", "SPREAD", "GRADIENT"};
    return shader_of({fmt::format("#define {}_PASS", names.at(static_cast<std::size_t>(pass))), prelude(device, {}),
                      ray_source(), embedded::gl_guide()});
}

std::string probe_source(const DeviceInfo& device, Probe probe) {
    constexpr std::array names{"INCREMENT", "MATMUL", "FILTER"};
    return shader_of({fmt::format("#define {}_PROBE\n#define PROBE_GROUP_WIDTH {}\n#define PROBE_GROUP_HEIGHT {}",
                                  names.at(static_cast<std::size_t>(probe)), Probes::block_width, Probes::block_height),
                      probe == Probe::filter ? prelude(device, {}) : embedded::gl_bindings(), embedded::gl_probes()});
}

}  // namespace raylume::gl
