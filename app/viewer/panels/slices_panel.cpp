#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "api/output/measures.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/slices/readout.h"
#include "app/viewer/slices/slice_edits.h"
#include "app/viewer/slices/view_layout.h"

namespace raylume::viewer {
namespace {

void draw_position(Scene& scene, SlicePlane plane) {
    const SliceStack stack = slice_stack(scene, plane);
    std::int64_t index = stack.index_at(crosshair_of(scene));
    if (slider(title_of(plane), index, 0, stack.count - 1, "Which slice. The wheel and the arrow keys move by one.")) {
        go_to_slice(scene, plane, index);
    }
}

void draw_oblique_plane(Scene& scene) {
    const glm::dvec3 normal = slice_normal(scene, SlicePlane::oblique);
    double turn = normal.x == 0 && normal.y == 0 ? 0 : glm::degrees(std::atan2(normal.x, -normal.y));
    double tilt = glm::degrees(std::asin(std::clamp(normal.z, -1.0, 1.0)));
    bool changed =
        slider("Turn", turn, {-180, 180, false, "%.1f°"}, "About the z axis. Ctrl+drag the slice to turn it freely.");
    changed |=
        slider("Tilt", tilt, {-90, 90, false, "%.1f°"}, "At 0 the slice stands upright, and at -90 it is axial.");
    if (changed) {
        const glm::dvec2 level(std::sin(glm::radians(turn)), -std::cos(glm::radians(turn)));
        scene.slices.oblique_normal = {level * std::cos(glm::radians(tilt)), std::sin(glm::radians(tilt))};
    }
    if (button("Face the 3D camera", "Turns the plane to be seen as the 3D view sees the scene.", shared_width(1))) {
        scene.slices.oblique_normal = scene.camera.inverse_view()[2];
    }
}

void draw_slab(Scene& scene) {
    Slices& slices = scene.slices;
    const double most = std::max(bounds(scene).diagonal() / 4, slices.thickness);
    const std::string unit = length_unit_of(scene);
    slider("Thickness", slices.thickness, {0, most, false, slices.thickness == 0 ? "thin" : "%.3g"},
           fmt::format("Of a slab around the slice{}{}.", unit.empty() ? "" : ", in ", unit));
    constexpr std::array<std::string_view, 3> names{"Maximum", "Minimum", "Mean"};
    ImGui::BeginDisabled(slices.thickness == 0);
    if (const auto chosen = segments(names, static_cast<std::size_t>(slices.slab)))
        slices.slab = static_cast<SlabMode>(*chosen);
    tooltip("What a slab shows of the values across it.");
    ImGui::EndDisabled();
    toggle("Smooth voxels", slices.smooth, "Off, each voxel is a square.");
}

void draw_window_presets(SliceLook& look, const WindowChoices& choices) {
    std::vector<std::string> names{"Automatic", "All values"};
    std::vector<std::optional<ValueWindow>> windows{std::nullopt, choices.whole};
    for (const NamedWindow& preset : std::span(ct_windows).first(choices.ct ? ct_windows.size() : 0)) {
        names.emplace_back(preset.name);
        windows.emplace_back(preset.window);
    }
    const auto in_use = static_cast<std::size_t>(std::ranges::find(windows, look.window) - windows.begin());
    if (in_use == windows.size()) names.emplace_back("Custom");
    const auto chosen = choice("Window", names, in_use, "The values that run from black to full brightness.");
    if (chosen && *chosen < windows.size()) look.window = windows[*chosen];
}

void draw_window(SliceLook& look, const WindowChoices& choices) {
    draw_window_presets(look, choices);
    const auto [low, high] = look.window.value_or(choices.usual);
    const auto [least, greatest] = choices.whole;
    const double span = std::abs(greatest - least);
    const char* format = span >= 100 && span < 1e7 ? "%.0f" : "%.4g";
    double level = std::midpoint(low, high);
    double width = std::abs(high - low);
    bool inverted = high < low;
    bool changed = slider("Level", level, {std::min(least, level), std::max(greatest, level), false, format},
                          "The middle of the window. Drag a slice up or down with the right button.");
    changed |= slider("Width", width, {0, std::max(span, width), false, format},
                      "Of the window. Drag a slice sideways with the right button.");
    changed |= toggle("Inverted", inverted, "Draws low values bright.");
    const double half = inverted ? -width / 2 : width / 2;
    if (changed) look.window = {level - half, level + half};
}

class SlicesPanel final : public Panel {
public:
    explicit SlicesPanel(Session& session) : session_(session), sampling_(session.mailbox()) {}

    void draw() override {
        Scene& scene = session_.document.scene;
        heading("Slices");
        if (leading_layer(scene) == nullptr) {
            paragraph("There is no visible volume to slice.");
        } else {
            draw_slices(scene);
        }
        draw_rulers(scene);
    }

private:
    void draw_slices(Scene& scene) {
        if (!scene.slices.shown && !scene.slices.beside) {
            if (primary_button("Show slices", shared_width(1))) show_beside(scene, true);
            tooltip("Three slices beside the 3D view (Q).");
        }
        for (const SlicePlane plane : all_slice_planes) {
            if (plane != SlicePlane::oblique || scene.slices.shown == plane) draw_position(scene, plane);
        }
        if (scene.slices.shown == SlicePlane::oblique) draw_oblique_plane(scene);
        draw_slab(scene);

        heading("Look");
        if (scene.volumes.size() > 1) {
            std::vector<std::string> titles;
            titles.reserve(scene.volumes.size());
            for (const Layer& layer : scene.volumes) titles.push_back(layer_title(layer));
            std::size_t& selection = session_.document.selection;
            selection = std::min(selection, titles.size() - 1);
            selection = choice("Layer", titles, selection, "The layer whose look is set below.").value_or(selection);
        }
        draw_look(scene, *session_.document.selected_layer());
    }

    void draw_look(const Scene& scene, Layer& layer) {
        SliceLook& look = layer.slice;
        const bool scalar = layer.kind == VolumeKind::scalar;
        if (layer.kind != VolumeKind::labels && !(scalar && look.transfer_colours)) {
            if (const std::optional<WindowChoices> choices = choices_of(layer)) draw_window(look, *choices);
        }
        if (scalar && !look.transfer_colours) {
            constexpr std::string_view tip = "Of the window's top. Layers add up.";
            row_label("Colour", tip);
            if (glm::dvec3 tint = slice_colour(scene, layer); colour_field("Slice colour", tint, tip))
                look.colour = tint;
        }
        double opacity = slice_opacity(scene, layer);
        if (slider("Opacity", opacity, {0, 1, false, "%.2f"}, "Of this layer, in slices and on cut faces."))
            look.opacity = opacity;
        if (layer.kind == VolumeKind::labels)
            toggle("Outline labels", look.outline, "Draws each label's border opaque.");
        if (scalar) {
            toggle("Colours of the 3D view", look.transfer_colours,
                   "Lays the transfer function's colours over the other layers, and leaves clear what it does.");
        }
    }

    std::optional<WindowChoices> choices_of(const Layer& layer) {
        const std::optional<WindowChoices> known = known_window_choices(layer);
        if (known) return known;
        const bool failed = !failure_.empty() && sampled_.lock() == layer.voxels;
        paragraph(failed ? failure_ : "Looking at the values…");
        if (failed || sampling_.running()) return std::nullopt;
        sampled_ = layer.voxels;
        failure_.clear();
        sampling_.start(
            [layer](Progress& progress) -> Mailbox::Letter {
                window_choices(layer, progress);
                return [] {};
            },
            [this](const std::string& cause) { failure_ = cause; });
        return std::nullopt;
    }

    void draw_rulers(Scene& scene) {
        heading("Rulers");
        bool armed = session_.mouse_mode == MouseMode::ruler;
        if (toggle("Measure", armed, "Click two points, in a slice or on what the 3D view shows (D).")) {
            session_.mouse_mode = armed ? MouseMode::ruler : MouseMode::navigate;
        }
        std::vector<Ruler>& rulers = scene.annotations.rulers;
        for (std::size_t i = 0; i < rulers.size(); ++i) {
            const Ruler& ruler = rulers[i];
            const std::string name = fmt::format("Ruler {}", i + 1);
            const std::string length = length_text(scene, glm::distance(ruler.from, ruler.to));
            const float width = shared_width(1) - ImGui::GetFrameHeight();
            if (list_row(static_cast<int>(i), {.words = name, .detail = length, .width = width})) {
                scene.slices.crosshair = (ruler.from + ruler.to) / 2.0;
            }
            tooltip("Click to bring the slices to it. Its ends can be dragged.");
            ImGui::SameLine(0, 0);
            if (icon_button(icon::trash, fmt::format("Delete ruler {}", i + 1).c_str(), "Delete this ruler")) {
                rulers.erase(rulers.begin() + static_cast<std::ptrdiff_t>(i));
            }
        }
    }

    Session& session_;
    std::weak_ptr<const VoxelSource> sampled_;
    std::string failure_;
    BackgroundJob sampling_;
};

}  // namespace

std::unique_ptr<Panel> make_slices_panel(Session& session) { return std::make_unique<SlicesPanel>(session); }

}  // namespace raylume::viewer
