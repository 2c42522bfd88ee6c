#pragma once
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

namespace raylume {

struct Ruler {
    glm::dvec3 from{0};
    glm::dvec3 to{0};

    bool operator==(const Ruler&) const = default;
};

struct Caption {
    std::string text;
    glm::dvec2 place{0.5, 0.06};  ///< Of its centre, as shares of the picture from the top left.
    double size = 1;              ///< Times the usual height of text.

    bool operator==(const Caption&) const = default;
};

/// What is written over the picture.
struct Annotations {
    bool scale_bar = false;
    bool colour_bar = false;
    bool letters = false;  ///< Which way is which, where the data is anatomical.
    std::vector<Ruler> rulers;
    std::vector<Caption> captions;

    bool operator==(const Annotations&) const = default;
};

}  // namespace raylume
