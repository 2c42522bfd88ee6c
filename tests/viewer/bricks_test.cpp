#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "api/backends.h"
#include "app/viewer/detail_notice.h"
#include "app/viewer/drawing/pass_planner.h"
#include "app/viewer/tools/gap_tool.h"
#include "scene/time_steps.h"
#include "tests/support/png.h"
#include "tests/viewer/driven_viewer.h"
#include "tests/viewer/sample_files.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using viewer::BrickState;
using viewer::Pass;

constexpr viewer::PictureGoal goal{.width = 800, .height = 600};

/// Plans the pass after `before`, and has it end with this report.
Pass after(const Pass& before, const BrickReport& report) {
    viewer::PassPlanner planner;
    planner.record({goal.width, goal.height}, 10);
    Pass pass = planner.next_pass(goal, before).value();
    pass.note(report);
    return pass;
}

Pass first_pass(const BrickReport& report, int width = goal.width, int height = goal.height) {
    Pass pass{width, height};
    pass.note(report);
    return pass;
}

TEST(BrickPasses, RaysAreAddedOnlyOnceAllDetailIsThere) {
    Pass pass = first_pass({.layers = 1}, 400, 300);
    EXPECT_EQ(pass.patience_ms, 0);
    for (const BrickReport& report :
         {BrickReport{.layers = 1, .coming = 9}, BrickReport{.layers = 1, .overflows = true, .pyramid_share = 0.5},
          BrickReport{.layers = 1, .coming = 1}, BrickReport{.layers = 1}}) {
        pass = after(pass, report);
        EXPECT_EQ(pass.rays(), 1);
        EXPECT_EQ(pass.patience_ms, 50);
    }
    while (!pass.completes(goal)) {
        const int rays = pass.rays();
        pass = after(pass, {.layers = 1});
        EXPECT_EQ(pass.first_sample, rays);
        EXPECT_FALSE(pass.patience_ms);
    }
    EXPECT_FALSE(first_pass({.layers = 1, .coming = 1}).completes({goal.width, goal.height, 33, 1}));
}

TEST(BrickPasses, AViewThatOverflowsWaitsForOneRayAndThenOnceForAll) {
    const BrickReport in_parts{.layers = 1, .overflows = true, .parts = 4};
    const Pass sharp = after(first_pass({.layers = 1, .coming = 5, .overflows = true}), in_parts);
    EXPECT_FALSE(sharp.patience_ms);
    EXPECT_EQ(sharp.rays(), 1);
    const Pass smooth = after(sharp, in_parts);
    EXPECT_EQ(smooth.first_sample, 0);
    EXPECT_TRUE(smooth.completes(goal));
}

TEST(BrickPasses, AViewThatCannotBeHadWholeComesToRestAndSaysSo) {
    Pass pass{.width = goal.width, .height = goal.height, .bricks = BrickState::capped};
    for (int passes = 0; passes < goal.rays_at_rest && !pass.completes(goal); ++passes) {
        pass = after(pass, {.layers = 1, .coming = 2, .overflows = true});
        EXPECT_EQ(pass.patience_ms, 0);
    }
    EXPECT_TRUE(pass.completes(goal));
    const viewer::Frame frame{std::make_shared<viewer::FrameRequest>(), pass};
    EXPECT_TRUE(viewer::detail_notice(std::array{&frame}).value().lasts);
}

TEST(DetailNotice, SpeaksForTheViewThatLacksMost) {
    const auto words_for = [](const BrickReport& report, bool continuous = false) -> std::string {
        const auto request =
            std::make_shared<viewer::FrameRequest>(viewer::FrameRequest{.goal = {.continuous = continuous}});
        const viewer::Frame whole{request, first_pass({.layers = 1})};
        const viewer::Frame lacking{.request = request, .pass = first_pass(report), .report = {.bricks = report}};
        const auto notice = viewer::detail_notice(std::array{&whole, &lacking});
        return notice ? notice->words : "";
    };
    EXPECT_EQ(words_for({}), "");
    EXPECT_EQ(words_for({.layers = 1, .level = 2}), "");
    EXPECT_THAT(words_for({.layers = 1, .coming = 3}), HasSubstr("Loading detail"));
    EXPECT_THAT(words_for({.layers = 1, .coming = 3, .pyramid_share = 0.996}), HasSubstr("99%"));
    EXPECT_THAT(words_for({.layers = 1, .overflows = true}), HasSubstr("in parts"));
    EXPECT_THAT(words_for({.layers = 1, .overflows = true}, true), HasSubstr("budget"));
    EXPECT_THAT(words_for({.layers = 1, .gaps = {{"0/0/0: is cut short"}}}), HasSubstr("cannot be read"));
}

TEST(GapBoxes, TheBricksOfOneChunkBecomeOneBox) {
    std::vector<Gap> gaps{
        {"apart", 0, {5, 0, 0}, {6, 1, 1}}, {"only a border"}, {"other layer", 1, {2, 0, 0}, {3, 2, 2}}};
    for (const double x : {1, 0}) {
        for (const double y : {0, 1}) {
            for (const double z : {1, 0}) gaps.push_back({"chunk", 0, {x, y, z}, {x + 1, y + 1, z + 1}});
        }
    }
    EXPECT_THAT(viewer::gap_boxes(gaps, 0),
                testing::UnorderedElementsAre(Box{{0, 0, 0}, {2, 2, 2}}, Box{{5, 0, 0}, {6, 1, 1}}));
}

class Bricks : public testing::Test {
protected:
    /// Small in the picture, so that it is quick to draw.
    fs::path scene_of(const std::string& volume, int side, const std::string& more_layers = {}) const {
        return folder.write("scene.json", fmt::format(R"({{"version": 1, "mode": "mip",
            "camera": {{"position": [{0}, -900, 200], "target": [{0}, {0}, {0}], "up": [0, 0, 1], "height": {1}}},
            "volumes": [{{"path": "{2}", {4}"step": 1, "transfer": {{"points": [[0, 0, 0, 1, 0], [255, 1, 1, 0, 1]]}}}}{3}]}})",
                                                      side / 2, 7 * side, volume, more_layers,
                                                      volume.ends_with(".zarr") ? R"("series": "0", )" : ""));
    }

    DrivenViewer& start(std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--backend", "cpu", "--size", "600x480"});
        return viewer_.emplace(folder.path(), arguments, std::nullopt,
                               std::vector{"XDG_CACHE_HOME=" + (folder / "cache").string()});
    }

    ScratchFolder folder;

private:
    std::optional<DrivenViewer> viewer_;
};

TEST_F(Bricks, AViewThatDoesNotFitIsDrawnInPartsAndThenTheWindowSleeps) {
    as_zarr(folder.write("ball.nrrd", striped_ball(136)), "ball.ome.zarr");
    const Scene scene = load(scene_of("ball.ome.zarr", 136));
    DrivenViewer& viewer = start({"scene.json", "--budget", "2", "--detail", "full"});
    viewer.await_log("control 'Loading detail' at");
    EXPECT_THAT(viewer.await_log("at rest"),
                AllOf(HasSubstr("8 rays"), HasSubstr("level 0"), Not(HasSubstr(", 1 parts"))));
    viewer.await_gone("Loading detail");
    viewer.await_picture(scene);
    viewer.await_sleep();

    viewer.press("5");
    viewer.await_control("cpu 0");
    viewer.leave_shot("pool");
    viewer.click("On device");
    viewer.click("64.0 MiB");
    EXPECT_THAT(viewer.await_log("at rest"), Not(HasSubstr("bricks")));
    viewer.await_picture(scene);
}

TEST_F(Bricks, ASavedPictureHasTheVolumesOwnVoxelsWhereTheWindowHasCoarserOnes) {
    folder.write("ball.nrrd", striped_ball(136));
    const Scene scene = load(scene_of("ball.nrrd", 136));
    DrivenViewer& viewer = start({"scene.json", "--budget", "2"});
    EXPECT_THAT(viewer.await_log("at rest"), AllOf(HasSubstr("bricks"), Not(HasSubstr("level 0"))));
    const Rectangle area = viewer.await_control("Picture");
    viewer.answer_file_dialog("ctrl+e", "shot");
    viewer.await_log("Saved shot.png");

    const Image exact =
        open_renderer({.backend = "cpu"}).renderer->render(scene, area.width, area.height, {.samples = 8});
    EXPECT_LT(mean_difference(read_png(folder / "shot.png"), exact), 0.002);
}

TEST_F(Bricks, ADamagedChunkIsNamedOnceAndOutlinedAndFailsAnExport) {
    const fs::path chunk = damage_a_chunk(as_zarr(folder.write("ball.nrrd", striped_ball(136)), "ball.ome.zarr"));
    scene_of("ball.ome.zarr", 136);
    DrivenViewer& viewer = start({"scene.json", "--budget", "2", "--detail", "full"});
    viewer.await_control("Gap");
    viewer.await_control("Damaged voxels");
    viewer.click("Dismiss");
    viewer.leave_shot("damaged-3d");
    viewer.press("F3");
    viewer.press("shift+Down");
    viewer.await_control("Gap in a slice");
    viewer.leave_shot("damaged-slice");
    const std::string log = viewer.log();
    const std::string name = chunk.lexically_relative(folder.path());
    EXPECT_THAT(log, HasSubstr(name));
    EXPECT_EQ(log.find(name), log.rfind(name));

    viewer.answer_file_dialog("ctrl+e", "shot");
    EXPECT_THAT(viewer.await_log("Cannot save the picture"), HasSubstr(name));
    EXPECT_FALSE(fs::exists(folder / "shot.png"));
}

TEST_F(Bricks, ADamagedStoreOpensWithNoSceneToGiveItsLook) {
    damage_a_chunk(as_zarr(folder.write("ball.nrrd", striped_ball(136)), "ball.ome.zarr"));
    DrivenViewer& viewer = start({"ball.ome.zarr", "--detail", "full"});
    EXPECT_THAT(viewer.await_log("damaged"), Not(HasSubstr("Cannot")));
    viewer.await_control("Gap");
}

TEST_F(Bricks, ASeriesPlaysAndALayerIsHidden) {
    folder.write("series.nrrd", striped_ball(72, "time"));
    Scene scene = load(scene_of("series.nrrd", 72, R"(, {"path": "series.nrrd", "step": 1,
        "transfer": {"points": [[0, 0, 0, 0, 0], [255, 0.5, 0, 0, 0.5]]}})"));
    DrivenViewer& viewer = start({"scene.json", "--bricks", "always", "--detail", "full"});
    viewer.await_log("bricks");
    viewer.click("Time");
    viewer.click("Time > Loop");
    viewer.press("space");
    set_time_step(scene, 2);
    viewer.await_picture(scene);
    viewer.click("Show layer 0");
    scene.volumes[0].visible = false;
    viewer.await_picture(scene);
}

}  // namespace
}  // namespace raylume::test
