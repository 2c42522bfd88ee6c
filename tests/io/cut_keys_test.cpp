#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "io/load_scene.h"
#include "scene/error.h"
#include "tests/support/files.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;
using glm::dvec3;
using testing::HasSubstr;

class CutKeys : public testing::Test {
protected:
    Scene load(const std::vector<fs::path>& inputs, const Adjustments& adjustments = {}) {
        Progress progress;
        LoadedScene loaded = load_scene(inputs, {.adjustments = adjustments}, progress);
        warnings = std::move(loaded.warnings);
        return std::move(loaded.scene);
    }

    fs::path scene_with(const std::string& of_volume, const std::string& cuts) {
        return folder.write("scene.json", R"({"version": 1, "cuts": {)" + cuts +
                                              R"(}, "volumes": [{"path": "a.nrrd"}, )" + R"({"path": "a.nrrd", )" +
                                              of_volume + "}]}");
    }

    fs::path full_scene() {
        return scene_with(
            R"("transform": {"scale": 2, "rotation": [0, 90, 0], "translation": [1, 2, 3]},
                             "mask": {"layer": 0, "labels": [-2, 9007199254740993], "invert": true}, "near_atoms": 2.5)",
            R"("crop": {"low": [0, 0, 0], "high": [1, 0.5, 1]}, "faces": true, "lassos": [{"erase": "Outside",
                             "camera": {"position": [0, -9, 0], "height": 4}, "outline": [[0, 0], [0.1, 0], [0, 0.3]]}])");
    }

    test::ScratchFolder folder;
    fs::path volume =
        folder.write("a.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n\nabcdefgh");
    std::vector<std::string> warnings;
};

TEST_F(CutKeys, AreReadAndSurviveSaving) {
    const Scene scene = load({full_scene()});
    EXPECT_THAT(warnings, testing::Not(testing::Contains(HasSubstr("unknown key"))));
    const Lasso lasso{{.position = {0, -9, 0}, .height = 4}, {{0, 0}, {0.1, 0}, {0, 0.3}}, true};
    EXPECT_EQ(scene.cuts, (Cuts{Box{dvec3(0), {1, 0.5, 1}}, true, {lasso}}));
    const Layer& layer = scene.volumes.at(1);
    EXPECT_EQ(layer.transform, (Transform{dvec3(2), {0, 90, 0}, {1, 2, 3}}));
    EXPECT_EQ(layer.mask, (Mask{0, {-2, 9007199254740993}, true}));
    EXPECT_EQ(layer.near_atoms, 2.5);
    EXPECT_EQ(scene.camera.target, scene.cuts.crop->centre());

    save_scene(scene, folder.path() / "saved.json");
    const Scene again = load({folder.path() / "saved.json"});
    EXPECT_EQ(again.cuts, scene.cuts);
    const Layer& saved = again.volumes.at(1);
    EXPECT_TRUE(saved.transform == layer.transform && saved.mask == layer.mask && saved.near_atoms == layer.near_atoms);
}

TEST_F(CutKeys, AMaskKeepsItsLabelMapBehindOtherInputs) {
    EXPECT_EQ(load({volume, full_scene()}).volumes.at(2).mask.value().layer, 1);
}

TEST_F(CutKeys, SetReachesThemAndTheCropBoxIsCompleted) {
    const Scene scene = load({volume}, {.settings = {{{"cuts", "crop", "high"}, "[1, 1, 0]"},
                                                     {{"volumes", "0", "mask", "layer"}, "0"},
                                                     {{"volumes", "0", "mask", "labels"}, "97"},
                                                     {{"volumes", "0", "transform", "translation", "0"}, "-4"}}});
    EXPECT_EQ(scene.cuts.crop, (Box{{-4.5, -0.5, -0.5}, {1, 1, 0}}));
    EXPECT_EQ(scene.volumes[0].mask, (Mask{0, {97}}));
}

TEST_F(CutKeys, LikeLeavesOutWhatBelongsToPlaces) {
    const Scene scene = load({volume}, {.like = full_scene()});
    EXPECT_EQ(scene.cuts, Cuts{.faces = true});
    EXPECT_EQ(scene.volumes.at(1).transform, Transform());
    EXPECT_TRUE(scene.volumes[1].mask);
    for (const char* key :
         {"'cuts.crop' is left out", "'cuts.lassos' is left out", "'volumes[1].transform' is left out"}) {
        EXPECT_THAT(warnings, testing::Contains(HasSubstr(key)));
    }
}

TEST_F(CutKeys, AMistakeIsNamed) {
    const auto refusal = [&](const std::string& of_volume, const std::string& cuts) -> std::string {
        try {
            load({scene_with(of_volume, cuts)});
        } catch (const FileError& error) {
            return error.what();
        }
        return {};
    };
    for (const auto& [keys, complaint] : std::vector<std::pair<std::string, std::string>>{
             {R"("mask": {"layer": 2})", "'volumes[1].mask.layer'"},
             {R"("mask": {"layer": 0, "labels": [1.5]})", "'volumes[1].mask.labels[0]' must be a whole number"},
             {R"("near_atoms": 0)", "'volumes[1].near_atoms'"},
             {R"("transform": {"scale": [1, 0, 1]})", "'volumes[1].transform.scale'"}}) {
        EXPECT_THAT(refusal(keys, ""), HasSubstr(complaint));
    }
    std::string long_outline = "[0, 0]";
    for (int i = 0; i < 4096; ++i) long_outline += ", [0, 0]";
    const std::string lasso = R"("lassos": [{"camera": {"position": [0, 1, 0]}, "outline": [)";
    for (const auto& [keys, complaint] : std::vector<std::pair<std::string, std::string>>{
             {R"("crop": {"low": [0, 0, 2], "high": [1, 1, 1]})", "'cuts.crop' must have 'low' below 'high'"},
             {R"("lassos": [{"camera": {}, "outline": []}])", "'cuts.lassos[0].camera.position' is missing"},
             {lasso + "[0, 0], [1, 1]]}]", "three points or more"},
             {lasso + long_outline + "]}]", "the limit is 4096"}}) {
        EXPECT_THAT(refusal(R"("step": 1)", keys), HasSubstr(complaint));
    }
}

}  // namespace
}  // namespace raylume
