#include <fmt/format.h>
#include <gtest/gtest.h>

#include "io/presets/presets.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

class Editing : public testing::Test {
protected:
    /// 64 voxels from 0 to 252 in steps of 4, small in the picture so that they are quick to draw.
    Scene write_block(const std::string& name, std::string_view header, std::string_view layer) {
        std::string file =
            fmt::format("NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 4\nencoding: raw\n{}\n", header);
        for (int i = 0; i < 64; ++i) file += static_cast<char>(4 * i);
        folder.write(name + ".nrrd", file);
        return load(folder.write(name + ".json", fmt::format(R"({{"version": 1,
            "camera": {{"position": [12, -30, 10], "target": [1.5, 1.5, 1.5], "up": [0, 0, 1], "fov": 30}},
            "volumes": [{{"path": "{}.nrrd", {}}}]}})",
                                                             name, layer)));
    }

    static TransferFunction saved_transfer(DrivenViewer& viewer) { return viewer.saved_scene().volumes.at(0).transfer; }

    ScratchFolder folder;
    Scene block = write_block("block", "", R"("transfer": {"points": [[0, 1, 0.5, 0, 0.04], [252, 0, 0.5, 1, 0.04]]})");
};

TEST_F(Editing, ADragOrATypedNumberIsOneStepAndTheCameraIsNone) {
    DrivenViewer viewer(folder.path(), {"block.json"});
    viewer.enter("Density", "2.75", true);
    viewer.drag(1, 40, 0, "Brightness");
    viewer.drag(1, 60, 0);
    const Scene edited = viewer.saved_scene();
    ASSERT_GT(edited.volumes[0].brightness, 2);
    ASSERT_NE(edited.camera, block.camera);

    viewer.press("ctrl+z");
    const Scene undone = viewer.saved_scene();
    EXPECT_EQ(undone.volumes[0].brightness, 1);
    EXPECT_EQ(undone.volumes[0].density, 2.75);
    EXPECT_EQ(undone.camera, edited.camera);
    viewer.click("Edit");
    viewer.click("Edit > Undo");
    block.camera = edited.camera;
    viewer.await_picture(block);

    viewer.press("ctrl+shift+z");
    viewer.press("ctrl+y");
    viewer.await_picture(edited);

    viewer.answer_file_dialog("ctrl+o", "saved2.json");
    viewer.await_picture(undone);
    viewer.press("ctrl+z");
    const Layer reopened = viewer.saved_scene().volumes.at(0);
    EXPECT_EQ(reopened.brightness, 1);
    EXPECT_EQ(reopened.density, 2.75);
}

TEST_F(Editing, PointsAreAddedTypedDraggedAndDeleted) {
    DrivenViewer viewer(folder.path(), {"block.json"});
    viewer.click("Add point");
    viewer.enter("Point value", "100");
    viewer.enter("Point opacity", "0,5");
    const Scene typed = viewer.saved_scene();
    EXPECT_EQ(typed.volumes[0].transfer.points.at(1), (TransferPoint{100, glm::dvec3(0.5), 0.5}));
    viewer.await_picture(typed);

    viewer.enter("Lowest value", "90");
    viewer.enter("Highest value", "110");
    viewer.click("Point colour");
    viewer.click("Colour picker");
    viewer.click("Picture");
    viewer.await_gone("Colour picker");
    viewer.drag(1, viewer.await_control("Transfer function").width / 4, -100, "Selected point");
    const TransferPoint dragged = saved_transfer(viewer).points.at(1);
    EXPECT_NEAR(dragged.value, 105, 0.5);
    EXPECT_EQ(dragged.opacity, 1);
    EXPECT_NE(dragged.colour, glm::dvec3(0.5));

    viewer.click("Selected point", 3);
    EXPECT_EQ(saved_transfer(viewer), block.volumes[0].transfer);
}

TEST_F(Editing, DraggingThePlotSetsLevelAndWindow) {
    DrivenViewer viewer(folder.path(), {"block.json"});
    viewer.await_picture(block);
    viewer.drag(1, viewer.await_control("Transfer function").width / 4, -64, "Transfer function");
    const Scene scene = viewer.saved_scene();
    const TransferFunction& transfer = scene.volumes[0].transfer;
    EXPECT_NEAR(transfer.scale, 2, 1e-6);
    EXPECT_NEAR(126 / transfer.scale + transfer.offset, 126 + 252.0 / 4, 6);
    viewer.await_picture(scene);
}

TEST_F(Editing, TheControlsOfAConstantVolumeKeepItsLookFinite) {
    for (const char value : {'\0', '\7'}) {
        const ScratchFolder own;
        own.write("even.nrrd",
                  "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 4\nencoding: raw\n\n" + std::string(64, value));
        DrivenViewer viewer(own.path(), {"even.nrrd"});
        viewer.drag(1, 20, -20, "Transfer function");
        viewer.enter("Lowest value", "7");
        viewer.enter("Highest value", "7");
        viewer.drag(1, 10, -20, "Selected point");
        viewer.press("7");
        viewer.enter("Width", "0", true);
        viewer.drag(1, 30, 0, "Level");
        viewer.drag(1, 30, 0, "Width");

        // A scene with a number that is not finite would not load.
        const Scene scene = viewer.saved_scene();
        EXPECT_TRUE(scene.volumes.at(0).slice.window.has_value());
        viewer.await_picture(scene);
    }
}

TEST_F(Editing, LabelsAreFoundByNameHiddenAndRecoloured) {
    const Scene atlas =
        write_block("atlas", "Segment0_LabelValue:=200\nSegment0_Name:=Liver %s##\n",
                    R"("kind": "labels", "transfer": {"points": [[0, 1, 0, 0, 0], [252, 0, 0, 1, 1]]})");
    const TransferFunction& before = atlas.volumes[0].transfer;
    DrivenViewer viewer(folder.path(), {"atlas.json"});
    viewer.click("Show label 8");
    viewer.enter("Find label", "LIVER");
    viewer.await_control("Liver %s##");
    viewer.await_gone("Show label 8");
    viewer.click("Hide labels");
    const Scene hidden = viewer.saved_scene();
    for (int label = 0; label < 256; label += 4) {
        EXPECT_EQ(hidden.volumes[0].transfer.at(label).a, label == 8 || label == 200 ? 0 : before.at(label).a);
    }
    viewer.await_picture(hidden);

    viewer.click("Show label 200");
    viewer.click("Colour of label 200");
    viewer.click("Colour picker");
    viewer.click("Picture");
    const TransferFunction after = saved_transfer(viewer);
    EXPECT_EQ(after.at(200).a, before.at(200).a);
    EXPECT_NE(after.at(200), before.at(200));
    EXPECT_EQ(after.at(204), before.at(204));
}

TEST_F(Editing, AColourMapIsSavedAsAPresetAndDroppedBack) {
    DrivenViewer viewer(folder.path(), {"block.json"});
    viewer.await_picture(block);
    viewer.click("Colour map");
    viewer.click("viridis");
    Scene coloured = block;
    Progress progress;
    std::vector<std::string> warnings;
    coloured.volumes[0] = with_preset(block.volumes[0], find_preset("viridis", warnings), progress);
    viewer.await_picture(coloured);

    viewer.click("Save preset");
    viewer.await_control("Name");
    viewer.type("mine");
    viewer.press("Return");
    viewer.await_log("Saved mine.json");
    viewer.await_gone("Name");
    viewer.press("ctrl+z");
    viewer.await_picture(block);
    viewer.window().drop(folder / "mine.json");
    viewer.await_picture(coloured);
    EXPECT_EQ(saved_transfer(viewer), coloured.volumes[0].transfer);
}

TEST_F(Editing, AFileOfPresetsOffersAChoiceAndABadOneChangesNothing) {
    folder.write("maps.json", R"([{"Name": "Bad", "RGBPoints": [0, 1]},
                                  {"Name": "Green %s", "RGBPoints": [0, 0, 1, 0, 1, 0, 1, 0]}])");
    folder.write("bad.json", R"({"version": 1, "presets": 3})");
    folder.write("bad.VP", "no numbers");
    DrivenViewer viewer(folder.path(), {"block.json"});
    viewer.await_picture(block);
    for (const std::string name : {"bad.json", "bad.VP", "maps.json"}) {
        viewer.answer_file_dialog("ctrl+o", name);
        if (name == "maps.json") viewer.click("Apply");
        EXPECT_NE(viewer.await_log("Cannot ").find(name), std::string::npos);
        viewer.click("OK");
        viewer.await_gone("OK");
    }
    EXPECT_EQ(saved_transfer(viewer), block.volumes[0].transfer);

    viewer.click("Load preset");
    viewer.click("maps.json");
    viewer.click("Load");
    viewer.click("Green %s");
    viewer.click("Apply");
    for (TransferPoint& point : block.volumes[0].transfer.points) point.colour = {0, 1, 0};
    viewer.await_picture(block);
}

}  // namespace
}  // namespace raylume::test
