#include "api/output/overlay.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "api/output/legends.h"
#include "api/output/measures.h"
#include "tests/render/scenes.h"

namespace raylume::test {
namespace {

using glm::dvec2;
using glm::dvec3;
using testing::ElementsAre;

constexpr glm::ivec2 overlaid{400, 300};

Scene patient(const Annotations& annotations) {
    VolumeInfo info = grid({4, 4, 4});
    info.anatomical = true;
    info.length_unit = "mm";
    return {.camera = orthographic({0, -500, 0}, 150),
            .volumes = {layer_of(info, hills, {{-50, red, 0}, {0, red, 0}, {100, blue, 1}})},
            .annotations = annotations};
}

std::vector<std::string> texts_of(const Scene& scene) {
    std::vector<std::string> texts;
    for (const OverlayText& text : lay_out_overlay(scene, overlaid).texts) texts.push_back(text.lettering.text);
    return texts;
}

Image painted(const Scene& scene, std::uint8_t level, std::uint8_t alpha = 255) {
    Image image{overlaid.x, overlaid.y, std::vector<std::uint8_t>(std::size_t{4} * overlaid.x * overlaid.y, level)};
    for (std::size_t at = 3; at < image.rgba.size(); at += 4) image.rgba[at] = alpha;
    paint_overlay(lay_out_overlay(scene, overlaid), image);
    return image;
}

int level_at(const Image& image, int x, int y, int part) {
    return image.rgba.at((static_cast<std::size_t>(y) * image.width + x) * 4 + part);
}

TEST(Overlay, TheScaleBarIsAsLongAsItSays) {
    Scene scene = patient({.scale_bar = true});
    EXPECT_THAT(texts_of(scene), ElementsAre("50 mm"));
    const Image image = painted(scene, 0);
    int lit = 0;
    for (int x = 0; x < overlaid.x; ++x) lit += level_at(image, x, overlaid.y - 15, 0) == 255 ? 1 : 0;
    EXPECT_EQ(lit, 100);

    scene.camera = {.position = {0, -0.03, 0}, .fov = 90};  // Sees 0.06 at its target.
    EXPECT_THAT(texts_of(scene), ElementsAre("0.02 mm"));
    EXPECT_EQ(lay_out_overlay(scene, overlaid).boxes.at(0).size.x, 100);
}

TEST(Overlay, GrowsWithThePicture) {
    const Scene scene = patient({.scale_bar = true, .captions = {{"Title"}}});
    const Overlay small = lay_out_overlay(scene, {960, 540});
    const Overlay large = lay_out_overlay(scene, {3840, 2160});
    EXPECT_EQ(large.boxes.at(0).size.x, 4 * small.boxes.at(0).size.x);
    EXPECT_LT(glm::distance(large.texts.at(1).size, 4.0 * small.texts.at(1).size), 0.01);
}

TEST(Overlay, LettersNameThePatientsSidesRightLeftBelowAndAbove) {
    Scene scene = patient({.letters = true});
    EXPECT_THAT(texts_of(scene), ElementsAre("L", "R", "I", "S"));
    EXPECT_GT(lay_out_overlay(scene, overlaid).texts[0].corner.x, 380);
    EXPECT_GT(lay_out_overlay(scene, overlaid).texts[2].corner.y, 270);
    scene.camera.position = {300, -400, 0};
    EXPECT_THAT(texts_of(scene), ElementsAre("LP", "RA", "I", "S"));
    scene.slices.shown = SlicePlane::axial;
    scene.annotations.letters = false;
    EXPECT_THAT(texts_of(scene), ElementsAre("L", "R", "P", "A"));
    scene.volumes = hill_scene().volumes;
    EXPECT_THAT(texts_of(scene), ElementsAre());
}

TEST(Overlay, ARulerJoinsItsEndsAndGivesTheirTrueDistance) {
    Scene scene = patient({.rulers = {{{0, 0, 0}, {30, 120, 40}}}});
    EXPECT_THAT(texts_of(scene), ElementsAre("130 mm"));
    const OverlayLine line = lay_out_overlay(scene, overlaid).lines.at(0);
    EXPECT_LT(glm::distance(line.from, dvec2(200, 150)) + glm::distance(line.to, dvec2(260, 70)), 1e-9);
    EXPECT_GT(level_at(painted(scene, 0), 229, 110, 0), 200);

    scene.slices = {.shown = SlicePlane::axial, .crosshair = dvec3(0)};
    EXPECT_TRUE(lay_out_overlay(scene, overlaid).lines.empty());
    scene.annotations.rulers = {{{0, 0, 0}, {1, 1, 0}}};
    EXPECT_THAT(texts_of(scene), testing::Contains("1.414 mm"));
}

TEST(Overlay, TheColourBarHasEachValuesColourAtItsTick) {
    Scene scene = patient({.colour_bar = true});
    EXPECT_THAT(texts_of(scene), ElementsAre("0", "50", "100"));
    scene.volumes[0].transfer.offset = -1000;
    scene.volumes[0].transfer.scale = 0.1;
    ASSERT_THAT(texts_of(scene), ElementsAre("−1000", "−500", "0"));
    const Overlay overlay = lay_out_overlay(scene, overlaid);
    const auto middle = static_cast<int>(overlay.texts[1].corner.x + overlay.texts[1].size.x / 2);
    const Image image = painted(scene, 0);
    for (const int part : {0, 2}) EXPECT_NEAR(level_at(image, middle, overlay.boxes.back().corner.y, part), 128, 4);

    scene.slices.shown = SlicePlane::axial;
    scene.volumes[0].slice.window = {{-160, 240}};
    const Legend legend = legends_of(scene).at(0);
    EXPECT_EQ(std::pair(legend.low, legend.high), std::pair(-160.0, 240.0));
    EXPECT_THAT(legend.colours, ElementsAre(black, white));
}

TEST(Overlay, EachVisibleChannelHasABar) {
    VolumeInfo info = grid({2, 2, 2});
    info.channels = 3;
    info.channel_info = {{"DAPI"}, {"GFP"}, {}};
    Scene scene{.volumes = std::vector(3, layer_of(info, {hills, hills, hills}, hill_colours()))};
    scene.volumes[1].visible = false;
    scene.volumes[2].channel = 2;
    EXPECT_THAT(legends_of(scene),
                ElementsAre(testing::Field(&Legend::title, "DAPI"), testing::Field(&Legend::title, "Channel 2")));
}

TEST(Overlay, TextStandsOutFromAnyPictureAndFromNone) {
    const Scene scene = patient({.captions = {{"Größe 5 µm", {0.5, 0.5}, 2}}});
    for (const std::uint8_t level : {0, 128, 255}) {
        const Image image = painted(scene, level);
        EXPECT_LT(std::ranges::min(image.rgba), 90);
        int brightest = 0;
        for (int x = 150; x < 250; ++x) brightest = std::max(brightest, level_at(image, x, 150, 0));
        EXPECT_EQ(brightest, 255);
    }
    const Image clear = painted(scene, 0, 0);
    const Image grey = painted(scene, 128);
    EXPECT_EQ(level_at(clear, 5, 5, 3), 0);
    for (int x = 0; x < overlaid.x; ++x) {
        EXPECT_NEAR(std::lerp(128, level_at(clear, x, 150, 0), level_at(clear, x, 150, 3) / 255.0),
                    level_at(grey, x, 150, 0), 1.5);
    }
}

TEST(Overlay, StaysWithinAnyPicture) {
    std::mt19937 random(2);
    std::normal_distribution<double> any;
    const auto point = [&] { return dvec3(any(random), any(random), any(random)) * std::exp(3 * any(random)); };
    Scene scene = patient({true, true, true, {}, {{std::string(300, 'W'), {0, 1}, 10}, {"a\n\n\xff"}, {" "}}});
    for (int round = 0; round < 60; ++round) {
        scene.camera = {.position = point(), .target = point()};
        scene.annotations.rulers = {{point(), point()}, {scene.camera.position, point()}, {dvec3(1), dvec3(1)}};
        const glm::ivec2 sides(1 + random() % 200, 1 + random() % 200);
        const Overlay overlay = lay_out_overlay(scene, sides);
        for (const OverlayText& text : overlay.texts) {
            EXPECT_TRUE(glm::all(glm::lessThan(dvec2(text.corner) + text.size, dvec2(sides + 1))));
        }
        for (const OverlayLine& line : overlay.lines) EXPECT_LT(glm::length(line.from) + glm::length(line.to), 600);
        Image image{sides.x, sides.y, std::vector<std::uint8_t>(std::size_t{4} * sides.x * sides.y)};
        paint_overlay(overlay, image);
    }
}

TEST(Measures, TicksAreRoundAndTellValuesApart) {
    const auto texts = [](double low, double high, int most) {
        std::vector<std::string> all;
        for (const Tick& tick : round_ticks(low, high, most)) all.push_back(tick.text);
        return all;
    };
    EXPECT_THAT(texts(-0.13, 0.3, 5), ElementsAre("−0.1", "0", "0.1", "0.2", "0.3"));
    EXPECT_THAT(texts(0, 65535, 4), ElementsAre("0", "20000", "40000", "60000"));
    EXPECT_THAT(texts(4e9, 4e9 + 255, 3), ElementsAre("4000000000", "4000000100", "4000000200"));
    EXPECT_THAT(texts(7, 7, 5), ElementsAre());
}

}  // namespace
}  // namespace raylume::test
