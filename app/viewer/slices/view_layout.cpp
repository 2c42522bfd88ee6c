#include "app/viewer/slices/view_layout.h"

#include <glm/common.hpp>

namespace raylume::viewer {

std::vector<ViewCell> lay_out_views(const Slices& slices, const glm::dvec2& corner, const glm::dvec2& size,
                                    double gap) {
    if (!slices.beside) return {{slices.shown, corner, size}};
    const glm::dvec2 cell = glm::max(glm::floor((size - gap) / 2.0), 1.0);
    const glm::dvec2 far = corner + size - cell;
    return {{slices.shown == SlicePlane::oblique ? slices.shown : std::nullopt, corner, cell},
            {SlicePlane::axial, {far.x, corner.y}, cell},
            {SlicePlane::coronal, {corner.x, far.y}, cell},
            {SlicePlane::sagittal, far, cell}};
}

const char* title_of(std::optional<SlicePlane> slice) {
    constexpr std::array titles{"Axial", "Coronal", "Sagittal", "Oblique"};
    return slice ? titles.at(static_cast<std::size_t>(*slice)) : "3D";
}

void show_beside(Scene& scene, bool beside) {
    scene.slices.beside = beside;
    if (beside && scene.slices.shown != SlicePlane::oblique) scene.slices.shown.reset();
}

void show_alone(Scene& scene, std::optional<SlicePlane> slice) {
    scene.slices.shown = slice;
    scene.slices.beside = false;
}

}  // namespace raylume::viewer
