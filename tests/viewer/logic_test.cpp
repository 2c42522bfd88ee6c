#include <gtest/gtest.h>

#include <cmath>
#include <future>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <random>

#include "app/viewer/background_job.h"
#include "app/viewer/camera_controls.h"
#include "app/viewer/dialogs/folder_listing.h"
#include "app/viewer/drawing/pass_planner.h"
#include "scene/error.h"
#include "tests/viewer/process.h"

namespace raylume::viewer {
namespace {

/// Where a point is seen, in heights of the picture from its middle, with y down.
glm::dvec2 on_screen(const Camera& camera, const glm::dvec3& point) {
    const glm::dvec4 seen = glm::inverse(camera.inverse_view()) * glm::dvec4(point, 1);
    return glm::dvec2(seen.x, -seen.y) / camera.height.value_or(-seen.z * 2 * std::tan(glm::radians(camera.fov) / 2));
}

std::vector<Camera> random_cameras() {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> within(-1, 1);
    const auto vector = [&] { return glm::dvec3{within(random), within(random), within(random)}; };
    std::vector<Camera> cameras;
    for (int i = 0; i < 60; ++i) {
        const double size = std::pow(10, 9 * within(random));
        cameras.push_back({vector() * size, vector() * size, vector(), 60 + 50 * within(random)});
        if (i % 2 == 1) cameras.back().height = size;
    }
    return cameras;
}

double distance_of(const Camera& camera) { return glm::distance(camera.position, camera.target); }

TEST(CameraControls, TheSceneFollowsThePointer) {
    const glm::dvec2 drag(0.03, -0.04);
    for (const Camera& camera : random_cameras()) {
        EXPECT_LT(glm::distance(on_screen(panned(camera, drag), camera.target), drag), 1e-9);

        const Camera turned = dragged_around(camera, drag);
        const glm::dvec2 near_side = on_screen(turned, glm::mix(camera.target, camera.position, 0.1));
        EXPECT_LT(glm::distance(glm::normalize(near_side), glm::normalize(drag)), 1e-9);
        EXPECT_EQ(turned.target, camera.target);
        EXPECT_NEAR(distance_of(turned) / distance_of(camera), 1, 1e-12);
    }
}

TEST(CameraControls, ZoomCanBeUndoneAndNeverLosesTheScene) {
    for (const Camera& camera : random_cameras()) {
        const double size = seen_height(camera);
        EXPECT_NEAR(seen_height(zoomed(camera, 2, size)) / size, 1 / (1.15 * 1.15), 1e-9);
        EXPECT_NEAR(seen_height(zoomed(zoomed(camera, 3, size), -3, size)) / size, 1, 1e-9);
        EXPECT_NEAR(seen_height(zoomed(camera, 1e6, size)) / size, 1e-4, 1e-9);
        EXPECT_NEAR(seen_height(zoomed(camera, -1e6, size)) / size, 100, 1e-6);
    }
}

TEST(CameraControls, TheProjectionKeepsTheApparentSize) {
    for (const Camera& camera : random_cameras()) {
        const Camera other = with_projection(camera, !camera.height, 3 * distance_of(camera));
        EXPECT_NE(other.height.has_value(), camera.height.has_value());
        EXPECT_NEAR(seen_height(other) / seen_height(camera), 1, 1e-9);
    }
}

TEST(CameraControls, AMatrixGivesItsCameraWithoutItsScale) {
    for (const Camera& camera : random_cameras()) {
        glm::dmat4 matrix = camera.inverse_view();
        matrix[0] *= 1000;
        matrix[2] *= 0.5;
        const Camera found = with_inverse_view({.position = {0, 0, distance_of(camera)}}, matrix).value();
        EXPECT_EQ(found.position, camera.position);
        for (int axis = 0; axis < 3; ++axis) {
            EXPECT_LT(glm::distance(found.inverse_view()[axis], camera.inverse_view()[axis]), 1e-9);
        }
        for (const double factor : {0.0, -1.0, std::nan("")}) {
            glm::dmat4 broken = matrix;
            broken[1] *= factor;
            EXPECT_FALSE(with_inverse_view(camera, broken));
        }
    }
}

constexpr PictureGoal goal{.width = 1201, .height = 799, .budget_ms = 30};

double time_of(const Pass& pass, double full_frame_ms) {
    return full_frame_ms * pass.width * pass.height * pass.samples / (goal.width * goal.height);
}

Pass drag_for_a_while(PassPlanner& planner, double full_frame_ms) {
    for (int frame = 0; frame < 20; ++frame) {
        const Pass pass = planner.first_pass(goal);
        planner.record(pass, time_of(pass, full_frame_ms));
    }
    return planner.first_pass(goal);
}

TEST(PassPlanner, ADragMeetsTheBudgetAsTheSceneSlowsAndQuickens) {
    PassPlanner planner;
    for (const double full_frame_ms : {1.0, 45.0, 3000.0, 200.0, 20.0}) {
        const Pass pass = drag_for_a_while(planner, full_frame_ms);
        EXPECT_LE(time_of(pass, full_frame_ms), 1.02 * goal.budget_ms) << full_frame_ms;
        EXPECT_GE(time_of(pass, full_frame_ms), std::min(full_frame_ms, goal.budget_ms / 3)) << full_frame_ms;
    }
}

TEST(PassPlanner, JitterAroundTheBudgetDoesNotFlipTheSize) {
    PassPlanner planner;
    const Pass reduced = drag_for_a_while(planner, 33);
    for (const double full_frame_ms : {27.0, 33.0, 27.0}) {
        EXPECT_EQ(drag_for_a_while(planner, full_frame_ms).width, reduced.width);
    }
}

TEST(PassPlanner, RefinementCastsEveryRayOnceAtFullSizeAndEnds) {
    for (const double full_frame_ms : {0.1, 9.0, 100.0, 1e5}) {
        PassPlanner planner;
        Pass pass = drag_for_a_while(planner, full_frame_ms);
        int rays = 0;
        while (const std::optional<Pass> next = planner.next_pass(goal, pass)) {
            ASSERT_TRUE(next->fills(goal) || next->height > pass.height);
            pass = *next;
            if (!pass.fills(goal)) continue;
            ASSERT_EQ(pass.first_sample, rays);
            EXPECT_TRUE(pass.keep_samples);
            EXPECT_TRUE(pass.samples == 1 || time_of(pass, full_frame_ms) <= goal.budget_ms);
            rays += pass.samples;
        }
        EXPECT_EQ(rays, goal.rays_at_rest);
    }
}

TEST(PassPlanner, TheSmallestPictureKeepsAPixel) {
    PassPlanner planner;
    planner.record({1, 1}, 1e6);
    EXPECT_TRUE(planner.first_pass({1, 1}).fills({1, 1}));
}

std::vector<std::string> names_in(const std::filesystem::path& folder, std::string_view extension) {
    Progress progress;
    std::vector<std::string> names;
    for (const FolderEntry& entry : list_folder(folder, extension, progress)) names.push_back(entry.name);
    return names;
}

TEST(FolderListing, PutsFoldersFirstAndCountsAsPeopleDo) {
    const test::ScratchFolder folder;
    for (const char* name : {"s10.png", "S2.PNG", "s1.png", ".hidden", "zoo/a", "100%##.json"}) folder.write(name, "x");
    std::filesystem::create_symlink("nowhere", folder / "broken");
    using Names = std::vector<std::string>;
    EXPECT_EQ(names_in(folder.path(), ""), (Names{"zoo", "100%##.json", "broken", "s1.png", "S2.PNG", "s10.png"}));
    EXPECT_EQ(names_in(folder.path(), ".png"), (Names{"zoo", "s1.png", "S2.PNG", "s10.png"}));
    EXPECT_THROW(names_in(folder / "missing", ""), FileError);
}

TEST(FolderListing, ReadsWhatPeopleTypeAndPaste) {
    EXPECT_EQ(typed_path("/data/ct", "head.nrrd"), "/data/ct/head.nrrd");
    EXPECT_EQ(typed_path("/data/ct", ""), "/data/ct");
    EXPECT_EQ(typed_path("/data/ct", "../mr/"), "/data/mr");
    EXPECT_EQ(typed_path("/data/ct", "/"), "/");
    EXPECT_EQ(typed_path("/data/ct", "'/my scans/a.nii'"), "/my scans/a.nii");
    EXPECT_EQ(typed_path("/data/ct", "~/a.nii"), home_folder() / "a.nii");
    EXPECT_EQ(typed_path("/data/ct", "builtin:spheres"), "builtin:spheres");
    EXPECT_EQ(with_extension("a.PNG", ".png"), "a.PNG");
    EXPECT_EQ(with_extension("a.v2", ".png"), "a.v2.png");
}

TEST(BackgroundJob, NewWorkNeitherWaitsForTheOldNorHearsOfIt) {
    Mailbox mailbox;
    std::vector<std::string> heard;
    const auto hear = [&](const std::string& text) { heard.push_back(text); };
    std::promise<void> release;
    {
        BackgroundJob job(mailbox);
        job.start(
            [&](Progress&) {
                release.get_future().wait();
                return [&] { hear("stale"); };
            },
            hear);
        job.start([](Progress&) -> Mailbox::Letter { throw Error("broken"); }, hear);
        EXPECT_TRUE(test::eventually([&] {
            mailbox.deliver();
            return !job.running();
        }));

        std::promise<void> posted;
        mailbox.set_wake([&] { posted.set_value(); });
        release.set_value();
        posted.get_future().wait();
        mailbox.deliver();
    }
    EXPECT_EQ(heard, std::vector<std::string>{"broken"});
}

}  // namespace
}  // namespace raylume::viewer
