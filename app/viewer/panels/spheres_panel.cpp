#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/sphere_memory_view.h"
#include "app/viewer/scene_edits.h"

namespace raylume::viewer {
namespace {

/// Every ray tests every sphere, so a slip of the hand must not ask for a million.
constexpr std::int64_t most_on_the_slider = 10'000;

class SpheresPanel final : public Panel {
public:
    explicit SpheresPanel(Session& session) : session_(session) {}

    void draw() override {
        Scene& scene = session_.document.scene;
        if (scene.spheres.empty()) {
            paragraph("This scene has no spheres.");
            if (button("Add random spheres", "Forty of them, with centres within ±500.", shared_width(1))) {
                scene = joined(scene, {.spheres = {RandomSpheres{}}}, session_.aspect());
            }
            return;
        }
        for (std::size_t i = 0; i < scene.spheres.size(); ++i) {
            ImGui::PushID(static_cast<int>(i));
            if (draw_group(scene.spheres[i]))
                scene.spheres.erase(scene.spheres.begin() + static_cast<std::ptrdiff_t>(i));
            ImGui::PopID();
        }
        memory_.draw();
    }

private:
    /// Returns true if the user removes it.
    static bool draw_group(SphereGroup& group) {
        if (auto* random = std::get_if<RandomSpheres>(&group)) {
            heading("Random spheres");
            slider("Count", random->count, 1, std::max(most_on_the_slider, random->count), "How many there are.", true);
            whole_field("Seed", random->seed, "The same seed gives the same spheres on every machine.");
            if (button("Next seed", {}, shared_width(2))) ++random->seed;
            ImGui::SameLine();
        } else {
            heading("Listed spheres");
            fact("Count", fmt::to_string(raylume::sphere_count(group)));
        }
        return button("Remove", "Takes these spheres out of the scene.", shared_width(1));
    }

    Session& session_;
    SphereMemoryView memory_{session_};
};

}  // namespace

std::unique_ptr<Panel> make_spheres_panel(Session& session) { return std::make_unique<SpheresPanel>(session); }

}  // namespace raylume::viewer
