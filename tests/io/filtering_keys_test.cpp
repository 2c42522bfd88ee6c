// The keys "cubic" and "shell", and the light that a scene with shadows is given.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "io/load_scene.h"
#include "scene/error.h"
#include "scene/light_direction.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

class FilteringKeys : public testing::Test {
protected:
    static Scene load(const std::filesystem::path& input, const Adjustments& adjustments = {}) {
        Progress progress;
        return load_scene({&input, 1}, {.adjustments = adjustments}, progress).scene;
    }

    [[nodiscard]] Scene with(const std::vector<std::string>& key, const std::string& value) const {
        return load(block, {.settings = {{key, value}}});
    }

    ScratchFolder folder;
    std::filesystem::path block =
        folder.write("block.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n\nabcdefgh");
};

TEST_F(FilteringKeys, AreSetSavedAndRead) {
    EXPECT_EQ(with({"volumes", "0", "shell"}, "true").volumes[0].shell, Shell());
    EXPECT_FALSE(with({"volumes", "0", "shell"}, "false").volumes[0].shell);
    Scene scene = with({"volumes", "0", "shell", "opacity"}, "0.25");
    scene.volumes[0].cubic = true;
    scene.volumes[0].shell->colour = {1, 0.5, 0};
    save_scene(scene, folder / "scene.json");
    const Layer read = load(folder / "scene.json").volumes[0];
    EXPECT_TRUE(read.cubic);
    EXPECT_EQ(read.shell, (Shell{0.25, {1, 0.5, 0}}));
}

TEST_F(FilteringKeys, WrongValuesAreRefused) {
    for (const char* shell : {"3", R"({"opacity": 1.5})", R"({"colour": [1, 0]})"}) {
        EXPECT_THROW(static_cast<void>(with({"volumes", "0", "shell"}, shell)), FileError) << shell;
    }
}

TEST_F(FilteringKeys, ACinematicPresetCarriesItsFilterAndMedium) {
    const Layer layer = load(block, {.preset = "cinematic-fluorescence"}).volumes[0];
    EXPECT_TRUE(layer.cubic);
    EXPECT_GT(layer.medium.emission, 0);
}

TEST_F(FilteringKeys, ALightOnVolumesStaysWhereItWasLoaded) {
    Scene scene = with({"shadows", "cast"}, "true");
    const glm::dvec3 loaded = light_direction(scene);
    scene.camera.position = -scene.camera.position;
    EXPECT_EQ(light_direction(scene), loaded);
}

}  // namespace
}  // namespace raylume::test
