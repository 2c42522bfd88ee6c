#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "io/load_scene.h"
#include "scene/animation.h"
#include "tests/support/picture.h"
#include "tests/support/png.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Export : public testing::Test {
protected:
    /// Tall enough for the whole panel.
    DrivenViewer& start() {
        viewer_.emplace(folder.path(), std::vector<std::string>{"ball.json", "--size", "600x760"});
        viewer_->await_log("at rest");
        viewer_->press("9");
        return *viewer_;
    }

    ScratchFolder folder;
    Scene ball = load(folder.write("ball.json", R"({"version": 1,
        "camera": {"position": [0, -50, 0], "target": [0, 0, 0], "height": 30},
        "spheres": [{"list": [[4, 0, 0, 3, 1, 0.5, 0]]}]})"));

private:
    std::optional<DrivenViewer> viewer_;
};

TEST_F(Export, TheWindowTheSavedPictureAndRenderShowTheSameAnnotations) {
    DrivenViewer& viewer = start();
    viewer.click("Scale bar");
    viewer.click("Add a caption");
    viewer.enter("Caption 1", "100% ##ball");
    viewer.drag(1, 0, 190, "Caption 1 in the picture");
    const Scene saved = viewer.saved_scene();
    EXPECT_TRUE(saved.annotations.scale_bar);
    EXPECT_EQ(saved.annotations.captions.at(0).text, "100% ##ball");
    const Rectangle area = viewer.await_control("Picture");
    EXPECT_NEAR(saved.annotations.captions.at(0).place.y, 0.06 + 190.0 / area.height, 0.005);
    EXPECT_EQ(saved.camera, ball.camera);
    viewer.await_picture(saved);

    viewer.answer_file_dialog("ctrl+e", "shown.png");
    viewer.await_log("Saved shown.png");
    const std::string size = std::to_string(area.width) + "x" + std::to_string(area.height);
    Process render({program_path(), "render", folder / "saved1.json", "--backend", "cpu", "--spp", "8", "--size", size,
                    "-o", folder / "rendered.png"});
    ASSERT_EQ(render.wait(), 0) << render.output();
    EXPECT_TRUE(alike(read_png(folder / "shown.png"), read_png(folder / "rendered.png"), 2, 20));

    viewer.press("ctrl+z");
    EXPECT_EQ(viewer.saved_scene().annotations.captions.at(0).place, Caption().place);
}

TEST_F(Export, APictureTakesItsSizeAndTransparencyFromThePanel) {
    DrivenViewer& viewer = start();
    viewer.click("Scale bar");
    viewer.click("With annotations");
    viewer.click("Transparent background");
    viewer.enter("Export width", "91");
    viewer.enter("Export height", "60");
    viewer.answer_file_dialog("ctrl+shift+e", "clear");
    viewer.await_log("Saved clear.png");
    const Image image = read_png(folder / "clear.png");
    EXPECT_EQ(std::pair(image.width, image.height), std::pair(91, 60));
    double covered = 0;
    for (std::size_t at = 3; at < image.rgba.size(); at += 4) covered += image.rgba[at] / 255.0;
    EXPECT_NEAR(covered, 3.1416 * 6 * 6, 2);
}

TEST_F(Export, KeyframesAreAddedPlayedUpdatedMovedAndDeleted) {
    DrivenViewer& viewer = start();
    viewer.press("a");
    viewer.click("Add keyframe");
    viewer.drag(1, 100, 0);
    viewer.click("Add keyframe");
    const Scene two = viewer.saved_scene();
    ASSERT_EQ(two.animation.keyframes.size(), 2U);
    EXPECT_EQ(two.animation.keyframes[0].scene->camera, ball.camera);
    EXPECT_EQ(two.animation.keyframes[1].scene->camera, two.camera);
    EXPECT_EQ(two.animation.keyframes[1].seconds, 2);

    viewer.click("Keyframe 1");
    viewer.await_picture(ball);
    viewer.click("Scale bar");
    viewer.click("Update keyframe");
    viewer.click("Play keyframes");
    viewer.await_picture(two);
    viewer.await_sleep();

    const int one_second = (viewer.await_control("Keyframe 2").x - viewer.await_control("Keyframe 1").x) / 2;
    viewer.drag(1, 4 * one_second, 0, "Keyframe 2");
    viewer.click("Delete keyframe");
    viewer.await_gone("Keyframe 2");
    viewer.press("ctrl+z");
    const Scene moved = viewer.saved_scene();
    EXPECT_NEAR(moved.animation.keyframes.at(1).seconds, 6, 0.21);
    EXPECT_TRUE(moved.animation.keyframes[0].scene->annotations.scale_bar);

    viewer.drag(1, -2 * one_second, 0, "Track");
    const Scene scrubbed = viewer.saved_scene();
    EXPECT_LT(glm::distance(scrubbed.camera.position, scene_at(moved, 3).camera.position), 0.5);
    EXPECT_GT(glm::distance(scrubbed.camera.position, moved.camera.position), 2);
}

TEST_F(Export, ACancelledMovieLeavesNothing) {
    DrivenViewer& viewer = start();
    viewer.click("PNGs");
    viewer.enter("One turn", "60", true);
    viewer.answer_file_dialog("ctrl+t", "turn");
    viewer.await_control("Progress");
    viewer.press("Escape");
    viewer.await_gone("Progress");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);

    folder.write("turn_0000.png", "old");
    viewer.answer_file_dialog("ctrl+t", "turn");
    EXPECT_THAT(viewer.await_log("Cannot save the movie"), HasSubstr("turn_0000.png exists"));
    viewer.click("OK");
    viewer.await_gone("OK");
    viewer.answer_file_dialog("ctrl+t", "other");
    viewer.await_control("Progress");
    EXPECT_EQ(viewer.quit(), 0);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

}  // namespace
}  // namespace raylume::test
