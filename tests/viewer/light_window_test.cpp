#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <random>
#include <string>

#include "app/viewer/light_edits.h"
#include "scene/studios.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

TEST(LightDial, HoldsEveryDirection) {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> part(-0.7, 0.7);
    const Camera camera{.position = {3, -5, 2}};
    for (int i = 0; i < 100; ++i) {
        const glm::dvec2 place(part(random), part(random));
        const Light light =
            viewer::pointed_in_view({.follows_camera = i % 2 == 0}, viewer::direction_on_dial(place), camera);
        EXPECT_LT(glm::distance(viewer::place_on_dial(viewer::direction_in_view(light, camera)), place), 1e-9);
    }
    EXPECT_LT(glm::distance(viewer::direction_on_dial({0.5, 0}), glm::dvec3(1, 0, 0)), 1e-9);
}

class Lighting : public testing::Test {
protected:
    /// A block from -2 to 2, small in the picture so that it is quick to draw.
    void SetUp() override {
        folder.write("block.nrrd",
                     "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 4\nencoding: raw\n\n" + std::string(64, 'a'));
        folder.write("block.json", R"({"version": 1, "path": {"samples": 3, "bounces": 1},
            "camera": {"position": [1.5, -60, 1.5], "target": [1.5, 1.5, 1.5]},
            "volumes": [{"path": "block.nrrd", "transfer": {"points": [[0, 1, 0.5, 0, 0.9]]}}]})");
    }

    ScratchFolder folder;
};

TEST_F(Lighting, OneKeyTurnsThePictureCinematicAndBack) {
    DrivenViewer viewer(folder.path(), {"block.json"});
    const Scene plain = viewer.saved_scene();
    viewer.press("i");
    const Scene cinematic = viewer.saved_scene();
    EXPECT_EQ(cinematic.mode, Mode::path);
    EXPECT_TRUE(cinematic.volumes[0].cubic);
    EXPECT_TRUE(studio_of(cinematic.path));
    viewer.await_sleep();

    // Exposure develops the same samples again.
    viewer.press("8");
    const Image before = viewer.picture();
    const std::size_t logged = viewer.log().size();
    viewer.enter("Exposure", "2", true);
    viewer.await_sleep();
    EXPECT_GT(mean_difference(viewer.picture(), before), 1);
    EXPECT_NE(viewer.log().find(", 3 rays", logged), std::string::npos);
    EXPECT_EQ(viewer.log().find(", 1 rays", logged), std::string::npos);

    viewer.press("i");
    viewer.await_picture(plain);
    EXPECT_FALSE(viewer.saved_scene().volumes[0].cubic);
}

TEST_F(Lighting, ShadowsPinTheirLightAndADragMovesIt) {
    DrivenViewer viewer(folder.path(), {"block.json"});
    viewer.press("8");
    viewer.click("Cast shadows");
    const Scene pinned = viewer.saved_scene();
    ASSERT_TRUE(pinned.shadows.direction);
    EXPECT_LT(pinned.shadows.direction->x, 0);

    viewer.click("Move the light");
    viewer.drag(1, 60, 0);
    const Scene moved = viewer.saved_scene();
    EXPECT_GT(moved.shadows.direction->x, 0);
    EXPECT_EQ(moved.camera, pinned.camera);
    viewer.click("Move the light");
    viewer.await_picture(moved);
    viewer.press("ctrl+z");
    EXPECT_EQ(viewer.saved_scene().shadows, pinned.shadows);
}

TEST_F(Lighting, LightsAreEditedAndAClickFocuses) {
    DrivenViewer viewer(folder.path(), {"block.json", "--mode", "path"});
    viewer.press("8");
    viewer.click("Click to focus");
    viewer.click("Picture");
    const std::size_t lights = viewer.saved_scene().path.lights.size();
    viewer.click("Add a light");
    viewer.await_control("Light " + std::to_string(lights + 1));
    viewer.enter("Strength", "2.5", true);
    const PathSettings path = viewer.saved_scene().path;
    EXPECT_NEAR(path.focus.value_or(0), 59.8, 0.5);
    EXPECT_GT(path.aperture, 0);
    ASSERT_EQ(path.lights.size(), lights + 1);
    EXPECT_EQ(path.lights.back().strength, 2.5);
    viewer.click("Delete light 1");
    EXPECT_EQ(viewer.saved_scene().path.lights.size(), lights);
}

TEST_F(Lighting, ABrokenEnvironmentLeavesTheLightingAsItWas) {
    folder.write("broken.hdr", "#?RADIANCE\nnot a picture");
    DrivenViewer viewer(folder.path(), {"block.json", "--mode", "path"});
    const PathSettings before = viewer.saved_scene().path;
    viewer.press("8");
    viewer.click("Lights section");
    viewer.await_gone("Add a light");
    viewer.click("Environment section");
    viewer.click("Environment image");
    viewer.await_control("Name");
    viewer.type("broken.hdr");
    viewer.press("Return");
    EXPECT_NE(viewer.await_log("Cannot open the environment").find("broken.hdr"), std::string::npos);
    viewer.press("Return");
    EXPECT_EQ(viewer.saved_scene().path, before);
}

}  // namespace
}  // namespace raylume::test
