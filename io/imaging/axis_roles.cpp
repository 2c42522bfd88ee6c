#include "io/imaging/axis_roles.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/bulk/header_text.h"

namespace raylume {

std::optional<AxisRole> role_named(std::string_view name) {
    constexpr std::array<std::string_view, 5> spellings{"x", "y", "z slice plane", "c ch chan channel",
                                                        "t tp time timepoint"};
    const std::string wanted = header_text::lower(name);
    for (std::size_t role = 0; role < spellings.size(); ++role) {
        if (std::ranges::count(header_text::split(spellings.at(role)), wanted) > 0) return static_cast<AxisRole>(role);
    }
    return std::nullopt;
}

StorageOrder guess_axis_roles(std::vector<NamedAxis> axes, std::vector<std::string>& notes) {
    constexpr std::int64_t most_likely_channels = 4;
    std::ranges::reverse(axes);
    const auto lacks = [&](AxisRole role) { return std::ranges::count(axes, role, &NamedAxis::role) == 0; };
    const auto unnamed = std::ranges::count_if(axes, [](const NamedAxis& axis) { return !axis.role && axis.size > 1; });
    const auto give = [&](AxisRole role, std::int64_t least, std::int64_t most) {
        const auto axis = std::ranges::find_if(
            axes, [&](const NamedAxis& each) { return !each.role && each.size >= least && each.size <= most; });
        if (axis != axes.end() && lacks(role)) axis->role = role;
    };
    constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
    give(AxisRole::z, most_likely_channels + 1, any);
    give(AxisRole::z, 2, any);
    give(AxisRole::channel, 2, most_likely_channels);

    StorageOrder order;
    std::vector<std::string> words;
    for (const auto& [role, size] : axes) {
        const AxisRole taken = order.emplace_back(StoredAxis{role.value_or(AxisRole::frame), size}).role;
        const char* noun = taken == AxisRole::z ? "slices" : taken == AxisRole::channel ? "channels" : "frames";
        if (size > 1 && taken >= AxisRole::z) words.insert(words.begin(), fmt::format("{} {}", size, noun));
    }
    if (unnamed > 0 && words.size() > 1) {
        notes.push_back(fmt::format("the file does not name its axes; they are taken as {}", fmt::join(words, " of ")));
    }
    return order;
}

}  // namespace raylume
