#include "app/viewer/panels/gallery.h"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/preview.h"

namespace raylume::viewer {
namespace {

constexpr std::int64_t reduced_edge = 128;

unsigned texture_of(const Image& image) {
    unsigned texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.rgba.data());
    return texture;
}

}  // namespace

Gallery::Picture::~Picture() { glDeleteTextures(1, &texture); }

void Gallery::open() {
    job_.cancel();
    pictures_.clear();
    reduced_.reset();
    layer_.reset();
    mode_ = session_.document.scene.mode;
    camera_ = session_.document.scene.camera;
    if (const Layer* selected = session_.document.selected_layer()) {
        layer_ = *selected;
        voxels_ = selected->voxels;
        layer_->voxels.reset();
    }
}

bool Gallery::tile(std::size_t index, std::string_view name, std::string_view tip, bool selected,
                   const Looks::Restyle& restyle) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::round(em(tile_width)), std::round(em(tile_height))};
    ImGui::PushID(static_cast<int>(index));
    const bool clicked = ImGui::InvisibleButton("tile", size);
    ImGui::PopID();
    name_control(name);

    const float margin = std::round(em(0.25F));
    const float side = size.x - 2 * margin;
    const ImVec2 low{corner.x + margin, corner.y + margin};
    const ImVec2 high{low.x + side, low.y + side};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (selected || ImGui::IsItemHovered()) {
        list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                           selected ? colour::selected : colour::hovered, 1.5F * margin);
    }
    list.AddRectFilled(low, high, IM_COL32_BLACK, margin);
    // Cut short, these names would all read alike.
    constexpr std::string_view cinematic = "cinematic-";
    const std::string caption = name.starts_with(cinematic)
                                    ? fmt::format("{} {}", icon::bulb, name.substr(cinematic.size()))
                                    : std::string(name);
    draw_text({low.x + std::max(0.0F, side - text_width(caption)) / 2, high.y + margin / 2}, side, caption,
              colour::text);

    const auto picture = pictures_.find(index);
    const ImVec2 middle{low.x + (side - em(1)) / 2, low.y + (side - em(1)) / 2};
    if (picture == pictures_.end()) {
        if (layer_) draw_text(middle, em(2), "…", colour::muted);
        if (!job_.running() && ImGui::IsItemVisible()) {
            start_drawing(index, restyle, static_cast<int>(side * ImGui::GetIO().DisplayFramebufferScale.x));
        }
    } else if (picture->second.texture != 0) {
        list.AddImageRounded(texture_id(picture->second.texture), low, high, {0, 0}, {1, 1}, IM_COL32_WHITE, margin);
        name_control(fmt::format("Picture of {}", name));
    } else {
        draw_text(middle, em(2), icon::warning, colour::warning);
        tip = picture->second.problem;
    }
    tooltip(tip);
    return clicked;
}

void Gallery::start_drawing(std::size_t index, const Looks::Restyle& restyle, int side) {
    if (!layer_) return;
    Layer layer = *layer_;
    layer.voxels = voxels_.lock();
    if (!layer.voxels) return;
    job_.start(
        [this, index, restyle, side, layer, known = reduced_, mode = mode_, camera = camera_](Progress& progress) {
            const auto reduced = known ? known : reduced_copy(layer, reduced_edge, progress);
            std::vector<std::string> ignored_warnings;
            Image image =
                draw_preview(restyle(layer, progress, ignored_warnings), reduced, mode, camera, side, progress);
            return [this, index, reduced, image = std::move(image)] {
                reduced_ = reduced;
                pictures_[index].texture = texture_of(image);
            };
        },
        [this, index](const std::string& cause) { pictures_[index].problem = cause; });
}

}  // namespace raylume::viewer
