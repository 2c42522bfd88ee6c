#pragma once
// Small scenes made from formulas.
#include <functional>

#include "scene/scene.h"

namespace raylume::test {

inline constexpr glm::dvec3 black{0};
inline constexpr glm::dvec3 white{1};
inline constexpr glm::dvec3 red{1, 0, 0};
inline constexpr glm::dvec3 green{0, 1, 0};
inline constexpr glm::dvec3 blue{0, 0, 1};

/// A grid around `centre`. The columns of `steps` lead from a voxel to the next along each axis.
VolumeInfo grid(const Extent& size, VoxelType type = VoxelType::float32, const glm::dmat3& steps = glm::dmat3(1),
                const glm::dvec3& centre = {});

glm::dmat3 spaced(const glm::dvec3& spacing);

/// A rotation about no axis in particular.
glm::dmat3 oblique();

using Formula = std::function<double(const glm::dvec3& world)>;

/// Stores a formula at the voxels' centres, one for each channel, rounded if the type is an integer.
Layer layer_of(VolumeInfo info, const std::vector<Formula>& channels, std::vector<TransferPoint> points);
Layer layer_of(const VolumeInfo& info, const Formula& formula, std::vector<TransferPoint> points);

/// One colour and one opacity per unit throughout.
Layer even_layer(const VolumeInfo& info, const glm::dvec3& colour, double opacity);

/// Two unequal hills, from 0 to 240, within 12 units of the origin.
double hills(const glm::dvec3& world);

/// For hills(): clear below 20, then from blue to orange.
std::vector<TransferPoint> hill_colours();

Camera orthographic(const glm::dvec3& position, double height);

/// hills() in 16 bits on an uneven grid, seen askew against a dark background.
Scene hill_scene(Mode mode = Mode::dvr);

}  // namespace raylume::test
