#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "app/viewer/keeping/recovery.h"
#include "app/viewer/keeping/settings.h"
#include "scene/time_steps.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class KeepingWork : public testing::Test {
protected:
    /// Blocks of 64 voxels, each brighter than the one before.
    void write_volume(const fs::path& name, int frames = 1) {
        std::string file = fmt::format(
            "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 4 4 4 {}\nkinds: domain domain domain time\nencoding: raw\n\n",
            frames);
        for (int i = 0; i < 64 * frames; ++i) file += static_cast<char>(i % 64 + 60 * (i / 64));
        folder.write(name, file);
    }

    /// Small in the picture, so that it is quick to draw.
    fs::path write_scene(const std::string& name, const std::vector<std::string>& volumes) {
        std::vector<std::string> layers;
        layers.reserve(volumes.size());
        for (const std::string& volume : volumes) {
            layers.push_back(fmt::format(
                R"({{"path": "{}", "transfer": {{"points": [[0, 1, 0, 0, 0.3], [252, 0, 0, 1, 0.3]]}}}})", volume));
        }
        return folder.write(name, fmt::format(R"({{"version": 1, "volumes": [{}],
            "camera": {{"position": [12, -30, 10], "target": [1.5, 1.5, 1.5], "up": [0, 0, 1], "fov": 30}}}})",
                                              fmt::join(layers, ", ")));
    }

    DrivenViewer start(std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--backend", "cpu"});
        return {folder.path(), arguments, config.path()};
    }

    viewer::Settings settings() {
        std::vector<std::string> warnings;
        return viewer::read_settings(config / "raylume", warnings);
    }

    ScratchFolder folder;
    ScratchFolder config;
    fs::path block = [this] {
        write_volume("block.nrrd");
        return write_scene("block.json", {"block.nrrd"});
    }();
};

TEST_F(KeepingWork, LeavingAsksOnlyIfAnEditWouldBeLost) {
    write_scene("other.json", {"block.nrrd"});
    DrivenViewer viewer = start({"other.json"});
    viewer.await_title("other.json - raylume");
    viewer.drag(1, 60, 0);
    viewer.answer_file_dialog("ctrl+o", "block.json");
    viewer.await_title("block.json - raylume");

    viewer.enter("Density", "2", true);
    viewer.await_title("*block.json - raylume");
    viewer.window().ask_to_close();
    viewer.click("Cancel");
    viewer.await_gone("Discard");
    viewer.answer_file_dialog("ctrl+o", "other.json");
    viewer.click("Save");
    viewer.await_title("other.json - raylume");
    EXPECT_EQ(load(block).volumes.at(0).density, 2);

    viewer.enter("Density", "3", true);
    viewer.press("ctrl+q");
    viewer.click("Discard");
    EXPECT_EQ(viewer.await_exit(), 0);
    EXPECT_EQ(load(folder / "other.json").volumes.at(0).density, 1);
    EXPECT_FALSE(viewer::Recovery(config / "raylume/recovery").claim_abandoned());
}

TEST_F(KeepingWork, ASaveThatFailsKeepsTheViewerOpen) {
    DrivenViewer viewer = start({write_scene("disk/scene.json", {"../block.nrrd"})});
    viewer.enter("Density", "2", true);
    fs::rename(folder / "disk", folder / "unplugged");
    viewer.press("ctrl+q");
    viewer.click("Save");
    EXPECT_THAT(viewer.await_log("Cannot save the scene"), HasSubstr("scene.json"));
    viewer.click("OK");
    viewer.await_gone("OK");
    EXPECT_EQ(viewer.saved_scene().volumes.at(0).density, 2);
}

TEST_F(KeepingWork, EditsAreOfferedAgainAfterACrash) {
    {
        DrivenViewer viewer = start({"block.json"});
        viewer.enter("Density", "2.5", true);
        viewer.await_log("draft kept");
        viewer.await_sleep();
        EXPECT_FALSE(viewer::Recovery(config / "raylume/recovery").claim_abandoned()) << "it is still running";
        viewer.crash();
    }
    DrivenViewer viewer = start({"block.nrrd"});
    viewer.await_title("block.nrrd - raylume");
    viewer.click("Recover");
    viewer.await_title("*block.json - raylume");
    viewer.await_gone("Recover");
    viewer.press("ctrl+s");
    viewer.await_title("block.json - raylume");
    EXPECT_EQ(load(block).volumes.at(0).density, 2.5);
    EXPECT_EQ(viewer.quit(), 0);
    EXPECT_TRUE(fs::is_empty(config / "raylume/recovery"));
}

TEST_F(KeepingWork, RecentFilesAndTheWindowsSizeAreRemembered) {
    const std::string name = "100% \"%s%n\" ##'.json";
    const fs::path file = fs::canonical(write_scene(name, {"block.nrrd"}));
    {
        DrivenViewer viewer = start({name});
        viewer.await_picture(load(file));
        viewer.resize(640, 500);
        EXPECT_TRUE(eventually([&] { return viewer.await_control("Picture").width == 344; }));
        EXPECT_EQ(viewer.quit(), 0);
    }
    EXPECT_THAT(settings().recent_files, ElementsAre(file));
    EXPECT_EQ(settings().window_size, (std::array{640, 500}));

    // Wide enough for the list to open beside its menu, and not under the pointer.
    DrivenViewer viewer = start({"block.json", "--size", "900x400"});
    viewer.await_picture(load(block));
    viewer.click("File");
    viewer.click("File > Open recent");
    viewer.click(name);
    viewer.await_title(name + " - raylume");
    viewer.await_gone("Clear the list");
    viewer.press("ctrl+w");
    viewer.await_control("Open a file…");
    viewer.click("block.json");
    viewer.await_title("block.json - raylume");
}

TEST_F(KeepingWork, ASceneAsksOnceWhereItsDataHasGone) {
    write_volume("new/a.nrrd");
    write_volume("new/more/b.nrrd");
    const fs::path file = write_scene("moved.json", {"old/a.nrrd", "old/more/b.nrrd"});
    DrivenViewer viewer = start({"moved.json"});
    viewer.click("Find it…");
    viewer.await_control("Name");
    viewer.type("new/a.nrrd");
    viewer.press("Return");
    viewer.await_title("*moved.json - raylume");
    viewer.await_gone("Name");
    viewer.press("ctrl+s");
    viewer.await_title("moved.json - raylume");
    EXPECT_EQ(load(file).volumes.at(1).path, fs::canonical(folder / "new/more/b.nrrd"));
}

TEST_F(KeepingWork, ASeriesPlaysAndStepsWithoutAnEdit) {
    write_volume("series.nrrd", 4);
    Scene scene = load(write_scene("series.json", {"series.nrrd", "series.nrrd"}));
    DrivenViewer viewer = start({"series.json", "--size", "900x400"});
    viewer.click("Step on");
    viewer.press("period");
    set_time_step(scene, 2);
    viewer.await_picture(scene);
    viewer.drag(1, -300, 0, "Time slider");
    set_time_step(scene, 0);
    viewer.await_picture(scene);

    viewer.click("Loop");
    viewer.press("space");
    set_time_step(scene, 3);
    viewer.await_picture(scene);
    viewer.await_control("Play");
    viewer.await_title("series.json - raylume");
    viewer.await_sleep();
}

}  // namespace
}  // namespace raylume::test
