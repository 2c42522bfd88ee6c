#pragma once
#include <cstdint>
#include <optional>

namespace raylume {

/// The most host memory that voxels take in this process, in bytes. Caches of decoded voxels share half of it, and the
/// bricks on their way to a device an eighth; a back end that draws in host memory has what is left.
std::uint64_t host_budget();

/// Holds from now on. Unset, it is most of what the computer or the control group allows.
void set_host_budget(std::optional<std::uint64_t> bytes);

/// For a module, which has its own copy of this code: host_budget() is from now on what the program's says.
void follow_host_budget(std::uint64_t (*budget)());

}  // namespace raylume
