#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "scene/slice_view.h"
#include "tests/support/picture.h"
#include "tests/viewer/job.h"

namespace raylume::test {
namespace {

constexpr int side = 16;
constexpr double spacing = 2;
constexpr double brightest = 250;

/// Each axial slice of the scan has a grey of its own.
int scan_value(int z) { return 40 + 12 * z; }

std::size_t occurrences(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

void write_volume(ScratchFolder& folder, const std::string& name, std::string_view keys, int (*value)(int, int, int)) {
    std::string file = fmt::format(
        "NRRD0004\ntype: uint8\ndimension: 3\nsizes: {0} {0} {0}\nspace: LPS\nspace origin: (0,0,0)\n"
        "space directions: ({1},0,0) (0,{1},0) (0,0,{1})\nencoding: raw\n{2}\n",
        side, spacing, keys);
    for (int i = 0; i < side * side * side; ++i)
        file += static_cast<char>(value(i % side, i / side % side, i / side / side));
    folder.write(name, file);
}

void write_scan(ScratchFolder& folder) {
    write_volume(folder, "scan.nrrd", "", [](int x, int y, int z) { return scan_value(z) + (x + y) % 2; });
    // Side by side in the slices from 6 to 9.
    write_volume(folder, "labels.nrrd",
                 "Segment0_LabelValue:=1\nSegment0_Name:=Tumour 50% ##\nSegment0_Color:=1 0 0\nSegment0_Layer:=0\n"
                 "Segment1_LabelValue:=2\nSegment1_Name:=Oedema\nSegment1_Color:=0 0 1\nSegment1_Layer:=0\n",
                 [](int x, int y, int z) { return z < 6 || z > 9 || y < 1 || y > 6 ? 0
                                                  : x < side / 2                   ? 1
                                                                                   : 2; });
    folder.write("scan.json", fmt::format(R"({{"version": 1,
            "camera": {{"position": [15, -300, 15], "target": [15, 15, 15], "height": 100}},
            "volumes": [{{"path": "scan.nrrd", "kind": "scalar", "slice": {{"window": [0, {}]}},
                         "transfer": {{"points": [[0, 1, 1, 1, 0.99]]}}}}]}})",
                                          brightest));
}

/// Waits until the axial slice in the picture has these colours in the middle of each label.
void expect_colours(DrivenViewer& viewer, const glm::dvec3& left, const glm::dvec3& right) {
    std::array<glm::dvec3, 2> found{};
    const bool shown = eventually([&] {
        const Picture picture = viewer.picture();
        const int quarter = std::min(picture.width, picture.height) / 4;
        for (const int i : {0, 1})
            found[i] = picture.at(picture.width / 2 + (2 * i - 1) * quarter, picture.height / 2 - quarter);
        return levels_apart(found[0], left) < 3 && levels_apart(found[1], right) < 3;
    });
    EXPECT_TRUE(shown) << same_colour(found[0], left, 3).message() << same_colour(found[1], right, 3).message();
}

TEST_P(Job, OverlayLabelsHideOneAndMoveThroughSlices) {
    const auto grey = [](int z) { return glm::dvec3(scan_value(z) / brightest); };
    const auto tinted = [&](int z, const glm::dvec3& tint) { return glm::mix(grey(z), tint, 0.35); };
    constexpr glm::dvec3 red(1, 0, 0);
    constexpr glm::dvec3 blue(0, 0, 1);
    write_scan(folder);
    DrivenViewer& viewer = start({"scan.json"});
    viewer.await_log("first picture");
    viewer.click("Show Axial");
    expect_colours(viewer, grey(8), grey(8));
    step_done("scan");

    viewer.answer_file_dialog("ctrl+shift+o", "labels.nrrd");
    expect_colours(viewer, tinted(8, red), tinted(8, blue));
    viewer.drag(1, -120 * GetParam(), -120 * GetParam());
    viewer.await_log("Tumour 50% ## (1)");
    step_done("overlaid");

    viewer.click("labels.nrrd");
    viewer.click("Show label 1");
    expect_colours(viewer, grey(8), tinted(8, blue));
    step_done("hidden");

    viewer.click("Picture", 4);
    expect_colours(viewer, grey(9), tinted(9, blue));
    viewer.press("Up");
    expect_colours(viewer, grey(10), grey(10));
    viewer.press("shift+Next");
    expect_colours(viewer, grey(0), grey(0));
    viewer.press("7");
    viewer.enter("Axial", "6", true);
    expect_colours(viewer, grey(6), tinted(6, blue));
    step_done("moved");

    const Scene saved = viewer.saved_scene();
    EXPECT_EQ(saved.slices.shown, SlicePlane::axial);
    EXPECT_EQ(crosshair_of(saved).z, 6 * spacing);
    EXPECT_EQ(saved.volumes.at(1).transfer.at(1).a, 0);

    // Moving through slices is no edit, so this shows the label again and stays in the slice.
    viewer.press("ctrl+z");
    expect_colours(viewer, tinted(6, red), tinted(6, blue));
}

class Slicing : public testing::Test {
protected:
    Slicing() { write_scan(folder); }

    ScratchFolder folder;
};

TEST_F(Slicing, FourViewsShareTheCrosshairAndOnlyThoseThatChangeAreDrawn) {
    DrivenViewer viewer(folder.path(), {"scan.json"});
    viewer.await_log("first picture");
    viewer.press("q");
    const Rectangle axial = viewer.await_control("Axial view");
    viewer.await_sleep();
    const std::string before = viewer.log();
    viewer.click("Axial view", 5);
    viewer.await_log("voxel 7, ");
    viewer.await_sleep();
    const std::string since = viewer.log().substr(before.size());
    EXPECT_GE(occurrences(since, "axial view:"), 1);
    EXPECT_EQ(
        occurrences(since, "coronal view:") + occurrences(since, "sagittal view:") + occurrences(since, " rays, "), 0)
        << since;

    // The volume fills all but 6% of the view's width.
    const double voxel = axial.width / 1.06 / side;
    viewer.drag(1, static_cast<int>(3.5 * voxel), static_cast<int>(-2.5 * voxel), "Axial view");
    EXPECT_EQ(crosshair_of(viewer.saved_scene()), glm::dvec3(11, 5, 7) * spacing);

    viewer.drag(3, 50, 40, "Coronal view");
    viewer.drag(2, 30, 0, "Sagittal view");
    const Scene dragged = viewer.saved_scene();
    const auto [low, high] = dragged.volumes[0].slice.window.value();
    EXPECT_GT(high - low, brightest);
    EXPECT_GT(high + low, brightest);
    EXPECT_NEAR(dragged.slices.framing[2].pan.x, -30 / voxel * spacing, 0.01);

    viewer.press("F6");
    viewer.drag(1, 0, 25, "Sagittal grip");
    const glm::dvec3 normal = slice_normal(viewer.saved_scene(), SlicePlane::oblique);
    EXPECT_NEAR(normal.x, 0, 1e-9);
    EXPECT_GT(glm::distance(normal, slice_normal(dragged, SlicePlane::oblique)), 0.1);

    viewer.press("f");
    EXPECT_EQ(viewer.saved_scene().slices.framing, Slices().framing);
    viewer.answer_file_dialog("ctrl+o", "labels.nrrd");
    viewer.await_title("labels.nrrd - raylume");
    EXPECT_EQ(viewer.saved_scene().slices, (Slices{.shown = SlicePlane::oblique, .beside = true}));
}

TEST_F(Slicing, ControlClickInThe3DViewMovesTheCrosshairOntoWhatIsSeen) {
    DrivenViewer viewer(folder.path(), {"scan.json"});
    viewer.await_log("first picture");
    viewer.click("Picture");
    viewer.use_mouse({"sleep", "0.4", "keydown", "ctrl", "click", "1", "keyup", "ctrl"});
    viewer.await_sleep();
    const glm::dvec3 crosshair = viewer.saved_scene().slices.crosshair.value();
    EXPECT_EQ(crosshair.y, 0);
    EXPECT_NEAR(crosshair.x, 15, spacing);
    EXPECT_NEAR(crosshair.z, 15, spacing);
}

TEST_F(Slicing, RulersAreDrawnDraggedAndDeleted) {
    DrivenViewer viewer(folder.path(), {"scan.json"});
    viewer.await_log("first picture");
    viewer.press("7");
    viewer.press("F3");
    viewer.press("d");
    viewer.await_control("Window");  // The rows below it stay put from here on.
    const Rectangle picture = viewer.await_control("Picture");
    const double pixel = 1.06 * side * spacing / picture.width;
    viewer.drag(1, 60, 80);
    viewer.await_control("Ruler 1");
    viewer.drag(1, -60, 0, "End of ruler 1");
    const Ruler flat = viewer.saved_scene().annotations.rulers.at(0);
    EXPECT_LT(glm::distance(flat.from, {15, 15, 16}), pixel);
    EXPECT_LT(glm::distance(flat.to - flat.from, {0, 80 * pixel, 0}), 1.5 * pixel);
    viewer.click("Delete ruler 1");
    viewer.await_gone("Ruler 1");

    // In the 3D view the points lie on the block's front, and a drag between the clicks still moves the camera.
    viewer.press("F2");
    viewer.click("Picture");
    viewer.drag(2, 40, 0);
    viewer.click("Picture");
    viewer.await_control("Ruler 1");
    const Ruler solid = viewer.saved_scene().annotations.rulers.at(0);
    EXPECT_NEAR(solid.from.y, -1, 0.5);
    EXPECT_LT(glm::distance(solid.to - solid.from, {-40 * 100.0 / picture.height, 0, 0}), 0.2);
}

}  // namespace
}  // namespace raylume::test
