#include "render/opencl/ray_programs.h"

#include <fmt/format.h>

#include "embedded/opencl_buffers.h"
#include "embedded/opencl_cast.h"
#include "embedded/opencl_filter.h"
#include "embedded/opencl_gradients.h"
#include "embedded/opencl_guide.h"
#include "embedded/opencl_images.h"
#include "embedded/opencl_language.h"
#include "embedded/opencl_passes.h"
#include "embedded/opencl_prelude.h"
#include "render/ray_source.h"

namespace raylume::opencl {
namespace {

static_assert(offsetof(rays::Frame, layers) + sizeof(rays::Frame::layers) == sizeof(rays::Frame),
              "programs with fewer slots cut the frame short, so its layers must come last");
static_assert(MOST_LAYERS == 8, "prelude.cl names each slot");

// Nothing that assumes finite numbers: NaN is empty space. Some drivers print warnings on the terminal.
constexpr std::string_view compiler_options = "-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero -w";

/// Turns each vec4(...) into (vec4)(...).
std::string with_vector_literals(std::string_view code) {
    constexpr std::size_t name_length = 4;
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = code.find("vec"); at != std::string_view::npos; at = code.find("vec", at + 1)) {
        const std::string_view word = code.substr(at, name_length + 1);
        const bool begins_word =
            at == 0 || std::string_view(" \n([{,=+-*/?:").find(code[at - 1]) != std::string_view::npos;
        if (!begins_word || (word != "vec2(" && word != "vec3(" && word != "vec4(")) continue;
        result += fmt::format("{}({})", code.substr(copied, at - copied), code.substr(at, name_length));
        copied = at + name_length;
    }
    return result.append(code.substr(copied));
}

std::string source_of(Variant::Kernels kernels) {
    switch (kernels) {
        case Variant::Kernels::guide:
            return std::string(embedded::opencl_passes()).append(embedded::opencl_guide());
        case Variant::Kernels::gradients:
            return std::string(embedded::opencl_passes()).append(embedded::opencl_gradients());
        case Variant::Kernels::filter:
            return std::string(embedded::opencl_filter());
        case Variant::Kernels::cast:
            break;
    }
    return std::string(embedded::opencl_cast());
}

cl::Program build(const Context& context, const Variant& variant, std::string_view more_options) {
    const std::string source = fmt::format(
        "{}\n{}\n{}\n{}\n{}\n{}", embedded::opencl_language(), frame_source(), embedded::opencl_prelude(),
        context.uses_images() ? embedded::opencl_images() : embedded::opencl_buffers(),
        with_vector_literals(std::string(ray_source()) + path_source(variant.program)), source_of(variant.kernels));
    const std::string options = fmt::format(
        "{} -DPROGRAM={} -DCOUNTING={:d} -DMOST_LAYERS={} -DIMAGES={:d} -DFRAME_BY_VALUE={:d} -DFOR_GPU={:d} "
        "-DHAS_VOLUMES={:d} -DBRICKED={:d} -DPAGES=BRICKED {}",
        compiler_options, variant.program, variant.counting, variant.layer_slots, context.uses_images(),
        variant.frame_by_value, context.as_gpu(), variant.has_volumes, variant.bricked, more_options);
    return context.build(source, options);
}

}  // namespace

std::span<const std::byte> frame_bytes(const rays::Frame& frame, int layer_slots) {
    return std::as_bytes(std::span(&frame, 1))
        .first(offsetof(rays::Frame, layers) + static_cast<std::size_t>(layer_slots) * sizeof(rays::LayerFrame));
}

Kernel& RayPrograms::call(const Variant& variant, const char* name) {
    auto found = built_.find(variant);
    if (found == built_.end()) {
        found = built_.emplace(variant, Built{build(context_, variant, more_options_)}).first;
    }
    Built& built = found->second;
    return built.kernels.try_emplace(name, built.program, name, context_.device()).first->second.call();
}

}  // namespace raylume::opencl
