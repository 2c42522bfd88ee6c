#pragma once
#include <array>

#include <glm/vec3.hpp>

namespace raylume::viewer {

/// One of the six sides that a scene is seen from.
struct Viewpoint {
    glm::dvec3 direction;  ///< From the scene to the camera.
    const char* anatomical_name;
    const char* axis_name;
    char key;
    bool shift;
};

/// In pairs of opposites.
inline constexpr std::array<Viewpoint, 6> viewpoints{{{{0, -1, 0}, "Anterior", "−Y", 'Y', false},
                                                      {{0, 1, 0}, "Posterior", "+Y", 'Y', true},
                                                      {{1, 0, 0}, "Left", "+X", 'X', false},
                                                      {{-1, 0, 0}, "Right", "−X", 'X', true},
                                                      {{0, 0, 1}, "Superior", "+Z", 'Z', false},
                                                      {{0, 0, -1}, "Inferior", "−Z", 'Z', true}}};

}  // namespace raylume::viewer
