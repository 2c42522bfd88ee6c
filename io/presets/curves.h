#pragma once
// VTK's curved functions, as straight pieces.
#include <vector>

#include "io/presets/colour_spaces.h"
#include "scene/transfer_function.h"

namespace raylume {

/// The most nodes that one of a preset's functions may have.
inline constexpr std::size_t most_curve_nodes = 1 << 14;

/// How far straight pieces stray from a curve: for colours outright, and for opacities as a share of the rise
/// between two nodes, since a faint haze shows the smallest error.
inline constexpr double curve_tolerance = 1.0 / 512;

struct CurveNode {
    double value = 0;
    glm::dvec3 level{0};    ///< A colour, or an opacity in all three.
    double midpoint = 0.5;  ///< This and `sharpness` shape the way to the next node.
    double sharpness = 0;
};

/// Nodes may come in any order, and two at one value make a step. Each throws Error past the limit on points.
/// The result has the level both as its colour and as its opacity.
std::vector<TransferPoint> straightened_colours(const std::vector<CurveNode>& nodes, ColourSpace space);
std::vector<TransferPoint> straightened_opacities(const std::vector<CurveNode>& nodes);

/// One function with the colours of the first and the opacities of the second. Neither may be empty.
/// Throws Error past the limit on points.
std::vector<TransferPoint> combined(const std::vector<TransferPoint>& colours,
                                    const std::vector<TransferPoint>& opacities);

}  // namespace raylume
