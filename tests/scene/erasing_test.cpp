#include <gtest/gtest.h>

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "scene/atoms.h"
#include "scene/cut_edits.h"
#include "scene/erasing/eraser.h"
#include "scene/layer_order.h"
#include "scene/layer_probe.h"
#include "scene/projection.h"
#include "tests/scene/made_volume.h"

namespace raylume {
namespace {

using glm::dvec2;
using glm::dvec3;

const std::vector<dvec2> square{{-0.25, -0.25}, {0.25, -0.25}, {0.25, 0.25}, {-0.25, 0.25}};

class Erasing : public testing::Test {
protected:
    double within(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
    dvec3 vector(double reach) { return {within(-reach, reach), within(-reach, reach), within(-reach, reach)}; }

    /// Turned, uneven, and with the block's middle near the origin.
    glm::dmat4 placement() {
        const glm::dmat4 turned = glm::rotate(glm::dmat4(1), within(0, 6), vector(1));
        return glm::translate(glm::scale(turned, vector(0.5) + 1.0), -(block.low() + block.high()) / 2.0);
    }

    /// Compares with `keeps`, which may answer nothing where it is too close to call. Returns the share that is kept.
    template <typename Keeps>
    double check(const Shares& shares, const glm::dmat4& to_world, const Keeps& keeps) {
        int wrong = 0;
        double kept = 0;
        const std::uint8_t* share = shares.values().data();
        const auto [width, height, depth] = block.size;
        for (std::int64_t i = 0; i < width * height * depth; ++i, ++share) {
            const dvec3 index = block.low() + dvec3(i % width, i / width % height, i / width / height);
            const std::optional<bool> expected = keeps(dvec3(to_world * glm::dvec4(index, 1)));
            wrong += expected && *expected != (*share > Shares::all / 2) ? 1 : 0;
            kept += *share > Shares::all / 2 ? 1 : 0;
        }
        EXPECT_EQ(wrong, 0);
        return kept / static_cast<double>(voxel_count(block.size));
    }

    const VoxelBlock block{{3, 5, 2}, {23, 19, 17}};

private:
    std::mt19937 random_{5};
};

bool encloses(const std::vector<dvec2>& outline, const dvec2& place) {
    bool inside = false;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const dvec2 a = outline[i];
        const dvec2 b = outline[(i + 1) % outline.size()];
        inside ^= (a.y > place.y) != (b.y > place.y) && place.x < a.x + (b.x - a.x) * (place.y - a.y) / (b.y - a.y);
    }
    return inside;
}

TEST_F(Erasing, ALassoErasesWhatItsCameraSeesInsideIt) {
    int partly_cut = 0;
    for (int trial = 0; trial < 40; ++trial) {
        SCOPED_TRACE(trial);
        // Some cameras are inside the volume, and most outlines cross themselves.
        Lasso lasso{{vector(trial % 4 == 0 ? 5 : 50), vector(3), vector(1), within(20, 100)}, {}, trial % 3 == 0};
        if (trial % 2 == 1) lasso.camera.height = within(10, 50);
        for (int i = 0; i < 3 + trial; ++i) lasso.outline.emplace_back(vector(0.4));
        const glm::dmat4 to_world = placement();
        Shares shares(block);
        cut_by_lasso(shares, to_world, lasso);
        const double kept = check(shares, to_world, [&](const dvec3& point) {
            const std::optional<dvec2> place = place_of(lasso.camera, point);
            return (place && encloses(lasso.outline, *place)) == lasso.keeps_inside;
        });
        partly_cut += kept > 0.02 && kept < 0.98 ? 1 : 0;
    }
    EXPECT_GT(partly_cut, 30);
}

TEST_F(Erasing, ALassoAlongTheGridThroughVoxelCentresHasAnEvenEdge) {
    // Its corners are at x = 8 and 24 and at z = 0 and 16, where centres of voxels and of blocks lie.
    const Lasso lasso{{.position = {16, -9, 8}, .target = {16, 0, 8}, .height = 32}, square, true};
    Shares shares({{0, 0, -8}, {33, 3, 33}});
    cut_by_lasso(shares, glm::dmat4(1), lasso);
    for (int i = 0; i < 33 * 3 * 33; ++i) {
        const int outside = std::max(std::abs(i % 33 - 16), std::abs(i / 99 - 16)) - 8;
        ASSERT_EQ(shares.values()[static_cast<std::size_t>(i)], outside < 0 ? 255 : outside == 0 ? 128 : 0) << i;
    }
}

TEST_F(Erasing, AMaskFollowsItsLabelsOnAnyGrid) {
    for (int trial = 0; trial < 18; ++trial) {
        SCOPED_TRACE(trial);
        const glm::dmat4 to_world = placement();
        const double coarseness = std::array{1.0, 2.5, 0.3}.at(static_cast<std::size_t>(trial % 3));
        const glm::dmat4 of_map =
            coarseness == 1 ? to_world : glm::scale(glm::dmat4(1), dvec3(coarseness)) * placement();
        const auto label_at = [](int x, int y, int z, int) {
            const bool inside = std::min({x, y, z}) >= 0 && std::max({x, y, z}) < 22;
            return static_cast<std::int16_t>(inside ? (x / 5 + y / 6 + z / 7) % 4 - 1 : 0);
        };
        const LabelChoice choice{
            .voxels = test::made_volume({.type = VoxelType::int16, .size = {22, 22, 22}}, label_at),
            .index_to_world = of_map,
            .labels = trial % 2 == 0 ? std::vector<std::int64_t>{-1, 2} : std::vector<std::int64_t>{},
            .inverted = trial % 4 >= 2};
        Shares shares(block);
        cut_by_labels(shares, to_world, choice);
        const glm::dmat4 to_map = glm::inverse(of_map);
        const double kept = check(shares, to_world, [&](const dvec3& point) -> std::optional<bool> {
            // A voxel that has over half of the weight decides alone.
            const dvec3 place = to_map * glm::dvec4(point, 1);
            const dvec3 nearness = 1.0 - glm::abs(place - glm::round(place));
            if (nearness.x * nearness.y * nearness.z < 0.51) return std::nullopt;
            const glm::ivec3 voxel(glm::round(place));
            const int label = label_at(voxel.x, voxel.y, voxel.z, 0);
            return (choice.labels.empty() ? label != 0 : label == -1 || label == 2) != choice.inverted;
        });
        EXPECT_TRUE(kept > 0 && kept < 1);
    }
}

TEST_F(Erasing, OnlyWhatIsNearAnAtomStays) {
    for (std::size_t count = 1; count < 60; count += 6) {
        std::vector<dvec3> centres(count);
        for (dvec3& centre : centres) centre = vector(10);
        const double reach = within(1, 7);
        const glm::dmat4 to_world = placement();
        Shares shares(block);
        cut_by_distance(shares, to_world, centres, reach);
        const double kept = check(shares, to_world, [&](const dvec3& point) {
            return std::ranges::any_of(centres, [&](const dvec3& c) { return glm::distance(c, point) <= reach; });
        });
        EXPECT_TRUE(kept > 0 && kept < 1) << count;
    }
}

/// A row of 16 voxels from `first` upwards, clear at the first, of which a lasso erases those from 4 to 11.
template <typename Voxel>
Scene cut_row(VoxelType type, Voxel first) {
    const auto value = [&](int x, int, int, int) { return static_cast<Voxel>(first + static_cast<Voxel>(x)); };
    Layer layer{.voxels = test::made_volume({.type = type, .size = {16, 1, 1}, .slope = 2, .intercept = -3}, value)};
    const double least = 2 * static_cast<double>(first) - 3;
    layer.transfer.points = {{least, dvec3(1), 0}, {least + 30, dvec3(1), 1}};
    const Camera camera{.position = {7.5, -9, 0}, .target = {7.5, 0, 0}, .height = 16};
    return {.volumes = {layer}, .cuts = {.lassos = {{camera, square}}}};
}

Layer drawn_layer(Eraser& eraser, const Scene& scene) {
    Progress progress;
    return eraser.applied_to(scene, progress).value_or(scene).volumes.at(0);
}

std::vector<double> row_of(const Layer& layer) { return read_layer_values(layer, VoxelBlock{{}, {16, 1, 1}}); }

TEST(Eraser, KeptValuesStayExactAndTheRestIsClearOrAGap) {
    for (Scene scene : {cut_row<std::uint8_t>(VoxelType::uint8, 200), cut_row<std::int16_t>(VoxelType::int16, -32768),
                        cut_row<std::uint32_t>(VoxelType::uint32, 4'000'000'001), cut_row(VoxelType::float32, 0.125F),
                        cut_row(VoxelType::int64, std::int64_t{1} << 40), cut_row(VoxelType::float64, 1 + 1e-12)}) {
        const VoxelType type = scene.volumes[0].voxels->info().type;
        SCOPED_TRACE(name_of(type));
        const std::vector<double> whole = row_of(scene.volumes[0]);
        Eraser eraser;
        const Layer filled = drawn_layer(eraser, scene);
        EXPECT_EQ(filled.voxels->info().type, type) << "it takes no more memory";
        scene.mode = Mode::minip;
        const std::vector<double> with_gaps = row_of(drawn_layer(eraser, scene));
        for (std::size_t x = 0; x < 16; ++x) {
            const bool erased = x >= 4 && x <= 11;
            EXPECT_TRUE(erased ? std::isnan(with_gaps[x]) : with_gaps[x] == whole[x]) << x;
            const bool on_the_edge = x == 3 || x == 4 || x == 11 || x == 12;
            EXPECT_TRUE(on_the_edge || row_of(filled)[x] == whole[erased ? 0 : x]) << x;
        }
        EXPECT_EQ(row_of(scene.volumes[0]), whole);
    }
}

TEST(Eraser, WhatIsErasedIsClearEvenWhereEveryValueShows) {
    for (const VolumeKind kind : {VolumeKind::scalar, VolumeKind::labels}) {
        for (const double scale : {1.0, -0.5, 0.0}) {
            Scene scene = cut_row<std::uint8_t>(VoxelType::uint8, 0);
            Layer& whole = scene.volumes[0];
            whole.kind = kind;
            whole.transfer = {.points = {{-9, dvec3(1), 0.2}, {9, dvec3(0), 0.9}}, .offset = 4, .scale = scale};
            Eraser eraser;
            const Layer drawn = drawn_layer(eraser, scene);
            const std::vector<double> values = row_of(drawn);
            EXPECT_TRUE(std::isnan(values[7]) || drawn.transfer.at(values[7]).a == 0);
            for (const std::size_t x : {0U, 3U, 12U}) {
                EXPECT_LT(glm::distance(drawn.transfer.at(values[x]), whole.transfer.at(row_of(whole)[x])), 1e-9);
            }
        }
    }
}

TEST(Eraser, GivesNewVoxelsOnlyWhenTheCutChanges) {
    Scene scene = cut_row<std::uint8_t>(VoxelType::uint8, 0);
    Eraser eraser;
    const Layer first = drawn_layer(eraser, scene);
    scene.camera.position = dvec3(9);
    scene.mode = Mode::mip;
    scene.volumes[0].transfer.offset = 3;
    scene.cuts.crop = Box{dvec3(0), dvec3(5)};
    EXPECT_EQ(drawn_layer(eraser, scene).voxels, first.voxels);
    scene.volumes[0].transform.translation.x = 8;
    EXPECT_EQ(row_of(drawn_layer(eraser, scene))[7], row_of(scene.volumes[0])[7]) << "it has moved out of the lasso";
    scene.cuts.lassos.clear();
    EXPECT_EQ(drawn_layer(eraser, scene).voxels, scene.volumes[0].voxels);
}

TEST(Eraser, FollowsTheSelectedAtomsAndNotTheirLook) {
    const auto two_atoms = [](std::int64_t) {
        return AtomFrame{
            .positions = {{2, 0, 0}, {12, 0, 0}}, .elements = {"element", {"C", "O"}, {0, 1}}, .species = {{}, {}}};
    };
    Scene scene = cut_row<std::uint8_t>(VoxelType::uint8, 0);
    scene.cuts = {};
    scene.volumes[0].shell = Shell();
    scene.volumes[0].near_atoms = 1.5;
    Eraser eraser;
    const auto kept = [&] {
        std::string marks;
        for (const double value : row_of(drawn_layer(eraser, scene))) marks += std::isnan(value) ? '.' : '#';
        return marks;
    };
    EXPECT_EQ(kept(), "################") << "there are no atoms";
    Atoms& atoms = std::get<Atoms>(
        scene.spheres.emplace_back(Atoms{.source = std::make_shared<AtomSource>(AtomInfo(), two_atoms)}));
    EXPECT_EQ(kept(), ".###.......###..");
    atoms.selected.types = {"O"};
    EXPECT_EQ(kept(), "...........###..");
    const Layer before = drawn_layer(eraser, scene);
    atoms.radius_scale = 2;
    EXPECT_EQ(drawn_layer(eraser, scene).voxels, before.voxels);
}

TEST(LayerOrder, AMaskStaysOnItsLabelMap) {
    Scene scene{.volumes = {{.path = "scan", .mask = Mask{2}}, {.path = "other"}, {.path = "labels"}}};
    const auto map_of = [&](std::size_t layer) {
        return scene.volumes.at(scene.volumes.at(layer).mask.value().layer).path;
    };
    remove_layer(scene, 1);
    EXPECT_EQ(map_of(0), "labels");
    append_layers(scene, {{.path = "more labels"}, {.path = "second scan", .mask = Mask{0}}});
    remove_layer(scene, 1);
    EXPECT_FALSE(scene.volumes[0].mask);
    EXPECT_EQ(map_of(2), "more labels");
}

TEST(Outline, KeepsItsCornersAndStaysWithinTheLimit) {
    std::vector<dvec2> path;
    for (int i = 0; i <= 200; ++i) path.emplace_back(std::min(i, 100), std::max(i - 100, 0) + (i % 2) * 0.3);
    EXPECT_EQ(simplified(path, 0.5), (std::vector<dvec2>{{0, 0}, {100, 0}, {100, 100}}));
    path.clear();
    for (int i = 0; i < 9000; ++i) path.emplace_back(1e6 * std::cos(i / 1500.0), 1e6 * std::sin(i / 1500.0));
    const std::size_t count = simplified(path, 0.01).size();
    EXPECT_TRUE(count <= most_lasso_points && count > most_lasso_points / 4) << count;
}

}  // namespace
}  // namespace raylume
