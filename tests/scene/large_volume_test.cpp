#include "scene/large_volume.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <mutex>
#include <random>
#include <set>

#include "scene/default_look.h"
#include "scene/erasing/erased_volume.h"
#include "scene/error.h"
#include "scene/framing.h"
#include "scene/gradient_sample.h"
#include "scene/picking.h"
#include "scene/statistics.h"
#include "scene/value_sample.h"

namespace raylume {
namespace {

using glm::dvec3;

constexpr std::int64_t chunk = 64;

/// What the levels of one made-up store share. Places are indices of its finest level.
struct Store {
    std::int64_t edge = 2048;
    std::function<double(const dvec3& place, int level)> formula;
    std::optional<std::vector<Extent>> stored;  ///< The first voxels of a sparse store's chunks. The rest is 0.
    std::function<bool(const VoxelRegion&)> damaged;
    bool has_levels = true;
    std::string format = "zarr";

    std::mutex mutex;
    std::set<std::pair<int, Extent>> chunks_read;
};

class Level final : public VoxelSource {
public:
    explicit Level(Store& store, int level = 0) : store_(store), level_(level), scale_(std::int64_t{1} << level) {
        const std::int64_t edge = store.edge / scale_;
        const auto step = static_cast<double>(scale_);
        info_ = {.format = store.format,
                 .type = VoxelType::uint16,
                 .size = {edge, edge, edge},
                 .index_to_world = glm::scale(glm::translate(glm::dmat4(1), dvec3((step - 1) / 2)), dvec3(step))};
        if (store.has_levels && edge > chunk) coarser_ = std::make_shared<Level>(store, level + 1);
    }

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    [[nodiscard]] std::shared_ptr<const VoxelSource> coarser() const override { return coarser_; }

    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        const auto meets = [&](const Extent& first) {
            return std::ranges::all_of(std::array<std::size_t, 3>{0, 1, 2}, [&](std::size_t axis) {
                return first[axis] < (region.first[axis] + region.size[axis]) * scale_ &&
                       first[axis] + chunk > region.first[axis] * scale_;
            });
        };
        if (!store_.stored || std::ranges::any_of(*store_.stored, meets)) return std::nullopt;
        return StoredBounds{};
    }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        if (store_.damaged && store_.damaged(region)) throw FileError("store/0/1", "is damaged");
        if (known_bounds(region)) return static_cast<void>(std::memset(out.data(), 0, out.size()));
        std::byte* next = out.data();
        const auto [left, top, front] = region.first;
        for (std::int64_t z = front; z < front + region.size[2]; ++z) {
            for (std::int64_t y = top; y < top + region.size[1]; ++y) {
                bool empty = false;
                for (std::int64_t x = left; x < left + region.size[0]; ++x, next += 2) {
                    if (x == left || x % chunk == 0) {
                        const std::scoped_lock lock(store_.mutex);
                        store_.chunks_read.insert({level_, {x / chunk, y / chunk, z / chunk}});
                        empty = known_bounds({{x, y, z}, {chunk - x % chunk, 1, 1}}).has_value();
                    }
                    const dvec3 place = (dvec3(x, y, z) + 0.5) * static_cast<double>(scale_) - 0.5;
                    const auto value = static_cast<std::uint16_t>(empty ? 0 : store_.formula(place, level_));
                    std::memcpy(next, &value, 2);
                }
            }
        }
    }

private:
    Store& store_;
    int level_;
    std::int64_t scale_;
    VolumeInfo info_;
    std::shared_ptr<const VoxelSource> coarser_;
};

Layer layer_of(Store& store) { return {.voxels = std::make_shared<Level>(store)}; }

/// From 0 to 16. Coarse levels have only its mean.
double noise(const dvec3& place, int level) {
    return level > 0 ? 8 : static_cast<int>(glm::dot(place, dvec3(7, 11, 5))) % 17;
}

/// A ball of 1.3% of a noisy volume. Every other voxel of it is bright, so that its mean is no value of it.
double striped_ball(const dvec3& place, int level) {
    const double stripe = level > 0 ? 0.5 : static_cast<int>(place.x) % 2;
    return 100 + noise(place, level) + (glm::distance(place, dvec3(700, 900, 1300)) < 300 ? 2000 * stripe : 0);
}

TEST(LargeVolume, ASampleFindsARareObjectAtItsTrueValuesInFewChunks) {
    Store store{.formula = striped_ball};
    Progress progress;
    const ValueSample sample = sample_values(layer_of(store), progress);
    const double bright = 4.0 / 3 * M_PI * std::pow(300.0 / 2048, 3) / 2;
    EXPECT_NEAR(sample.share(2000, 3000), bright, 0.25 * bright);
    EXPECT_EQ(sample.min(), 100);
    EXPECT_EQ(sample.max(), 2116);
    EXPECT_EQ(sample.coverage(), 1);
    EXPECT_LT(store.chunks_read.size(), 200U);
}

TEST(LargeVolume, TheLookTheOutlineAndTheGradientsTakeFewChunks) {
    Store store{.formula = striped_ball};
    Progress progress;
    const Layer layer = with_default_kind_and_look(layer_of(store), Mode::dvr, progress);
    EXPECT_EQ(layer.kind, VolumeKind::scalar);
    EXPECT_EQ(layer.transfer.at(116).a, 0);
    EXPECT_GT(layer.transfer.at(2100).a, 0.3);
    const Box seen = box_around(visible_outline({.volumes = {layer}}, progress));
    EXPECT_LT(glm::distance(seen.low, dvec3(400, 600, 1000)), 64);
    EXPECT_LT(glm::distance(seen.high, dvec3(1000, 1200, 1600)), 64);
    EXPECT_FALSE(sample_gradients(layer, progress).empty());
    EXPECT_LT(store.chunks_read.size(), 400U);
}

TEST(LargeVolume, OneSpeckInASparseVolumeIsFoundAndMeasuredExactly) {
    for (const char* format : {"zarr", "raw"}) {
        Store store{.edge = 16384,
                    .formula = [](const dvec3& place, int) { return place == dvec3(16383, 70, 9001) ? 900 : 0; },
                    .stored = std::vector<Extent>{{16320, 64, 8960}, {0, 0, 0}},
                    .format = format};
        Progress progress;
        const Layer layer = with_default_kind_and_look(layer_of(store), Mode::dvr, progress);
        EXPECT_EQ(layer.transfer.at(0).a, 0);
        EXPECT_GT(layer.transfer.at(900).a, 0.9);
        EXPECT_LT(layer.transfer.unit, 2) << "it must suit the data, and not the space around it";
        if (store.format == "raw") continue;

        const VolumeStatistics statistics = exact_statistics(*layer.voxels, progress);
        EXPECT_EQ(statistics.finite_count, std::int64_t{1} << 42);
        EXPECT_EQ(statistics.max, 900);
        EXPECT_DOUBLE_EQ(statistics.mean, std::ldexp(900, -42));
        EXPECT_EQ(statistics.centroid, dvec3(16383, 70, 9001));
    }
}

TEST(LargeVolume, TheCameraGoesToASmallSpecimenInAnEmptyVolume) {
    Store store{.edge = 16384, .formula = noise, .stored = std::vector<Extent>{{640, 9600, 6400}}};
    Progress progress;
    const Layer layer = with_default_kind_and_look(layer_of(store), Mode::dvr, progress);
    const Camera camera = default_camera({.volumes = {layer}}, 1, sample_outline(layer, progress));
    EXPECT_LT(glm::distance(camera.target, dvec3(640, 9600, 6400) + 31.5), 1);
    EXPECT_LT(glm::distance(camera.position, camera.target), 400);
}

TEST(LargeVolume, ScatteredChunksWithoutLevelsAreWeighedByTheirNumber) {
    std::mt19937 random(3);
    std::vector<Extent> stored(300);
    for (Extent& first : stored) std::ranges::generate(first, [&] { return random() % 256 * chunk; });
    Store store{.edge = 16384,
                .formula = [](const dvec3& place, int) { return (place.x < 4096 ? 1000 : 500) + noise(place, 0); },
                .stored = stored,
                .has_levels = false};
    Progress progress;
    const ValueSample sample = sample_values(layer_of(store), progress);
    const auto left = std::ranges::count_if(stored, [](const Extent& first) { return first[0] < 4096; });
    EXPECT_NEAR(sample.share(0, 0), 0.5, 0.001);
    EXPECT_NEAR(sample.share(1000, 1100), static_cast<double>(left) / 600, 0.04);
    EXPECT_NEAR(sample.coverage() * std::pow(256, 3), 600, 120);
}

TEST(LargeVolume, ALabelThatTheSampleMissesHasItsOwnOpaqueColour) {
    Store store{.formula = [](const dvec3& place, int) { return 3 * std::floor(place.z / 512); }};
    Progress progress;
    const Layer layer = with_default_kind_and_look(layer_of(store), Mode::dvr, progress);
    ASSERT_EQ(layer.kind, VolumeKind::labels);
    EXPECT_EQ(layer.transfer.at(0).a, 0);
    for (const double label : {1, 2, 3, 10}) EXPECT_EQ(layer.transfer.at(label).a, 0.95);
    EXPECT_NE(layer.transfer.at(10), layer.transfer.at(9));
    EXPECT_LT(store.chunks_read.size(), 200U);
}

TEST(LargeVolume, DamageIsPassedOverUnlessNothingElseIsThere) {
    for (const std::int64_t edge : {64, 2048}) {
        Store store{.edge = edge,
                    .formula = [](const dvec3& place, int level) { return 100 + noise(place, level); },
                    .damaged = [&](const VoxelRegion& region) { return region.first[0] + region.first[1] < edge / 2; }};
        Progress progress;
        EXPECT_EQ(sample_values(layer_of(store), progress).max(), 116);
        store.damaged = [](const VoxelRegion&) { return true; };
        EXPECT_THROW(sample_values(layer_of(store), progress), FileError);
    }
}

TEST(LargeVolume, APickReadsTheLevelThatTheViewShows) {
    const dvec3 centre(8192);
    Store store{.edge = 16384,
                .formula = [&](const dvec3& place, int) { return glm::distance(place, centre) < 100 ? 1000 : 0; }};
    Scene scene{.mode = Mode::iso, .volumes = {layer_of(store)}};
    scene.volumes[0].iso = 500;
    const auto miss_from = [&](double distance) {
        scene.camera = {.position = centre - dvec3(0, distance, 0), .target = centre};
        return std::abs(pick(scene, ray_through(scene.camera, {0, 0})).value().distance - (distance - 100));
    };
    EXPECT_LT(miss_from(50000), 8);
    EXPECT_LT(store.chunks_read.size(), 100U);
    EXPECT_LT(miss_from(300), 1);
}

std::vector<float> read_floats(const VoxelSource& voxels, const VoxelRegion& region) {
    std::vector<float> values(static_cast<std::size_t>(voxel_count(region.size)));
    EXPECT_TRUE(voxels.read_quickly(region, std::as_writable_bytes(std::span(values))));
    return values;
}

TEST(LargeVolume, ErasedLevelsAndBoundsAgreeWithTheCuts) {
    Store data{.edge = 256, .formula = [](const dvec3&, int) { return 7; }};
    Store labels{.edge = 256,
                 .formula = [](const dvec3& place, int) { return place.z < 128 ? 1 : 0; },
                 .stored = std::vector<Extent>{{64, 64, 64}, {128, 64, 64}, {64, 128, 64}}};
    const Lasso lasso{.camera = {.position = {128, -100, 128}, .target = dvec3(128), .height = 256},
                      .outline = {{0, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {0, 0.5}}};
    const Erasure by_lasso{.lassos = {lasso}};
    const Erasure by_mask{.mask = LabelChoice{.voxels = layer_of(labels).voxels, .inverted = true}};
    const auto keeps = [&](const Erasure& erasure, const dvec3& place) {
        if (!erasure.mask) return place.x < 128;
        const auto [x, y, z] = std::array{std::floor(place.x / 64), std::floor(place.y / 64), std::floor(place.z / 64)};
        return z != 1 || x < 1 || y < 1 || x + y > 3;
    };

    std::mt19937 random(2);
    for (const Erasure& erasure : {by_lasso, by_mask}) {
        const auto erased = std::make_shared<ErasedVolume>(layer_of(data).voxels, Stencil(erasure), Filling{-0.5});
        const Levels levels = own_levels_of(erased);
        ASSERT_EQ(levels.size(), 3U);
        EXPECT_EQ(erased->coarser(), levels[1]);
        int settled = 0;
        for (std::size_t trial = 0; trial < 90; ++trial) {
            const VoxelSource& level = *levels[trial % 3];
            VoxelRegion region{.size = {5, 5, 5}};
            std::ranges::generate(region.first, [&] { return random() % (level.info().size[0] - 4); });
            const std::vector<float> values = read_floats(level, region);
            const dvec3 place = level.info().index_to_world * glm::dvec4(VoxelBlock{region.first}.low(), 1);
            EXPECT_EQ(values.front(), keeps(erasure, place) ? 7 : -0.5) << trial;

            const Fate fate =
                Stencil(erasure).for_level(level.info().index_to_world).fate_of({region.first, region.size});
            if (fate == Fate::unknown) continue;
            ++settled;
            EXPECT_EQ(std::ranges::count(values, fate == Fate::kept ? 7.0F : -0.5F), 125) << trial;
            if (fate == Fate::erased) {
                EXPECT_EQ(known_constant(level, region), -0.5) << trial;
            }
        }
        EXPECT_GT(settled, 45);
    }
}

}  // namespace
}  // namespace raylume
