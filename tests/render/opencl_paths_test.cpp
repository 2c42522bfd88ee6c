// The paths that the OpenCL back end takes on other devices than the one at hand, against the processor's pictures.
#include <gtest/gtest.h>

#include "api/backends.h"
#include "render/opencl/opencl_backend.h"
#include "tests/render/scenes.h"
#include "tests/support/picture.h"

namespace raylume::test {
namespace {

class OpenClPaths : public testing::Test {
protected:
    void SetUp() override {
        const BackendDevices found = list_devices("opencl").at(0);
        if (found.devices.empty()) GTEST_SKIP() << found.error;
    }

    static Renderer renderer_with(const opencl::Settings& settings) {
        return Renderer(opencl::open_device_with({}, settings));
    }

    static testing::AssertionResult matches_the_processor(Renderer& renderer, const Scene& scene, double levels = 2) {
        constexpr int width = 53;
        constexpr int height = 37;
        return alike(renderer.render(scene, width, height),
                     open_renderer({.backend = "cpu"}).renderer->render(scene, width, height), levels, 2);
    }
};

/// Side by side, so that each shows on its own: every texel format and kind, NaN, and a lone slice.
Scene gallery(std::size_t count) {
    Scene scene{.camera = orthographic({9, -100, 14}, 80)};
    const auto add = [&](VoxelType type, const Extent& size, const std::vector<Formula>& formulas) -> Layer& {
        const std::size_t row = scene.volumes.size() / 4;
        const glm::dvec3 centre(26.0 * static_cast<double>(scene.volumes.size() % 4) - 39, 0, row == 0 ? 16 : -16);
        std::vector<Formula> moved;
        moved.reserve(formulas.size());
        for (const Formula& formula : formulas)
            moved.emplace_back([=](const glm::dvec3& p) { return formula(p - centre); });
        const glm::dmat3 steps = spaced(glm::dvec3(22, 18, 20) / glm::dvec3(size[0], size[1], size[2]));
        return scene.volumes.emplace_back(layer_of(grid(size, type, steps, centre), moved, hill_colours()));
    };
    const Extent size{21, 14, 17};
    add(VoxelType::uint8, size, {hills}).shading = true;
    add(VoxelType::int16, size, {hills});
    add(VoxelType::float16, size, {hills});
    add(VoxelType::float32, size, {[](const glm::dvec3& p) { return p.x > 2 ? std::nan("") : hills(p); }});
    add(VoxelType::uint8, size,
        {hills, [](const glm::dvec3& p) { return 0.6 * hills(p); }, [](const glm::dvec3& p) { return 120 + 9 * p.z; }})
        .kind = VolumeKind::rgb;
    add(VoxelType::uint8, size, {[](const glm::dvec3& p) { return 60 * std::floor(hills(p) / 60); }}).kind =
        VolumeKind::labels;
    add(VoxelType::uint16, {19, 13, 1}, {hills});
    add(VoxelType::float32, {5, 6, 7}, {hills});
    scene.volumes.resize(count);
    return scene;
}

TEST_F(OpenClPaths, BuffersHoldEveryFormatInEightLayers) {
    Renderer renderer = renderer_with({.allow_images = false});
    Scene scene = gallery(8);
    EXPECT_TRUE(matches_the_processor(renderer, scene));
    scene.mode = Mode::mip;
    EXPECT_TRUE(matches_the_processor(renderer, scene));
}

TEST_F(OpenClPaths, BuffersTakeAVolumeOfSeveralSlabsThatIsTooLongForAnImage) {
    Renderer renderer = renderer_with({.allow_images = false});
    const Extent size{20000, 8, 8};
    const glm::dmat3 steps = spaced({24.0 / 20000, 3, 3});
    Scene scene = hill_scene(Mode::mip);
    scene.volumes = {layer_of(grid(size, VoxelType::uint8, steps), hills, hill_colours()), gallery(1).volumes[0]};
    scene.volumes[0].step = 500;
    EXPECT_TRUE(matches_the_processor(renderer, scene));
}

TEST_F(OpenClPaths, AGpusProgramsFitTheirLayers) {
    Renderer renderer = renderer_with({.as_gpu = true});
    EXPECT_TRUE(matches_the_processor(renderer, gallery(3)));
}

TEST_F(OpenClPaths, AGpuCachesGradientsAndStillClips) {
    Renderer renderer = renderer_with({.as_gpu = true});
    Scene scene = hill_scene();
    scene.volumes[0].shading = true;
    scene.volumes[0].density = 0.5;
    EXPECT_TRUE(matches_the_processor(renderer, scene, 3));

    Renderer plain = renderer_with({.as_gpu = false});
    plain.render(scene, 1, 1);
    const auto voxels = static_cast<std::uint64_t>(voxel_count(scene.volumes[0].voxels->info().size));
    EXPECT_EQ(renderer.memory_use().ours, plain.memory_use().ours + 4 * voxels);

    // The frame no longer travels as an argument.
    scene.clip = {{.point = {0, 0, 1}, .normal = {0, -1, 1}}};
    EXPECT_TRUE(matches_the_processor(renderer, scene, 3));
}

}  // namespace
}  // namespace raylume::test
