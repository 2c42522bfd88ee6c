#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "app/viewer/camera_controls.h"
#include "app/viewer/cut_geometry.h"

namespace raylume::viewer {
namespace {

using glm::dvec2;
using glm::dvec3;

constexpr dvec3 z(0, 0, 1);

/// Half of them are orthographic.
std::vector<Camera> some_cameras() {
    std::mt19937 random(11);
    std::uniform_real_distribution<double> within(-1, 1);
    const auto vector = [&] { return dvec3{within(random), within(random), within(random)}; };
    std::vector<Camera> cameras(40);
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        cameras[i] = {glm::normalize(vector()) * 9.0, vector(), vector(), 60 + 40 * within(random)};
        if (i % 2 == 1) cameras[i].height = 5;
    }
    return cameras;
}

TEST(CameraControls, ZoomKeepsWhatIsUnderThePointerAtEveryDepth) {
    const dvec2 place(0.4, -0.15);
    for (const Camera& camera : some_cameras()) {
        for (const double steps : {2.0, -3.0}) {
            const Camera after = zoomed_at(camera, place, steps, 10);
            EXPECT_NEAR(seen_height(after) / seen_height(camera), std::pow(1.15, -steps), 1e-12);
            for (const double depth : {7.0, 30.0}) {
                EXPECT_LT(glm::distance(place_of(after, ray_through(camera, place).at(depth)).value(), place), 1e-12);
            }
        }
    }
}

TEST(CameraControls, FocusCentresAPointAndKeepsItsSize) {
    for (const Camera& camera : some_cameras()) {
        const dvec3 point = ray_through(camera, {0.2, 0.3}).at(4);
        const Camera after = focused_on(camera, point);
        EXPECT_EQ(after.target, point);
        EXPECT_NEAR(height_at(after, point), height_at(camera, point), 1e-12);
        EXPECT_LT(glm::distance(after.inverse_view()[2], camera.inverse_view()[2]), 1e-12);
        EXPECT_EQ(focused_on(camera, camera.position), camera);
    }
}

TEST(CameraControls, ATurntableStaysLevelAndStopsAtThePoles) {
    for (Camera camera : some_cameras()) {
        const double distance = glm::distance(camera.position, camera.target);
        camera = dragged_on_turntable(camera, {0.3, 0.01}, z);
        const dvec3 right(camera.inverse_view()[0]);
        EXPECT_NEAR(right.z, 0, 1e-12);
        for (const double down : {2.0, 0.1, -0.2, -5.0, 0.3}) {
            camera = dragged_on_turntable(camera, {0, down}, z);
            EXPECT_LT(glm::distance(dvec3(camera.inverse_view()[0]), right), 1e-9) << down;
        }
        EXPECT_NEAR((camera.position - camera.target).z, distance * std::sin(-0.2 * std::numbers::pi), 1e-9);
    }
    const Camera front{.position = {0, -2, 0}};
    EXPECT_LT(
        glm::distance(dragged_on_turntable(front, {0.25, 0}, z).position, dragged_around(front, {0.25, 0}).position),
        1e-12);
}

TEST(CutHandles, AFaceFollowsThePointerAndStopsAtItsLimits) {
    const WorldRay rail{{1, 0.5, 0}, {1, 0, 0}};
    for (const Camera& camera : some_cameras()) {
        const WorldRay sight = ray_through(camera, place_of(camera, rail.at(0.7)).value());
        EXPECT_NEAR(nearest_along(rail, sight).value_or(0.7), 0.7, 1e-9);
    }
    EXPECT_FALSE(nearest_along(rail, {dvec3(5), {-1, 0, 0}}));
    const Box limits{dvec3(0), dvec3(1000)};
    const Box box{dvec3(100), dvec3(200)};
    EXPECT_EQ(with_face_at(box, {1, true}, 150, limits), (Box{dvec3(100), {200, 150, 200}}));
    EXPECT_EQ(with_face_at(box, {1, true}, 5000, limits).high.y, 1000);
    EXPECT_EQ(with_face_at(box, {2, false}, 5000, limits).low.z, 199);
}

TEST(CutHandles, APlaneThroughTheMiddleOfACubeCutsAHexagon) {
    for (const BoxFace& face : box_faces) {
        const auto [from, to] = section_of({dvec3(-1), dvec3(1)}, face, {dvec3(0), dvec3(1)}).value();
        EXPECT_NEAR(glm::distance(from, to), std::numbers::sqrt2, 1e-12);
        EXPECT_TRUE(glm::dot(from, face.normal()) == 1 && from.x + from.y + from.z == 0);
        EXPECT_FALSE(section_of({dvec3(1), dvec3(2)}, face, {dvec3(0), dvec3(1)}));
    }
}

}  // namespace
}  // namespace raylume::viewer
