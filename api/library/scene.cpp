#include <algorithm>
#include <glm/geometric.hpp>

#include "api/library/inner.h"

namespace raylume::inline v1 {
namespace {

using detail::from_glm;
using detail::guarded;
using detail::is_positive;
using detail::require;
using detail::SceneState;
using detail::to_glm;

/// In the order of the public enumerators.
constexpr std::array modes{inner::Mode::dvr,     inner::Mode::mip, inner::Mode::minip,
                           inner::Mode::average, inner::Mode::iso, inner::Mode::path};

/// Edits a copy, so that a failure changes nothing and other scenes that share the state keep it.
template <typename Edit>
void change(std::shared_ptr<const SceneState>& state, const Edit& edit) {
    auto changed = std::make_shared<SceneState>(*state);
    guarded([&] { edit(*changed); });
    state = std::move(changed);
}

Layer& layer_at(inner::Scene& scene, std::size_t index) {
    if (index >= scene.volumes.size()) {
        throw Error(fmt::format("there is no layer {}: the scene has {}, counted from 0", index, scene.volumes.size()));
    }
    return scene.volumes[index];
}

bool is_share(double number) { return number >= 0 && number <= 1; }

glm::dvec3 checked_colour(const Colour& colour) {
    require(std::ranges::all_of(colour, is_share), "each part of a colour must be from 0 to 1");
    return to_glm(colour);
}

void check_aspect(double aspect) { require(is_positive(aspect), "the aspect must be above zero"); }

/// Messages about settings start with the name of the program's flag, which means nothing here.
std::optional<std::string> without_flag(std::string_view message) {
    constexpr std::string_view flag = "--set";
    if (!message.starts_with(flag)) return std::nullopt;
    return std::string(message.substr(std::min(message.find_first_not_of(": ", flag.size()), message.size())));
}

ScenePart with_setting(SceneState& state, const SceneSetting& setting) {
    Progress progress;
    OpenedVolumes volumes(progress, state.warnings);
    volumes.keep(state.scene);
    std::vector<std::string> complaints;
    try {
        ScenePart part = with_settings(state.scene, std::span(&setting, 1), {{}, 1, volumes, progress, complaints});
        if (!complaints.empty()) throw Error(without_flag(complaints.front()).value_or(complaints.front()));
        return part;
    } catch (const FileError& failure) {
        throw Error(without_flag(failure.what()).value_or(failure.what()));
    }
}

void check_limits(const inner::Scene& scene) {
    if (std::cmp_greater(std::ranges::count_if(scene.volumes, &Layer::visible), most_visible_layers)) {
        throw Error(fmt::format("only {} layers can be seen at once", most_visible_layers));
    }
    std::int64_t spheres = 0;
    for (const SphereGroup& group : scene.spheres) spheres += sphere_count(group);
    if (spheres > most_spheres) throw Error(fmt::format("a scene holds at most {} spheres", most_spheres));
}

}  // namespace

Scene::Scene(Mode mode) {
    require(static_cast<std::size_t>(mode) < modes.size(), "there is no such mode");
    SceneState state{{.mode = modes[static_cast<std::size_t>(mode)]}};
    if (mode == Mode::path) state.scene.path = with_studio({});
    state_ = std::make_shared<SceneState>(std::move(state));
}

Scene Scene::load(const std::filesystem::path& input, double aspect) {
    check_aspect(aspect);
    Scene scene;
    change(scene.state_, [&](SceneState& state) {
        Progress progress;
        LoadedScene loaded = load_scene(std::span(&input, 1), {.aspect = aspect}, progress);
        state = {std::move(loaded.scene), true, std::move(loaded.warnings)};
    });
    return scene;
}

std::size_t Scene::add_volume(const Volume& volume, std::int64_t channel, std::int64_t frame) {
    require(channel >= 0 && channel < volume.channels(), "the volume has no such channel");
    require(frame >= 0 && frame < volume.frames(), "the volume has no such frame");
    change(state_, [&](SceneState& state) {
        Layer layer = volume.state_->file;
        layer.channel = channel;
        layer.frame = frame;
        Progress progress;
        state.scene.volumes.push_back(with_default_kind_and_look(std::move(layer), state.scene.mode, progress));
        check_limits(state.scene);
    });
    return layer_count() - 1;
}

void Scene::add_spheres(const std::vector<Sphere>& spheres) {
    change(state_, [&](SceneState& state) {
        std::vector<inner::Sphere> list;
        list.reserve(spheres.size());
        for (const auto& [centre, radius, colour] : spheres) {
            require(is_positive(radius), "a sphere's radius must be above zero");
            list.push_back({to_glm(centre), radius, checked_colour(colour)});
        }
        state.scene.spheres.emplace_back(std::move(list));
        check_limits(state.scene);
    });
}

std::size_t Scene::layer_count() const { return state_->scene.volumes.size(); }

void Scene::set_transfer(std::size_t layer, const TransferFunction& transfer, bool shading) {
    change(state_, [&](SceneState& state) {
        Layer& shown = layer_at(state.scene, layer);
        shown.transfer = {.unit = transfer.unit.value_or(shown.voxels->info().smallest_spacing())};
        require(is_positive(shown.transfer.unit), "a transfer function's unit must be above zero");
        if (transfer.points.empty() || transfer.points.size() > most_transfer_points) {
            throw Error(fmt::format("a transfer function has from 1 to {} points", most_transfer_points));
        }
        for (const auto& [value, colour, opacity] : transfer.points) {
            require(std::isfinite(value), "a transfer point's value is not a finite number");
            require(is_share(opacity), "an opacity must be from 0 to 1");
            shown.transfer.points.push_back({value, checked_colour(colour), opacity});
        }
        std::ranges::stable_sort(shown.transfer.points, {}, &inner::TransferPoint::value);
        // What was chosen to go with the look before would change what these points mean.
        shown.density = shown.brightness = 1;
        shown.material = {};
        shown.shading = shading;
        shown.iso = default_iso(shown.transfer);
    });
}

void Scene::set_preset(std::size_t layer, std::string_view preset) {
    change(state_, [&](SceneState& state) {
        Layer& shown = layer_at(state.scene, layer);
        check_preset_request(preset);
        Progress progress;
        shown = with_preset(shown, find_preset(preset, state.warnings), progress);
    });
}

void Scene::set_camera(const Camera& camera) {
    const inner::Camera own{to_glm(camera.position), to_glm(camera.target), to_glm(camera.up), camera.fov,
                            camera.height};
    require(is_positive(glm::distance(own.position, own.target)), "the camera's position is at its target");
    require(is_positive(glm::length(own.up)), "the camera's up has no direction");
    require(own.fov > 0 && own.fov < 180, "the camera's fov must be between 0 and 180 degrees");
    require(is_positive(own.height.value_or(1)), "the camera's height must be above zero");
    change(state_, [&](SceneState& state) {
        state.scene.camera = own;
        state.has_camera = true;
    });
}

Camera Scene::camera(double aspect) const {
    check_aspect(aspect);
    const inner::Camera own = guarded([&] { return state_->camera(aspect); });
    return {from_glm(own.position), from_glm(own.target), from_glm(own.up), own.fov, own.height};
}

void Scene::set(std::string_view key, std::string_view value) {
    const std::vector<std::string_view> names = header_text::split(key, ".[] ");
    require(!names.empty() && names.size() <= JsonFile::deepest_nesting, "a key looks like volumes.0.density");
    change(state_, [&](SceneState& state) {
        const bool of_camera = names.front() == "camera";
        if (of_camera) state.scene.camera = state.camera(1);
        ScenePart part = with_setting(state, {{names.begin(), names.end()}, std::string(header_text::trim(value))});
        state.scene = std::move(part.scene);
        if (of_camera) state.has_camera = part.has_camera;
        check_limits(state.scene);
    });
}

std::vector<std::string> Scene::warnings() const { return state_->warnings; }

}  // namespace raylume::inline v1
