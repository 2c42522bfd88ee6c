#include <fmt/format.h>

#include <algorithm>

#include "api/output/legends.h"
#include "app/viewer/cinematic.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/gradient_editor.h"
#include "app/viewer/panels/label_list.h"
#include "app/viewer/panels/layer_sections.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/preset_row.h"
#include "app/viewer/panels/sigma_slider.h"
#include "app/viewer/panels/transfer_editor.h"
#include "app/viewer/scene_edits.h"
#include "scene/layer_order.h"

namespace raylume::viewer {
namespace {

constexpr std::array<std::string_view, mode_names.size()> mode_titles{"DVR", "MIP", "MinIP", "Average", "Iso", "Path"};

std::string extent_text(const Extent& size) { return fmt::format("{} × {} × {}", size[0], size[1], size[2]); }

class VolumePanel final : public Panel {
public:
    VolumePanel(Session& session, Looks& looks, FileDialog& file_dialog)
        : session_(session),
          looks_(looks),
          file_dialog_(file_dialog),
          values_(session.mailbox()),
          gradient_editor_(session.mailbox()),
          gallery_(session) {}

    void draw() override {
        Scene& scene = session_.document.scene;
        if (!scene.volumes.empty()) draw_layers(scene);
        if (scene.volumes.empty()) {
            paragraph("This scene has no volume. Drop a scan on the window, or choose File > Open.");
            return;
        }
        Layer& layer = *session_.document.selected_layer();
        heading("Look");
        if (const auto mode = segments(mode_titles, static_cast<std::size_t>(scene.mode))) {
            const auto chosen = static_cast<Mode>(*mode);
            if ((chosen == Mode::path) != (scene.mode == Mode::path)) switch_cinematic(session_.document);
            scene.mode = chosen;
        }
        tooltip(
            "DVR blends all that a ray meets. MIP, MinIP and Average show its largest, smallest and mean value. "
            "Iso shows the surface at one value. Path is the cinematic picture (I).");
        draw_preset_row(layer, looks_, file_dialog_, gallery_);
        if (values_.follow(layer, session_.playback.playing())) {
            transfer_editor_ = {};
            label_list_ = {};
        }
        if (layer.kind == VolumeKind::labels) {
            label_list_.draw(layer, values_);
        } else {
            transfer_editor_.draw(layer.transfer, values_);
        }
        draw_look(layer, scene.mode);
        const bool has_gradients =
            layer.kind != VolumeKind::labels && (scene.mode == Mode::dvr || scene.mode == Mode::path);
        if (has_gradients && section("Gradient", false, !layer.transfer.gradient.empty())) gradient_editor_.draw(layer);
        draw_surface_section(layer, scene, [&] { draw_level(layer); });
        draw_material_section(layer, scene.mode);
        draw_placement_section(layer);
        if (section("Data", true)) draw_data(layer);
    }

private:
    void draw_layers(Scene& scene) {
        heading("Layers");
        std::optional<std::size_t> removed;
        for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
            Layer& layer = scene.volumes[i];
            ImGui::PushID(static_cast<int>(i));
            const bool is_full = !layer.visible && visible_layers(scene) >= most_visible_layers;
            ImGui::BeginDisabled(is_full);
            if (icon_button(layer.visible ? icon::eye : icon::eye_shut, fmt::format("Show layer {}", i).c_str(),
                            is_full ? fmt::format("Only {} layers can be seen at once", most_visible_layers)
                                    : "Show or hide")) {
                layer.visible = !layer.visible;
            }
            ImGui::EndDisabled();
            ImGui::SameLine(0, em(0.125F));
            const std::string channel = channel_name(layer);
            const std::string name = (channel.empty() ? "" : channel + " · ") + short_name(layer.path);
            const float width = shared_width(1) - ImGui::GetFrameHeight() - em(0.125F);
            const bool selected = &layer == session_.document.selected_layer();
            if (list_row(0, {.words = name, .selected = selected, .width = width})) session_.document.selection = i;
            ImGui::SameLine(0, em(0.125F));
            if (icon_button(icon::trash, fmt::format("Remove layer {}", i).c_str(), "Take out of the scene"))
                removed = i;
            ImGui::PopID();
        }
        if (!removed) return;
        remove_layer(scene, *removed);
        if (session_.document.selection > *removed) --session_.document.selection;
    }

    void draw_level(Layer& layer) {
        slider("Iso value", layer.iso, {values_.range().low, values_.range().high, false, "%.5g"},
               "Where the surface lies.");
        if (layer.kind == VolumeKind::scalar && !layer.voxels->info().anatomical) sigma_.draw(layer);
    }

    void draw_look(Layer& layer, Mode mode) {
        const auto [low, high] = values_.range();
        if (mode == Mode::iso) draw_level(layer);
        if (layer.kind != VolumeKind::labels) {
            const double reach = std::max({high - low, std::abs(low), std::abs(high)});
            slider("Offset", layer.transfer.offset, {-reach, reach, false, "%.4g"},
                   "Moves the transfer function, which is read at (value − offset) × scale.");
            slider("Scale", layer.transfer.scale, {0.1, 10, true},
                   "Narrows or widens the transfer function, which is read at (value − offset) × scale.");
        }
        if (mode == Mode::dvr) slider("Density", layer.density, {0.01, 100, true}, "How much light the volume stops.");
        slider("Brightness", layer.brightness, {0, 4, false, "%.2f"}, "Multiplies the colours.");
        slider("Step", layer.step, {0.1, 4, true, "%.2f voxels"},
               "The quality asked for: no feature that steps of this length would show is lost.");
        if (mode == Mode::dvr)
            toggle("Shading", layer.shading, "Lights the volume from the camera, to show its shape.");
    }

    void draw_data(Layer& layer) {
        const VolumeInfo& info = layer.voxels->info();
        if (info.series.size() > 1) draw_series(layer);
        if (info.channels > 1 && layer.kind != VolumeKind::rgb) {
            slider("Channel", layer.channel, 0, info.channels - 1, "Which of the file's channels this layer shows.");
        }
        if (info.frames > 1 && slider("Frame", layer.frame, 0, info.frames - 1, "The point in time.")) {
            for (Layer& sibling : session_.document.scene.volumes) {
                if (sibling.voxels == layer.voxels) sibling.frame = layer.frame;
            }
        }
        draw_voxel_size(layer);
        fact("Voxels", extent_text(info.size));
        fact("Stored as", fmt::format("{}, {}", name_of(info.type), info.format));
        for (const std::string& note : info.notes) remark(icon::info, note, colour::muted);
    }

    void draw_series(const Layer& layer) {
        const std::vector<SeriesInfo>& series = layer.voxels->info().series;
        std::vector<std::string> names;
        names.reserve(series.size());
        for (const SeriesInfo& one : series) {
            names.push_back(
                fmt::format("{} ({})", one.description.empty() ? one.id : one.description, extent_text(one.size)));
        }
        const auto opened =
            static_cast<std::size_t>(std::ranges::find(series, true, &SeriesInfo::opened) - series.begin());
        if (const auto picked = choice("Series", names, opened, "The images that this file or folder holds.")) {
            session_.reopen(layer, {.series = series[*picked].id});
        }
    }

    /// Applied by a button, because opening the file again after each of three numbers would be slow.
    void draw_voxel_size(const Layer& layer) {
        const VolumeInfo& info = layer.voxels->info();
        if (spacing_of_.lock() != layer.voxels) {
            spacing_of_ = layer.voxels;
            spacing_ = info.spacing();
        }
        const std::string unit = info.length_unit.empty() ? "world units" : info.length_unit;
        vector_field("Voxel size", spacing_, fmt::format("In {}. What you type replaces the file's own.", unit));
        OpenOptions options = layer.options;
        if (spacing_ != info.spacing()) {
            options.spacing = spacing_;
            ImGui::BeginDisabled(!(std::min({spacing_.x, spacing_.y, spacing_.z}) > 0));
            if (primary_button("Apply voxel size", shared_width(1))) session_.reopen(layer, options);
            ImGui::EndDisabled();
        } else if (options.spacing) {
            options.spacing.reset();
            if (button("Use the file's voxel size", {}, shared_width(1))) session_.reopen(layer, options);
        } else if (!info.spacing_known) {
            remark(icon::warning, "The file gives no voxel size.", colour::warning);
            name_control("Voxel size unknown");
        }
    }

    Session& session_;
    Looks& looks_;
    FileDialog& file_dialog_;
    LayerValues values_;
    GradientEditor gradient_editor_;
    Gallery gallery_;
    TransferEditor transfer_editor_;
    LabelList label_list_;
    SigmaSlider sigma_{session_.mailbox()};
    std::weak_ptr<const VoxelSource> spacing_of_;
    glm::dvec3 spacing_{1};
};

}  // namespace

std::unique_ptr<Panel> make_volume_panel(Session& session, Looks& looks, FileDialog& file_dialog) {
    return std::make_unique<VolumePanel>(session, looks, file_dialog);
}

}  // namespace raylume::viewer
