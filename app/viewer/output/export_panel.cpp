#include "app/viewer/output/export_panel.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "io/scene_parts/annotations.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

struct NamedSize {
    std::string_view name;
    glm::ivec2 size;
};

constexpr std::array<NamedSize, 6> named_sizes{{{"HD", {1280, 720}},
                                                {"Full HD", {1920, 1080}},
                                                {"4K", {3840, 2160}},
                                                {"8K", {7680, 4320}},
                                                {"Square", {2048, 2048}},
                                                {"A4 at 300 dpi", {3508, 2480}}}};

class ExportPanel final : public Panel {
public:
    ExportPanel(Session& session, Exporter& exporter, Timeline& timeline)
        : session_(session), exporter_(exporter), settings_(exporter.settings), timeline_(timeline) {}

    void draw() override {
        Scene& scene = session_.document.scene;
        draw_annotations(scene);
        heading("Picture");
        draw_size();
        draw_picture();
        heading("Movie");
        draw_movie(scene);
    }

private:
    void draw_annotations(Scene& scene) {
        Annotations& annotations = scene.annotations;
        heading("Annotations");
        toggle("Scale bar", annotations.scale_bar, "A round length. In perspective it is true at the camera's target.");
        toggle("Colour bar", annotations.colour_bar, "The values that the colours stand for.");
        if (is_anatomical(scene) && !scene.slices.shown) {
            toggle("Direction letters", annotations.letters,
                   "Left, right, anterior, posterior, superior and inferior.");
        }
        std::vector<Caption>& captions = annotations.captions;
        for (std::size_t i = 0; i < captions.size(); ++i) {
            ImGui::PushID(static_cast<int>(i));
            const bool stays = draw_caption(captions[i], i + 1, focus_last_ && i + 1 == captions.size());
            ImGui::PopID();
            if (!stays) captions.erase(captions.begin() + static_cast<std::ptrdiff_t>(i--));
        }
        ImGui::BeginDisabled(captions.size() >= most_captions);
        focus_last_ = button("Add a caption", "Text on the picture. Drag it there to move it.", shared_width(1));
        ImGui::EndDisabled();
        if (focus_last_) {
            Caption caption{"Caption"};
            caption.place.y += 0.06 * static_cast<double>(captions.size() % 15);
            captions.push_back(std::move(caption));
            redraw_until_settled();
        }
    }

    /// Returns false if it is to be deleted.
    static bool draw_caption(Caption& caption, std::size_t number, bool focus) {
        const float size_width = em(2.5F);
        const float gap = ImGui::GetStyle().ItemSpacing.x;
        ImGui::SetNextItemWidth(shared_width(1) - size_width - gap - ImGui::GetFrameHeight());
        if (focus) ImGui::SetKeyboardFocusHere();
        std::string text = caption.text;
        if (ImGui::InputText("##text", &text, ImGuiInputTextFlags_AutoSelectAll) && text.size() <= longest_caption) {
            caption.text = text;
        }
        name_control(fmt::format("Caption {}", number));
        tooltip("Drag it in the picture to move it.");
        ImGui::SameLine();
        if (number_field(fmt::format("Caption {} size", number).c_str(), caption.size, size_width, 3)) {
            caption.size = std::clamp(caption.size, least_caption_size, greatest_caption_size);
        }
        tooltip("Its size, times the usual one.");
        ImGui::SameLine(0, 0);
        return !icon_button(icon::trash, fmt::format("Delete caption {}", number).c_str(), "Deletes this caption.");
    }

    void draw_size() {
        std::vector<std::string> names{"As in the window"};
        for (const NamedSize& named : named_sizes) names.emplace_back(named.name);
        const auto place = std::ranges::find(named_sizes, settings_.size, &NamedSize::size) - named_sizes.begin();
        const std::size_t chosen = settings_.window_size ? 0 : static_cast<std::size_t>(place) + 1;
        if (chosen == names.size()) names.emplace_back("Your own");
        if (const auto picked =
                choice("Size", names, chosen,
                       "Of pictures and movies. They see as much from top to bottom as the window does.")) {
            settings_.window_size = *picked == 0;
            if (*picked > 0) settings_.size = named_sizes.at(*picked - 1).size;
        }

        constexpr std::string_view tip = "The width and the height, up to 16384 each.";
        row_label("Pixels", tip);
        const float width = shared_width(2);
        for (int side = 0; side < 2; ++side) {
            if (side > 0) ImGui::SameLine();
            double pixels = exporter_.size()[side];
            if (number_field(side == 0 ? "Export width" : "Export height", pixels, width)) {
                settings_.size = exporter_.size();
                settings_.size[side] = static_cast<int>(std::clamp<double>(std::round(pixels), 1, largest_image_side));
                settings_.window_size = false;
            }
            tooltip(tip);
        }
    }

    void draw_picture() {
        static const std::array<std::string, 6> views{"As in the window", "3D view",        "Axial slice",
                                                      "Coronal slice",    "Sagittal slice", "Oblique slice"};
        const std::size_t view = settings_.slice ? 2 + static_cast<std::size_t>(*settings_.slice) : 1;
        if (const auto picked = choice("Shows", views, settings_.view_as_shown ? 0 : view, "Which view is exported.")) {
            settings_.view_as_shown = *picked == 0;
            settings_.slice = *picked < 2 ? std::nullopt : std::optional(static_cast<SlicePlane>(*picked - 2));
        }
        if (session_.document.scene.mode != Mode::path) {
            slider("Rays", settings_.rays, 1, 64, "For each pixel. More give smoother edges, and take longer.", true);
        }
        toggle("With annotations", settings_.annotated, "Bars, letters, rulers and captions.");
        toggle("Transparent background", settings_.transparent, "For PNG and EXR. An MP4 always has its background.");
        choose_format("PNG", "EXR", settings_.picture_format, OutputFormat::png, OutputFormat::exr,
                      "An EXR holds linear light, which in path mode is not tone mapped.");
        if (primary_button("Export picture…", shared_width(1))) exporter_.ask_for_picture();
        tooltip("Ctrl+Shift+E");
    }

    static void choose_format(std::string_view one_name, std::string_view other_name, OutputFormat& format,
                              OutputFormat one, OutputFormat other, std::string_view tip) {
        row_label("Format", tip);
        if (const auto picked = segments(std::array{one_name, other_name}, format == one ? 0 : 1)) {
            format = *picked == 0 ? one : other;
        }
        tooltip(tip);
    }

    void draw_movie(Scene& scene) {
        constexpr std::array<std::string_view, 3> motions{"Turntable", "Keyframes", "Time steps"};
        if (const auto picked = segments(motions, static_cast<std::size_t>(settings_.motion))) {
            settings_.motion = static_cast<Motion>(*picked);
            timeline_.shown |= settings_.motion == Motion::keyframes;
        }
        tooltip("One turn that loops, the keyframes of the timeline, or each frame of a series.");
        const std::int64_t frames = frame_count(scene, settings_.motion, settings_.turn_seconds);
        if (settings_.motion == Motion::turntable) {
            slider("One turn", settings_.turn_seconds, {0.5, 60, true, "%.1f s"}, "How long it takes.");
        } else if (settings_.motion == Motion::keyframes) {
            toggle("Timeline", timeline_.shown, "Shows the keyframes under the picture (A).");
        }
        auto rate = static_cast<std::int64_t>(std::lround(scene.animation.frames_per_second));
        if (slider("Frame rate", rate, 1, 60, "Frames a second.")) {
            scene.animation.frames_per_second = static_cast<double>(rate);
        }
        choose_format("MP4", "PNGs", settings_.movie_format, OutputFormat::mp4, OutputFormat::png,
                      "An MP4 needs the program ffmpeg. PNGs are numbered from 0000.");
        ImGui::BeginDisabled(frames < 2);
        if (primary_button("Export movie…", shared_width(1))) exporter_.ask_for_movie(settings_.motion);
        ImGui::EndDisabled();
        const double seconds = static_cast<double>(frames) / scene.animation.frames_per_second;
        paragraph(frames > 1                              ? fmt::format("{} frames, {:.1f} s", frames, seconds)
                  : settings_.motion == Motion::keyframes ? "Add two keyframes on the timeline."
                                                          : "Nothing here has time steps.");
    }

    Session& session_;
    Exporter& exporter_;
    ExportSettings& settings_;
    Timeline& timeline_;
    bool focus_last_ = false;  ///< A caption has just been added.
};

}  // namespace

std::unique_ptr<Panel> make_export_panel(Session& session, Exporter& exporter, Timeline& timeline) {
    return std::make_unique<ExportPanel>(session, exporter, timeline);
}

}  // namespace raylume::viewer
