#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <random>

#include "io/builtins.h"
#include "io/json_field.h"
#include "io/load_scene.h"
#include "scene/error.h"
#include "tests/io/without_voxels.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;

LoadedScene load(const std::vector<fs::path>& inputs, const LoadRequest& request = {}) {
    Progress progress;
    return load_scene(inputs, request, progress);
}

class SceneFile : public testing::Test {
protected:
    SceneFile() { write_volume("v.nrrd", 2); }

    /// 2 x 2 x 2 voxels with a spacing of (2, 0.25, 3).
    fs::path write_volume(const fs::path& name, int channels) {
        std::string text = fmt::format(
            "NRRD0004\ntype: uint8\ndimension: 4\nsizes: {} 2 2 2\nkinds: vector domain domain domain\n"
            "spacings: nan 2 0.25 3\nencoding: raw\n\n",
            channels);
        for (int i = 0; i < 8 * channels; ++i) text += static_cast<char>(i);
        return folder.write(name, text);
    }

    LoadedScene load_text(std::string_view text) { return load({folder.write("scene.json", text)}); }
    LoadedScene load_keys(std::string_view keys) { return load_text(fmt::format(R"({{"version": 1, {}}})", keys)); }

    void expect_refused(std::string_view text, std::string_view cause) {
        try {
            load_text(text);
            ADD_FAILURE() << "accepted " << text.substr(0, 200);
        } catch (const FileError& error) {
            const std::string message = error.what();
            EXPECT_TRUE(message.starts_with((folder / "scene.json").string())) << message;
            EXPECT_NE(message.find(cause), std::string::npos) << message << "\nlacks " << cause;
            EXPECT_LT(message.size(), 500);
        }
    }

    ScratchFolder folder;
};

TEST_F(SceneFile, FillsInDefaults) {
    EXPECT_TRUE(load_text(R"({"version": 1})").scene.volumes.empty());

    const auto [scene, warnings] = load_keys(R"("background": null, "spheres": [{"random": 3}], "volumes": [
        {"path": "v.nrrd", "transfer": {"points": [[9, 1, 1, 1, 1], [1, 0, 0, 0, 0], [9, 1, 0, 0, 1]]}},
        {"path": "./v.nrrd", "channel": 1, "transfer": {"unit": 7}}])");
    EXPECT_TRUE(warnings.empty());
    EXPECT_FALSE(scene.background);
    EXPECT_EQ(scene.camera.target, bounds(scene).centre());
    EXPECT_EQ(scene.spheres.at(0), SphereGroup(RandomSpheres{3, 1, 20, 120}));
    const Layer& given = scene.volumes.at(0);
    EXPECT_EQ(given.step, 0.5);
    EXPECT_FALSE(given.shading);
    EXPECT_EQ(given.iso, 5);
    EXPECT_EQ(given.transfer, (TransferFunction{{{1, {0, 0, 0}, 0}, {9, {1, 1, 1}, 1}, {9, {1, 0, 0}, 1}}, 0.25}));
    const Layer& chosen = scene.volumes.at(1);
    EXPECT_EQ(chosen.voxels, given.voxels);
    EXPECT_EQ(chosen.transfer.unit, 7);
    EXPECT_GT(chosen.transfer.at(15).a, 0);
}

TEST_F(SceneFile, WithATransferFunctionReadsNoVoxels) {
    const fs::path path = folder.write("scene.json", R"({"version": 1, "volumes": [
        {"path": "builtin:phantom-4096", "transfer": {"points": [[0, 1, 1, 1, 1]]}}]})");
    Progress cancelled;  // Any pass over voxels would notice.
    cancelled.cancel();
    EXPECT_EQ(load_scene({&path, 1}, {}, cancelled).scene.volumes.size(), 1);
}

TEST_F(SceneFile, CompletesAPartialCamera) {
    const auto camera = [&](std::string_view keys) {
        return load_keys(fmt::format(R"("spheres": [{{"list": [[5, 0, 0, 1, 1, 1, 1]]}}], "camera": {{{}}})", keys))
            .scene.camera;
    };
    EXPECT_EQ(camera(R"("position": [5, -9, 0])"), (Camera{{5, -9, 0}, {5, 0, 0}}));
    EXPECT_EQ(camera(R"("position": [5, 0, 9])").up, glm::dvec3(0, 1, 0));
    EXPECT_EQ(camera(R"("height": 4)").height, 4);
    EXPECT_GT(glm::distance(camera(R"("fov": 2)").position, glm::dvec3(5, 0, 0)), 1 / std::sin(glm::radians(1.0)));
}

TEST_F(SceneFile, SurvivesSavingExactly) {
    std::mt19937_64 random(5);
    const auto fraction = [&] { return std::uniform_real_distribution<double>(0.001, 1)(random); };
    const auto size = [&] { return std::pow(10, 40 * fraction() - 20); };
    const auto colour = [&] { return glm::dvec3(fraction(), fraction(), fraction()); };
    const auto place = [&] { return (colour() - 0.5) * size(); };
    const auto flip = [&] { return random() % 2 == 0; };
    const LoadRequest as_raw{{RawLayout{{2, 2, 1}, VoxelType::int16, std::endian::big}, glm::dvec3(0.878906, 3.5, 1)}};
    const Layer raw = load({folder.write("größe 体积/\"a\".raw", "12345678")}, as_raw).scene.volumes.at(0);
    const Layer colours = load({write_volume("five.nrrd", 5)}).scene.volumes.at(1);
    fs::create_directories(folder / "deep/er");
    fs::create_directory_symlink(folder / "deep/er", folder / "link");

    for (int trial = 0; trial < 20; ++trial) {
        Scene scene{
            .mode = static_cast<Mode>(random() % mode_names.size()),
            .camera = {place(), place(), place(), 179 * fraction()},
            .volumes = {raw, colours, load({"builtin:volume"}).scene.volumes.at(0)},
            .spheres = {RandomSpheres{7, random(), 0.1, 1 + size()}, std::vector<Sphere>{{place(), size(), colour()}}},
            .clip = {{place(), place()}}};
        if (flip()) scene.background = colour();
        if (flip()) scene.camera.height = size();
        scene.volumes[0].kind = VolumeKind::labels;
        scene.volumes[1].kind = VolumeKind::rgb;
        for (Layer& layer : scene.volumes) {
            layer.visible = flip();
            layer.shading = flip();
            layer.step = fraction();
            layer.density = size();
            layer.brightness = size();
            layer.iso = -size();
            layer.material = {fraction(), fraction(), fraction(), size()};
            layer.transfer = {
                {{-size(), colour(), fraction()}, {size(), colour(), fraction()}}, size(), size(), -size()};
            if (flip()) layer.transfer.gradient = {{0, fraction()}, {size(), fraction()}};
        }
        save_scene(scene, folder / "link/saved.json");
        const LoadedScene again = load({folder / (flip() ? "link" : "deep/er") / "saved.json"});
        EXPECT_TRUE(without_voxels(again.scene) == without_voxels(scene)) << read_file(folder / "link/saved.json");
        EXPECT_TRUE(again.warnings.empty());
    }
}

TEST_F(SceneFile, MovesWithItsData) {
    save_scene(load({write_volume("old/data/v.nrrd", 1)}).scene, folder / "old/scene.json");
    fs::rename(folder / "old", folder / "new");
    EXPECT_TRUE(fs::equivalent(load({folder / "new/scene.json"}).scene.volumes.at(0).path, folder / "new/data/v.nrrd"));
}

TEST_F(SceneFile, RefusesToSaveANameThatWouldNotReadBack) {
    const Scene scene = load({write_volume("gr\xf6\xdf.nrrd", 1)}).scene;
    EXPECT_THROW(save_scene(scene, folder.write("scene.json", "old")), FileError);
    EXPECT_EQ(read_file(folder / "scene.json"), "old");
}

TEST_F(SceneFile, ReadsWhatEditorsAndPeopleWrite) {
    const Scene clean = load_keys(R"("mode": "mip", "spheres": [{"random": 4}])").scene;
    const fs::path typed = folder.write(
        "TYPED.JSON",
        "\xEF\xBB\xBF// Mine\r\n{\"version\": 1.0,\r\n\r\n\t\"mode\": \"MIP\", \"spheres\": [{\"random\": 4e0}]}\r\n");
    EXPECT_TRUE(load({typed}).scene == clean);
}

TEST_F(SceneFile, WarnsOfUnknownAndRepeatedKeys) {
    const std::vector<std::string> warnings =
        load_keys(R"("mode": "iso", "mode": "mip", "volumes": [{"path": "v.nrrd", "transfer": {"{unti}": 1}}])")
            .warnings;
    const std::string file = (folder / "scene.json").string();
    EXPECT_EQ(warnings, (std::vector{file + ": the key 'mode' is given twice, and the last one counts",
                                     file + ": the unknown key 'volumes[0].transfer.{unti}' is ignored"}));
}

TEST_F(SceneFile, RefusesWhatIsNotAScene) {
    expect_refused("", "empty");
    expect_refused("{\"version\": 1,\n}", "line 2");
    expect_refused("[1]", "must be an object");
    expect_refused("{}", "'version' is missing");
    expect_refused(R"({"version": 2, "mode": 3})", "newer");
    expect_refused(R"({"version": 0})", "'version' must be 1");
    expect_refused(R"({"version": 1e999})", "overflow");
    expect_refused(std::string(1'000'000, '['), "nested");
    expect_refused('"' + std::string(1'000'000, 'a'), "not valid JSON");

    fs::resize_file(folder / "scene.json", JsonFile::most_bytes + 1);
    EXPECT_THROW(load({folder / "scene.json"}), FileError);
    fs::create_directory(folder / "folder.json");
    EXPECT_THROW(load({folder / "folder.json"}), FileError);
}

TEST_F(SceneFile, NamesTheKeyOfAWrongValue) {
    const auto repeated = [](std::string_view item, std::size_t count) {
        return fmt::format("{}", fmt::join(std::vector(count, item), ","));
    };
    const auto volume = [](std::string_view keys) {
        return fmt::format(R"("volumes": [{{"path": "v.nrrd", {}}}])", keys);
    };
    const std::vector<std::pair<std::string, std::string_view>> cases{
        {R"("mode": "fast")", "'mode' must be one of dvr, mip"},
        {R"("background": [255, 0, 0])", "'background[0]' must be from 0 to 1, but is 255"},
        {R"("camera": {"position": [1, 2]})", "'camera.position' must be [x, y, z]"},
        {R"("camera": {"position": [1, 2, 3], "target": [1, 2, 3]})", "'camera' has its position at its target"},
        {R"("camera": {"position": [0, 0, 3], "up": [0, 0, 2]})", "'camera.up' lies along"},
        {R"("camera": {"fov": 180})", "'camera.fov'"},
        {R"("camera": {"height": 0})", "'camera.height'"},
        {R"("clip": [{"normal": [0, 0, 0]}])", "'clip[0].normal'"},
        {R"("clip": [)" + repeated(R"({"normal": [1, 0, 0]})", 17) + "]", "the limit is 16"},
        {R"("spheres": [{}])", "'spheres[0]' must have either"},
        {R"("spheres": [{"path": "a.pdb"}])", "atoms"},
        {R"("spheres": [{"list": [[0, 0, 0, -1, 1, 1, 1]]}])", "'spheres[0].list[0][3]' must be above 0"},
        {R"("spheres": [{"random": 2.5}])", "'spheres[0].random'"},
        {R"("spheres": [{"random": 1, "radius": [3, 2]}])", "'spheres[0].radius'"},
        {R"("spheres": [{"random": 150000000}, {"random": 150000000}])", "the limit is 250000000"},
        {R"("volumes": {})", "'volumes' must be a list"},
        {R"("volumes": [{}])", "'volumes[0].path' is missing"},
        {R"("volumes": [{"path": "gone.nrrd"}])", "gone.nrrd"},
        {R"("volumes": [)" + repeated(R"({"path": "v.nrrd"})", 9) + "]", "limit of 8 visible"},
        {volume(R"("channel": 2)"), "'volumes[0].channel' must be a whole number from 0 to 1"},
        {volume(R"("frame": -1)"), "'volumes[0].frame' must be 0"},
        {volume(R"("kind": "rgb")"), "three channels"},
        {volume(R"("step": 0)"), "'volumes[0].step'"},
        {volume(R"("density": "1")"), "'volumes[0].density' must be a number"},
        {volume(R"("shading": 1)"), "'volumes[0].shading'"},
        {volume(R"("raw": "2x2")"), "'volumes[0].raw'"},
        {volume(R"("spacing": [1, 0, 1])"), "'volumes[0].spacing[1]'"},
        {volume(R"("material": {"ambient": -1})"), "'volumes[0].material.ambient'"},
        {volume(R"("transfer": {"unit": 0})"), "'volumes[0].transfer.unit'"},
        {volume(R"("transfer": {"points": [[0, 1, 1, 1, 2]]})"), "'volumes[0].transfer.points[0][4]'"},
    };
    for (const auto& [keys, cause] : cases) expect_refused(fmt::format(R"({{"version": 1, {}}})", keys), cause);
}

TEST_F(SceneFile, JoinsOtherInputs) {
    const fs::path scene_file =
        folder.write("scene.json", R"({"version": 1, "mode": "mip", "camera": {"position": [0, -7, 0]}})");
    const auto [scene, warnings] = load({"builtin:spheres", scene_file, write_volume("many.nrrd", 10)});
    EXPECT_EQ(scene.mode, Mode::mip);
    EXPECT_EQ(scene.camera.position, glm::dvec3(0, -7, 0));
    EXPECT_EQ(scene.spheres.size(), 1);
    EXPECT_EQ(scene.volumes.size(), 10);
    EXPECT_EQ(std::ranges::count_if(scene.volumes, &Layer::visible), 8);
    EXPECT_EQ(warnings.size(), 1);
    EXPECT_EQ(load({scene_file}, {.mode = Mode::iso}).scene.mode, Mode::iso);
}

TEST(Builtins, SpheresAreTheClassicScene) {
    const Scene scene = load({"builtin:spheres"}).scene;
    EXPECT_EQ(scene.spheres, std::vector<SphereGroup>{RandomSpheres({40, 1, 20, 120})});
    EXPECT_EQ(scene.camera.height, 1024);
    EXPECT_EQ(glm::dmat3(scene.camera.inverse_view()), glm::dmat3(1));
    EXPECT_GT(scene.camera.position.z, glm::length(bounds(scene).high));
}

TEST(Builtins, GiveTheSameVoxelsWhateverRegionIsRead) {
    for (const char* name : {"builtin:volume", "builtin:phantom-100"}) {
        const auto volume = builtin_volume(name, {});
        const auto read = [&](const VoxelRegion& region) {
            std::vector<std::int16_t> voxels(static_cast<std::size_t>(voxel_count(region.size)));
            volume->read(region, std::as_writable_bytes(std::span(voxels)));
            return voxels;
        };
        const std::int64_t edge = volume->info().size[0];
        const std::vector<std::int16_t> slice = read({{0, 0, 61}, {edge, edge, 1}});
        const std::vector<std::int16_t> part = read({{33, 40, 60}, {31, 20, 2}});
        EXPECT_GT(std::ranges::max(part) - std::ranges::min(part), 500) << name;
        for (std::int64_t y = 0; y < 20; ++y) {
            EXPECT_TRUE(std::equal(part.begin() + (20 + y) * 31, part.begin() + (21 + y) * 31,
                                   slice.begin() + (40 + y) * edge + 33))
                << name << " row " << y;
        }
    }
}

TEST(Builtins, RefuseOtherNames) {
    for (const char* name :
         {"builtin:", "builtin:teapot", "builtin:phantom-", "builtin:phantom-3", "builtin:phantom-64x"}) {
        EXPECT_THROW(load({name}), FileError) << name;
    }
}

}  // namespace
}  // namespace raylume::test
