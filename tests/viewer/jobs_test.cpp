#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "io/presets/presets.h"
#include "tests/support/picture.h"
#include "tests/support/png.h"
#include "tests/viewer/job.h"

namespace raylume::test {
namespace {

void run_in(const ScratchFolder& folder, std::vector<std::string> command) {
    command.insert(command.begin(), {"env", "-C", folder.path()});
    Process program(command);
    if (program.wait() != 0) throw std::runtime_error(program.output());
}

/// Three channels, each a ball of its own along x.
std::string three_balls() {
    constexpr int side = 24;
    std::string file = fmt::format(
        "NRRD0004\ntype: uint8\ndimension: 4\nsizes: {0} {0} {0} 3\nkinds: domain domain domain list\n"
        "spacings: 0.5 0.5 0.5 nan\nunits: \"um\" \"um\" \"um\" \"\"\nencoding: raw\n\n",
        side);
    for (int channel = 0; channel < 3; ++channel) {
        for (int voxel = 0; voxel < side * side * side; ++voxel) {
            const glm::ivec3 place(voxel % side, voxel / side % side, voxel / side / side);
            const double away =
                glm::distance(glm::dvec3(place), glm::dvec3(4.5 + 7 * channel, 11.5, 6.5 + 5 * channel));
            file += static_cast<char>(std::lround(120 * std::exp(-away * away / 8)));
        }
    }
    return file;
}

TEST_P(Job, CropAndMeasureACt) {
    run_in(folder, {program_path(), "convert", "builtin:phantom-64", "chest.nii.gz"});
    DrivenViewer& viewer = start();
    viewer.answer_file_dialog("ctrl+o", "chest.nii.gz");
    viewer.await_title("chest.nii.gz - raylume");
    step_done("opened");

    viewer.click("Preset");
    viewer.await_control("ct-bone");
    step_done("presets");
    viewer.click("ct-bone");
    viewer.await_gone("ct-bone");
    step_done("bone");

    viewer.click("Cut");
    viewer.click("Crop box");
    viewer.drag(1, 0, 130 * GetParam(), "Crop handle high z");
    step_done("cropped");
    viewer.press("b");

    // Both ends are on the ribs: between the clicks the picture moves down.
    viewer.press("d");
    viewer.click("Picture");
    viewer.drag(2, 0, 30 * GetParam());
    viewer.click("Picture");
    viewer.await_control("End of ruler 1");
    viewer.press("n");
    viewer.click("Export");
    viewer.click("Scale bar");
    step_done("measured");

    viewer.answer_file_dialog("ctrl+s", "figure.json");
    viewer.await_title("figure.json - raylume");
    const Scene saved = load(folder / "figure.json");
    std::vector<std::string> warnings;
    EXPECT_EQ(saved.volumes.at(0).transfer.points, find_preset("ct-bone", warnings).transfer.points);
    const Box crop = saved.cuts.crop.value();
    EXPECT_EQ(crop.low, bounds(saved).low);
    EXPECT_THAT(bounds(saved).high.z - crop.high.z, testing::AllOf(testing::Gt(50), testing::Lt(200)));
    const Ruler ruler = saved.annotations.rulers.at(0);
    EXPECT_GT(glm::distance(ruler.from, ruler.to), 20);
    EXPECT_LE(std::max(ruler.from.z, ruler.to.z), crop.high.z + 1);

    viewer.press("ctrl+w");
    viewer.await_title("raylume");
    viewer.answer_file_dialog("ctrl+o", "figure.json");
    viewer.await_title("figure.json - raylume");
    viewer.await_picture(saved);
    step_done("reopened");

    viewer.click("Size");
    viewer.click("4K");
    viewer.enter("Rays", "1", true);
    viewer.answer_file_dialog("ctrl+shift+e", "figure.png");
    viewer.await_log("Saved figure.png");
    step_done("exported");
    run_in(folder,
           {program_path(), "render", "figure.json", "--backend", "cpu", "--size", "3840x2160", "-o", "batch.png"});
    const Image exported = read_png(folder / "figure.png");
    EXPECT_EQ(std::pair(exported.width, exported.height), std::pair(3840, 2160));
    EXPECT_GT(std::ranges::count_if(exported.rgba, [](int level) { return level > 128 && level < 255; }), 300'000);
    EXPECT_LT(mean_difference(exported, read_png(folder / "batch.png")), 0.1);
}

TEST_P(Job, MakeATurntableOfChannels) {
    folder.write("cells.nrrd", three_balls());
    DrivenViewer& viewer = start();
    viewer.answer_file_dialog("ctrl+o", "cells.nrrd");
    viewer.await_title("cells.nrrd - raylume");
    step_done("opened");

    viewer.click("Channel 1 · cells.nrrd");
    viewer.click("Colour map");
    viewer.click("hot");
    viewer.await_gone("hot");
    step_done("recoloured");
    viewer.click("Show layer 0");
    viewer.click("Show layer 2");
    step_done("hidden");
    viewer.press("ctrl+z");
    viewer.click("Export");
    viewer.click("Colour bar");
    viewer.click("Scale bar");
    step_done("undone");

    viewer.enter("Export width", "320");
    viewer.enter("Export height", "240");
    viewer.enter("One turn", "1", true);
    viewer.enter("Frame rate", "4", true);
    viewer.click("PNGs");
    viewer.click("Export movie…");
    viewer.await_control("Name");
    step_done("asked");
    viewer.press("Return");
    viewer.await_log("Saved cells_0000.png and 3 more");
    step_done("exported");

    const Scene saved = viewer.saved_scene();
    const Scene opened = load(folder / "cells.nrrd");
    ASSERT_EQ(saved.volumes.size(), 3U);
    EXPECT_EQ((std::array{saved.volumes[0].visible, saved.volumes[1].visible, saved.volumes[2].visible}),
              (std::array{false, true, true}));
    EXPECT_NE(saved.volumes[1].transfer, opened.volumes[1].transfer);
    EXPECT_EQ(saved.volumes[2].transfer, opened.volumes[2].transfer);
    const glm::dvec3 behind = orbited(saved.camera, saved.camera.up, std::acos(-1)).position;
    run_in(folder,
           {program_path(), "render", "saved1.json", "--backend", "cpu", "--size", "320x240", "--spp", "8", "-o",
            "behind.png", "--set", fmt::format("camera.position=[{},{},{}]", behind.x, behind.y, behind.z)});
    EXPECT_TRUE(alike(read_png(folder / "cells_0002.png"), read_png(folder / "behind.png"), 4));
    EXPECT_FALSE(alike(read_png(folder / "cells_0002.png"), read_png(folder / "cells_0000.png"), 50));

    if (Process({"env", "ffmpeg", "-version"}).wait() != 0)
        GTEST_SKIP() << "the MP4 needs ffmpeg, which is not installed";
    viewer.click("MP4");
    viewer.answer_file_dialog("ctrl+t", "cells");
    viewer.await_log("Saved cells.mp4");
    run_in(folder, {"ffmpeg", "-nostdin", "-i", "cells.mp4", "%d.png"});
    EXPECT_GT(psnr(read_png(folder / "3.png"), read_png(folder / "behind.png")), 30);
    EXPECT_FALSE(std::filesystem::exists(folder / "5.png"));
}

}  // namespace
}  // namespace raylume::test
