#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "app/viewer/scene_history.h"
#include "app/viewer/transfer_edits.h"

namespace raylume::viewer {
namespace {

class Megabyte final : public VoxelSource {
public:
    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& /*region*/, std::span<std::byte> out) const override {
        std::ranges::fill(out, std::byte());
    }

private:
    VolumeInfo info_{.size = {100, 100, 100}};
};

Scene numbered(double number) { return {.background = glm::dvec3(number)}; }

SceneHistory history_of(int scenes, const SceneHistory::Limits& limits = {}) {
    SceneHistory history(limits);
    for (int i = 0; i < scenes; ++i) history.record(numbered(i));
    return history;
}

int undo_all(SceneHistory& history, Scene& scene) {
    int steps = 0;
    for (; history.can_undo(); ++steps) history.undo(scene);
    return steps;
}

TEST(SceneHistory, UndoesAndRedoesUntilANewEdit) {
    SceneHistory history = history_of(3);
    Scene scene = numbered(2);
    EXPECT_EQ(undo_all(history, scene), 2);
    history.undo(scene);
    EXPECT_EQ(scene, numbered(0));
    history.redo(scene);
    EXPECT_EQ(scene, numbered(1));

    scene = numbered(7);
    history.redo(scene);
    EXPECT_EQ(scene, numbered(7));
    history.undo(scene);
    EXPECT_EQ(scene, numbered(1));
}

TEST(SceneHistory, LeavesTheCameraAlone) {
    SceneHistory history = history_of(2);
    Scene scene = numbered(1);
    scene.camera.fov = 50;
    history.record(scene);
    EXPECT_EQ(undo_all(history, scene), 1);
    EXPECT_EQ(scene.camera.fov, 50);
    scene.camera.fov = 60;
    history.redo(scene);
    EXPECT_EQ(scene.background, glm::dvec3(1));
    EXPECT_EQ(scene.camera.fov, 60);
}

TEST(SceneHistory, ForgetsTheOldestSteps) {
    SceneHistory history = history_of(10, {.steps = 3});
    Scene scene = numbered(9);
    EXPECT_EQ(undo_all(history, scene), 3);
    EXPECT_EQ(scene, numbered(6));
}

TEST(SceneHistory, FreesOldVoxelsButKeepsTheLastStep) {
    SceneHistory history({.bytes = 500'000});
    Scene scene{.volumes = {{.voxels = std::make_shared<Megabyte>()}}};
    const std::weak_ptr<const VoxelSource> first = scene.volumes[0].voxels;
    for (const double density : {1, 2, 3}) {
        scene.volumes[0].density = density;
        history.record(scene);
    }
    EXPECT_EQ(undo_all(history, scene), 2) << "voxels that are shown cost nothing";

    scene.volumes.clear();
    history.record(scene);
    EXPECT_FALSE(first.expired());
    history.record(numbered(1));
    EXPECT_TRUE(first.expired());
}

TEST(SceneHistory, ForgetsStepsThatCouldNotBeDrawn) {
    SceneHistory history = history_of(4);
    Scene scene = numbered(2);
    history.retreat_to(scene);
    EXPECT_FALSE(history.can_redo());
    history.undo(scene);
    EXPECT_EQ(scene, numbered(1));

    scene = numbered(2);
    history.retreat_to(scene);
    EXPECT_EQ(undo_all(history, scene), 1);
    EXPECT_EQ(scene, numbered(0));
}

std::vector<TransferFunction> random_functions() {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> share(0, 1);
    std::vector<TransferFunction> functions(50);
    for (TransferFunction& function : functions) {
        function.offset = 4 * share(random) - 2;
        function.scale = (0.5 + share(random)) * (random() % 2 == 0 ? 1 : -1);
        for (int i = -3; i < 3; ++i) {
            function.points.push_back({2 * i + share(random), {share(random), share(random), 1}, share(random)});
        }
    }
    return functions;
}

void expect_same_look(const glm::dvec4& a, const glm::dvec4& b) { EXPECT_LT(glm::distance(a, b), 1e-9); }

TEST(TransferEdits, ANewPointChangesNothing) {
    for (const TransferFunction& before : random_functions()) {
        TransferFunction after = before;
        const std::size_t point = add_point(after, 1.25);
        EXPECT_NEAR(value_of(after, point), 1.25, 1e-12);
        for (int i = -40; i < 40; ++i) expect_same_look(after.at(i / 4.0), before.at(i / 4.0));
        remove_point(after, point);
        EXPECT_EQ(after, before);
    }
}

TEST(TransferEdits, AMovedPointTakesItsLookPastOthers) {
    for (TransferFunction function : random_functions()) {
        const TransferPoint moved = function.points[1];
        const std::size_t point = move_point(function, 1, 3);
        EXPECT_EQ(function.points[point].colour, moved.colour);
        expect_same_look(function.at(3), {moved.colour, moved.opacity});
        EXPECT_TRUE(std::ranges::is_sorted(function.points, {}, &TransferPoint::value));
    }
}

TEST(TransferEdits, TheLastPointStays) {
    TransferFunction function;
    add_point(function, 5);
    EXPECT_EQ(remove_point(function, 0), 0);
    EXPECT_EQ(function.points.size(), 1);
}

TEST(TransferEdits, WindowAndLevelStretchAboutThePivot) {
    for (const TransferFunction& before : random_functions()) {
        const TransferFunction after = windowed(before, 1, 3, 10);
        for (int away = -8; away < 8; ++away) expect_same_look(after.at(11 + 3 * away), before.at(1 + away));
        EXPECT_EQ(windowed(before, 1, 0, 0), before);
    }
}

TEST(TransferEdits, ZoomKeepsThePivotAndStopsAtTheLimitsOfNumbers) {
    EXPECT_EQ(zoomed({-1000, 3000}, 0, 0.25), (ValueRange{-250, 750}));
    for (const double factor : {0.5, 2.0}) {
        ValueRange range{1e9, 2e9};
        for (int i = 0; i < 2000; ++i) range = zoomed(range, 1.5e9, factor);
        EXPECT_TRUE(std::isfinite(range.span()));
        EXPECT_LT(range.low, range.low + range.span() / 300);
    }
}

TEST(TransferEdits, RestylingALabelLeavesTheOthers) {
    const std::vector<double> labels{-2, 0, 1, 2, 3, 16777217};
    for (const TransferFunction& before : random_functions()) {
        TransferFunction after = before;
        restyle_labels(after, labels, [](std::size_t label, TransferPoint& point) {
            if (label == 3) point = {point.value, {1, 0, 0}, 0};
        });
        for (const double label : labels) {
            expect_same_look(after.at(label), label == 2 ? glm::dvec4(1, 0, 0, 0) : before.at(label));
        }
        const TransferFunction once = after;
        restyle_labels(after, labels, [](std::size_t /*label*/, TransferPoint& /*point*/) {});
        EXPECT_EQ(after, once);
    }
}

}  // namespace
}  // namespace raylume::viewer
