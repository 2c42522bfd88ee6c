#pragma once
#include <map>

#include "render/opencl/context.h"

namespace raylume::opencl {

/// What a program is specialised for.
struct Variant {
    /// The file in shaders/opencl that holds its kernels.
    enum class Kernels : std::uint8_t { cast, guide, gradients, filter };

    Kernels kernels = Kernels::cast;
    int program = PROGRAM_GENERAL;
    bool counting = false;
    int layer_slots = 1;          ///< 1, 2, 4 or 8.
    bool frame_by_value = false;  ///< Only for frames of one slot and no clip planes.
    bool has_volumes = true;
    bool bricked = false;

    auto operator<=>(const Variant&) const = default;
};

/// The frame as a program with this many slots declares it.
std::span<const std::byte> frame_bytes(const rays::Frame& frame, int layer_slots);

/// The kernels around the ray code, each built when it is first wanted.
class RayPrograms {
public:
    RayPrograms(const Context& context, std::string more_options)
        : context_(context), more_options_(std::move(more_options)) {}

    /// Ready for its first argument. `name` must be a literal.
    Kernel& call(const Variant& variant, const char* name);

private:
    struct Built {
        cl::Program program;
        std::map<std::string_view, Kernel> kernels;
    };

    const Context& context_;
    std::string more_options_;
    std::map<Variant, Built> built_;
};

}  // namespace raylume::opencl
