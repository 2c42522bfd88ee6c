// Scenes in which everything is set at once.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "io/load_scene.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

using glm::dvec2;
using glm::dvec3;

/// Opening a file again gives another source, so scenes are compared without theirs.
Scene without_sources(Scene scene) {
    for (Layer& layer : scene.volumes) layer.voxels = nullptr;
    for (SphereGroup& group : scene.spheres) {
        if (auto* atoms = std::get_if<Atoms>(&group)) atoms->source = nullptr;
    }
    for (Keyframe& keyframe : scene.animation.keyframes) {
        keyframe.scene = std::make_shared<Scene>(without_sources(*keyframe.scene));
    }
    return scene;
}

class WholeScene : public testing::Test {
protected:
    Scene load(const std::vector<std::filesystem::path>& inputs, const LoadRequest& request = {}) {
        LoadedScene loaded = load_scene(inputs, request, progress_);
        EXPECT_THAT(loaded.warnings, testing::IsEmpty());
        return std::move(loaded.scene);
    }

    double share() { return std::uniform_real_distribution(0.01, 1.0)(random_); }
    bool flip() { return random_() % 2 == 0; }
    dvec3 colour() { return {share(), share(), share()}; }
    dvec3 place() { return colour() * 200.0 - 100.0; }
    Camera camera() { return {place(), place(), place(), 90 * share(), maybe(share())}; }

    template <typename Value>
    std::optional<Value> maybe(const Value& value) {
        return flip() ? std::optional(value) : std::nullopt;
    }

    template <typename Enum>
    Enum one_of(const auto& names) {
        return static_cast<Enum>(random_() % names.size());
    }

    void vary(Layer& layer) {
        layer.transform = {colour(), place(), place()};
        layer.slice = {maybe(std::array{-share(), share()}), maybe(colour()), maybe(share()), flip(), flip()};
        layer.mask = maybe(Mask{random_() % 2, {-1, 7}, flip()});
        layer.near_atoms = maybe(share());
        layer.shell = maybe(Shell{share(), colour()});
        layer.cubic = flip();
        layer.medium = {-share(), share(), share(), share()};
    }

    void vary(Atoms& atoms) {
        atoms.colour_by = flip() ? "element" : "Fl\xE4\x63he";
        atoms.colour_map = {colour(), colour()};
        atoms.range = maybe(std::array{share(), -share()});
        atoms.radius_scale = share();
        atoms.hidden = {{"C"}, {"a b"}, {"1-3", "HOH"}};
        atoms.selected = flip() ? atoms.hidden : AtomChoice();
        atoms.only_selected = flip();
        atoms.cell = flip();
    }

    Scene varied(Scene scene) {
        scene.mode = one_of<Mode>(mode_names);
        scene.camera = camera();
        for (Layer& layer : scene.volumes) vary(layer);
        vary(std::get<Atoms>(scene.spheres.at(0)));
        scene.spheres[0].material = {one_of<Finish>(finish_names), share(), 1 + share(), share()};
        scene.cuts = {maybe(Box{-colour(), colour()}), flip(), {}};
        if (flip()) scene.cuts.lassos.push_back({camera(), {dvec2(place()), dvec2(place()), dvec2(place())}, flip()});
        scene.slices = {maybe(one_of<SlicePlane>(slice_plane_names)),
                        flip(),
                        maybe(place()),
                        place(),
                        share(),
                        one_of<SlabMode>(slab_mode_names),
                        flip()};
        for (SliceFraming& framing : scene.slices.framing) framing = {share(), dvec2(place())};
        if (flip()) scene.slices = {};
        scene.annotations = {
            flip(), flip(), flip(), {{place(), place()}}, {{"5% \"µ\"\n", dvec2(colour()), 1 + share()}}};
        scene.shadows = {flip(), share(), place(), flip(), maybe(share())};
        const Light light{one_of<LightKind>(light_kind_names), place(), flip(), share(), share(), colour(), share()};
        scene.path = {.samples = 3,
                      .bounces = 5,
                      .environment = {.colour = colour(), .strength = share(), .turn = share()},
                      .lights = std::vector(random_() % 3, light),
                      .surfaces = flip(),
                      .tonemap = one_of<Tonemap>(tonemap_names),
                      .denoise = flip(),
                      .exposure = -share(),
                      .aperture = share(),
                      .focus = maybe(share()),
                      .ground = flip(),
                      .seed = static_cast<std::uint32_t>(random_())};
        return scene;
    }

    ScratchFolder folder;

private:
    Progress progress_;
    std::mt19937 random_{3};
};

TEST_F(WholeScene, SurvivesSavingAndSettingWithItsKeyframes) {
    const auto volume =
        folder.write("v.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 1 1\nencoding: ascii\n\n1 2\n");
    // The last heading is as Excel saves it on Windows.
    const Scene start = load({volume, volume, folder.write("p.csv", "x,y,z,Fl\xE4\x63he\n0,0,0,1\n")});
    for (int trial = 0; trial < 20; ++trial) {
        SCOPED_TRACE(trial);
        Scene scene = varied(start);
        scene.animation.frames_per_second = 1 + share();
        for (int i = 0; i < trial % 4; ++i) {
            scene.animation.keyframes.push_back({i + share(), std::make_shared<Scene>(varied(start))});
        }
        save_scene(scene, folder / "s.json");
        EXPECT_TRUE(without_sources(load({folder / "s.json"})) == without_sources(scene));
        const LoadRequest no_change{.adjustments = {.settings = {{{"version"}, "1"}}}};
        EXPECT_TRUE(without_sources(load({folder / "s.json"}, no_change)) == without_sources(scene));
    }
}

TEST_F(WholeScene, ARefittedCameraFocusesOnItsTarget) {
    const auto saved =
        folder.write("s.json", R"({"version": 1, "volumes": [{"path": "builtin:phantom-16"}], "path": {"focus": 3}})");
    EXPECT_EQ(load({saved}).path.focus, 3);
    EXPECT_FALSE(load({"builtin:phantom-16"}, {.adjustments = {.like = saved}}).path.focus);
    EXPECT_FALSE(load({saved}, {.adjustments = {.view = View{90, 0}}}).path.focus);
    EXPECT_EQ(load({saved}, {.adjustments = {.view = View{}, .settings = {{{"path", "focus"}, "5"}}}}).path.focus, 5);
}

TEST_F(WholeScene, FlagsForVoxelsAreNotIgnoredSilentlyWithAtoms) {
    const auto atoms = folder.write("p.csv", "x,y,z\n0,0,0\n");
    Progress progress;
    EXPECT_THAT(load_scene({&atoms, 1}, {.options = {.spacing = dvec3(2)}}, progress).warnings,
                testing::ElementsAre(testing::HasSubstr("p.csv: --spacing and --series do not apply to atoms")));
}

}  // namespace
}  // namespace raylume::test
