#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/cut_geometry.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/tools/cut_tools.h"
#include "app/viewer/tools/marks.h"

namespace raylume::viewer {
namespace {

struct Handle {
    BoxFace face;
    glm::dvec3 point;
    glm::dvec2 pixel;

    [[nodiscard]] WorldRay rail() const { return {point, glm::dmat3(1)[face.axis]}; }
    [[nodiscard]] ImU32 tint() const { return axis_colours.at(static_cast<std::size_t>(face.axis)); }
};

/// A face that is seen head on cannot be dragged, and gets no handle.
void offer_handle(std::vector<Handle>& handles, const Viewport& view, const BoxFace& face, const glm::dvec3& point) {
    const std::optional<glm::dvec2> pixel = view.pixel_of(point);
    if (!pixel) return;
    const Handle handle{face, point, *pixel};
    if (nearest_along(handle.rail(), view.ray_at(*pixel))) handles.push_back(handle);
}

std::vector<Handle> draw_box(const Viewport& view, const Box& box) {
    const auto is_seen = [&](const BoxFace& face, const glm::dvec3& corner) {
        const glm::dvec3 eye = view.camera.position;
        return glm::dot(face.normal(), eye - (view.camera.height ? view.camera.target : corner)) > 0;
    };
    std::vector<Handle> handles;
    for (const BoxFace& face : box_faces) {
        const std::array<glm::dvec3, 4> corners = face_corners(box, face);
        // Each edge once: those of this face that run along the next axis.
        for (const std::size_t i : {0U, 2U}) {
            const bool in_front = is_seen(face, corners[i]) || is_seen({(face.axis + 2) % 3, i == 2}, corners[i]);
            mark_line(view, corners[i], corners[i + 1], faded(colour::text, in_front ? 0.85F : 0.25F));
        }
        offer_handle(handles, view, face, (corners[0] + corners[2]) / 2.0);
    }
    return handles;
}

/// A slice that misses the box shows it faintly.
std::vector<Handle> draw_section(const Viewport& view, const Box& box) {
    ClipPlane plane{view.camera.target, view.camera.inverse_view()[2]};
    const bool misses =
        std::ranges::none_of(box_faces, [&](const BoxFace& face) { return section_of(box, face, plane).has_value(); });
    if (misses) plane.point = box.centre();
    std::vector<Handle> handles;
    for (const BoxFace& face : box_faces) {
        const auto ends = section_of(box, face, plane);
        if (!ends) continue;
        mark_line(view, ends->front(), ends->back(), faded(colour::text, misses ? 0.3F : 0.85F));
        offer_handle(handles, view, face, (ends->front() + ends->back()) / 2.0);
    }
    return handles;
}

void shade_face(const Viewport& view, const Box& box, const Handle& handle) {
    std::vector<ImVec2> outline;
    for (const glm::dvec3& corner : face_corners(box, handle.face)) {
        const std::optional<glm::dvec2> pixel = view.pixel_of(corner);
        if (!pixel) return;
        outline.push_back(on_screen(*pixel));
    }
    ImGui::GetWindowDrawList()->AddConvexPolyFilled(outline.data(), 4, faded(handle.tint(), 0.2F));
}

class CropTool final : public Tool {
public:
    explicit CropTool(Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        std::optional<Box>& crop = session_.document.scene.cuts.crop;
        if (!crop || !shows_cut_handles(session_) || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_.reset();
        if (!crop || !shows_cut_handles(session_)) return false;

        const bool dragging = drag_ && drag_->slice == view.slice && view.held;
        if (dragging && view.mouse != drag_->mouse) follow_mouse(view, *crop);
        const std::vector<Handle> handles = view.slice ? draw_section(view, *crop) : draw_box(view, *crop);
        const Handle* under =
            view.hovered && (view.pressed || !view.held) ? handle_under(view.mouse, handles) : nullptr;
        for (const Handle& handle : handles) {
            const bool lit = dragging ? handle.face == drag_->handle.face : &handle == under;
            if (lit && !view.slice) shade_face(view, *crop, handle);
            if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
            mark_handle(handle.pixel, handle.tint(), lit);
            const auto plane = static_cast<std::size_t>(view.slice.value_or(SlicePlane::axial));
            name_place(fmt::format("Crop handle {} {}{}{}", handle.face.high ? "high" : "low", "xyz"[handle.face.axis],
                                   view.slice ? " in " : "", view.slice ? slice_plane_names.at(plane) : ""),
                       on_screen(handle.pixel).x, on_screen(handle.pixel).y);
        }
        if (under != nullptr && view.pressed && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            Box limits = bounds(session_.document.scene);
            limits.include(*crop);
            drag_ = Drag{view.slice, *under, view.mouse, under->pixel - view.mouse, limits};
            return true;
        }
        return dragging;
    }

private:
    struct Drag {
        std::optional<SlicePlane> slice;
        Handle handle;
        glm::dvec2 mouse;
        glm::dvec2 grip;  ///< From the pointer to the handle's middle.
        Box limits;
    };

    static const Handle* handle_under(const glm::dvec2& mouse, std::span<const Handle> handles) {
        const auto apart = [&](const Handle& handle) { return glm::distance(handle.pixel, mouse); };
        const auto nearest = std::ranges::min_element(handles, {}, apart);
        return nearest != handles.end() && apart(*nearest) < em(0.8F) ? &*nearest : nullptr;
    }

    void follow_mouse(const Viewport& view, Box& crop) {
        drag_->mouse = view.mouse;
        const Handle& handle = drag_->handle;
        const WorldRay sight = view.ray_at(view.mouse + drag_->grip);
        const int axis = handle.face.axis;
        if (view.slice) {
            const glm::dvec3 point = sight.at(glm::dot(handle.point - sight.origin, sight.direction));
            crop = with_face_at(crop, handle.face, point[axis], drag_->limits);
        } else if (const std::optional<double> moved = nearest_along(handle.rail(), sight)) {
            crop = with_face_at(crop, handle.face, handle.point[axis] + *moved, drag_->limits);
        }
    }

    Session& session_;
    std::optional<Drag> drag_;
};

}  // namespace

std::unique_ptr<Tool> make_crop_tool(Session& session) { return std::make_unique<CropTool>(session); }

}  // namespace raylume::viewer
