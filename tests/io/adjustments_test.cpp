// What --like, --channel, --frame, --preset, --view and --set do to a scene.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "io/load_scene.h"
#include "scene/error.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using glm::dvec3;

dvec3 backward(const Camera& camera) { return glm::normalize(camera.position - camera.target); }

class Adjusted : public testing::Test {
protected:
    /// 4³ voxels. Each channel's values lie 20 above those of the last, and each frame's 100.
    fs::path write_volume(const fs::path& name, int channels, int frames, double spacing = 1) {
        std::string text = fmt::format(
            "NRRD0004\ntype: uint8\ndimension: 5\nsizes: 4 4 4 {0} {1}\nkinds: domain domain domain vector time\n"
            "spacings: {2} {2} {2} nan nan\nencoding: raw\n\n",
            channels, frames, spacing);
        for (int grid = 0; grid < channels * frames; ++grid) {
            for (int i = 0; i < 64; ++i)
                text += static_cast<char>(1 + i % 16 + grid % channels * 20 + grid / channels * 100);
        }
        return folder.write(name, text);
    }

    Scene load(const std::vector<fs::path>& inputs, const Adjustments& adjustments = {}) {
        Progress progress;
        LoadedScene loaded = load_scene(inputs, {.adjustments = adjustments}, progress);
        warnings = loaded.warnings;
        return loaded.scene;
    }

    void expect_refusal(const std::vector<fs::path>& inputs, const Adjustments& adjustments, std::string_view cause) {
        try {
            load(inputs, adjustments);
            ADD_FAILURE() << "no error about " << cause;
        } catch (const Error& error) {
            EXPECT_NE(std::string_view(error.what()).find(cause), std::string::npos) << error.what();
        }
    }

    ScratchFolder folder;
    fs::path plain = write_volume("plain.nrrd", 1, 1);
    fs::path series = write_volume("series.nrrd", 2, 2);
    std::vector<std::string> warnings;
};

TEST_F(Adjusted, ChannelAndFrameChooseWhatTheLookIsFittedTo) {
    const Scene scene = load({series, plain}, {.channel = 1, .frame = 1});
    ASSERT_EQ(scene.volumes.size(), 2);
    EXPECT_EQ(scene.volumes[0].channel, 1);
    EXPECT_EQ(scene.volumes[0].frame, 1);
    EXPECT_GT(scene.volumes[0].transfer.points.front().value, 120);
    EXPECT_TRUE(scene.volumes[1].visible && scene.volumes[1].channel == 0 && scene.volumes[1].frame == 0);
    expect_refusal({series}, {.channel = 2}, "series.nrrd: there is no channel 2: the volume has 0 to 1");
    expect_refusal({plain}, {.frame = 1}, "plain.nrrd: there is no frame 1");
    expect_refusal({"builtin:spheres"}, {.preset = "mr"}, "needs a volume");
}

TEST_F(Adjusted, ChannelAndFrameKeepASavedLook) {
    const Scene saved = load({series});
    save_scene(saved, folder / "saved.json");
    const Scene scene = load({folder / "saved.json"}, {.channel = 1, .frame = 1});
    EXPECT_FALSE(scene.volumes.at(0).visible);
    EXPECT_TRUE(scene.volumes.at(1).visible && scene.volumes[1].frame == 1);
    EXPECT_EQ(scene.volumes[1].transfer, saved.volumes[1].transfer);
}

TEST_F(Adjusted, APresetSparesALabelMapOverAScan) {
    const fs::path file = folder.write("both.json", R"({"version": 1, "volumes": [
        {"path": "plain.nrrd", "kind": "scalar"}, {"path": "plain.nrrd", "kind": "labels"}]})");
    const Scene scene = load({file}, {.preset = "ct-bone"});
    EXPECT_EQ(scene.volumes[0].transfer.at(100).a, 0);
    EXPECT_GT(scene.volumes[0].transfer.at(700).a, 0.5);
    EXPECT_EQ(scene.volumes[1].transfer, load({file}).volumes[1].transfer);
}

TEST_F(Adjusted, LikeKeepsTheLookAndRefitsTheCamera) {
    const fs::path look = folder.write("look.json", R"({"version": 1, "mode": "mip", "background": [0, 0, 1],
        "camera": {"position": [1003, 4, 0], "target": [1000, 0, 0], "height": 1}, "clip": [{"normal": [1, 0, 0]}],
        "volumes": [{"path": "gone.raw", "raw": "1x1x1:uint8", "spacing": [9, 9, 9], "frame": 30, "density": 3,
                     "transfer": {"points": [[5, 1, 0, 0, 0.5]]}}]})");
    const fs::path large = write_volume("large.nrrd", 1, 1, 100);
    const Scene scene = load({large}, {.like = look});
    const Layer& layer = scene.volumes.at(0);
    EXPECT_TRUE(fs::equivalent(layer.path, large));
    EXPECT_TRUE(layer.options == OpenOptions() && layer.density == 3 && scene.mode == Mode::mip);
    EXPECT_EQ(layer.transfer.at(0), glm::dvec4(1, 0, 0, 0.5));
    EXPECT_EQ(scene.background, dvec3(0, 0, 1));
    EXPECT_LT(glm::distance(backward(scene.camera), dvec3(0.6, 0.8, 0)), 1e-12);
    EXPECT_EQ(scene.camera.target, bounds(scene).centre());
    EXPECT_NEAR(scene.camera.height.value_or(0), 400 * (0.6 + 0.8), 40);
    EXPECT_TRUE(scene.clip.empty());
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find("'clip' is left out"), std::string::npos);
    expect_refusal({large, plain}, {.like = look}, "look.json: shows 1 data file(s)");
    expect_refusal({look}, {.like = look}, "is a scene");
}

TEST_F(Adjusted, LikeMatchesFilesInOrder) {
    save_scene(load({series, plain}), folder / "look.json");
    const fs::path other = write_volume("other.nrrd", 2, 1);
    const Scene scene = load({other, series}, {.like = folder / "look.json"});
    std::string shown;
    for (const Layer& layer : scene.volumes) shown += fmt::format("{}{} ", layer.path.stem().string(), layer.channel);
    EXPECT_EQ(shown, "other0 other1 series0 ");
    expect_refusal({plain, plain}, {.like = folder / "look.json"}, "'volumes[1].channel'");
}

TEST_F(Adjusted, SettingsReachAnyKey) {
    const Scene scene = load({plain}, {.settings = {{{"camera", "fov"}, "50"},
                                                    {{"mode"}, "mip"},
                                                    {{"volumes", "0", "spacing"}, "[10, 10, 10]"},
                                                    {{"volumes", "0", "transfer", "gradient"}, "[[9, 1], [0, 0]]"},
                                                    {{"clip", "0", "normal"}, "[0, 1, 0]"},
                                                    {{"volumes", "0", "stpe"}, "1"}}});
    EXPECT_EQ(scene.mode, Mode::mip);
    EXPECT_FALSE(scene.volumes.at(0).shading) << "the default look suits the mode";
    EXPECT_EQ(scene.volumes[0].transfer.gradient, (std::vector<GradientPoint>{{0, 0}, {9, 1}}));
    EXPECT_EQ(scene.camera.fov, 50);
    EXPECT_EQ(scene.camera.target, dvec3(15));
    EXPECT_EQ(scene.clip.at(0).normal, dvec3(0, 1, 0));
    EXPECT_EQ(warnings, std::vector<std::string>{"--set: the unknown key 'volumes[0].stpe' is ignored"});
}

TEST_F(Adjusted, ASettingChangesNothingElse) {
    Scene expected = load({series});
    Scene scene = load({series}, {.settings = {{{"volumes", "1", "density"}, "2"}}});
    expected.volumes.at(1).density = 2;
    for (Layer& layer : scene.volumes) layer.voxels = expected.volumes[0].voxels;
    EXPECT_TRUE(scene == expected);
}

TEST_F(Adjusted, SettingsAreCheckedLikeASceneFile) {
    const auto refused = [&](const SceneSetting& setting, std::string_view cause) {
        expect_refusal({plain}, {.settings = {setting}}, cause);
    };
    refused({{"volumes", "0", "density"}, "-1"}, "--set: 'volumes[0].density' must be 0 or more, but is -1");
    refused({{"volumes", "0", "shading"}, "yes\xFF"}, "must be true or false");
    refused({{"volumes", "5", "step"}, "1"}, "'volumes' is a list of 1");
    refused({{"volumes", "step"}, "1"}, "'volumes' is a list of 1");
    refused({{"mode", "x"}, "1"}, "'mode' is a single value");
    refused({{"background"}, "[1, 1"}, "--set background: is not valid JSON");
    refused({{"background"}, std::string(50000, '[')}, "nested");
    refused({{"camera", "fov"}, "200"}, "below 180");
}

}  // namespace
}  // namespace raylume::test
