#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bulk/storage_order.h"

namespace raylume {

/// What an axis called "z", "T", "channel" or the like stands for.
std::optional<AxisRole> role_named(std::string_view name);

struct NamedAxis {
    std::optional<AxisRole> role;
    std::int64_t size = 1;
};

/// Takes axes of an array, slowest first, and returns them fastest first, each with a role.
/// Of those that have none, short ones are channels, the last long one is z and the rest are time.
StorageOrder guess_axis_roles(std::vector<NamedAxis> axes, std::vector<std::string>& notes);

}  // namespace raylume
