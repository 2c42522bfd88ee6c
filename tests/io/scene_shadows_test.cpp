#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "io/load_scene.h"
#include "io/scene_parts/shadows.h"
#include "scene/error.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

Shadows read(std::string_view text) {
    std::vector<std::string> warnings;
    const JsonFile file("scene.json", text, warnings);
    return read_shadows(file.root().at("shadows"));
}

TEST(SceneShadows, AreReadAsTheyWereWritten) {
    for (const Shadows& shadows : {Shadows{}, Shadows{true, 12.5, glm::dvec3(0, 0.6, 0.8), true, 7}}) {
        EXPECT_EQ(read(Json{{"shadows", shadows_json(shadows)}}.dump()), shadows);
    }
    EXPECT_EQ(read(R"({"shadows": true})"), Shadows{.cast = true});
}

TEST(SceneShadows, ComeWithASceneFileAndWithSettings) {
    const ScratchFolder folder;
    const auto file =
        folder.write("lit.json", R"({"version": 1, "spheres": [{"random": 3}], "shadows": {"occlusion": true}})");
    Progress progress;
    EXPECT_EQ(load_scene(std::vector{file}, {}, progress).scene.shadows, Shadows{.occlusion = true});
    const LoadRequest request{.adjustments = {.settings = {{{"shadows", "cast"}, "true"}}}};
    EXPECT_EQ(load_scene(std::vector{file}, request, progress).scene.shadows,
              (Shadows{.cast = true, .occlusion = true}));
}

TEST(SceneShadows, NameTheKeyThatIsWrong) {
    for (const auto& [key, value] : std::vector<std::pair<std::string, Json>>{
             {"softness", -1}, {"softness", 180}, {"reach", 0}, {"cast", "yes"}, {"direction", {0, 0, 0}}}) {
        const std::string text = Json{{"shadows", {{key, value}}}}.dump();
        EXPECT_THAT([&] { read(text); }, testing::ThrowsMessage<FileError>(testing::HasSubstr(key))) << text;
    }
}

}  // namespace
}  // namespace raylume::test
