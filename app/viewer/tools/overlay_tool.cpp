#include "app/viewer/tools/overlay_tool.h"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <list>

#include "api/output/overlay.h"
#include "api/output/overlay_order.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {
namespace {

/// Text as a file would get it, which ImGui's font has in only one size.
class LetteringTexture {
public:
    explicit LetteringTexture(const Lettering& shown) : lettering(shown) {
        const Image image = lettered(shown);
        size = {image.width, image.height};
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
        glBindTexture(GL_TEXTURE_2D, 0);
    }
    LetteringTexture(const LetteringTexture&) = delete;
    LetteringTexture& operator=(const LetteringTexture&) = delete;
    ~LetteringTexture() { glDeleteTextures(1, &texture); }

    Lettering lettering;
    glm::ivec2 size{0};
    GLuint texture = 0;
    int last_frame = 0;
};

/// From an overlay's pixels to the window's coordinates.
struct Placement {
    glm::dvec2 corner;
    double pixel_ratio;

    ImVec2 operator()(const glm::dvec2& pixel) const {
        const glm::vec2 place = corner + pixel / pixel_ratio;
        return {place.x, place.y};
    }
};

void draw_line(const Placement& at, const OverlayLine& line, float opacity) {
    // ImGui moves a line by half a unit.
    const double back = at.pixel_ratio / 2;
    ImGui::GetWindowDrawList()->AddLine(at(line.from - back), at(line.to - back), packed(line.colour, opacity),
                                        static_cast<float>(line.width / at.pixel_ratio));
}

void draw_box(const Placement& at, const OverlayBox& box, float opacity) {
    const std::size_t steps = std::max<std::size_t>(box.colours.size() - 1, 1);
    const auto x_of = [&](std::size_t stop) {
        return box.corner.x + box.size.x * static_cast<double>(stop) / static_cast<double>(steps);
    };
    for (std::size_t i = 0; i < steps; ++i) {
        const ImU32 left = packed(box.colours[i], opacity);
        const ImU32 right = packed(box.colours[std::min(i + 1, box.colours.size() - 1)], opacity);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            at({x_of(i), box.corner.y}), at({x_of(i + 1), box.corner.y + box.size.y}), left, right, right, left);
    }
}

class OverlayTool final : public Tool {
public:
    explicit OverlayTool(Session& session) : session_(session) {}

    bool use(const Viewport& view) override {
        textures_.remove_if([](const LetteringTexture& old) { return old.last_frame < ImGui::GetFrameCount() - 1; });
        if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_.reset();

        const Placement at{view.corner, ImGui::GetIO().DisplayFramebufferScale.x};
        const Overlay overlay = lay_out(view, at.pixel_ratio);
        draw(at, overlay);
        return drag_captions(view, at, overlay);
    }

private:
    struct Drag {
        std::size_t caption = 0;
        glm::dvec2 to_centre{0};
    };

    /// The views beside the picture leave captions and colour bars to it.
    Overlay lay_out(const Viewport& view, double pixel_ratio) {
        Scene& scene = session_.document.scene;
        const glm::ivec2 size = glm::round(view.size * pixel_ratio);
        const double scale = em(1) / text_size * pixel_ratio;
        if (!scene.slices.beside) return lay_out_overlay(scene, view.camera, size, scale);

        Scene beside{.mode = scene.mode, .background = scene.background, .volumes = scene.volumes};
        const bool is_picture = view.slice == scene.slices.shown;
        if (is_picture || !view.slice) beside.spheres = scene.spheres;
        beside.path = scene.path;
        beside.slices = scene.slices;
        beside.slices.shown = view.slice;
        beside.annotations = scene.annotations;
        beside.annotations.colour_bar &= is_picture;
        if (!is_picture) beside.annotations.captions.clear();
        return lay_out_overlay(beside, view.camera, size, scale);
    }

    void draw(const Placement& at, const Overlay& overlay) {
        paint_shapes(
            overlay, [&](const OverlayLine& line, double opacity) { draw_line(at, line, static_cast<float>(opacity)); },
            [&](const OverlayBox& box, double opacity) { draw_box(at, box, static_cast<float>(opacity)); });
        for (const OverlayText& text : overlay.texts) {
            auto found = std::ranges::find(textures_, text.lettering, &LetteringTexture::lettering);
            if (found == textures_.end()) found = textures_.emplace(textures_.end(), text.lettering);
            found->last_frame = ImGui::GetFrameCount();
            const glm::ivec2 corner = text.corner - halo_margin(text.lettering);
            ImGui::GetWindowDrawList()->AddImage(texture_id(found->texture), at(corner), at(corner + found->size));
        }
    }

    bool drag_captions(const Viewport& view, const Placement& at, const Overlay& overlay) {
        std::vector<Caption>& captions = session_.document.scene.annotations.captions;
        for (const OverlayText& text : overlay.texts) {
            if (!text.caption) continue;
            const glm::dvec2 half = text.size / 2.0 / at.pixel_ratio;
            const glm::dvec2 centre = view.corner + glm::dvec2(text.corner) / at.pixel_ratio + half;
            name_place(fmt::format("Caption {} in the picture", *text.caption + 1), static_cast<float>(centre.x),
                       static_cast<float>(centre.y));
            const bool is_under = glm::all(glm::lessThan(glm::abs(view.mouse - centre), half));
            const bool can_grab = view.pressed || (view.hovered && !view.held);
            if (!is_under || !can_grab || session_.mouse_mode != MouseMode::navigate) continue;
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
            if (view.pressed && ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_ = {*text.caption, centre - view.mouse};
        }
        if (!drag_ || !view.held || drag_->caption >= captions.size()) return false;
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
            glm::dvec2 place = glm::clamp((view.mouse + drag_->to_centre - view.corner) / view.size, 0.0, 1.0);
            if (std::abs(place.x - 0.5) * view.size.x < em(0.4F)) place.x = 0.5;
            captions[drag_->caption].place = place;
        }
        return true;
    }

    Session& session_;
    std::list<LetteringTexture> textures_;
    std::optional<Drag> drag_;
};

}  // namespace

std::unique_ptr<Tool> make_overlay_tool(Session& session) { return std::make_unique<OverlayTool>(session); }

}  // namespace raylume::viewer
