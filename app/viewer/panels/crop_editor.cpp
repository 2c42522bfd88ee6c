#include "app/viewer/panels/crop_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/cut_geometry.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/tools/marks.h"
#include "scene/framing.h"

namespace raylume::viewer {

void CropEditor::draw() {
    Scene& scene = session_.document.scene;
    std::optional<Box>& crop = scene.cuts.crop;
    const Box whole = bounds(scene);
    ImGui::BeginDisabled(whole.empty() && !crop);
    if (bool on = crop.has_value(); toggle("Crop box", on, "Shows only what lies in a box.")) {
        if (on) {
            crop = switched_off_ && switched_off_->first == session_.epoch() ? switched_off_->second : whole;
            session_.cut_handles = true;
            session_.mouse_mode = MouseMode::navigate;
        } else {
            switched_off_ = {session_.epoch(), *crop};
            crop.reset();
            fitting_.cancel();
        }
    }
    ImGui::EndDisabled();
    if (!crop) return;

    Box limits = whole;
    limits.include(*crop);
    for (int axis = 0; axis < 3; ++axis) draw_range(*crop, axis, limits);
    ImGui::BeginDisabled(whole.empty());
    if (button("Fit to visible", "Shrinks the box around what is shown in it.", shared_width(2))) fit_to_what_shows();
    ImGui::SameLine();
    if (button("Whole scene", "Widens the box to all of the scene.", shared_width(1))) crop = whole;
    ImGui::EndDisabled();
}

void CropEditor::fit_to_what_shows() {
    fitting_.start(
        [this, scene = session_.document.scene, epoch = session_.epoch()](Progress& progress) -> Mailbox::Letter {
            const Box box = box_around(visible_outline(scene, progress));
            return [this, box, epoch, before = *scene.cuts.crop] {
                std::optional<Box>& crop = session_.document.scene.cuts.crop;
                if (epoch != session_.epoch() || crop != before) return;
                if (box.empty()) return session_.set_status("Nothing is visible in the crop box");
                // A sphere may reach past the box that its centre is in.
                crop = Box{glm::max(box.low, before.low), glm::min(box.high, before.high)};
            };
        },
        [this](const std::string& cause) { session_.tell("Cannot fit the crop box", cause); });
}

/// A bar with two ends to drag, between their numbers.
void CropEditor::draw_range(Box& crop, int axis, const Box& limits) {
    const ImU32 tint = axis_colours.at(static_cast<std::size_t>(axis));
    const char letter = "xyz"[axis];
    const auto end_field = [&](bool high) {
        double value = (high ? crop.high : crop.low)[axis];
        if (number_field(fmt::format("Crop {} {}", high ? "high" : "low", letter).c_str(), value, em(3.5F), 5)) {
            crop = with_face_at(crop, {axis, high}, value, limits);
        }
        tooltip(high ? "Where the box ends, in world units." : "Where the box begins, in world units.");
    };
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(std::string(1, "XYZ"[axis]), tint);
    ImGui::SameLine(left + em(1.1F));
    end_field(false);
    ImGui::SameLine();

    const std::string name = fmt::format("Crop range {}", letter);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(shared_width(1) - em(3.5F) - ImGui::GetStyle().ItemSpacing.x, em(2)),
                      ImGui::GetFrameHeight()};
    ImGui::InvisibleButton(name.c_str(), size);
    name_control(name);
    tooltip("Drag either end.");
    const float knob = em(0.36F);
    const float start = corner.x + knob;
    const float length = size.x - 2 * knob;
    const double width = limits.high[axis] - limits.low[axis];
    const auto pixel_of = [&](const glm::dvec3& point) {
        return start + (width > 0 ? length * static_cast<float>((point[axis] - limits.low[axis]) / width) : 0);
    };
    const float mouse = ImGui::GetMousePos().x;
    if (ImGui::IsItemActivated()) drags_high_ = mouse > (pixel_of(crop.low) + pixel_of(crop.high)) / 2;
    if (ImGui::IsItemActive()) {
        crop = with_face_at(crop, {axis, drags_high_}, limits.low[axis] + width * (mouse - start) / length, limits);
    }
    const float y = corner.y + size.y / 2;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddLine({start, y}, {start + length, y}, colour::hovered, em(0.2F));
    list.AddLine({pixel_of(crop.low), y}, {pixel_of(crop.high), y}, faded(tint, 0.8F), em(0.2F));
    for (const float x : {pixel_of(crop.low), pixel_of(crop.high)}) {
        list.AddCircleFilled({x, y}, knob,
                             ImGui::IsItemHovered() || ImGui::IsItemActive() ? colour::text : colour::muted);
    }
    ImGui::SameLine();
    end_field(true);
}

}  // namespace raylume::viewer
