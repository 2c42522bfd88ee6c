#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "app/viewer/camera_controls.h"
#include "app/viewer/cut_geometry.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/tools/camera_tool.h"
#include "app/viewer/tools/marks.h"
#include "app/viewer/viewpoints.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

// In ems.
constexpr float half_edge = 1.35F;
constexpr float room = 2.4F;  // From the middle to the farthest corner.

/// Where a face's middle ends and its edges and corners begin, on a cube that reaches from -1 to 1.
constexpr double rim = 0.6;

/// The cube as the camera sees it.
struct Cube {
    glm::dvec2 middle;
    glm::dmat3 axes;

    [[nodiscard]] ImVec2 pixel_of(const glm::dvec3& point) const {
        return on_screen(middle + glm::dvec2(point * axes) * glm::dvec2(em(half_edge), -em(half_edge)));
    }
    [[nodiscard]] double facing(const glm::dvec3& normal) const { return glm::dot(normal, axes[2]); }

    /// The face, edge or corner under a pixel, as -1, 0 or 1 along each axis.
    [[nodiscard]] std::optional<glm::dvec3> part_at(const glm::dvec2& pixel) const {
        const glm::dvec3 through = axes * glm::dvec3((pixel - middle) / glm::dvec2(em(half_edge), -em(half_edge)), 0);
        for (const BoxFace& face : box_faces) {
            if (facing(face.normal()) < 1e-6) continue;
            const glm::dvec3 point =
                through + axes[2] * ((1 - glm::dot(through, face.normal())) / facing(face.normal()));
            if (glm::all(glm::lessThan(glm::abs(point), glm::dvec3(1 + 1e-6)))) {
                return glm::sign(point) * glm::step(rim, glm::abs(point)) + 0.0;
            }
        }
        return std::nullopt;
    }

    /// One face of a box within the cube, which is given in the order that ImGui smooths the edges of.
    [[nodiscard]] std::array<ImVec2, 4> outline_of(const Box& box, const BoxFace& face) const {
        std::array<ImVec2, 4> outline{};
        std::ranges::transform(face_corners(box, face), outline.begin(),
                               [&](const glm::dvec3& p) { return pixel_of(p); });
        if (face.high) std::ranges::reverse(outline);
        return outline;
    }

    void draw(const std::optional<glm::dvec3>& lit, bool anatomical) const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        for (const BoxFace& face : box_faces) {
            const double seen = facing(face.normal());
            if (seen < 0.02) continue;
            const std::array<ImVec2, 4> outline = outline_of({glm::dvec3(-1), glm::dvec3(1)}, face);
            list.AddConvexPolyFilled(outline.data(), 4,
                                     packed(glm::dvec3(0.2, 0.225, 0.275) * (0.6 + 0.7 * seen), 0.94F));
            if (lit && glm::dot(*lit, face.normal()) > 0) {
                const glm::dvec3 centre = *lit * (1 + rim) / 2.0;
                const glm::dvec3 half = glm::mix(glm::dvec3(rim), glm::dvec3((1 - rim) / 2), glm::abs(*lit));
                list.AddConvexPolyFilled(outline_of({centre - half, centre + half}, face).data(), 4, colour::selected);
            }
            list.AddPolyline(outline.data(), 4, faded(colour::muted, 0.7F), ImDrawFlags_Closed, em(0.0625F));
            if (seen > 0.3) draw_name(face, anatomical, static_cast<float>(std::min(0.3 + 1.5 * seen, 1.0)));
        }
    }

    void draw_name(const BoxFace& face, bool anatomical, float opacity) const {
        const Viewpoint& side = *std::ranges::find(viewpoints, face.normal(), &Viewpoint::direction);
        const std::string name = anatomical ? std::string(side.anatomical_name, 1) : side.axis_name;
        const ImVec2 centre = pixel_of(face.normal());
        ImGui::PushFont(bold_font());
        draw_text({centre.x - text_width(name) / 2, centre.y - em(0.5F)}, em(4), name,
                  faded(axis_colours.at(static_cast<std::size_t>(face.axis)), opacity));
        ImGui::PopFont();
        name_place("Cube " + name, centre.x, centre.y);
    }
};

class OrientationCube final : public Tool {
public:
    explicit OrientationCube(Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        if (view.slice) return false;
        Scene& scene = session_.document.scene;
        if (!session_.shows_cube || holds_nothing(scene) || !window_is_roomy()) return false;
        const double inset = em(room + 0.3F);
        Cube cube{view.corner + glm::dvec2(view.size.x - inset, inset), glm::dmat3(scene.camera.inverse_view())};

        const bool free = view.hovered && (view.pressed || !view.held);
        const std::optional<glm::dvec3> under = free ? cube.part_at(view.mouse) : std::nullopt;
        if (under && view.pressed && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) press_ = Press{under, view.mouse};
        const bool takes_mouse = press_.has_value();
        if (press_) follow_press(view);

        cube.axes = glm::dmat3(scene.camera.inverse_view());
        cube.draw(press_ ? press_->part : under, is_anatomical(scene));
        if (under) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        name_area("Orientation cube", on_screen(cube.middle - double{em(room)}),
                  on_screen(cube.middle + double{em(room)}));
        return takes_mouse;
    }

private:
    struct Press {
        std::optional<glm::dvec3> part;  ///< Unset once it has become a drag.
        glm::dvec2 mouse;
    };

    void follow_press(const Viewport& view) {
        if (glm::distance(view.mouse, press_->mouse) > em(0.25F)) press_->part.reset();
        if (!press_->part) turn_with_mouse(session_, view);
        if (view.held) return;
        Camera& camera = session_.document.scene.camera;
        if (press_->part) camera = seen_from(camera, *press_->part);
        press_.reset();
    }

    Session& session_;
    std::optional<Press> press_;
};

}  // namespace

std::unique_ptr<Tool> make_orientation_cube(Session& session) { return std::make_unique<OrientationCube>(session); }

}  // namespace raylume::viewer
