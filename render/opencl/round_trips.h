#pragma once
#include "render/opencl/context.h"

namespace raylume::opencl {

/// Sends words by the ways that only OpenCL has: two queues, a migrated buffer and, if the device has them, a pipe.
std::vector<RoundTrip> make_round_trips(const Context& context, std::span<const std::uint32_t> words);

}  // namespace raylume::opencl
