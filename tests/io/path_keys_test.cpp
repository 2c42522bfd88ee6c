// The keys of path mode, and the files of its environments.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/environment_file.h"
#include "io/exr_writer.h"
#include "io/load_scene.h"
#include "scene/error.h"
#include "scene/studios.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// 8x2 pixels in runs: (1, 0.5, 0) above, and 256 times that below.
std::string radiance_file() {
    const auto row = [](char exponent) { return "\2\2\0\x08\x88\x80\x88\x40\x88\0\x88"s + exponent; };
    return "#?RADIANCE\n# a remark\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" + row('\x81') + row('\x89');
}

class PathKeys : public testing::Test {
protected:
    static Scene load(const fs::path& input, const LoadRequest& request = {}) {
        Progress progress;
        const LoadedScene loaded = load_scene(std::vector{input}, request, progress);
        EXPECT_THAT(loaded.warnings, testing::IsEmpty());
        return loaded.scene;
    }
    fs::path scene_with(std::string_view keys) {
        return folder.write("scene.json", fmt::format(R"({{"version": 1, {}}})", keys));
    }
    std::string exr_file(const LinearImage& image) {
        OutputFile file(folder / "made.exr");
        write_exr(image, file);
        file.commit();
        return read_file(folder / "made.exr");
    }
    void expect_refused(std::string_view bytes, const std::string& cause) {
        EXPECT_THAT([&] { open_environment(folder.write("broken.hdr", bytes)); },
                    ThrowsMessage<FileError>(AllOf(HasSubstr("broken.hdr"), HasSubstr(cause))))
            << bytes.size() << " bytes";
    }

    ScratchFolder folder;
};

TEST_F(PathKeys, SceneFilesGetPlainLightAndDataFilesAStudio) {
    EXPECT_EQ(load(scene_with(R"("mode": "path")")).path, PathSettings());
    EXPECT_EQ(load(scene_with(R"("path": {})"), {.mode = Mode::path}).path, PathSettings());
    EXPECT_EQ(studio_of(load("builtin:phantom-16", {.mode = Mode::path}).path), studio_names.front());
}

TEST_F(PathKeys, AreReadAndSaved) {
    folder.write("hall.hdr", radiance_file());
    const Scene scene = load(scene_with(R"(
        "volumes": [{"path": "builtin:phantom-16", "medium": {"anisotropy": -0.5, "roughness": 1, "gloss": 2, "emission": 3}}],
        "spheres": [{"random": 1, "material": "Metal"},
                    {"random": 1, "material": {"finish": "glass", "roughness": 0, "refraction": 1.3, "emission": 2}}],
        "path": {"samples": 3, "bounces": 0, "environment": "hall.hdr", "environment_tint": [1, 2, 3],
                 "environment_strength": 4, "environment_turn": 90, "surfaces": false, "tonemap": "none", "denoise": false,
                 "exposure": -1, "aperture": 0.1, "focus": 7, "ground": true, "seed": 4000000000,
                 "lights": [{"kind": "directional"}, {"direction": [1, 2, 3], "follows_camera": false, "distance": 5,
                                                      "size": 6, "colour": [7, 8, 9], "strength": 10}]})"));
    const fs::path hall = fs::canonical(folder / "hall.hdr");
    const PathSettings expected{.samples = 3,
                                .bounces = 0,
                                .environment = {{1, 2, 3}, hall, open_environment(hall), 4, 90},
                                .lights = {{.kind = LightKind::directional, .size = 0},
                                           {LightKind::area, {1, 2, 3}, false, 5, 6, {7, 8, 9}, 10}},
                                .surfaces = false,
                                .tonemap = Tonemap::none,
                                .denoise = false,
                                .exposure = -1,
                                .aperture = 0.1,
                                .focus = 7,
                                .ground = true,
                                .seed = 4'000'000'000};
    save_scene(scene, folder / "saved.json");
    for (const Scene& read : {scene, load(folder / "saved.json")}) {
        EXPECT_EQ(read.path, expected);
        EXPECT_EQ(read.volumes.at(0).medium, (Medium{-0.5, 1, 2, 3}));
        EXPECT_EQ(read.spheres.at(0).material, SphereMaterial{Finish::metal});
        EXPECT_EQ(read.spheres.at(1).material, (SphereMaterial{Finish::glass, 0, 1.3, 2}));
    }
}

TEST_F(PathKeys, AStudioIsSetByName) {
    for (const std::string_view name : studio_names) {
        const Adjustments asked{.settings = {{{"path", "studio"}, std::string(name)}, {{"path", "bounces"}, "3"}}};
        const Scene scene =
            load(scene_with(R"("path": {"lights": [{}], "environment_turn": 5})"), {.adjustments = asked});
        EXPECT_EQ(scene.path, with_studio({.bounces = 3}, name));
        save_scene(scene, folder / "saved.json");
        EXPECT_EQ(studio_of(load(folder / "saved.json").path), name);
    }
    const fs::path look = scene_with(R"("volumes": [{"path": "gone.nrrd"}], "path": {"studio": "lightbox"})");
    EXPECT_EQ(studio_of(load("builtin:phantom-16", {.adjustments = {.like = look}}).path), "lightbox");
}

TEST_F(PathKeys, WrongValuesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{{R"("samples": 0)", "'path.samples'"},
                                                                 {R"("bounces": -1)", "'path.bounces'"},
                                                                 {R"("studio": "attic")", "soft, dramatic"},
                                                                 {R"("environment": 1)", "'path.environment'"},
                                                                 {R"("environment": "gone.exr")", "gone.exr"},
                                                                 {R"("environment": "builtin:attic")", "builtin:sky"},
                                                                 {R"("lights": [{"size": 200}])", "lights[0].size'"}};
    for (const auto& wrong : cases) {
        EXPECT_THAT([&] { load(scene_with(fmt::format(R"("path": {{{}}})", wrong.first))); },
                    ThrowsMessage<FileError>(HasSubstr(wrong.second)));
    }
}

TEST_F(PathKeys, ReadsRadianceAndExrFilesByTheirContents) {
    const auto image = open_environment(folder.write("misnamed.EXR", radiance_file()));
    ASSERT_EQ(std::pair(image->width, image->height), std::pair(8, 2));
    EXPECT_THAT(std::span(image->rgba).first(3), testing::ElementsAre(1, 0.5, 0));
    EXPECT_THAT(std::span(image->rgba).last(4), testing::ElementsAre(256, 128, 0, 1));

    LinearImage ramp{3, 40};
    for (int i = 0; i < 480; ++i) ramp.rgba.push_back(1e3F * static_cast<float>(i * i) + 0.1F);
    EXPECT_EQ(*open_environment(folder.write("misnamed.EXR", exr_file(ramp))), ramp);
}

TEST_F(PathKeys, RefusesBrokenEnvironments) {
    expect_refused("P6 1 1 255 abc", "neither");
    expect_refused("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 90000\n", "90000x90000");
    expect_refused("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8000 +X 16000\n", "cut short");
    for (const std::string& whole : {radiance_file(), exr_file({2, 2, std::vector<float>(16, 1)})}) {
        for (std::size_t size = 0; size < whole.size(); ++size) expect_refused(whole.substr(0, size), "");
    }
}

}  // namespace
}  // namespace raylume::test
