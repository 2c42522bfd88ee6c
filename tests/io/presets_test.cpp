#include "io/presets/presets.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "io/presets/curves.h"
#include "scene/default_look.h"
#include "scene/error.h"
#include "tests/scene/made_volume.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

using glm::dvec3;
using glm::dvec4;

testing::AssertionResult near(const dvec4& found, const dvec4& expected, double tolerance = 1e-12) {
    if (glm::all(glm::lessThanEqual(glm::abs(found - expected), dvec4(tolerance)))) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("found {} {} {} {}", found.r, found.g, found.b, found.a);
}

Layer applied(const Preset& preset, const Layer& layer) {
    Progress progress;
    return with_preset(layer, preset, progress);
}

/// Even values from `low` to `low + 63`, 2 units apart.
Layer ramp_from(float low) {
    const VolumeInfo info{.type = VoxelType::float32, .size = {64, 9, 9}, .index_to_world = glm::dmat4(glm::dmat3(2))};
    return {.voxels = made_volume(info, [=](int x, int, int, int) { return low + static_cast<float>(x); })};
}

/// A soft ball of the given height on a background.
Layer ball(float background, float height, std::int64_t channels = 1) {
    const auto formula = [=](int x, int y, int z, int) {
        return background + height * glm::clamp(3 - glm::length(glm::vec3(x, y, z) - 9.5F) / 2.5F, 0.0F, 1.0F);
    };
    return {.voxels = made_volume({.type = VoxelType::float32, .size = {20, 20, 20}, .channels = channels}, formula)};
}

class Presets : public testing::Test {
protected:
    Preset read(const std::string& name, std::string_view text) {
        return find_preset(folder.write(name, text).string(), warnings);
    }

    dvec4 colour_between(std::string_view keys, std::string_view from, std::string_view to, double share) {
        return read("map.json", fmt::format(R"([{{{}, "RGBPoints": [0, {}, 1, {}]}}])", keys, from, to))
                   .transfer.at(share) *
               dvec4(1, 1, 1, 0);
    }

    std::string refusal(const std::string& request) {
        try {
            find_preset(request, warnings);
        } catch (const Error& error) {
            return error.what();
        }
        return "nothing was thrown";
    }

    ScratchFolder folder;
    std::vector<std::string> warnings;
};

/// VTK's opacity between two nodes, with the Hermite basis written out.
double vtk_opacity(double t, double y1, double y2, double midpoint, double sharpness) {
    t = t < midpoint ? 0.5 * t / midpoint : 0.5 + 0.5 * (t - midpoint) / (1 - midpoint);
    if (sharpness > 0.99) return t < 0.5 ? y1 : y2;
    if (sharpness < 0.01) return y1 + (y2 - y1) * t;
    const double power = 1 + 10 * sharpness;
    t = t < 0.5 ? std::pow(2 * t, power) / 2 : 1 - std::pow(2 - 2 * t, power) / 2;
    const double tangent = (1 - sharpness) * (y2 - y1);
    const double y = (2 * t * t * t - 3 * t * t + 1) * y1 + (3 * t * t - 2 * t * t * t) * y2 +
                     (t * t * t - 2 * t * t + t) * tangent + (t * t * t - t * t) * tangent;
    return std::clamp(y, std::min(y1, y2), std::max(y1, y2));
}

TEST_F(Presets, MidpointAndSharpnessFollowTheFormula) {
    std::mt19937 random(6);
    const auto fraction = [&] { return std::uniform_real_distribution<double>(0, 1)(random); };
    for (int trial = 0; trial < 60; ++trial) {
        const double y1 = fraction() * (trial % 2 == 0 ? 1 : 0.001);
        const double y2 = fraction() * (trial % 2 == 0 ? 1 : 0.001);
        const double midpoint = fraction();
        const double sharpness = trial < 2 ? 0 : (trial < 4 ? 1 : fraction());
        const std::string text =
            fmt::format(R"({{"Points": [100, {}, {}, {}, 300, {}, 0.9, 0.9]}})", y1, midpoint, sharpness, y2);
        const TransferFunction function = read("curve.json", text).transfer;
        EXPECT_LT(function.points.size(), 80) << text;
        for (int i = 0; i <= 500; ++i) {
            ASSERT_NEAR(function.at(100 + 0.4 * i).a, vtk_opacity(i / 500.0, y1, y2, midpoint, sharpness),
                        curve_tolerance * std::abs(y2 - y1))
                << text << " at " << i;
        }
    }
}

TEST_F(Presets, EachColourSpaceBlendsInItsOwnWay) {
    const auto expect = [&](std::string_view space, std::string_view from, std::string_view to, double share,
                            const dvec3& colour, double tolerance = 2 * curve_tolerance) {
        const std::string keys = fmt::format(R"("ColorSpace": {})", space);
        EXPECT_TRUE(near(colour_between(keys, from, to, share), dvec4(colour, 0), tolerance)) << space << share;
    };
    expect(R"("RGB")", "0,0,1", "1,0,0", 0.25, {0.25, 0, 0.75});
    expect(R"("HSV")", "0,0,1", "1,0,0", 0.25, {0, 1, 1});
    expect(R"("HSV")", "0,0,1", "1,0,0", 0.625, {0.5, 1, 0});
    expect(R"("HSV", "HSVWrap": 1)", "0,0,1", "1,0,0", 0.5, {1, 0, 1});
    expect(R"("Step")", "0,0,1", "1,0,0", 0.01, {1, 0, 0});
    expect(R"("Step")", "0,0,1", "1,0,0", -0.01, {0, 0, 1});
    // A lightness of 50 is 18.42% of white's luminance.
    expect(R"("Lab")", "0,0,0", "1,1,1", 0.5, dvec3(1.055 * std::pow(0.1842, 1 / 2.4) - 0.055));
    expect(R"("CIELAB")", "1,0,0", "0,0,1", 0.5, dvec3(202, 0, 136) / 255.0, 2.0 / 255);
    // Moreland's table for his cool to warm map.
    for (const auto& [share, colour] :
         {std::pair{0.25, dvec3(141, 176, 254)}, {0.5, dvec3(221, 221, 221)}, {0.75, dvec3(244, 154, 123)}}) {
        expect(R"("Diverging")", "0.2298,0.2987,0.7537", "0.7057,0.0156,0.1502", share, colour / 255.0, 2.0 / 255);
    }
    EXPECT_TRUE(warnings.empty());
    expect(R"("Lab/CIEDE2000")", "0,0,0", "1,1,1", 1, dvec3(1));
    EXPECT_EQ(warnings.size(), 1);
}

TEST(PresetCurves, ColoursStayWithinTheTolerance) {
    std::mt19937 random(7);
    const auto fraction = [&] {
        return std::clamp(std::uniform_real_distribution<double>(-0.2, 1.2)(random), 0.0, 1.0);
    };
    using enum ColourSpace;
    for (const ColourSpace space : {hsv, wrapped_hsv, lab, diverging}) {
        for (int trial = 0; trial < 40; ++trial) {
            const dvec3 from{fraction(), fraction(), fraction()};
            const dvec3 to{fraction(), fraction(), fraction()};
            const TransferFunction function{straightened_colours({{0, from}, {1, to}}, space)};
            for (int i = 1; i < 300; ++i) {
                ASSERT_TRUE(
                    near({dvec3(function.at(i / 300.0)), 0}, {blended(space, from, to, i / 300.0), 0}, curve_tolerance))
                    << "space " << static_cast<int>(space) << ", trial " << trial << ", at " << i;
            }
        }
    }
}

TEST_F(Presets, SlicerTextKeepsLightingAndGradient) {
    const Preset preset = read("a.VP",
                               "\xEF\xBB\xBF"
                               "1\r\n1\r\n0.9\r\n0.1\r\n0.2\r\n10\r\n\r\n6 0 0 50 0.2 50 1\r\n"
                               "4 0 0 30 1\r\n8 0 1 0 0 100 0 0 1\r\n");
    const Layer layer = applied(preset, ramp_from(500));
    EXPECT_TRUE(layer.shading);
    EXPECT_EQ(layer.material, (Material{.ambient = 0.1, .diffuse = 0.9, .specular = 0.2, .shininess = 10}));
    EXPECT_EQ(layer.transfer.unit, 1);
    EXPECT_TRUE(near(layer.transfer.at(25), {0.75, 0, 0.25, 0.1}));
    EXPECT_TRUE(near(layer.transfer.at(75), {0.25, 0, 0.75, 1}));
    EXPECT_EQ(layer.transfer.gradient, (std::vector<GradientPoint>{{0, 0}, {30, 1}}));
}

TEST_F(Presets, SlicerJsonFoldsALevelGradientIntoTheDensity) {
    const Preset preset = read("a.vp.json", R"({"volumeProperties": [{"components": [{
        "shade": true, "lighting": {"ambient": 0.5, "specularPower": 3}, "scalarOpacityUnitDistance": 4,
        "rgbTransferFunction": {"points": [{"x": 0, "color": [0, 0, 0], "midpoint": 0.2}, {"x": 10, "color": [1, 1, 0]}]},
        "scalarOpacity": {"points": [{"x": 0, "y": 0, "sharpness": 1}, {"x": 2, "y": 0.6}, {"x": 2, "y": 0.6}]},
        "gradientOpacity": {"points": [{"x": 0, "y": 0.5}, {"x": 255, "y": 0.5}]}}]}]})");
    const Layer layer = applied(preset, ramp_from(0));
    EXPECT_TRUE(near(layer.transfer.at(0.8), {0.2, 0.2, 0, 0}));
    EXPECT_TRUE(near(layer.transfer.at(6), {0.75, 0.75, 0, 0.6}));
    EXPECT_EQ(layer.transfer.unit, 4);
    EXPECT_EQ(layer.material, (Material{0.5, 0.7, 0.2, 3}));
    EXPECT_TRUE(layer.shading);
    EXPECT_TRUE(layer.transfer.gradient.empty());
    EXPECT_EQ(layer.density, 0.5);
}

TEST_F(Presets, AClutUsesItsWindowOnlyWhereThatMeetsTheData) {
    const auto clut = [&](int min, int max) {
        return read("a.clut", fmt::format("[FLT]\nMin = {}\nmax={}\n[INT]\nnumnodes=2\n[BYT]\nnodeintensity0=51\n"
                                          "nodeintensity1=255\n[RGBA255]\nnodergba0=0|0|0|0\nnodergba1=255|0|51|102",
                                          min, max));
    };
    const dvec4 half_way(0.5, 0, 0.1, 0.2);
    EXPECT_TRUE(near(applied(clut(10, 110), ramp_from(0)).transfer.at(70), half_way));
    EXPECT_TRUE(near(applied(clut(10, 110), ramp_from(500)).transfer.at(500 + 0.6 * 63), half_way));
    EXPECT_TRUE(near(applied(clut(0, 0), ramp_from(0)).transfer.at(0.6 * 63), half_way));
    EXPECT_EQ(applied(clut(0, 0), ramp_from(0)).transfer.unit, 2);
}

TEST_F(Presets, ParaViewPointsFromZeroToOneAreFitted) {
    const auto opacity_at_21 = [&](int end) {
        const Preset preset = read("a.json", fmt::format(R"([{{"Points": [0,0,0.5,0, {},1,0.5,0]}}])", end));
        return applied(preset, ramp_from(0)).transfer.at(21).a;
    };
    EXPECT_NEAR(opacity_at_21(1), 1.0 / 3, 1e-12);
    EXPECT_NEAR(opacity_at_21(42), 0.5, 1e-12);
}

TEST_F(Presets, AColourMapKeepsTheOpacityAndSpansWhatShows) {
    Layer layer = ramp_from(0);
    layer.transfer = {{{-50, {}, 0}, {10, {}, 0}, {20, {}, 0.2}, {20, {}, 0.4}, {50, {}, 1}}, 3};
    const TransferFunction grey = applied(find_preset("Grey", warnings), layer).transfer;
    EXPECT_TRUE(near(grey.at(15), {0.125, 0.125, 0.125, 0.1}));
    EXPECT_TRUE(near(grey.at(35), {0.625, 0.625, 0.625, 0.7}));
    EXPECT_EQ(grey.unit, 3);
    const TransferFunction viridis = applied(find_preset("viridis", warnings), layer).transfer;
    EXPECT_TRUE(near(viridis.at(30), {0x21 / 255.0, 0x91 / 255.0, 0x8c / 255.0, 0.6}, 1.5 / 255));
}

TEST_F(Presets, FittedLooksFollowTheData) {
    for (const Preset& preset : builtin_presets()) {
        if (preset.fit != PresetFit::levels) continue;
        for (const auto& [background, height] : {std::pair{0.0F, 1e-3F}, {5000.0F, 300.0F}}) {
            const TransferFunction function = applied(preset, ball(background, height)).transfer;
            EXPECT_EQ(function.at(background).a, 0) << preset.name;
            EXPECT_GT(function.at(background + height).a, 0.1) << preset.name;
        }
        EXPECT_EQ(applied(preset, ball(0, 0)).transfer.at(0).a, 0) << preset.name;
        EXPECT_GT(applied(preset, ball(7, 0)).transfer.at(7).a, 0) << preset.name;
    }
    Layer second_channel = ball(0, 100, 2);
    second_channel.channel = 1;
    EXPECT_TRUE(near(applied(find_preset("fluorescence", warnings), second_channel).transfer.at(1000),
                     {*channel_colour(second_channel), 0.11}));
}

TEST_F(Presets, SurviveSavingExactly) {
    Layer layer = applied(find_preset("ct-lung", warnings), ramp_from(0));
    layer.transfer = {layer.transfer.points, 1.0 / 3, -7, 0.1, {{0, 0}, {1e-7, 0.3}}};
    layer.density = 0.7;
    layer.iso = -1e20;
    std::vector<Preset> presets(builtin_presets().begin(), builtin_presets().end());
    presets.insert(presets.end(), builtin_colour_maps().begin(), builtin_colour_maps().end());
    presets.push_back(preset_of(layer, "größe \"#1\" %s {}"));
    OutputFile file(folder / "my#own.json");
    write_presets(presets, file);
    file.commit();
    for (const Preset& preset : presets) {
        EXPECT_TRUE(find_preset(fmt::format("{}#{}", file.path().string(), preset.name), warnings) == preset)
            << preset.name;
    }
    EXPECT_TRUE(applied(presets.back(), {.voxels = layer.voxels}) == layer);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Presets, OneOfSeveralIsChosenByNameOrNumber) {
    const std::string path = folder.write("maps.json", R"([{"Name": "Warm, ]", "RGBPoints": [0, 1, 0, 0]},
        {"RGBPoints": [0, 0, 1, 0]}, {"Name": "Set", "IndexedColors": [1, 1, 1]},
    ])");
    EXPECT_EQ(preset_names(path), (std::vector<std::string>{"Warm, ]", "2", "Set"}));
    EXPECT_EQ(find_preset(path + "#warm, ]", warnings).transfer.at(0).r, 1);
    EXPECT_EQ(find_preset(path + "#2", warnings).transfer.at(0).g, 1);
    EXPECT_EQ(refusal(path),
              path + R"(: holds 3 presets, so add #NAME to the file's name; the names are "Warm, ]", "2", "Set")");
    EXPECT_EQ(refusal(path + "#4"), path + R"(: has no preset '4'; the names are "Warm, ]", "2", "Set")");
    EXPECT_NE(refusal(path + "#Set").find("palette"), std::string::npos);
    EXPECT_NE(refusal("bone").find("ct-bone, ct-skin"), std::string::npos);
}

TEST_F(Presets, ABadFileGivesOneMessageThatNamesIt) {
    const std::string vp_start = "1\n1\n1\n1\n1\n1\n";
    const std::string one_node = "numnodes=1\nnodeintensity0=0\n";
    std::string zigzag = "0,0,0.5,0.5";
    for (int i = 1; i < 16000; ++i) zigzag += fmt::format(",{},{},0.5,0.5", i, i % 2);
    const std::vector<std::array<std::string, 3>> cases{
        {"a.txt", "1", "must end in"},
        {"a.json", "", "empty"},
        {"a.json", "[{", "not valid JSON"},
        {"a.json", "[]", "no presets"},
        {"a.json", "[{}]", "'RGBPoints'"},
        {"a.json", "{}", "no preset"},
        {"a.json", R"({"version": 1, "volumes": []})", "--like"},
        {"a.json", R"({"RGBPoints": [0, 1, 1]})", "3 numbers"},
        {"a.json", R"({"RGBPoints": [0, 255, 0, 0]})", "'RGBPoints[1]' must be from 0 to 1"},
        {"a.json", R"({"RGBPoints": [0, 1, 0, 0], "ColorSpace": "CMYK"})", "diverging"},
        {"a.json", R"({"Points": [)" + zigzag + "]}", "limit of 131072 points"},
        {"a.json", R"({"version": 2, "presets": []})", "newer"},
        {"a.json", R"({"version": 1, "presets": [{"transfer": {"points": []}}]})", "is empty"},
        {"a.json", R"({"volumeProperties": [{"components": [{}]}]})", "no colours"},
        {"a.vp", vp_start, "6 lines"},
        {"a.vp", vp_start + "4 0 0\n0\n0", "announces 4 numbers but has 2"},
        {"a.vp", vp_start + "3 0 0 1\n0\n0", "each point takes 2"},
        {"a.vp", vp_start + "2 nan 0\n0\n0", "not finite"},
        {"a.clut", "[FLT]", "'numnodes' is missing"},
        {"a.clut", one_node, "'nodergba0' is missing"},
        {"a.clut", one_node + "nodergba0=1|2|3", "has 3 values"},
        {"a.clut", one_node + "nodergba0=1|2|3|256", "256"},
        {"a.clut", one_node + "numnodes=2", "twice"}};
    for (const auto& [name, text, cause] : cases) {
        const std::string path = folder.write(name, text);
        const std::string message = refusal(path);
        EXPECT_TRUE(message.starts_with(path + ": ")) << message;
        EXPECT_NE(message.find(cause), std::string::npos) << message << " lacks " << cause;
        EXPECT_EQ(message.find('\n'), std::string::npos) << message;
    }
    const std::string absent = folder / "absent.vp";
    EXPECT_TRUE(refusal(absent).starts_with(absent + ": "));
}

TEST_F(Presets, RealFilesAreRead) {
    if (!test_data()) GTEST_SKIP() << "RAYLUME_TEST_DATA is not set";
    int count = 0;
    for (const auto& file : std::filesystem::directory_iterator(*test_data() / "presets")) {
        for (const std::string& name : preset_names(file)) {
            EXPECT_GE(read_preset(file, name, warnings).transfer.points.size(), 2) << file << name;
            ++count;
        }
    }
    EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace raylume::test
