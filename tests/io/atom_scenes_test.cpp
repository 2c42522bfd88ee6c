// Atoms in scenes: their keys, the flags that reach them, and a model with its map.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "io/atom_defaults.h"
#include "io/load_scene.h"
#include "scene/atoms.h"
#include "scene/erasing/eraser.h"
#include "scene/error.h"
#include "scene/map_levels.h"
#include "scene/projection.h"
#include "tests/io/volume_samples.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class AtomScenes : public testing::Test {
protected:
    Scene load(const std::vector<fs::path>& inputs, Adjustments asked = {}) {
        LoadedScene loaded = load_scene(inputs, {.adjustments = std::move(asked)}, progress);
        EXPECT_THAT(loaded.warnings, testing::IsEmpty());
        return loaded.scene;
    }

    Scene saved_and_loaded(const Scene& scene) {
        save_scene(scene, folder / "saved.json");
        return load({folder / "saved.json"});
    }

    static Atoms look_of(const Scene& scene) {
        Atoms atoms = std::get<Atoms>(scene.spheres.at(0));
        atoms.source.reset();
        return atoms;
    }

    ScratchFolder folder;
    Progress progress;
    fs::path film = folder.write("film.xyz", "2\n\nC 0 0 0 5\nO 9 0 0 6\n2\n\nC 0 1 0 5\nO 9 1 0 6\n");
};

TEST_F(AtomScenes, EveryKeyIsReadAndSaved) {
    const Scene scene = load({folder.write("s.json", R"({"version": 1, "spheres": [{"path": "film.xyz", "frame": 1,
        "colour_by": "Column 5", "colour_map": "Magma", "range": [1, 7], "radius_scale": 0.5, "only_selected": true,
        "hidden": {"types": "H, N"}, "selected": {"chains": ["A"], "residues": [4, "7-9"]}, "cell": true}]})")});
    const Atoms expected{resolved(film),
                         nullptr,
                         1,
                         "column 5",
                         colour_map_stops("magma"),
                         std::array{1.0, 7.0},
                         0.5,
                         {.types = {"H", "N"}},
                         {.chains = {"A"}, .residues = {"4", "7-9"}},
                         true,
                         true};
    EXPECT_EQ(look_of(scene), expected);
    EXPECT_EQ(look_of(saved_and_loaded(scene)), expected);
    EXPECT_EQ(scene.shadows, Shadows());

    const Scene set = load({film}, {.settings = {{{"spheres", "0", "colour_map"}, "[[0, 0, 1], [1, 0, 0]]"}}});
    EXPECT_EQ(look_of(saved_and_loaded(set)).colour_map, (std::vector<glm::dvec3>{{0, 0, 1}, {1, 0, 0}}));
    EXPECT_THAT([&] { load({film}, {.settings = {{{"spheres", "0", "colour_by"}, "charge"}}}); },
                ThrowsMessage<FileError>(HasSubstr("must be one of element, type, column 5")));
}

TEST_F(AtomScenes, ADataFileIsFramedAndShadowed) {
    const Scene scene = load({film}, {.frame = 1});
    EXPECT_EQ(sphere_at(scene.spheres[0], 1).centre, glm::dvec3(9, 1, 0));
    EXPECT_TRUE(scene.shadows.cast && scene.shadows.occlusion);
    // The molecule lies across the picture, and nearly fills it.
    EXPECT_NEAR(std::abs(place_of(scene.camera, {-1.7, 0, 0})->x), 0.45, 0.05);
    EXPECT_THAT([&] { load({film}, {.frame = 2}); }, ThrowsMessage<FileError>(HasSubstr("the file has 0 to 1")));
}

TEST_F(AtomScenes, LikePutsTheLookOnOtherAtoms) {
    const fs::path look = folder.write("look.json", R"({"version": 1, "spheres": [
        {"path": "gone.xyz", "frame": 70, "radius_scale": 0.25}, {"path": "gone.xyz", "colour_by": "x"}]})");
    const Scene scene = load({film}, {.like = look});
    ASSERT_EQ(scene.spheres.size(), 2);
    EXPECT_EQ(look_of(scene).radius_scale, 0.25);
    EXPECT_EQ(std::get<Atoms>(scene.spheres[1]).source, std::get<Atoms>(scene.spheres[0]).source);
    EXPECT_THAT([&] { load({film, film}, {.like = look}); }, ThrowsMessage<FileError>(HasSubstr("1 file(s) of atoms")));
}

/// A crystal of space group P2₁, whose cell has 20 x 24 x 16 voxels of 1 Å and an angle of 105°.
class MapAndModel : public AtomScenes {
protected:
    [[nodiscard]] double density(const glm::dvec3& place) const {
        const glm::dvec3 at = glm::inverse(edges) * place;
        double sum = 0;
        for (const glm::dvec3& atom : atoms) {
            const glm::dvec3 own = glm::inverse(edges) * atom;
            for (const glm::dvec3& copy : {own, glm::dvec3(-own.x, own.y + 0.5, -own.z)}) {
                const glm::dvec3 offset = edges * (at - copy - glm::round(at - copy));
                sum += std::exp(-glm::dot(offset, offset) / 2);
            }
        }
        return sum;
    }

    /// Half of the cell, with y along the rows.
    [[nodiscard]] fs::path map() const {
        std::string bytes(1024, '\0');
        const auto set = [&](std::size_t offset, auto number) {
            sample::put(bytes, offset, number, std::endian::little);
        };
        const std::array words{12, 20, 16, 2, 0, -3, 0, 20, 24, 16};
        const std::array cell{20.0F, 24.0F, 16.0F, 90.0F, 105.0F, 90.0F};
        for (std::size_t i = 0; i < words.size(); ++i) set(4 * i, words.at(i));
        for (std::size_t i = 0; i < cell.size(); ++i) set(40 + 4 * i, cell.at(i));
        for (const auto& [offset, word] : {std::pair{64U, 2}, {68U, 1}, {72U, 3}, {88U, 4}}) set(offset, word);
        bytes.replace(208, 6, "MAP DD");
        for (int i = 0; i < 12 * 20 * 16; ++i) {
            const glm::ivec3 voxel(i / 12 % 20 - 3, i % 12, i / 240);
            bytes.resize(bytes.size() + 4);
            set(bytes.size() - 4, static_cast<float>(density(edges * (glm::dvec3(voxel) / glm::dvec3(20, 24, 16)))));
        }
        return folder.write("map.ccp4", bytes);
    }

    [[nodiscard]] fs::path model() const {
        std::string text = "3\n\n";
        for (const glm::dvec3& atom : atoms) text += fmt::format("C {} {} {}\n", atom.x, atom.y, atom.z);
        return folder.write("model.xyz", text);
    }

    glm::dmat3 edges{
        {20, 0, 0}, {0, 24, 0}, {16 * std::cos(glm::radians(105.0)), 0, 16 * std::sin(glm::radians(105.0))}};
    std::vector<glm::dvec3> atoms{{-41, 38, 30}, {-38, 41, 33}, {-35, 49, 31}};
};

TEST_F(MapAndModel, TheDensityIsRepeatedAroundTheModelInEitherOrder) {
    for (const Scene& opened : {load({map(), model()}), load({model(), map()})}) {
        const Scene scene = saved_and_loaded(opened);
        const Layer& layer = scene.volumes.at(0);
        EXPECT_TRUE(layer.shell && layer.near_atoms);
        EXPECT_FALSE(erases_to_gaps(scene, layer));
        EXPECT_EQ(scene.shadows, opened.shadows);
        EXPECT_LT(look_of(scene).radius_scale, 1);
        EXPECT_GT(layer.iso, 0.3);
        for (const glm::dvec3& atom : atoms) EXPECT_LT(layer.iso, density(atom));

        const VolumeInfo& info = layer.voxels->info();
        for (const glm::dvec3& atom : atoms)
            EXPECT_EQ(glm::clamp(atom, info.bounds(-3).low, info.bounds(-3).high), atom);
        std::vector<float> values(static_cast<std::size_t>(voxel_count(info.size)));
        layer.voxels->read({.size = info.size}, std::as_writable_bytes(std::span(values)));
        for (std::int64_t i = 0; i < std::ssize(values); i += 7) {
            const glm::ivec4 voxel(i % info.size[0], i / info.size[0] % info.size[1], i / info.size[0] / info.size[1],
                                   1);
            ASSERT_NEAR(values[static_cast<std::size_t>(i)], density(info.index_to_world * glm::dvec4(voxel)), 1e-4);
        }
    }
    const Layer alone = load({map()}).volumes.at(0);
    EXPECT_EQ(alone.voxels->info().size, (Extent{12, 20, 16}));
    EXPECT_FALSE(alone.shell);
}

TEST_F(AtomScenes, ALevelIsGivenInSigma) {
    folder.write("v_2x2x2_uint8.raw", "\x02\x04\x04\x04\x05\x05\x07\x09");  // The mean is 5, and σ is 2.
    const Scene scene = load({folder.write("s.json", R"({"version": 1, "volumes": [
        {"path": "v_2x2x2_uint8.raw", "kind": "scalar", "iso": 1, "iso_sigma": 1.5}]})")});
    EXPECT_DOUBLE_EQ(scene.volumes[0].iso, 8);
}

TEST_F(AtomScenes, ARealModelSitsInItsMap) {
    const auto data = test_data();
    if (!data) GTEST_SKIP() << "RAYLUME_TEST_DATA is not set";
    const Layer layer = load({*data / "atoms/3pqr.pdb", *data / "mrc/3pqr.ccp4.gz"}).volumes.at(0);
    EXPECT_TRUE(layer.shell);
    const Spread spread = spread_of(layer, progress);
    EXPECT_NEAR(spread.sigma, 0.142, 0.002);  // As the file's header says.
    EXPECT_NEAR(spread.sigmas_at(layer.iso), 1.5, 0.51);
}

}  // namespace
}  // namespace raylume::test
