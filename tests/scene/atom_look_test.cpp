#include "scene/atom_look.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <future>
#include <random>

#include "scene/error.h"
#include "scene/scene.h"

namespace raylume {
namespace {

using testing::ElementsAre;

/// Six atoms along x, at the height of their frame's number.
AtomFrame sample(std::int64_t number) {
    AtomFrame frame{.elements = {"element", {"C", "O"}, {0, 1, 0, 0, 1, 1}},
                    .species = {{1.7, {0.5, 0.5, 0.5}, true}, {1.5, {1, 0, 0}, true}},
                    .chains = {"chain", {"A", "B"}, {0, 0, 0, 1, 1, 1}},
                    .residues = {"residue", {"GLY", "LYS", "HOH"}, {0, 0, 1, 1, 2, 2}},
                    .residue_numbers = {-1, -1, 2, 2, 7, 7},
                    .passed_over = {false, false, false, false, false, true},
                    .numbers = {{"heat", {10, 20, 30, 20, 10, 99}}},
                    .cell = Cell{{-9, 0, 0}, glm::dmat3(20)}};
    for (int i = 0; i < 6; ++i) frame.positions.emplace_back(i, 0, number);
    return frame;
}

Atoms sample_atoms() { return {.source = std::make_shared<AtomSource>(AtomInfo{.frames = 9}, sample)}; }

std::shared_ptr<const ShownAtoms> shown(const Atoms& atoms) { return atoms.source->shown(atoms); }

TEST(AtomLook, HidesWhatAnyListNamesAndSelectsWhatAllDo) {
    Atoms atoms = sample_atoms();
    EXPECT_THAT(shown(atoms)->atoms, ElementsAre(0, 1, 2, 3, 4));
    atoms.hidden = {.residues = {"Water", "-3--1"}};
    EXPECT_THAT(shown(atoms)->atoms, ElementsAre(2, 3));
    atoms.hidden = {.types = {"o"}, .chains = {"B"}};
    EXPECT_THAT(shown(atoms)->atoms, ElementsAre(0, 2));

    atoms.hidden = {};
    atoms.selected = {.types = {"C"}, .chains = {"A"}};
    EXPECT_THAT(shown(atoms)->selected, ElementsAre(0, 2));
    EXPECT_NE(shown(atoms)->colours[2], shown(atoms)->colours[3]);
    atoms.selected = {.residues = {"B:2", "gly"}};
    atoms.only_selected = true;
    EXPECT_THAT(shown(atoms)->atoms, ElementsAre(0, 1, 3));
    EXPECT_EQ(sphere_at(atoms, 2), (Sphere{{3, 0, 0}, 1.7, {0.5, 0.5, 0.5}}));
}

TEST(AtomLook, RangesOfResiduesMayOverlapInAnyOrder) {
    std::mt19937 random(3);
    Atoms atoms = sample_atoms();
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<std::pair<int, int>> ranges(1 + random() % 4);
        atoms.selected = {};
        for (auto& [first, last] : ranges) {
            first = static_cast<int>(random() % 12) - 3;
            last = first + static_cast<int>(random() % 6);
            atoms.selected.residues.push_back(std::to_string(first) + "-" + std::to_string(last));
        }
        std::vector<std::uint32_t> expected;
        for (std::uint32_t atom = 0; atom < 5; ++atom) {
            const std::int64_t number = atoms.source->first_frame().residue_numbers[atom];
            const auto holds = [&](const auto& range) { return range.first <= number && number <= range.second; };
            if (std::ranges::any_of(ranges, holds)) expected.push_back(atom);
        }
        ASSERT_EQ(shown(atoms)->selected, expected);
    }
}

TEST(AtomLook, ColoursByWordsOrThroughAMap) {
    Atoms atoms = sample_atoms();
    atoms.colour_by = "chain";
    EXPECT_EQ(shown(atoms)->colours[0], shown(atoms)->colours[2]);
    EXPECT_NE(shown(atoms)->colours[2], shown(atoms)->colours[3]);

    atoms.colour_by = "heat";
    atoms.colour_map = {{0, 0, 1}, {1, 0, 0}};
    EXPECT_EQ(shown(atoms)->range, (std::array{10.0, 30.0}));
    EXPECT_EQ(shown(atoms)->colours[1], glm::vec3(0.5, 0, 0.5));
    atoms.range = {20, 0};
    EXPECT_EQ(shown(atoms)->colours[0], glm::vec3(0.5, 0, 0.5));
    EXPECT_EQ(shown(atoms)->colours[2], glm::vec3(0, 0, 1));
}

TEST(AtomLook, BoundsHoldTheAtomsAndTheCellsOutline) {
    Atoms atoms = sample_atoms();
    atoms.radius_scale = 2;
    atoms.cell = true;
    const Box box = bounds(SphereGroup(atoms));
    Box found;
    const ShownSpheres spheres = shown_spheres(atoms);
    for (std::int64_t i = 0; i < spheres.count; ++i) {
        const Sphere sphere = spheres.at(i);
        found.include(Box{sphere.centre - sphere.radius, sphere.centre + sphere.radius});
    }
    EXPECT_LT(glm::distance(found.low, box.low) + glm::distance(found.high, box.high), 1e-9);
    EXPECT_NEAR(box.high.z, 20, 0.1);
}

TEST(AtomLook, TheSelectionOrElseEveryAtomHasPositions) {
    Atoms atoms = sample_atoms();
    EXPECT_EQ(selected_positions({.spheres = {atoms, RandomSpheres{}}}).size(), 5);
    Atoms chosen = atoms;
    chosen.frame = 4;
    chosen.selected.residues = {"7"};
    EXPECT_THAT(selected_positions({.spheres = {atoms, chosen}}), ElementsAre(glm::dvec3(4, 0, 4)));
}

TEST(AtomSource, ReadsAFrameOnceAndTheNextAhead) {
    std::array<std::atomic<int>, 4> reads{};
    std::promise<void> ahead;
    const AtomSource source({.frames = 4}, [&](std::int64_t frame) {
        if (++reads.at(static_cast<std::size_t>(frame)) == 1 && frame == 2) ahead.set_value();
        if (frame == 3) throw FileError("a.xyz", "broken");
        return sample(frame);
    });
    EXPECT_EQ(source.shown_if_ready({.frame = 1}), nullptr);
    auto other = std::async(std::launch::async, [&] { return source.shown({.frame = 1}); });
    const auto own = source.shown({.frame = 1});
    EXPECT_EQ(other.get(), own);
    EXPECT_EQ(source.shown_if_ready({.frame = 1}), own);
    ASSERT_EQ(ahead.get_future().wait_for(std::chrono::seconds(60)), std::future_status::ready);
    EXPECT_EQ(source.frame(2)->positions[0].z, 2);
    EXPECT_THAT((std::array{reads[0].load(), reads[1].load(), reads[2].load()}), ElementsAre(1, 1, 1));
    EXPECT_THROW(static_cast<void>(source.frame(3)), FileError);
}

}  // namespace
}  // namespace raylume
