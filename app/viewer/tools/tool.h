#pragma once
#include <memory>
#include <vector>

#include "app/viewer/session.h"
#include "scene/projection.h"

namespace raylume::viewer {

/// One view of the scene on the screen, in the window's coordinates.
struct Viewport {
    glm::dvec2 corner{0};
    glm::dvec2 size{1};
    Camera camera;
    std::optional<SlicePlane> slice;  ///< Unset for the 3D view.

    glm::dvec2 mouse{0};
    bool hovered = false;
    bool pressed = false;  ///< A button has just gone down in it.
    bool held = false;     ///< A button that went down in it is still down.

    [[nodiscard]] glm::dvec2 place_at(const glm::dvec2& pixel) const {
        return (pixel - corner - size / 2.0) / glm::dvec2(size.y, -size.y);
    }
    [[nodiscard]] WorldRay ray_at(const glm::dvec2& pixel) const { return ray_through(camera, place_at(pixel)); }
    [[nodiscard]] std::optional<glm::dvec2> pixel_of(const glm::dvec3& point) const {
        const std::optional<glm::dvec2> place = place_of(camera, point);
        return place ? std::optional(corner + size / 2.0 + *place * glm::dvec2(size.y, -size.y)) : std::nullopt;
    }
};

/// Something that is drawn over the views, or done in them with the mouse.
class Tool {
public:
    virtual ~Tool() = default;

    /// Called for each view in each frame, with its window current. Returns true to keep the mouse from the tools
    /// after it and from the camera.
    virtual bool use(const Viewport& view) = 0;
};

using Tools = std::vector<std::unique_ptr<Tool>>;

}  // namespace raylume::viewer
