#include <fmt/core.h>

#include <cmath>
#include <map>

#include "io/bulk/header_text.h"
#include "io/presets/formats.h"
#include "io/presets/vtk_property.h"
#include "scene/error.h"

namespace raylume {
namespace {

using namespace header_text;

/// No key occurs in two sections, so the sections do not matter.
class Keys {
public:
    explicit Keys(std::string_view text) {
        for (const std::string_view line : split(text, "\r\n")) {
            const std::size_t equals = line.find('=');
            const std::string key = lower(trim(line.substr(0, equals)));
            if (equals == std::string_view::npos || key.starts_with(';') || key.starts_with('#')) continue;
            const std::string_view value = trim(line.substr(equals + 1));
            if (values_.emplace(key, value).first->second != value) {
                throw Error(fmt::format("{} is given twice, with different values", quote(key)));
            }
        }
    }

    [[nodiscard]] std::string_view at(const std::string& key) const {
        const auto found = values_.find(key);
        if (found == values_.end()) throw Error(fmt::format("'{}' is missing", key));
        return found->second;
    }

    [[nodiscard]] double window_end(const std::string& key) const {
        const double number = values_.contains(key) ? real(key, at(key)) : 0;
        if (!std::isfinite(number)) throw Error(fmt::format("'{}' is not finite", key));
        return number;
    }

    /// Bytes between bars, as shares of 255.
    [[nodiscard]] std::vector<double> bytes(const std::string& key, std::size_t count) const {
        std::vector<double> shares;
        for (const std::string_view word : split(at(key), "|")) {
            const std::int64_t byte = integer(key, word);
            if (byte < 0 || byte > 255)
                throw Error(fmt::format("'{}' holds {}, which is not from 0 to 255", key, byte));
            shares.push_back(static_cast<double>(byte) / 255);
        }
        require_count(key, shares.size(), count);
        return shares;
    }

private:
    std::map<std::string, std::string_view> values_;
};

}  // namespace

Preset read_mricrogl_clut(std::string_view text) {
    const Keys keys(text);
    const std::int64_t count = integer("numnodes", keys.at("numnodes"));
    if (count < 1 || count > static_cast<std::int64_t>(most_curve_nodes)) {
        throw Error(fmt::format("'numnodes' must be from 1 to {}, but is {}", most_curve_nodes, count));
    }
    const bool has_window = keys.window_end("min") < keys.window_end("max");
    const double low = has_window ? keys.window_end("min") : 0;
    const double high = has_window ? keys.window_end("max") : 1;

    VtkProperty property;
    for (std::int64_t node = 0; node < count; ++node) {
        const double value = std::lerp(low, high, keys.bytes(fmt::format("nodeintensity{}", node), 1)[0]);
        const std::vector<double> rgba = keys.bytes(fmt::format("nodergba{}", node), 4);
        property.colours.push_back({value, {rgba[0], rgba[1], rgba[2]}});
        property.opacities.push_back({value, glm::dvec3(rgba[3])});
    }
    Preset preset = preset_of(property);
    preset.fit = has_window ? PresetFit::overlap : PresetFit::range;

    // It is the whole window that is fitted, wherever the nodes end.
    std::vector<TransferPoint>& points = preset.transfer.points;
    if (points.front().value > low) points.insert(points.begin(), {low, points.front().colour, points.front().opacity});
    if (points.back().value < high) points.push_back({high, points.back().colour, points.back().opacity});
    return preset;
}

}  // namespace raylume
