#include "io/dicom/series.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>
#include <tuple>

namespace raylume::dicom {
namespace {

/// Careless writers give every file one UID, so a copy must also agree on where and when it was taken.
auto copy_key(const Instance& instance) {
    const Frame& frame = instance.frames.front();
    const glm::dvec3 at = frame.position.value_or(glm::dvec3(0));
    return std::tuple(
        std::string_view(instance.instance_uid), std::string_view(instance.series_uid),
        std::array{instance.instance_number, instance.acquisition_number, instance.acquisition_time, at.x, at.y, at.z,
                   instance.slice_location.value_or(0), frame.time_point, frame.echo, frame.trigger_time});
}

std::vector<const Instance*> without_copies(std::span<const Instance> instances) {
    std::vector<const Instance*> kept;
    std::map<decltype(copy_key(instances.front())), std::size_t> seen;
    for (const Instance& instance : instances) {
        if (instance.frames.empty()) continue;
        const auto [earlier, is_new] = seen.try_emplace(copy_key(instance), kept.size());
        if (is_new || instance.instance_uid.empty()) {
            kept.push_back(&instance);
        } else if (!kept[earlier->second]->problem.empty()) {
            kept[earlier->second] = &instance;
        }
    }
    return kept;
}

/// What must be equal within a series. It also puts series in an order that does not depend on the file opened.
auto series_key(const Picture& picture) {
    const Instance& instance = *picture.instance;
    const PixelFormat& format = instance.format;
    const bool whole_volume = instance.frames.size() > 1 && !instance.enhanced;
    const std::filesystem::path scope = whole_volume                  ? instance.path
                                        : instance.series_uid.empty() ? instance.path.parent_path()
                                                                      : "";
    const int colour_bits = format.channels() > 1 ? format.bits_allocated : 0;
    return std::tuple(instance.series_number, std::string_view(instance.series_uid), instance.auxiliary,
                      std::string_view(picture.frame().component), format.columns, format.rows, format.channels(),
                      colour_bits, picture.frame().position.has_value(), scope.string());
}

bool same_spacing(const Frame& a, const Frame& b) {
    if (!a.pixel_spacing || !b.pixel_spacing) return a.pixel_spacing == b.pixel_spacing;
    return glm::distance(*a.pixel_spacing, *b.pixel_spacing) <= 1e-3 * glm::length(*a.pixel_spacing);
}

/// A series goes by its number, which unlike its UID says nothing of the patient. Where that repeats: "4", "4-2".
void name_series(std::vector<Series>& all) {
    std::map<std::string, int> uses;
    for (Series& series : all) {
        const std::string number = fmt::format("{}", series.instance().series_number.value_or(1));
        const int use = ++uses[number];
        series.id = use == 1 ? number : fmt::format("{}-{}", number, use);
    }
}

}  // namespace

bool are_parallel(const Frame& a, const Frame& b) {
    if (!a.orientation || !b.orientation) return a.orientation == b.orientation;
    constexpr double rounding = 2e-3;
    return glm::distance((*a.orientation)[0], (*b.orientation)[0]) < rounding &&
           glm::distance((*a.orientation)[1], (*b.orientation)[1]) < rounding;
}

std::vector<Series> group_into_series(std::span<const Instance> instances) {
    std::map<decltype(series_key({})), std::vector<Series>> alike;
    for (const Instance* instance : without_copies(instances)) {
        for (std::size_t index = 0; index < instance->frames.size(); ++index) {
            const Picture picture{instance, index};
            std::vector<Series>& candidates = alike[series_key(picture)];
            const auto match = std::ranges::find_if(candidates, [&](const Series& series) {
                return are_parallel(series.frame(), picture.frame()) && same_spacing(series.frame(), picture.frame());
            });
            (match == candidates.end() ? candidates.emplace_back() : *match).pictures.push_back(picture);
        }
    }
    const auto by_file = [](const Picture& picture) {
        return std::tie(picture.instance->path.native(), picture.index);
    };
    std::vector<Series> all;
    for (auto& [key, candidates] : alike) {
        for (Series& series : candidates) std::ranges::sort(series.pictures, {}, by_file);
        std::ranges::sort(candidates, {}, [&](const Series& series) { return by_file(series.pictures.front()); });
        std::ranges::move(candidates, std::back_inserter(all));
    }
    name_series(all);
    return all;
}

}  // namespace raylume::dicom
