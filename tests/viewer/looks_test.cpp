#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "app/viewer/preview.h"
#include "io/presets/presets.h"
#include "scene/gradient_sample.h"
#include "scene/memory_volume.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

/// Channel 1 of frame 1 holds 3x + 4z of the world, on an uneven grid. The others hold zeros.
Layer slope(const Extent& size) {
    const auto volume =
        std::make_shared<MemoryVolume>(VolumeInfo{.type = VoxelType::float32,
                                                  .size = size,
                                                  .channels = 2,
                                                  .frames = 2,
                                                  .index_to_world = glm::scale(glm::dmat4(1), {0.5, 1, 4})});
    std::ranges::fill(volume->bytes(), std::byte());
    for (std::int64_t i = 0; float& voxel : volume->voxels<float>(1, 1)) {
        const std::int64_t z = i / size[0] / size[1];
        voxel = 1.5F * static_cast<float>(i++ % size[0]) + 16 * static_cast<float>(z);
    }
    return {.voxels = volume, .channel = 1, .frame = 1};
}

TEST(GradientSample, IsInValuesPerWorldUnit) {
    Progress progress;
    Layer layer = slope({70, 3, 20});
    const ValueSample sample = sample_gradients(layer, progress);
    EXPECT_EQ(sample.count(), 70 * 3 * 20);
    EXPECT_NEAR(sample.commonest().value, 5, 1e-9);
    EXPECT_EQ(sample.commonest().count, 68 * 3 * 18);
    EXPECT_NEAR(sample.min(), 2.5, 1e-9) << "at an edge the values are held";

    layer.transform.scale = glm::dvec3(2);
    EXPECT_NEAR(sample_gradients(layer, progress).max(), 2.5, 1e-9);
    EXPECT_EQ(sample_gradients(slope({1, 1, 1}), progress).max(), 0);
}

TEST(Preview, AReducedCopyHasTheSameValuesInTheSamePlaces) {
    Progress progress;
    const Layer layer = slope({30, 4, 50});
    const auto copy = viewer::reduced_copy(layer, 10, progress);
    ASSERT_EQ(copy->info().size, (Extent{10, 4, 10}));
    EXPECT_LT(glm::distance(copy->info().bounds(0.5).low, bounds(layer).low), 1e-9);
    EXPECT_LT(glm::distance(copy->info().bounds(0.5).high, bounds(layer).high), 1e-9);
    std::array<float, 1> value{};
    copy->read({{7, 1, 2}, {1, 1, 1}}, std::as_writable_bytes(std::span(value)));
    const glm::dvec4 world = copy->info().index_to_world * glm::dvec4(7, 1, 2, 1);
    EXPECT_NEAR(value[0], 3 * world.x + 4 * world.z, 1e-4);
}

class LayerLooks : public testing::Test {
protected:
    ScratchFolder folder;
    /// 64 voxels from 0 to 252 in steps of 4, small in the picture so that they are quick to draw.
    Scene block = [this] {
        std::string file = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 4\nencoding: raw\n\n";
        for (int i = 0; i < 64; ++i) file += static_cast<char>(4 * i);
        folder.write("block.nrrd", file);
        return load(folder.write("block.json", R"({"version": 1,
            "camera": {"position": [12, -30, 10], "target": [1.5, 1.5, 1.5], "up": [0, 0, 1], "fov": 30},
            "volumes": [{"path": "block.nrrd", "shading": true, "transfer": {"points": [[0, 1, 0, 0, 0.3], [252, 0, 0, 1, 0.3]]}}]})"));
    }();
};

TEST_F(LayerLooks, TheGalleryShowsEachLookOnTheVolumeAndAClickAppliesIt) {
    DrivenViewer viewer(folder.path(), {"block.json", "--backend", "cpu"});
    viewer.await_picture(block);
    viewer.click("Preset");
    const Rectangle tile = viewer.await_control("Picture of fluorescence");
    viewer.await_sleep();
    const Image middle = viewer.window().grab({tile.x + tile.width / 2, tile.y + tile.width / 3, 1, 1});
    EXPECT_GT(middle.rgba.at(1), 2 * middle.rgba.at(0) + 10) << "a lone channel glows green";
    viewer.await_title("block.json - raylume");

    viewer.click("fluorescence");
    Progress progress;
    std::vector<std::string> warnings;
    block.volumes[0] = with_preset(block.volumes[0], find_preset("fluorescence", warnings), progress);
    viewer.await_picture(block);
}

TEST_F(LayerLooks, OpacityByGradientIsDraggedAndTyped) {
    DrivenViewer viewer(folder.path(), {"block.json", "--backend", "cpu", "--size", "600x900"});
    viewer.click("Gradient section");
    viewer.await_sleep();
    viewer.click("Opacity by gradient");
    viewer.enter("Gradient magnitude", "50");
    viewer.await_sleep();
    viewer.drag(1, 0, 33, "Selected gradient point");
    const Scene scene = viewer.saved_scene();
    const std::vector<GradientPoint>& points = scene.volumes.at(0).transfer.gradient;
    ASSERT_EQ(points.size(), 2);
    EXPECT_EQ(points[0], (GradientPoint{0, 0}));
    EXPECT_NEAR(points[1].magnitude, 50, 1);
    EXPECT_NEAR(points[1].factor, 0.5, 0.03);
    viewer.await_picture(scene);

    viewer.click("Selected gradient point", 3);
    EXPECT_EQ(viewer.saved_scene().volumes.at(0).transfer.gradient.size(), 1);
}

TEST_F(LayerLooks, TheSectionsEditSurfaceMaterialAndPlacement) {
    DrivenViewer viewer(folder.path(), {"block.json", "--backend", "cpu", "--size", "600x1250"});
    viewer.click("Placement section");
    viewer.enter("Shift x", "1.5");
    viewer.enter("Turn z", "30");
    viewer.enter("Stretch y", "0");
    viewer.click("Material section");
    viewer.enter("Specular", "0.75", true);
    viewer.click("Surface section");
    viewer.click("Smooth");
    viewer.click("Translucent surface");
    viewer.enter("Iso value", "100", true);

    const Layer layer = viewer.saved_scene().volumes.at(0);
    EXPECT_EQ(layer.transform, (Transform{.rotation = {0, 0, 30}, .translation = {1.5, 0, 0}}));
    EXPECT_EQ(layer.material.specular, 0.75);
    EXPECT_TRUE(layer.cubic && layer.shell);
    EXPECT_EQ(layer.iso, 100);
}

}  // namespace
}  // namespace raylume::test
