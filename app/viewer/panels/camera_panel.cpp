#include <fmt/format.h>

#include <cmath>
#include <glm/matrix.hpp>

#include "app/viewer/camera_controls.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/viewpoints.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

bool matrix_field(const char* name, glm::dmat4& matrix) {
    const float width = shared_width(4);
    bool changed = false;
    for (int row = 0; row < 4; ++row) {
        ImGui::BeginDisabled(row == 3);
        for (int column = 0; column < 4; ++column) {
            if (column > 0) ImGui::SameLine();
            // Rounding leaves specks such as 6e-17 where a person expects 0.
            const double speck = column < 3 ? 1e-9 : 1e-9 * glm::length(glm::dvec3(matrix[3]));
            double entry = std::abs(matrix[column][row]) < speck && row < 3 ? 0 : matrix[column][row];
            if (number_field(fmt::format("{} {}{}", name, row, column).c_str(), entry, width, column < 3 ? 4 : 6)) {
                matrix[column][row] = entry;
                changed = true;
            }
        }
        ImGui::EndDisabled();
    }
    return changed;
}

bool is_rotation(const glm::dmat3& matrix) {
    const glm::dmat3 error = glm::transpose(matrix) * matrix - glm::dmat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-2 && glm::determinant(matrix) > 0;
}

class CameraPanel final : public Panel {
public:
    explicit CameraPanel(Session& session) : session_(session) {}

    void draw() override {
        Camera& camera = session_.document.scene.camera;
        draw_viewpoints();
        draw_lens(camera);
        draw_background(session_.document.scene.background);
        draw_pose(camera);
        draw_matrices(camera);
    }

private:
    void draw_viewpoints() {
        Scene& scene = session_.document.scene;
        heading("Viewpoint");
        for (std::size_t row = 0; row < 2; ++row) {
            for (int column = 0; column < 3; ++column) {
                const Viewpoint& side = viewpoints.at(2 * static_cast<std::size_t>(column) + row);
                const std::string tip =
                    fmt::format("Looks from this side ({}{}).", side.shift ? "Shift+" : "", side.key);
                if (column > 0) ImGui::SameLine();
                if (button(is_anatomical(scene) ? side.anatomical_name : side.axis_name, tip,
                           shared_width(3 - column))) {
                    scene.camera = seen_from(scene.camera, side.direction);
                }
            }
        }
        if (button("Fit", "Fills the picture with what is visible (F).", shared_width(2))) session_.fit_camera();
        ImGui::SameLine();
        if (button("Reset", "Likewise, but from the front (R).", shared_width(1))) session_.reset_camera();
        constexpr std::array<std::string_view, 2> ways{"Trackball", "Turntable"};
        if (const auto way = segments(ways, static_cast<std::size_t>(session_.turning))) {
            session_.turning = static_cast<Turning>(*way);
        }
        tooltip("A trackball turns the scene any way. A turntable keeps it upright (T).");
    }

    static void draw_background(std::optional<glm::dvec3>& background) {
        row_label("Background", "The colour behind the scene.");
        glm::dvec3 tint = background.value_or(glm::dvec3(0));
        if (colour_field("Background", tint, "The colour behind the scene.")) background = tint;
        ImGui::SameLine();
        if (button("White", "For print.", shared_width(2))) background = glm::dvec3(1);
        ImGui::SameLine();
        if (button("Default", "Black, or in path mode the environment.", shared_width(1))) background.reset();
    }

    void draw_lens(Camera& camera) const {
        heading("Lens");
        constexpr std::array<std::string_view, 2> projections{"Perspective", "Orthographic"};
        if (const auto projection = segments(projections, camera.height ? 1 : 0)) {
            camera = with_projection(camera, *projection == 1, bounds(session_.document.scene).diagonal());
        }
        if (!camera.height) {
            slider("Field of view", camera.fov, {5, 130, false, "%.0f°"}, "From the top of the picture to the bottom.");
            return;
        }
        double height = *camera.height;
        row_label("Height", "How many world units the picture is tall.");
        if (number_field("Height", height, shared_width(1)) && height > 0) camera.height = height;
    }

    static void draw_pose(Camera& camera) {
        heading("Place");
        Camera edited = camera;
        vector_field("Position", edited.position, "Where the camera is.");
        vector_field("Target", edited.target, "What it looks at, and turns about.");
        vector_field("Up", edited.up, "The direction that is up in the picture.");
        if (std::isnormal(glm::distance(edited.position, edited.target)) && std::isnormal(glm::length(edited.up))) {
            camera = edited;
        }
    }

    /// The typed entries stay until the camera moves in another way, so a whole matrix can be typed one at a time.
    void draw_matrices(Camera& camera) {
        if (camera != matrices_of_) {
            inverse_view_ = camera.inverse_view();
            view_ = glm::inverse(inverse_view_);
        }
        heading("View matrix");
        tooltip("World to view.");
        const bool view_changed = matrix_field("View", view_);
        heading("Inverse view matrix");
        tooltip("View to world. Its columns are right, up, backward and the position.");
        const bool inverse_changed = matrix_field("Inverse", inverse_view_);

        const glm::dmat4& typed = view_changed ? view_ : inverse_view_;
        if (view_changed || inverse_changed) {
            const glm::dmat4 other = glm::inverse(typed);
            if (const auto moved = with_inverse_view(camera, view_changed ? other : typed)) {
                camera = *moved;
                (view_changed ? inverse_view_ : view_) = other;
            }
        }
        matrices_of_ = camera;
        if (!is_rotation(view_) || !is_rotation(inverse_view_)) {
            remark(icon::warning, "Not a rotation: scale, shear and mirroring are ignored.", colour::warning);
        }
    }

    Session& session_;
    std::optional<Camera> matrices_of_;
    glm::dmat4 view_{1};
    glm::dmat4 inverse_view_{1};
};

}  // namespace

std::unique_ptr<Panel> make_camera_panel(Session& session) { return std::make_unique<CameraPanel>(session); }

}  // namespace raylume::viewer
