// Annotations and keyframes in scene files.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "io/load_scene.h"
#include "scene/animation.h"
#include "scene/error.h"
#include "tests/io/without_voxels.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using testing::HasSubstr;

class AnimationFile : public testing::Test {
protected:
    AnimationFile() {
        folder.write("v.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 1 1\nencoding: ascii\n\n1 2\n");
    }

    LoadedScene load(const std::vector<std::string>& names, const LoadRequest& request = {}) const {
        std::vector<std::filesystem::path> inputs;
        inputs.reserve(names.size());
        for (const std::string& name : names) inputs.push_back(folder / name);
        Progress progress;
        return load_scene(inputs, request, progress);
    }

    LoadedScene load_keys(std::string_view keys, const LoadRequest& request = {}) const {
        folder.write("s.json", fmt::format(R"({{"version": 1, "volumes": [{{"path": "v.nrrd"}}], {}}})", keys));
        return load({"s.json"}, request);
    }

    std::string refusal(std::string_view keys) const {
        try {
            load_keys(keys);
        } catch (const FileError& error) {
            return error.what();
        }
        return "accepted";
    }

    static constexpr std::string_view thickening = R"("animation": {"fps": 12, "keyframes": [
        {"time": 2, "volumes": {"0": {"density": 5}}}, {"time": 0}]})";

    ScratchFolder folder;
};

TEST_F(AnimationFile, AnyKeyframesComeBackAsTheyWereSaved) {
    std::mt19937 random(1);
    const Scene start = load({"v.nrrd"}).scene;
    const std::vector<std::function<void(Scene&)>> edits{
        [&](Scene& scene) { scene.camera.position.x += 1; },
        [&](Scene& scene) { scene.camera.height = scene.camera.height ? std::nullopt : std::optional(3.0); },
        [&](Scene& scene) { scene.camera.fov = scene.camera.fov == 30 ? 40 : 30; },
        [&](Scene& scene) { scene.background = scene.background ? std::nullopt : std::optional(dvec3(0.5)); },
        [&](Scene& scene) { scene.volumes.back().density += 1; },
        [&](Scene& scene) { scene.volumes.back().transfer.points.push_back({1e3, dvec3(1), 1}); },
        [&](Scene& scene) { scene.volumes.resize(3 - scene.volumes.size(), start.volumes[0]); },
        [&](Scene& scene) { scene.clip.resize(random() % 3); },
        [&](Scene& scene) {
            scene.cuts.crop = scene.cuts.crop ? std::nullopt : std::optional(Box{dvec3(0), dvec3(1)});
        },
        [&](Scene& scene) { scene.spheres = {RandomSpheres{}}; },
        [&](Scene& scene) { scene.spheres = {std::vector<Sphere>(2)}; },
        [&](Scene& scene) { scene.annotations.captions.push_back({"50% ##µ \"a\"\nb", {0.1, 0.9}, 2}); },
        [&](Scene& scene) { scene.annotations.rulers = {{dvec3(1), dvec3(static_cast<double>(random() % 9))}}; },
        [&](Scene& scene) { scene.annotations.scale_bar = !scene.annotations.scale_bar; }};
    for (int round = 0; round < 25; ++round) {
        Scene scene = start;
        for (int key = 0; key < 4; ++key) {
            set_keyframe(scene, key);
            for (int edit = 0; edit < 3; ++edit) edits[random() % edits.size()](scene);
        }
        save_scene(scene, folder / "s.json");
        const LoadedScene loaded = load({"s.json"});
        ASSERT_TRUE(without_voxels(loaded.scene) == without_voxels(scene)) << read_file(folder / "s.json");
        EXPECT_THAT(loaded.warnings, testing::IsEmpty());
    }
}

TEST_F(AnimationFile, AKeyframeHoldsOnlyWhatChangesAndSharesTheVoxels) {
    const Scene scene = load_keys(thickening).scene;
    EXPECT_EQ(scene.animation.frames_per_second, 12);
    EXPECT_EQ(scene_at(scene, 1).volumes[0].density, 3);
    EXPECT_EQ(scene_at(scene, 1).volumes[0].voxels, scene.volumes[0].voxels);
    EXPECT_EQ(scene_at(scene, 1).camera, scene.camera);

    save_scene(scene, folder / "s.json");
    std::string text = read_file(folder / "s.json");
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
    EXPECT_THAT(
        text,
        HasSubstr(R"([{"time":0.0,"volumes":{"0":{"density":1.0}}},{"time":2.0,"volumes":{"0":{"density":5.0}}}])"));
}

TEST_F(AnimationFile, KeyframesTakeWhatTheCommandLineChanges) {
    LoadRequest request{.mode = Mode::mip};
    request.adjustments.view = View{90, 0};
    request.adjustments.settings = {{{"volumes", "0", "brightness"}, "2"}, {{"animation", "fps"}, "5"}};
    load_keys(thickening);
    const Scene scene = load({"s.json", "v.nrrd"}, request).scene;
    const Scene middle = scene_at(scene, 1);
    EXPECT_EQ(scene.animation.frames_per_second, 5);
    EXPECT_EQ(middle.mode, Mode::mip);
    EXPECT_EQ(middle.camera, scene.camera);
    ASSERT_EQ(middle.volumes.size(), 2U);
    EXPECT_EQ(middle.volumes[0].brightness, 2);
    EXPECT_EQ(middle.volumes[0].density, 3);
}

TEST_F(AnimationFile, ALookForAnotherScanLeavesRulersAndKeyframesOut) {
    load_keys(fmt::format(R"({}, "annotations": {{"scale_bar": true, "captions": ["Title"],
                                 "rulers": [{{"from": [0, 0, 0], "to": [1, 0, 0]}}]}})",
                          thickening));
    const LoadedScene loaded = load({"v.nrrd"}, {.adjustments = {.like = folder / "s.json"}});
    EXPECT_EQ(loaded.scene.annotations, (Annotations{.scale_bar = true, .captions = {{"Title"}}}));
    EXPECT_EQ(loaded.scene.animation, Animation{.frames_per_second = 12});
    EXPECT_THAT(loaded.warnings, testing::ElementsAre(HasSubstr("rulers"), HasSubstr("keyframes")));
}

TEST_F(AnimationFile, SlipsAreNamed) {
    const auto of_keyframe = [&](std::string_view keys) {
        return refusal(fmt::format(R"("animation": {{"keyframes": [{{"time": 0}}, {{{}}}]}})", keys));
    };
    EXPECT_THAT(of_keyframe(""), HasSubstr("'animation.keyframes[1].time' is missing"));
    EXPECT_THAT(of_keyframe(R"("time": -1)"), HasSubstr("from 0 to 3600"));
    EXPECT_THAT(of_keyframe(R"("time": 1, "volumes": {"1": {}})"), HasSubstr("keyframes[1].volumes"));
    EXPECT_THAT(of_keyframe(R"("time": 1, "volumes": {"0": {"density": -1}})"),
                HasSubstr("s.json: 'animation.keyframes[1]' is wrong: 'volumes[0].density' must be"));
    EXPECT_THAT(of_keyframe(R"("time": 1, "animation": {})"), HasSubstr("not allowed"));
    EXPECT_THAT(refusal(R"("animation": {"fps": 0})"), HasSubstr("animation.fps"));
    EXPECT_THAT(refusal(R"("annotations": {"rulers": [{"from": [0, 0, 0]}]})"), HasSubstr("rulers[0].to"));
    EXPECT_THAT(refusal(fmt::format(R"("annotations": {{"captions": ["{:x<1001}"]}})", "")), HasSubstr("limit"));
    EXPECT_THAT(load_keys(R"("animation": {"keyframes": [{"time": 0, "camra": 1}]})").warnings,
                testing::ElementsAre(HasSubstr("camra")));
}

}  // namespace
}  // namespace raylume::test
