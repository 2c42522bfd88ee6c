#include <gtest/gtest.h>

#include <random>

#include "app/viewer/drawing/views.h"
#include "app/viewer/slices/readout.h"
#include "app/viewer/slices/slice_edits.h"
#include "scene/projection.h"
#include "tests/scene/made_volume.h"

namespace raylume::viewer {
namespace {

template <typename Formula>
Layer made_layer(const VolumeInfo& info, Formula formula) {
    return {.path = "made.nrrd", .voxels = test::made_volume(info, formula), .kind = info.kind};
}

/// 8 x 10 x 12 voxels of 1 x 2 x 3, stored from the top down.
Scene ramp_scene(bool anatomical = true) {
    VolumeInfo info{.type = VoxelType::int16, .size = {8, 10, 12}, .anatomical = anatomical, .length_unit = "mm"};
    info.index_to_world = {{1, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, -3, 0}, {-4, 0, 30, 1}};
    return {.volumes = {made_layer(
                info, [](int x, int y, int z, int) { return static_cast<std::int16_t>(x + 10 * y + 100 * z); })}};
}

TEST(Slices, APatientIsSeenAsRadiologistsDoAndOtherDataAsImages) {
    const auto axes = [](const Scene& scene, SlicePlane plane) {
        const glm::dmat3 view(slice_camera(scene, plane, 1).inverse_view());
        return std::array{view[0], view[1]};
    };
    constexpr glm::dvec3 x(1, 0, 0);
    constexpr glm::dvec3 y(0, 1, 0);
    constexpr glm::dvec3 z(0, 0, 1);
    EXPECT_EQ(axes(ramp_scene(), SlicePlane::axial), (std::array{x, -y}));
    EXPECT_EQ(axes(ramp_scene(), SlicePlane::coronal), (std::array{x, z}));
    EXPECT_EQ(axes(ramp_scene(), SlicePlane::sagittal), (std::array{y, z}));
    EXPECT_EQ(axes(ramp_scene(false), SlicePlane::axial), (std::array{x, -y}));
    EXPECT_EQ(axes(ramp_scene(false), SlicePlane::coronal), (std::array{x, -z}));
    EXPECT_EQ(axes(ramp_scene(false), SlicePlane::sagittal), (std::array{z, -y}));
}

TEST(Slices, StepsGoFromVoxelToVoxelAndStopAtTheEnds) {
    Scene scene = ramp_scene();
    const auto voxel = [&] { return read_voxels_at(scene, crosshair_of(scene)).at(0).index; };
    EXPECT_EQ(voxel(), (Extent{4, 5, 6}));
    step_slices(scene, SlicePlane::axial, 1);
    EXPECT_EQ(crosshair_of(scene), glm::dvec3(0, 10, 9));
    step_slices(scene, SlicePlane::axial, 100);
    step_slices(scene, SlicePlane::coronal, -100);
    EXPECT_EQ(voxel(), (Extent{4, 0, 11}));
    EXPECT_EQ(slice_stack(scene, SlicePlane::axial).count, 12);

    place_crosshair(scene, {99, 4.7, 20}, SlicePlane::axial);
    EXPECT_EQ(crosshair_of(scene), glm::dvec3(3, 4, -3));

    scene.volumes.push_back(scene.volumes[0]);
    scene.volumes[1].transform.translation.z = 15;
    EXPECT_EQ(slice_stack(scene, SlicePlane::axial).count, 17);
}

TEST(Slices, AnyPlanePassesThroughTheCrosshairAndZoomsAboutThePointer) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> any(-1, 1);
    for (int i = 0; i < 100; ++i) {
        Scene scene = ramp_scene(i % 2 == 0);
        scene.slices.oblique_normal = {any(random), any(random), any(random)};
        scene.slices.crosshair = {any(random), any(random), any(random)};
        const SlicePlane plane = all_slice_planes.at(random() % 4);
        const double aspect = 1.2 + any(random);
        const glm::dvec2 place(any(random), any(random));
        const Camera camera = slice_camera(scene, plane, aspect);
        const glm::dvec3 point = point_on_slice(camera, place);
        EXPECT_NEAR(glm::dot(point - *scene.slices.crosshair, slice_normal(scene, plane)), 0, 1e-9);
        for (const glm::dvec3& corner : {bounds(scene).low, bounds(scene).high}) {
            EXPECT_TRUE(glm::all(glm::lessThan(glm::abs(*place_of(camera, corner)), glm::dvec2(aspect, 1) / 2.0)));
        }
        zoom_slice(scene, plane, camera, place, 2.5);
        EXPECT_LT(glm::distance(point_on_slice(slice_camera(scene, plane, aspect), place), point), 1e-9);
    }
}

TEST(Slices, AWindowIsTheFilesOrSuitsTheData) {
    Progress progress;
    VolumeInfo info{.type = VoxelType::float32, .size = {40, 40, 40}};
    // A sheet in a dark volume, and one hot pixel.
    const auto sparse = [](int x, int y, int z, int) {
        return x + y + z == 0 ? 1e9F : x == 7 ? 100.0F + static_cast<float>(z) : 0.0F;
    };
    const Layer sheet = made_layer(info, sparse);
    EXPECT_EQ(known_slice_window(sheet), std::nullopt);
    EXPECT_EQ(slice_window(sheet, progress), (ValueWindow{0, 139}));
    EXPECT_EQ(known_slice_window(sheet), (ValueWindow{0, 139}));
    EXPECT_EQ(slice_window(made_layer(info, [](int, int, int, int) { return 7.0F; }), progress), (ValueWindow{0, 14}));
    info.hounsfield = true;
    EXPECT_EQ(slice_window(made_layer(info, sparse), progress), (ValueWindow{-160, 240}));
    info.channel_info = {{.window = ValueWindow{10, 90}}};
    EXPECT_EQ(slice_window(made_layer(info, sparse), progress), (ValueWindow{10, 90}));
}

TEST(Slices, TheReadoutGivesTrueValuesAndNames) {
    Scene scene = ramp_scene();
    VolumeInfo info = scene.volumes[0].voxels->info();
    info.type = VoxelType::int64;
    info.kind = VolumeKind::labels;
    constexpr std::int64_t wide = (std::int64_t{1} << 60) + 1;
    info.labels = {{.value = wide, .name = "Liver {}"}};
    scene.volumes.push_back(made_layer(info, [](int x, int, int, int) { return wide + x - 1; }));
    const auto text = [&](const glm::dvec3& point) { return readout_text(scene, point, read_voxels_at(scene, point)); };
    EXPECT_EQ(text({-2.8, 4.2, 21}),
              "321   ·   Liver {} (1152921504606846977)   ·   R 2.8  P 4.2  S 21.0 mm   ·   voxel 1, 2, 3");
    EXPECT_EQ(text({50, -4, -21}), "L 50.0  A 4.0  I 21.0 mm");
}

TEST(Slices, AViewDependsOnlyOnWhatItShows) {
    const auto changes = [](std::optional<SlicePlane> shown, void (*edit)(Scene&), bool faces = false) {
        Scene scene = ramp_scene();
        scene.slices.shown = shown;
        scene.cuts.faces = faces;
        const Scene before = pictured_part(scene, 1);
        edit(scene);
        return pictured_part(scene, 1) != before;
    };
    const auto step = [](Scene& scene) { step_slices(scene, SlicePlane::axial, 1); };
    const auto window = [](Scene& scene) { scene.volumes[0].slice.window = {1, 2}; };
    const auto transfer = [](Scene& scene) { scene.volumes[0].transfer.points = {{1, {1, 0, 0}, 1}}; };
    EXPECT_TRUE(changes(SlicePlane::axial, step));
    EXPECT_FALSE(changes(SlicePlane::coronal, step));
    EXPECT_FALSE(changes(std::nullopt, step));
    EXPECT_TRUE(changes(SlicePlane::coronal, window));
    EXPECT_FALSE(changes(std::nullopt, window));
    EXPECT_TRUE(changes(std::nullopt, window, true));
    EXPECT_FALSE(changes(SlicePlane::axial, transfer));
    EXPECT_TRUE(changes(std::nullopt, transfer));
    EXPECT_FALSE(changes(SlicePlane::axial, [](Scene& scene) { scene.camera.fov = 50; }));
    EXPECT_FALSE(changes(std::nullopt, [](Scene& scene) { scene.annotations.rulers.emplace_back(); }));
}

}  // namespace
}  // namespace raylume::viewer
