#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/viewer/gui/widgets.h"
#include "app/viewer/sphere_edits.h"
#include "app/viewer/tools/picker.h"
#include "app/viewer/tools/sphere_tools.h"

namespace raylume::viewer {
namespace {

/// Atoms are seen, and so are picked, through their map.
std::optional<Pick> pick_through_shells(const Scene& scene, const WorldRay& ray, const Progress& progress) {
    Scene solid = scene;
    for (Layer& layer : solid.volumes) layer.visible = layer.visible && !layer.shell;
    return pick(solid, ray, progress);
}

struct PickedAtom {
    std::size_t group = 0;
    std::shared_ptr<const AtomFrame> frame;
    std::size_t atom = 0;
};

std::optional<PickedAtom> atom_of(const Scene& scene, const std::optional<Pick>& found) {
    const PickedSphere* sphere = found ? found->sphere() : nullptr;
    if (sphere == nullptr || sphere->group >= scene.spheres.size()) return std::nullopt;
    const auto* atoms = std::get_if<Atoms>(&scene.spheres[sphere->group]);
    const auto shown = atoms != nullptr ? atoms->source->shown_if_ready(*atoms) : nullptr;
    if (!shown || sphere->index >= std::ssize(shown->atoms)) return std::nullopt;
    return PickedAtom{sphere->group, shown->frame, shown->atoms[static_cast<std::size_t>(sphere->index)]};
}

class AtomTool final : public Tool {
public:
    explicit AtomTool(Session& session)
        : session_(session), hovering_(session, pick_through_shells), clicking_(session, pick_through_shells) {}

    bool use(const Viewport& view) override {
        const Scene& scene = session_.document.scene;
        if (std::exchange(epoch_, session_.epoch()) != session_.epoch()) hovering_.forget();
        const bool armed = session_.mouse_mode == MouseMode::navigate || session_.mouse_mode == MouseMode::spheres;
        if (view.slice || !armed || !has_atoms(scene)) return false;

        const bool down = ImGui::IsMouseDown(ImGuiMouseButton_Left);
        if (view.pressed && down && !ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) pressed_at_ = view.mouse;
        if (pressed_at_ && glm::distance(*pressed_at_, view.mouse) > em(0.2F)) pressed_at_.reset();
        if (pressed_at_ && !down) select_at(view.ray_at(*std::exchange(pressed_at_, std::nullopt)));

        if (view.hovered && !view.held) {
            if (const auto picked = atom_of(scene, hovering_.follow(view.ray_at(view.mouse)))) name(*picked);
        }
        return false;
    }

private:
    void select_at(const WorldRay& ray) {
        clicking_.ask(ray, [this, beside_others = ImGui::GetIO().KeyCtrl](const std::optional<Pick>& found) {
            Document& document = session_.document;
            const std::optional<PickedAtom> picked = atom_of(document.scene, found);
            if (!picked) return;
            document.sphere_group = picked->group;
            auto& atoms = std::get<Atoms>(document.scene.spheres[picked->group]);
            select_residue(atoms, *picked->frame, picked->atom, beside_others);
        });
    }

    void name(const PickedAtom& picked) const {
        const auto& atoms = std::get<Atoms>(session_.document.scene.spheres[picked.group]);
        const std::vector<std::string> lines = describe_atom(*picked.frame, picked.atom, atoms.colour_by);
        ImGui::BeginTooltip();
        if (ImGui::IsWindowAppearing()) redraw_until_settled();
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.125F)});
        ImGui::PushTextWrapPos(em(21));
        text(lines.front());
        name_control(lines.front());
        for (std::size_t i = 1; i < lines.size(); ++i) text(lines[i], colour::muted);
        ImGui::PopTextWrapPos();
        ImGui::PopStyleVar();
        ImGui::EndTooltip();
    }

    Session& session_;
    std::uint64_t epoch_ = 0;
    Picker hovering_;
    Picker clicking_;
    std::optional<glm::dvec2> pressed_at_;  ///< While the press may still become a click.
};

}  // namespace

std::unique_ptr<Tool> make_atom_tool(Session& session) { return std::make_unique<AtomTool>(session); }

}  // namespace raylume::viewer
