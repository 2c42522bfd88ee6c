#pragma once
#include <optional>

#include "io/json_field.h"
#include "io/presets/curves.h"
#include "io/presets/preset.h"

namespace raylume {

/// The functions that ParaView's and Slicer's files hold.
struct VtkProperty {
    std::vector<CurveNode> colours;
    std::vector<CurveNode> opacities;
    std::vector<CurveNode> gradient;
    ColourSpace space = ColourSpace::rgb;
};

/// Without opacities it is a colour map, and without colours it is white. Throws Error if it has neither.
Preset preset_of(const VtkProperty& property);

/// A colour's part, an opacity, a midpoint or a sharpness, if it is from 0 to 1 or only rounded past an end.
std::optional<double> as_fraction(double number);
double read_fraction(const JsonField& field);

}  // namespace raylume
