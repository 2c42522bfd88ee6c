#include "scene/camera.h"

#include <gtest/gtest.h>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace raylume {
namespace {

using glm::dvec3;

void expect_near(const dvec3& found, const dvec3& expected) {
    EXPECT_LT(glm::distance(found, expected), 1e-12) << found.x << ", " << found.y << ", " << found.z;
}

/// How far a point lies from the middle of the picture, where 1 is its edge.
double reach_of(const Camera& camera, const dvec3& point, double aspect) {
    const dvec3 seen = glm::inverse(camera.inverse_view()) * glm::dvec4(point, 1);
    EXPECT_LT(seen.z, 0) << "behind the camera";
    const double half_height = camera.height ? *camera.height / 2 : -seen.z * std::tan(glm::radians(camera.fov) / 2);
    return std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / half_height;
}

TEST(Camera, TheInverseViewHoldsRightUpBackwardAndThePosition) {
    const glm::dmat4 view = Camera{.position = {1, -5, 2}, .target = {1, 0, 2}, .up = {0, 3, 7}}.inverse_view();
    expect_near(view[0], {1, 0, 0});
    expect_near(view[1], {0, 0, 1});
    expect_near(view[2], {0, -1, 0});
    EXPECT_EQ(view[3], glm::dvec4(1, -5, 2, 1));
}

TEST(Camera, StaysARotationWhenUpOrTheTargetSaysNothing) {
    for (const Camera& camera : {Camera{.position = {0, 0, 9}}, Camera{.up = {0, 2, 0}}, Camera{.up = {}},
                                 Camera{.position = {}}, Camera{.position = {1e-12, 0, 0}}}) {
        const glm::dmat3 turn(camera.inverse_view());
        EXPECT_NEAR(glm::determinant(turn), 1, 1e-12);
        expect_near(glm::transpose(turn) * turn * dvec3(1, 2, 3), {1, 2, 3});
    }
}

TEST(Camera, AFittedOneSeesEveryCornerAndWastesLittle) {
    for (const double scale : {1e-9, 1.0, 1e9}) {
        const Box box{dvec3(1, 2, 3) * scale, dvec3(5, 5, 8) * scale};
        for (const Camera& lens : {Camera{.position = {3, -4, 2}}, Camera{.fov = 130}, Camera{.height = 1}}) {
            for (const double aspect : {0.3, 1.0, 2.5}) {
                const Camera camera = fitted(lens, box, aspect);
                double reach = 0;
                for (int corner = 0; corner < 8; ++corner) {
                    const dvec3 point = glm::mix(box.low, box.high, dvec3(corner % 2, corner / 2 % 2, corner >= 4));
                    reach = std::max(reach, reach_of(camera, point, aspect));
                }
                EXPECT_LE(reach, 1);
                EXPECT_GT(reach, 0.35);
                expect_near(camera.inverse_view()[2], lens.inverse_view()[2]);
            }
        }
    }
}

TEST(Camera, FitsAnEmptyBoxAndAPoint) {
    for (const Box& box : {Box{}, Box{dvec3(4), dvec3(4)}}) {
        const Camera camera = fitted({}, box, 1);
        EXPECT_EQ(camera.target, box.centre());
        const double distance = glm::distance(camera.position, camera.target);
        EXPECT_TRUE(distance > 0 && std::isfinite(distance));
    }
}

TEST(Camera, OrbitsAnticlockwiseAboutItsTarget) {
    const Camera start{.position = {1, -3, 1}, .target = {1, 1, 1}};
    const Camera about_z = orbited(start, {0, 0, 5}, std::numbers::pi / 2);
    expect_near(about_z.position, {5, 1, 1});
    expect_near(about_z.up, start.up);
    EXPECT_EQ(about_z.target, start.target);

    const Camera over_the_top = orbited(start, {-1, 0, 0}, std::numbers::pi / 2);
    expect_near(over_the_top.position, {1, 1, 5});
    expect_near(over_the_top.up, {0, 1, 0});
}

}  // namespace
}  // namespace raylume
