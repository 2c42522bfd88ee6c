#include "app/viewer/tools/gap_tool.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <tuple>

#include "app/viewer/cut_geometry.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/tools/marks.h"

namespace raylume::viewer {
namespace {

using Edge = std::array<glm::dvec3, 2>;

std::vector<Edge> edges_of(const Box& box) {
    std::vector<Edge> edges;
    for (const BoxFace& face : box_faces) {
        const std::array<glm::dvec3, 4> corners = face_corners(box, face);
        edges.push_back({corners[0], corners[1]});
        edges.push_back({corners[2], corners[3]});
    }
    return edges;
}

/// Where the view's slice cuts a box of voxels.
std::vector<Edge> section_edges(const Viewport& view, const Box& box, const glm::dmat4& to_world) {
    const ClipPlane plane{glm::inverse(to_world) * glm::dvec4(view.camera.target, 1),
                          glm::transpose(glm::dmat3(to_world)) * glm::dvec3(view.camera.inverse_view()[2])};
    std::vector<Edge> edges;
    for (const BoxFace& face : box_faces) {
        if (const std::optional<Edge> ends = section_of(box, face, plane)) edges.push_back(*ends);
    }
    return edges;
}

/// Joins the boxes that follow one another along an axis and are alike across it.
std::vector<Box> joined_along(std::vector<Box> boxes, int axis) {
    const auto across = [next = (axis + 1) % 3, last = (axis + 2) % 3](const Box& box) {
        return std::tuple(box.low[next], box.high[next], box.low[last], box.high[last]);
    };
    std::ranges::sort(boxes, {}, [&](const Box& box) { return std::pair(across(box), box.low[axis]); });
    std::vector<Box> joined;
    for (const Box& box : boxes) {
        if (!joined.empty() && across(joined.back()) == across(box) && box.low[axis] <= joined.back().high[axis]) {
            joined.back().include(box);
        } else {
            joined.push_back(box);
        }
    }
    return joined;
}

class GapTool final : public Tool {
public:
    explicit GapTool(const Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        const std::optional<Frame>& frame = session_.frame_of(view.slice);
        if (!frame || frame->request->epoch != session_.epoch()) return false;
        const std::vector<Layer>& layers = frame->request->scene.volumes;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            if (!layers[i].visible) continue;
            for (const Box& box : gap_boxes(frame->report.bricks.gaps, i)) mark(view, box, index_to_world(layers[i]));
        }
        return false;
    }

private:
    static void mark(const Viewport& view, const Box& box, const glm::dmat4& to_world) {
        const auto placed = [&](const glm::dvec3& index) { return glm::dvec3(to_world * glm::dvec4(index, 1)); };
        const std::vector<Edge> edges = view.slice ? section_edges(view, box, to_world) : edges_of(box);
        for (const Edge& edge : edges) mark_line(view, placed(edge[0]), placed(edge[1]), colour::warning);
        if (const auto middle = view.pixel_of(placed(box.centre())); middle && !edges.empty()) {
            name_place(view.slice ? "Gap in a slice" : "Gap", on_screen(*middle).x, on_screen(*middle).y);
        }
    }

    const Session& session_;
};

}  // namespace

std::vector<Box> gap_boxes(std::span<const Gap> gaps, std::size_t layer) {
    std::vector<Box> boxes;
    for (const Gap& gap : gaps) {
        const Box box{glm::make_vec3(gap.low.data()), glm::make_vec3(gap.high.data())};
        if (gap.layer == layer && glm::all(glm::lessThan(box.low, box.high))) boxes.push_back(box);
    }
    for (int axis = 0; axis < 3; ++axis) boxes = joined_along(std::move(boxes), axis);
    return boxes;
}

std::unique_ptr<Tool> make_gap_tool(Session& session) { return std::make_unique<GapTool>(session); }

}  // namespace raylume::viewer
