#pragma once
#include <string>
#include <vector>

#include "scene/scene.h"

namespace raylume {

/// What one colour bar says.
struct Legend {
    std::string title;
    double low = 0;
    double high = 1;                  ///< Equal to `low` where there is only one value, as of a surface.
    std::vector<glm::dvec3> colours;  ///< Evenly spaced from `low` to `high`.
};

/// The file's name for the layer's channel, or its number. Empty where there is no choice of channels.
std::string channel_name(const Layer& layer);

/// One for each visible volume of numbers, and for each group of atoms that a column of numbers colours. It never
/// reads a file, so a slice's usual window and a column's own range count only once the scene has been drawn.
std::vector<Legend> legends_of(const Scene& scene);

}  // namespace raylume
