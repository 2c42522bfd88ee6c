#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <string>
#include <vector>

#include "app/viewer/cinematic.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/light_edits.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/scene_edits.h"
#include "io/builtins.h"
#include "io/environment_file.h"
#include "io/inputs.h"
#include "scene/light_direction.h"
#include "scene/studios.h"

namespace raylume::viewer {
namespace {

std::string titled(std::string_view name) {
    std::string title(name);
    if (title[0] >= 'a' && title[0] <= 'z') title[0] = static_cast<char>(title[0] - 'a' + 'A');
    return title;
}

void linear_colour_row(const char* label, const char* name, glm::dvec3& colour, std::string_view tip) {
    row_label(label, tip);
    glm::dvec3 shown = glm::convertLinearToSRGB(colour);
    if (colour_field(name, shown, tip)) colour = glm::convertSRGBToLinear(shown);
}

void count_slider(const char* label, int& count, int low, int high, std::string_view tip, bool logarithmic) {
    std::int64_t edited = count;
    if (slider(label, edited, low, high, tip, logarithmic)) count = static_cast<int>(edited);
}

class LightPanel final : public Panel {
public:
    LightPanel(Session& session, FileDialog& file_dialog)
        : session_(session), file_dialog_(file_dialog), loading_(session.mailbox()) {}

    void draw() override {
        Scene& scene = session_.document.scene;
        constexpr std::array<std::string_view, 2> looks{"Plain", "Cinematic"};
        const std::size_t look = scene.mode == Mode::path ? 1 : 0;
        if (segments(looks, look).value_or(look) != look) switch_cinematic(session_.document);
        tooltip("Cinematic follows the light as it scatters, and refines while the view rests (I).");
        if (scene.mode != Mode::path) return draw_shadows(scene);

        draw_progress();
        draw_studio(scene.path);
        if (section("Lights", true)) draw_lights(scene);
        if (section("Camera", true)) draw_camera(scene);
        if (section("Environment", false, scene.path.ground)) draw_environment(scene);
        if (section("Quality", false)) draw_quality(scene.path);
    }

private:
    /// A button that stays down while its tool has the mouse.
    void tool_button(const char* label, MouseMode mode, std::string_view tip, float width) {
        const bool armed = session_.mouse_mode == mode;
        if (armed ? primary_button(label, width) : button(label, tip, width)) {
            session_.mouse_mode = armed ? MouseMode::navigate : mode;
        }
    }

    void draw_shadows(Scene& scene) {
        Shadows& shadows = scene.shadows;
        heading("Shadows");
        if (bool cast = shadows.cast; toggle("Cast shadows", cast, "From one light, on volumes and spheres."))
            switch_shadows(scene);
        ImGui::BeginDisabled(!shadows.cast);
        slider("Softness", shadows.softness, {0, 60, false, "%.0f°"}, "The angle that the light fills.");
        tool_button("Move the light", MouseMode::light, "Then drag in the picture (K).", shared_width(2));
        ImGui::SameLine();
        if (button("From this view", "Puts the light above and left of the camera.", shared_width(1))) {
            shadows.direction.reset();
            shadows = with_pinned_light(scene);
        }
        ImGui::EndDisabled();

        heading("Ambient occlusion");
        toggle("Darken hollows", shadows.occlusion, "The more that surrounds a place, the less light it gets.");
        ImGui::BeginDisabled(!shadows.occlusion);
        const double size = std::isnormal(bounds(scene).diagonal()) ? bounds(scene).diagonal() : 1;
        double reach = shadows.reach.value_or(size / 10);
        if (slider("Reach", reach, {size / 1000, size, true, shadows.reach ? "%.3g" : "automatic"},
                   "How far away a thing may be and still darken a place, in world units.")) {
            shadows.reach = reach;
        }
        if (shadows.reach && button("Automatic reach", "Chooses it from the scene.", shared_width(1)))
            shadows.reach.reset();
        ImGui::EndDisabled();
        if (scene.mode != Mode::dvr && !scene.volumes.empty() && (shadows.cast || shadows.occlusion)) {
            remark(icon::info, "Volumes have these in DVR mode only.", colour::muted);
        }
    }

    void draw_progress() const {
        const std::optional<Frame>& frame = session_.frame();
        const int wanted = session_.document.scene.path.samples;
        const bool counts = frame && frame->request->traces_paths() && frame->pass.fills(frame->request->goal);
        const int done = counts ? frame->pass.rays() : 0;
        fact("Refined",
             done >= wanted ? fmt::format("Done: {} a pixel", done) : fmt::format("{} of {} samples", done, wanted));
        ImGui::ProgressBar(static_cast<float>(done) / static_cast<float>(wanted), {-1, em(0.25F)}, "");
    }

    static void draw_studio(PathSettings& path) {
        std::vector<std::string> titles;
        titles.reserve(studio_names.size() + 1);
        for (const std::string_view name : studio_names) titles.push_back(titled(name));
        const auto own = static_cast<std::size_t>(std::ranges::find(studio_names, studio_of(path).value_or("")) -
                                                  studio_names.begin());
        if (own == studio_names.size()) titles.emplace_back("Your own");
        if (const auto picked = choice("Studio", titles, own, "Replaces the lights and the environment.")) {
            path = with_studio(path, studio_names.at(*picked));
        }
    }

    void draw_lights(Scene& scene) {
        std::vector<Light>& lights = scene.path.lights;
        std::size_t& selected = session_.document.selected_light;
        for (std::size_t i = 0; i < lights.size(); ++i) {
            const float width = shared_width(1) - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
            const std::string name = fmt::format("Light {}", i + 1);
            if (list_row(static_cast<int>(i), {name, light_kind_names.at(static_cast<std::size_t>(lights[i].kind)),
                                               icon::bulb, i == std::min(selected, lights.size() - 1), width})) {
                selected = i;
            }
            ImGui::SameLine();
            if (icon_button(icon::trash, fmt::format("Delete light {}", i + 1).c_str(), "Deletes this light.")) {
                lights.erase(lights.begin() + static_cast<std::ptrdiff_t>(i));
                if (selected > i) --selected;
                redraw_until_settled();
                break;
            }
        }
        ImGui::BeginDisabled(lights.size() >= most_lights);
        if (button("Add a light", fmt::format("A scene may have {}.", most_lights), shared_width(2))) {
            // Round the camera by the golden angle, so that no two markers lie on each other.
            const double turn = 2.4 * static_cast<double>(lights.size() + 1);
            selected = lights.size();
            lights.push_back({.direction = direction_on_dial(0.25 * glm::dvec2(std::cos(turn), std::sin(turn)))});
        }
        ImGui::EndDisabled();
        ImGui::SameLine();
        ImGui::BeginDisabled(lights.empty() && !scene.path.environment.image);
        tool_button("Move lights", MouseMode::light, "Then drag them in the picture (K).", shared_width(1));
        ImGui::EndDisabled();
        if (!lights.empty()) draw_light(lights[std::min(selected, lights.size() - 1)], scene.camera);
    }

    static void draw_light(Light& light, const Camera& camera) {
        constexpr std::array<std::string_view, 2> kinds{"Directional", "Area"};
        constexpr std::string_view kind_tip =
            "A directional light is infinitely far away. An area light is a ball near the scene.";
        row_label("Kind", kind_tip);
        if (const auto kind = segments(kinds, static_cast<std::size_t>(light.kind)))
            light.kind = static_cast<LightKind>(*kind);
        tooltip(kind_tip);
        linear_colour_row("Colour", "Light colour", light.colour, "The colour of this light.");
        slider("Strength", light.strength, {0.01, 100, true}, "At 1, a white surface that faces it is white.");
        slider("Size", light.size, {1, 120, false, "%.0f°"},
               "The angle that it fills. A larger light casts softer shadows.");
        const glm::dvec3 direction = direction_in_view(light, camera);
        if (toggle("Follows the camera", light.follows_camera, "Else it stays where it is in the scene.")) {
            light = pointed_in_view(light, direction, camera);
        }
    }

    void draw_camera(Scene& scene) {
        PathSettings& path = scene.path;
        slider("Exposure", path.exposure, {-6, 6, false, "%+.1f stops"}, "Each stop doubles the brightness.");
        const std::array<std::string, 2> tonemaps{"AgX", "None"};
        if (const auto tonemap = choice("Tone map", tonemaps, static_cast<std::size_t>(path.tonemap),
                                        "AgX lets highlights fade to white as film does. None cuts them off.")) {
            path.tonemap = static_cast<Tonemap>(*tonemap);
        }
        slider("Aperture", path.aperture, {0, 0.3, false, "%.3f"}, "Blurs what is out of focus. At 0 all is sharp.");
        tool_button("Click to focus", MouseMode::focus, "Then click in the picture (G).", shared_width(2));
        ImGui::SameLine();
        ImGui::BeginDisabled(!path.focus);
        if (button("On the target", "Focuses on what the camera turns about.", shared_width(1))) path.focus.reset();
        ImGui::EndDisabled();
    }

    void draw_environment(Scene& scene) {
        Environment& environment = scene.path.environment;
        linear_colour_row("Colour", "Environment colour", environment.colour,
                          "The light from all round. It tints an image.");
        slider("Brightness", environment.strength, {0, 4, false, "%.2f"}, "Of the light from all round.");
        constexpr std::string_view image_tip = "A panorama in an .hdr or .exr file.";
        row_label("Image", image_tip);
        const float width = shared_width(1) - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
        const std::string name = loading_.running()  ? "Opening…"
                                 : environment.image ? short_name(environment.path)
                                                     : "None";
        if (list_row(-1, {.words = name, .glyph = icon::folder, .width = width})) ask_for_image(environment);
        name_control("Environment image");
        tooltip(image_tip);
        if (environment.image) {
            ImGui::SameLine();
            if (icon_button(icon::close, "Remove the image", "Leaves the plain colour.")) {
                environment.path.clear();
                environment.image.reset();
            }
            slider("Turn", environment.turn, {-180, 180, false, "%.0f°"}, "Turns the image about the z axis.");
        }
        if (bool shows = !scene.background; toggle("Show it behind", shows, "Else the background is one colour.")) {
            scene.background = shows ? std::nullopt : std::optional(glm::dvec3(0));
        }
        toggle("Ground", scene.path.ground, "A floor under the scene that shows only its shadows.");
    }

    void ask_for_image(const Environment& environment) {
        file_dialog_.ask({.title = "Open an environment",
                          .answer = [this](const std::filesystem::path& path) { open_image(resolved(path)); },
                          .wanted_file = "A panorama, twice as wide as it is tall, in an .hdr or .exr file."},
                         is_builtin(environment.path) ? std::filesystem::path() : environment.path.parent_path());
    }

    void open_image(const std::filesystem::path& path) {
        loading_.start(
            [this, path, epoch = session_.epoch()](Progress& /*progress*/) -> Mailbox::Letter {
                return [this, epoch, opened = Environment{.path = path, .image = open_environment(path)}] {
                    if (epoch == session_.epoch()) session_.document.scene.path.environment = opened;
                };
            },
            [this](const std::string& cause) { session_.tell("Cannot open the environment", cause); });
    }

    static void draw_quality(PathSettings& path) {
        count_slider("Samples", path.samples, 1, 8192, "Refining ends at this many paths a pixel.", true);
        count_slider("Bounces", path.bounces, 1, 64, "How often light may scatter. More make pale tissue glow.", true);
        toggle("Surfaces", path.surfaces, "Sharp edges in a volume reflect light, as bone does.");
        toggle("Denoise", path.denoise, "Smooths the grain, and fades out as the samples add up.");
    }

    Session& session_;
    FileDialog& file_dialog_;
    BackgroundJob loading_;
};

}  // namespace

std::unique_ptr<Panel> make_light_panel(Session& session, FileDialog& file_dialog) {
    return std::make_unique<LightPanel>(session, file_dialog);
}

}  // namespace raylume::viewer
