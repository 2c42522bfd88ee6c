#pragma once
#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

#include "scene/image.h"

namespace raylume {

/// An environment's image as the ray code reads and samples it: see render/rays/path/layout.h.
struct EnvironmentTables {
    /// A wider or taller image is reduced.
    static constexpr int widest = 4096;

    /// Values that are negative or not finite count as black.
    explicit EnvironmentTables(const LinearImage& image);

    int width = 0;
    int height = 0;
    std::vector<std::uint64_t> texels;
    double scale = 1;  ///< What a texel of 1 stands for.
    std::vector<float> running_sums;

    glm::dvec3 mean{0};        ///< Of the radiance over all directions.
    glm::dvec3 from_above{0};  ///< The radiance of a white matte floor.
    /// The share of the light by which it exceeds its mean. Shadow rays aim at that: scattered rays find the rest well.
    double excess = 0;
};

}  // namespace raylume
