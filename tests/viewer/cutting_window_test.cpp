#include <gtest/gtest.h>

#include <cmath>

#include "io/load_scene.h"
#include "scene/picking.h"
#include "scene/slice_view.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

using glm::dvec2;
using glm::dvec3;

/// A block from -0.5 to 7.5, small in the picture, and a hidden label map of its two halves.
class Cutting : public testing::Test {
protected:
    std::vector<std::string> arguments() {
        const std::string header = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 8 8\nencoding: raw\n\n";
        folder.write("block.nrrd", header + std::string(512, 'd'));
        folder.write("halves.nrrd", header + std::string(256, '\1') + std::string(256, '\2'));
        folder.write("block.json", R"({"version": 1,
            "camera": {"position": [18, -36, 16], "target": [3.5, 3.5, 3.5], "up": [0, 0, 1], "fov": 30},
            "volumes": [{"path": "block.nrrd", "transfer": {"points": [[0, 1, 0.5, 0, 0.9]]}},
                        {"path": "halves.nrrd", "kind": "labels", "visible": false}]})");
        return {"block.json", "--size", "680x720", "--backend", "cpu"};
    }

    /// Both are in the window's pixels.
    dvec2 pixel_of(const Camera& camera, const dvec3& point) {
        const Rectangle area = viewer.await_control("Picture");
        return dvec2(area.x, area.y) + dvec2(area.width, area.height) / 2.0 +
               place_of(camera, point).value() * dvec2(area.height, -area.height);
    }
    dvec2 pixel_of(const std::string& spot) {
        const Rectangle place = viewer.await_control(spot);
        return {place.x, place.y};
    }

    /// The button stays down. Moves that come within one frame count as one, so each waits for a frame.
    void press_along(const std::vector<dvec2>& path) {
        viewer.point_at(path.front());
        viewer.use_mouse({"mousedown", "1"});
        for (const dvec2& pixel : std::span(path).subspan(1)) {
            viewer.point_at(pixel);
            viewer.press("F11");
        }
    }
    void drag_along(const std::vector<dvec2>& path) {
        press_along(path);
        viewer.use_mouse({"mouseup", "1"});
    }

    /// For an edit that another thread works out.
    template <typename Condition>
    Scene await_scene(const Condition& condition) {
        Scene scene;
        EXPECT_TRUE(eventually([&] { return condition(scene = viewer.saved_scene()); }));
        return scene;
    }

    ScratchFolder folder;
    DrivenViewer viewer{folder.path(), arguments()};
    Scene start = load(folder.path() / "block.json");
};

TEST_F(Cutting, ACropHandleMovesItsFaceInOneStepAndFitFramesWhatIsLeft) {
    viewer.click("Cut");
    viewer.click("Crop box");
    drag_along(
        {pixel_of("Crop handle high z"), pixel_of(start.camera, {3.5, 3.5, 6}), pixel_of(start.camera, {3.5, 3.5, 2})});
    const Scene cropped = viewer.saved_scene();
    EXPECT_LT(glm::distance(cropped.cuts.crop.value().high, {7.5, 7.5, 2}), 0.06);
    EXPECT_EQ(cropped.cuts.crop->low, dvec3(-0.5));
    EXPECT_EQ(cropped.camera, start.camera);

    viewer.press("b");
    viewer.await_gone("Crop handle high z");
    viewer.await_picture(cropped);
    viewer.press("f");
    const Scene fitted = await_scene([&](const Scene& scene) { return scene.camera != start.camera; });
    EXPECT_LT(glm::distance(fitted.camera.target, cropped.cuts.crop->centre()), 1e-9);
    viewer.press("ctrl+z");
    EXPECT_EQ(viewer.saved_scene().cuts.crop, bounds(start));
}

TEST_F(Cutting, ACropHandleInASliceLeavesTheCrosshair) {
    start.slices.shown = SlicePlane::coronal;
    start.cuts.crop = Box{dvec3(1), dvec3(6)};
    save_scene(start, folder.path() / "slice.json");
    viewer.answer_file_dialog("ctrl+o", "slice.json");
    viewer.await_title("slice.json - raylume");
    viewer.press("b");
    const Rectangle area = viewer.await_control("Picture");
    const Camera camera = shown_camera(start, static_cast<double>(area.width) / area.height);
    drag_along({pixel_of("Crop handle low x in coronal"), pixel_of(camera, {2.5, 0, 5})});
    const Scene cropped = viewer.saved_scene();
    EXPECT_LT(glm::distance(cropped.cuts.crop.value().low, {2.5, 1, 1}), 0.06);
    EXPECT_EQ(cropped.slices, start.slices);
}

TEST_F(Cutting, APlaneIsMovedAndTurnedByItsHandles) {
    viewer.click("Cut");
    viewer.click("Across Z");
    drag_along({pixel_of("Move plane 1"), pixel_of(start.camera, {3.5, 3.5, 5.5})});
    const ClipPlane moved = viewer.saved_scene().clip.at(0);
    EXPECT_LT(glm::distance(moved.point, {3.5, 3.5, 5.5}), 0.06);
    EXPECT_EQ(moved.normal, dvec3(0, 0, 1));

    const dvec2 ring = pixel_of("Turn plane 1");
    drag_along({ring, {ring.x - 150, pixel_of("Move plane 1").y}});
    const ClipPlane turned = viewer.saved_scene().clip.at(0);
    EXPECT_EQ(turned.point, moved.point);
    EXPECT_LT(glm::distance(turned.normal, -dvec3(start.camera.inverse_view()[0])), 0.02);
}

TEST_F(Cutting, ALassoErasesWhatItSurroundsAndEscapeDropsIt) {
    const dvec2 middle = pixel_of(start.camera, start.camera.target);
    const std::vector<dvec2> outline{middle + dvec2(-50, -40), middle + dvec2(50, -40), middle + dvec2(0, 60)};
    viewer.click("Lasso tool");
    press_along(outline);
    viewer.press("Escape");
    viewer.use_mouse({"mouseup", "1"});
    drag_along({middle, middle});
    const Scene untouched = viewer.saved_scene();
    EXPECT_TRUE(untouched.cuts.lassos.empty() && untouched.camera == start.camera);

    drag_along(outline);
    const Scene holed = viewer.saved_scene();
    const WorldRay through_the_middle = ray_through(start.camera, {0, 0});
    const WorldRay beside_it = ray_through(start.camera, {0.11, 0});
    ASSERT_EQ(holed.cuts.lassos.size(), 1);
    EXPECT_TRUE(!pick(holed, through_the_middle) && pick(holed, beside_it));
    viewer.await_picture(holed);

    viewer.press("Escape");
    viewer.await_gone("Tool hint");
    viewer.click("Cut");
    viewer.click("Invert lasso 1");
    const Scene core = viewer.saved_scene();
    EXPECT_TRUE(pick(core, through_the_middle) && !pick(core, beside_it));
    viewer.click("Remove lasso 1");
    viewer.await_picture(start);
}

TEST_F(Cutting, ALabelMapMasksALayer) {
    viewer.click("Cut");
    viewer.click("Label map");
    viewer.click("2. halves.nrrd");
    viewer.click("Label 2");
    viewer.click("Erase the labels");
    const Scene masked = viewer.saved_scene();
    EXPECT_EQ(masked.volumes.at(0).mask, (Mask{1, {2}, true}));
    viewer.await_picture(masked);
}

TEST_F(Cutting, TheCubeTheKeysAndADoubleClickAimTheCamera) {
    const auto direction = [&] { return dvec3(viewer.saved_scene().camera.inverse_view()[2]); };
    viewer.click("Cube −Y");
    EXPECT_EQ(direction(), dvec3(0, -1, 0));
    drag_along({pixel_of("Cube −Y") + dvec2(18, 0)});
    EXPECT_LT(glm::distance(direction(), glm::normalize(dvec3(1, -1, 0))), 1e-12) << "the cube's edge";
    viewer.press("shift+x");
    const Camera from_the_side = viewer.saved_scene().camera;
    EXPECT_EQ(direction(), dvec3(-1, 0, 0));

    const dvec3 on_the_block(-0.2, 1.5, 6);
    viewer.point_at(pixel_of(from_the_side, on_the_block));
    Scene focused;
    // On a busy machine two clicks can be too far apart to count as one.
    EXPECT_TRUE(eventually([&] {
        viewer.use_mouse({"click", "--repeat", "2", "--delay", "1", "1"});
        viewer.saved_scene();  // Gives the pick time to finish.
        focused = viewer.saved_scene();
        return focused.camera != from_the_side;
    }));
    EXPECT_LT(glm::distance(focused.camera.target, on_the_block), 0.15);

    viewer.press("t");
    viewer.drag(1, 70, 50);
    const Camera turned = viewer.saved_scene().camera;
    EXPECT_TRUE(turned.position.z > focused.camera.position.z + 1 && turned.up == dvec3(0, 0, 1));
}

}  // namespace
}  // namespace raylume::test
