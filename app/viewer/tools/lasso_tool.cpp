#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/theme.h"
#include "app/viewer/tools/cut_tools.h"
#include "app/viewer/tools/marks.h"
#include "scene/cut_edits.h"

namespace raylume::viewer {
namespace {

constexpr double tolerance_pixels = 0.8;

/// Twice the area that is swept from the first point, so the halves of a figure of eight do not cancel.
double swept_area(std::span<const glm::dvec2> path) {
    double area = 0;
    for (std::size_t i = 2; i < path.size(); ++i) {
        const glm::dvec2 one = path[i - 1] - path.front();
        const glm::dvec2 next = path[i] - path.front();
        area += std::abs(one.x * next.y - one.y * next.x);
    }
    return area;
}

class LassoTool final : public Tool {
public:
    explicit LassoTool(Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        const bool armed = session_.mouse_mode == MouseMode::lasso;
        if (armed && view.pressed && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::GetIO().KeyShift) {
            stroke_ = Stroke{view.slice};
        }
        if (!stroke_ || stroke_->slice != view.slice) return false;
        std::vector<glm::dvec2>& path = stroke_->path;
        stroke_->cancelled = stroke_->cancelled || !armed || key_pressed(GLFW_KEY_ESCAPE);
        if (!stroke_->cancelled) {
            if (ImGui::IsMousePosValid() && (path.empty() || path.back() != view.mouse)) path.push_back(view.mouse);
            view.held ? draw(path) : finish(view, simplified(path, tolerance_pixels));
        }
        if (!view.held) stroke_.reset();
        return true;
    }

private:
    struct Stroke {
        std::optional<SlicePlane> slice;
        std::vector<glm::dvec2> path;
        bool cancelled = false;  ///< It still keeps the mouse until the button is let go.
    };

    static void draw(std::span<const glm::dvec2> path) {
        if (path.size() < 2) return;
        mark_line(path.back(), path.front(), faded(colour::warning, 0.4F));
        std::vector<ImVec2> points(path.size());
        std::ranges::transform(path, points.begin(), on_screen);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddPolyline(points.data(), static_cast<int>(points.size()), mark_rim, 0, em(0.24F));
        list.AddPolyline(points.data(), static_cast<int>(points.size()), colour::warning, 0, em(0.12F));
    }

    void finish(const Viewport& view, std::vector<glm::dvec2> outline) {
        // A click or a slip of the hand is no outline.
        if (swept_area(outline) < em(0.5F) * em(0.5F)) return;
        std::vector<Lasso>& lassos = session_.document.scene.cuts.lassos;
        if (lassos.size() >= most_lassos) {
            return session_.tell("Cannot add the lasso", fmt::format("A scene holds {} lassos at most.", most_lassos));
        }
        for (glm::dvec2& point : outline) point = view.place_at(point);
        lassos.push_back({view.camera, std::move(outline), session_.lasso_keeps_inside});
    }

    Session& session_;
    std::optional<Stroke> stroke_;
};

}  // namespace

std::unique_ptr<Tool> make_lasso_tool(Session& session) { return std::make_unique<LassoTool>(session); }

}  // namespace raylume::viewer
