#pragma once
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// What the values of a preset's points stand for.
enum class PresetFit : std::uint8_t {
    none,     ///< The data's own values.
    range,    ///< The first and last point go to the ends of the data's range.
    overlap,  ///< As `none` if the points overlap the data's range, else as `range`.
    levels,   ///< 0 is the data's background, 1 the edge of its objects, 2 their body and 3 their peaks.
    colours,  ///< A colour map: the layer keeps its opacity, and the colours are spread over what that shows.
};
inline constexpr std::array<std::string_view, 5> preset_fit_names{"none", "range", "overlap", "levels", "colours"};

/// A look that is not tied to one volume. A layer keeps its own settings where these are unset.
struct Preset {
    std::string name;
    std::string description;
    PresetFit fit = PresetFit::none;
    bool tint = false;          ///< The colours multiply the channel's own.
    TransferFunction transfer;  ///< Has at least one point.
    bool has_unit = false;      ///< Without, `transfer.unit` is chosen from the volume.
    double density = 1;
    double brightness = 1;
    std::optional<bool> shading;
    std::optional<Material> material;
    std::optional<double> iso;  ///< In the data's own values.
    std::optional<bool> cubic;
    std::optional<Medium> medium;

    bool operator==(const Preset&) const = default;
};

/// Samples the voxels if the preset is to be fitted to them. Throws FileError or Cancelled.
Layer with_preset(Layer layer, const Preset& preset, Progress& progress);

/// The preset that gives this layer's look back exactly.
Preset preset_of(const Layer& layer, std::string name);

}  // namespace raylume
