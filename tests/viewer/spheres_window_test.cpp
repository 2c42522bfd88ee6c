// Atoms and spheres in the real window.
#include <gmock/gmock.h>

#include <cmath>

#include "app/viewer/sphere_edits.h"
#include "tests/io/volume_samples.h"
#include "tests/support/files.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view model =
    "ATOM      1  CA  LYS A  42       8.000   8.000   8.000  1.00 10.00           C\n"
    "ATOM      2  N   GLY A  43      11.000   8.000   8.000  1.00 20.00           N\n"
    "HETATM    3  O   HOH A  90       5.000   8.000   8.000  1.00 30.00           O\n";

/// 16 voxels of 1 Å each way, with a rod of density along the model.
std::string map_of_model() {
    std::string bytes(1024 + 16 * 16 * 16, '\0');
    for (const std::size_t offset : {0U, 4U, 8U, 28U, 32U, 36U}) sample::put(bytes, offset, 16, std::endian::little);
    for (const std::size_t offset : {40U, 44U, 48U}) sample::put(bytes, offset, 16.0F, std::endian::little);
    bytes.replace(208, 6, "MAP DD");
    for (int i = 0; i < 16 * 16 * 16; ++i) {
        const glm::ivec2 offset(i / 16 % 16 - 8, i / 256 - 8);
        bytes[1024 + static_cast<std::size_t>(i)] =
            static_cast<char>(120 * std::exp(-glm::length(glm::dvec2(offset))) + i % 3);
    }
    return bytes;
}

class SpheresWindow : public testing::Test {
protected:
    ScratchFolder folder;
    std::filesystem::path model_file = folder.write("model.pdb", model);
};

TEST_F(SpheresWindow, NamesSelectsHidesAndColoursAtoms) {
    folder.write("s.json", R"({"version": 1, "spheres": [{"path": "model.pdb"}]})");
    DrivenViewer viewer(folder.path(), {"s.json"});
    viewer.click("Water");
    viewer.await_log("at rest");
    viewer.click("Colour by");
    viewer.click("b_factor");
    viewer.await_control("Colour map");
    viewer.click("Picture");
    viewer.await_control("Select nothing");

    const Scene saved = viewer.saved_scene();
    const auto& atoms = std::get<Atoms>(saved.spheres.at(0));
    EXPECT_THAT(atoms.hidden.residues, ElementsAre("water"));
    EXPECT_THAT(atoms.selected.residues, ElementsAre("A:42"));
    EXPECT_EQ(atoms.colour_by, "b_factor");
    viewer.await_control("CA (C), LYS 42, chain A");
    viewer.await_picture(saved);
}

TEST_F(SpheresWindow, ATrajectoryPlaysToItsEndWithoutAnEdit) {
    folder.write("run.xyz", "2\n\nC -3 0 0\nO 3 0 0\n2\n\nC -2 0 1\nO 2 0 -1\n2\n\nC 0 0 2\nO 0 0 -2\n");
    Scene scene = load(folder.write("s.json", R"({"version": 1, "spheres": [{"path": "run.xyz"}],
        "camera": {"position": [0, -20, 0], "target": [0, 0, 0], "up": [0, 0, 1], "height": 10}})"));
    DrivenViewer viewer(folder.path(), {"s.json", "--size", "900x400"});
    viewer.click("Loop");
    viewer.press("space");
    std::get<Atoms>(scene.spheres.at(0)).frame = 2;
    viewer.await_picture(scene);
    viewer.await_control("Play");
    viewer.await_title("s.json - raylume");
    viewer.await_sleep();
}

TEST_F(SpheresWindow, AModelAndItsMapJoinWhicheverIsDropped) {
    const std::filesystem::path map = folder.write("map.mrc", map_of_model());
    for (const auto& [first, second] : {std::pair(map, model_file), std::pair(model_file, map)}) {
        const ScratchFolder saves;
        DrivenViewer viewer(saves.path(), {first.string()});
        viewer.await_log("loaded " + first.filename().string());
        viewer.await_title(first.filename().string() + " - raylume");
        viewer.window().drop(second);
        viewer.await_log("loaded " + second.filename().string());
        const Scene saved = viewer.saved_scene();
        EXPECT_TRUE(saved.volumes.at(0).shell && saved.volumes.at(0).near_atoms);
        EXPECT_LT(std::get<Atoms>(saved.spheres.at(0)).radius_scale, 1);
    }
}

TEST_F(SpheresWindow, SpheresAreAddedMovedResizedDeletedAndBroughtBack) {
    folder.write("s.json", R"({"version": 1, "spheres": [{"list": [[-4, 0, 4, 1, 1, 0, 0]]}],
        "camera": {"position": [0, -20, 0], "target": [0, 0, 0], "up": [0, 0, 1], "height": 20}})");
    DrivenViewer viewer(folder.path(), {"s.json"});
    viewer.click("Add a sphere");
    const double unit = 20.0 / viewer.await_control("Picture").height;
    const Rectangle knob = viewer.await_control("Radius knob");
    viewer.drag(1, 20, 0, "Radius knob");
    viewer.drag(1, 40, 30);
    const auto list = [&] { return std::get<std::vector<Sphere>>(viewer.saved_scene().spheres.at(0)); };
    const std::vector<Sphere> edited = list();
    ASSERT_EQ(edited.size(), 2);
    EXPECT_NEAR(edited[1].radius, 1 + 20 * unit, unit);
    EXPECT_LT(glm::distance(edited[1].centre, glm::dvec3(40, 0, -30) * unit), unit);
    EXPECT_GT(viewer.await_control("Radius knob").x, knob.x);

    viewer.click("Delete sphere");
    EXPECT_EQ(list().size(), 1);
    viewer.press("ctrl+z");
    EXPECT_EQ(list(), edited);
}

TEST(SphereEdits, ASmallRandomGroupBecomesAListOnceItIsChanged) {
    const RandomSpheres random{.count = 3};
    Scene scene{.spheres = {random, RandomSpheres{.count = viewer::most_edited_by_hand + 1}}};
    scene.spheres[0].material.finish = Finish::glass;
    viewer::replace_sphere(scene, {0, 1}, random.at(1));
    EXPECT_TRUE(std::holds_alternative<RandomSpheres>(scene.spheres[0]));
    viewer::delete_sphere(scene, {0, 1});
    EXPECT_THAT(std::get<std::vector<Sphere>>(scene.spheres[0]), ElementsAre(random.at(0), random.at(2)));
    EXPECT_EQ(scene.spheres[0].material.finish, Finish::glass);

    EXPECT_FALSE(viewer::editable_sphere(scene, {1, 0}));
    EXPECT_FALSE(viewer::editable_sphere(scene, {0, 2}));
    EXPECT_EQ(viewer::add_sphere(scene, 1, {}), (PickedSphere{0, 2}));
}

}  // namespace
}  // namespace raylume::test
