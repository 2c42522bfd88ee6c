#include "io/imaging/series_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/bulk/header_text.h"
#include "scene/error.h"

namespace raylume {

std::size_t choose_series(std::span<const SeriesInfo> series, const OpenOptions& options, std::size_t otherwise) {
    if (!options.series) return otherwise;
    const auto named = std::ranges::find(series, *options.series, &SeriesInfo::id);
    if (named != series.end()) return static_cast<std::size_t>(named - series.begin());

    constexpr std::size_t most_listed = 20;
    std::vector<std::string_view> ids;
    for (const SeriesInfo& each : series.first(std::min(series.size(), most_listed))) ids.push_back(each.id);
    throw Error(fmt::format("there is no series {}; choose from {}{}", header_text::quote(*options.series),
                            fmt::join(ids, ", "), series.size() > most_listed ? ", ..." : ""));
}

void offer_series(VolumeInfo& info, std::vector<SeriesInfo> series, std::size_t opened) {
    if (series.size() < 2) return;
    series.at(opened).opened = true;
    info.series = std::move(series);
}

}  // namespace raylume
