// Files that an earlier release wrote must open whole and give the same picture: see README.md.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/viewer/keeping/settings.h"
#include "tests/app/program.h"
#include "tests/support/picture.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Words = std::vector<std::string>;

/// A later release may add keys, but each that was there keeps its value.
void expect_kept(const json& found, const json& frozen, const std::string& key = "") {
    if (frozen.is_number() && found.is_number()) {
        EXPECT_NEAR(found.get<double>(), frozen.get<double>(), 1e-6 * (1 + std::abs(frozen.get<double>()))) << key;
    } else if (frozen.is_object()) {
        for (const auto& item : frozen.items()) {
            const std::string inner = key + "." + item.key();
            ASSERT_TRUE(found.contains(item.key())) << inner << " is gone";
            expect_kept(found[item.key()], item.value(), inner);
        }
    } else if (frozen.is_array() && found.is_array() && found.size() == frozen.size()) {
        for (std::size_t i = 0; i < frozen.size(); ++i) expect_kept(found[i], frozen[i], key + "." + std::to_string(i));
    } else {
        EXPECT_EQ(found, frozen) << key;
    }
}

class Version1 : public testing::Test {
protected:
    Version1() {
        for (const char* part : {"version1", "samples"}) {
            fs::copy(fs::path(RAYLUME_SOURCE) / "tests/compatibility" / part, scratch_ / part,
                     fs::copy_options::recursive);
        }
    }

    [[nodiscard]] json json_in(const std::string& name) const { return json::parse(read_file(folder / name)); }

    void expect_picture(const std::string& frozen_name, Words arguments) const {
        SCOPED_TRACE(frozen_name + " from " + arguments.front());
        const Image frozen = read_png(folder / frozen_name);
        const std::string size = std::to_string(frozen.width) + "x" + std::to_string(frozen.height);
        arguments.insert(arguments.begin(), {"render", "--backend", "cpu", "--size", size, "-o", "now.png"});
        if (frozen_name != "annotated.png") arguments.emplace_back("--no-annotations");
        const Outcome outcome = Program(folder, arguments).wait();
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.err, testing::MatchesRegex("raylume: drawn by [^\n]*\n")) << "there must be no warning";
        // Another processor rounds otherwise, which can move an edge or a path.
        const bool noisy = frozen_name == "path.png";
        EXPECT_TRUE(alike(read_png(folder / "now.png"), frozen, noisy ? 12 : 3, noisy ? 30 : 4));
    }

private:
    ScratchFolder scratch_;

protected:
    const fs::path folder = scratch_ / "version1";
};

TEST_F(Version1, ScenesKeepEveryKey) {
    for (const char* scene : {"typed.json", "saved.json"}) {
        expect_picture("faces.png", {scene, "--save-scene", "now.json"});
        expect_kept(json_in("now.json"), json_in("saved.json"), scene);
    }
}

TEST_F(Version1, ASavedSceneGivesItsPictures) {
    for (const std::string mode : {"dvr", "mip", "minip", "average", "iso", "path"}) {
        expect_picture(mode + ".png", {"saved.json", "--set", "cuts.faces=false", "--mode", mode, "--spp",
                                       mode == "path" ? "8" : "1"});
    }
    expect_picture("slice.png", {"saved.json", "--slice", "oblique"});
    expect_picture("moment.png", {"saved.json", "--time", "1.2"});
    expect_picture("annotated.png", {"saved.json"});
}

TEST_F(Version1, PresetsKeepEveryKey) {
    for (const char* preset : {"typed-presets.json#every key", "saved-preset.json"}) {
        expect_picture("preset-every.png", {"plain.json", "--preset", preset, "--save-preset", "now.json"});
        expect_kept(json_in("now.json"), json_in("saved-preset.json"), preset);
    }
    for (const std::string fit : {"range", "overlap", "levels", "colours"}) {
        expect_picture("preset-" + fit + ".png", {"plain.json", "--preset", "typed-presets.json#" + fit});
    }
}

TEST_F(Version1, ConvertedVolumesOpenWhole) {
    for (const std::string name : {"converted.nrrd", "converted.nii.gz", "converted.ome.zarr", "levels.ome.zarr"}) {
        const Outcome outcome = Program(folder, {"info", name, "--json"}).wait();
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        expect_kept(json::parse(outcome.out), json_in(name + ".info.json"), name);
        if (!name.starts_with("converted")) continue;
        Words arguments{"plain.json", "--set", "volumes.0.path=" + name};
        expect_picture("plain.png", arguments);
        arguments.insert(arguments.end(), {"--set", "volumes.0.channel=1", "--set", "volumes.0.frame=1"});
        expect_picture("last-channel.png", arguments);
    }
}

TEST_F(Version1, SettingsKeepEveryKey) {
    const viewer::Settings expected{
        .recent_files = {"/tmp/scans/heart.nii.gz", "/data/scans/head.nii.gz", "/data/größe 体积/cells.ome.zarr"},
        .window_size = std::array{900, 600},
        .turntable = true,
        .orientation_cube = false};
    const json frozen = json_in("settings.json");
    Words warnings;
    EXPECT_EQ(viewer::read_settings(folder, warnings), expected);
    viewer::change_settings(folder, [](viewer::Settings& /*unchanged*/) {}, warnings);
    expect_kept(json_in("settings.json"), frozen);
    EXPECT_THAT(warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace raylume::test
