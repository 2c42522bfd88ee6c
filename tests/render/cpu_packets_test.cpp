// Holds the processor's packets of rays to the shared ray code, with each kind of vector that this machine has.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "render/cpu/cpu_backend.h"
#include "render/renderer.h"
#include "tests/render/cpu_layers.h"

namespace raylume {
namespace {

/// Calls `check` once with each of the back end's vector targets in force.
template <typename Check>
void for_each_target(Check check) {
    std::set<std::string> seen;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        const std::string name = cpu::list_devices().front().driver;
        SCOPED_TRACE(name);
        if (seen.insert(name).second) check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

struct Drawn {
    Image image;
    double fetches = 0;
};

Drawn draw(Renderer& renderer, const Scene& scene, DrawOptions options) {
    // Neither side is a whole number of packets.
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(37, 26);
    Progress progress;
    options.count_fetches = true;
    const FrameReport report = renderer.draw(scene, options, *canvas, progress);
    return {canvas->read(), static_cast<double>(report.fetches)};
}

class CpuPackets : public testing::Test {
protected:
    /// Rounding may give a ray one step more or less, so a few pixels may differ by more than a level.
    void expect_the_shared_picture(const Scene& scene, const DrawOptions& options = {}) {
        const Drawn expected = draw(shared_, scene, options);
        const std::vector<std::uint8_t>& levels = expected.image.rgba;
        pictures_with_content_ += std::set(levels.begin(), levels.end()).size() > 20 ? 1 : 0;
        for_each_target([&] {
            const Drawn drawn = draw(packets_, scene, options);
            int unlike = 0;
            for (std::size_t i = 0; i < levels.size(); ++i)
                unlike += std::abs(drawn.image.rgba[i] - levels[i]) > 1 ? 1 : 0;
            EXPECT_LE(unlike, 6);
            EXPECT_NEAR(drawn.fetches, expected.fetches, 0.005 * expected.fetches + 8);
        });
    }

    Scene scene_of(VoxelType type, const Extent& size) {
        Scene scene{.background = glm::dvec3(0.1, 0.2, 0.3), .volumes = {test::wavy_layer(random_, type, size)}};
        scene.camera.position = test::uniform_point(random_, -1, 1);
        if (random_() % 3 == 0) scene.camera.height = 1;
        scene.camera = fitted(scene.camera, bounds(scene), 1.4);
        return scene;
    }

    void expect_the_shared_picture_in_every_mode(Scene scene, const DrawOptions& options = {}) {
        for (const Mode mode : {Mode::mip, Mode::minip, Mode::average, Mode::iso, Mode::dvr}) {
            SCOPED_TRACE(mode_names.at(static_cast<std::size_t>(mode)));
            scene.mode = mode;
            expect_the_shared_picture(scene, options);
        }
        SCOPED_TRACE("shaded");
        scene.volumes[0].shading = true;
        expect_the_shared_picture(scene, options);
    }

    std::mt19937 random_{1};
    Renderer shared_{cpu::open_with({}, cpu::Loops::shared)};
    Renderer packets_{cpu::open_with({}, cpu::Loops::packets)};
    int pictures_with_content_ = 0;
};

TEST_F(CpuPackets, MatchForEveryFormatAndShape) {
    for (const VoxelType type : test::scalar_types) {
        for (const Extent& size : {Extent{45, 38, 27}, {30, 21, 1}, {1, 19, 24}, {17, 1, 12}, {1, 1, 1}}) {
            SCOPED_TRACE(testing::Message() << "type " << static_cast<int>(type) << ", width " << size[0]);
            expect_the_shared_picture_in_every_mode(scene_of(type, size));
        }
    }
    EXPECT_GT(pictures_with_content_, 60);
}

TEST_F(CpuPackets, MatchFromInsideAmongSpheresAndClipPlanes) {
    for (const VoxelType type : test::scalar_types) {
        Scene scene = scene_of(type, {40, 44, 36});
        const glm::dvec3 centre = bounds(scene).centre();
        scene.camera = {.position = centre, .target = test::uniform_point(random_, 0, 5), .fov = 110};
        scene.clip = {{scene.camera.target, scene.camera.target - centre}};
        std::vector<Sphere> spheres(12);
        for (Sphere& sphere : spheres)
            sphere = {test::uniform_point(random_, 0, 40), 3, test::uniform_point(random_, 0, 1)};
        scene.spheres = {spheres};
        expect_the_shared_picture_in_every_mode(scene);
    }
    EXPECT_GT(pictures_with_content_, 16);
}

TEST_F(CpuPackets, MatchWithEachSwitch) {
    for (const DrawOptions& options :
         {DrawOptions{.skip_empty_space = false}, {.long_steps = false}, {.end_rays_early = false}, {.samples = 3}}) {
        Scene scene = scene_of(VoxelType::int16, {41, 30, 33});
        scene.volumes[0].step = test::uniform(random_, 0.3, 1.5);
        scene.volumes[0].density = test::uniform(random_, 0.2, 8);
        expect_the_shared_picture_in_every_mode(scene, options);
    }
    expect_the_shared_picture(scene_of(VoxelType::uint8, {41, 30, 33}), {.heat_map = true});
}

TEST_F(CpuPackets, CullingSpheresChangesNoPixel) {
    for (int view = 0; view < 12; ++view) {
        Scene scene{.spheres = {RandomSpheres{300, random_(), 2, 60}}};
        scene.camera.position = test::uniform_point(random_, -1, 1) * (view % 2 == 0 ? 400.0 : 3000.0);
        scene.camera.fov = test::uniform(random_, 10, 150);
        if (view % 3 == 0) scene.camera.height = 900;
        EXPECT_TRUE(packets_.render(scene, 101, 70) == shared_.render(scene, 101, 70)) << "view " << view;
    }
}

/// Zeros, but for a sheet in the first slices on the left, and one in the last slices on the right.
class TwoSheets final : public VoxelSource {
public:
    static constexpr int thickness = 12;

    explicit TwoSheets(const Extent& size) : info_{.size = size} {}

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        std::ranges::fill(out, std::byte{0});
        const std::int64_t half = info_.size[0] / 2;
        for (std::int64_t row = 0; row < region.size[1] * region.size[2]; ++row) {
            const std::int64_t z = region.first[2] + row / region.size[1];
            const auto left = out.begin() + row * info_.size[0];
            if (z < thickness) std::fill_n(left, half, std::byte{255});
            if (z >= info_.size[2] - thickness) std::fill_n(left + half, half, std::byte{255});
        }
    }

private:
    VolumeInfo info_;
};

TEST_F(CpuPackets, ReachVoxelsPastTwoGibibytes) {
    const Extent size{2048, 1024, 1040};
    if (packets_.device_info().memory_bytes < std::uint64_t{6} << 30) GTEST_SKIP() << "needs 6 GiB of memory";
    Scene scene{.volumes = {Layer{.voxels = std::make_shared<TwoSheets>(size)}}};
    // One packet, whose rays meet their sheets further apart than a gather's offsets reach.
    scene.camera = {.position = {1024, 512, -100}, .target = {1024, 512, 0}, .up = {0, 1, 0}, .height = 1000};
    const auto expect_grey = [&](Mode mode, double top, double opacity, double expected) {
        scene.mode = mode;
        scene.volumes[0].transfer.points = {{0, glm::dvec3(1), 0}, {top, glm::dvec3(1), opacity}};
        for_each_target([&] {
            const Image image = packets_.render(scene, 4, 4);
            for (std::size_t pixel = 0; pixel < 16; ++pixel) {
                EXPECT_NEAR(image.rgba[4 * pixel], 255 * expected, 2)
                    << "pixel " << pixel << ", mode " << static_cast<int>(mode);
            }
        });
    };
    expect_grey(Mode::dvr, 255, 0.05, 1 - std::pow(0.95, TwoSheets::thickness));
    expect_grey(Mode::mip, 255, 0.6, 0.6);
    expect_grey(Mode::average, 6, 1, 255.0 * TwoSheets::thickness / static_cast<double>(size[2]) / 6);
}

}  // namespace
}  // namespace raylume
