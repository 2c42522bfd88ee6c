#pragma once
// What the tests of path mode share.
#include "tests/render/every_backend.h"

namespace raylume::test {

/// In path mode with nothing between the light and the numbers: no denoising, no tone curve, no surfaces.
Scene path_scene(const Camera& camera, std::vector<Layer> volumes);

/// A medium of one colour and one extinction per world unit.
Layer medium_of(const VolumeInfo& info, const glm::dvec3& colour, double extinction);

/// It stays where it is when the camera moves.
Light sun_from(const glm::dvec3& direction, double size = 0);

LinearImage traced(Renderer& renderer, const Scene& scene, int samples, int side = 12, DrawOptions options = {});

glm::dvec4 pixel_of(const LinearImage& image, int x, int y);
glm::dvec4 mean_of(const LinearImage& image);

/// The root of the mean squared difference in red, green and blue.
double distance_between(const LinearImage& a, const LinearImage& b);

}  // namespace raylume::test
