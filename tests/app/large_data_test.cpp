#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/app/program.h"
#include "tests/support/picture.h"

namespace raylume::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr double tiny_mib_with_tables = 0.6 + 2;

/// A store of 80³ voxels in eight chunks: 1 MiB, which `tiny` makes a large volume.
class LargeData : public testing::Test {
protected:
    void SetUp() override { succeed({"convert", "builtin:phantom-80", "ct.ome.zarr", "--host-budget", "2"}); }

    Outcome run(Words words) { return Program(folder.path(), std::move(words)).wait(); }

    std::string succeed(Words words) {
        const Outcome outcome = run(std::move(words));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    static Words drawing(const std::string& command, const Words& flags, const Words& more = {}) {
        Words words{command, "ct.ome.zarr", "-o", "out.png", "--backend", "cpu", "--size", "40x32"};
        words.insert(words.end(), flags.begin(), flags.end());
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    Image picture() { return read_png(folder / "out.png"); }

    Image render(const Words& flags) {
        succeed(drawing("render", flags));
        return picture();
    }

    const Words tiny{"--budget", "0.6", "--host-budget", "8"};
    ScratchFolder folder;
};

TEST_F(LargeData, RenderAndBenchAreExactWithinTinyBudgets) {
    const Image resident = render({});
    ASSERT_GT(lit_pixels(resident), 100);
    EXPECT_GT(psnr(render(tiny), resident), 45);

    const json timed = json::parse(succeed(drawing("bench", {"--json", "--frames", "1", "--bricks", "always"})));
    EXPECT_EQ(timed["bricked_layers"], 1);
    EXPECT_GT(psnr(picture(), resident), 45);
}

TEST_F(LargeData, AStreamEndsWithTheDetailThatWasAskedFor) {
    const Image resident = render({});
    const json coarse = json::parse(succeed(drawing("bench", tiny, {"--stream", "--json", "--frames", "3"})));
    EXPECT_EQ(coarse["bricked_layers"], 1);
    EXPECT_GT(coarse["level"], 0) << "a pixel is wider than two voxels";
    EXPECT_GT(coarse["bricks_loaded"], 0);
    EXPECT_LE(coarse["device_memory_mib"], tiny_mib_with_tables);
    EXPECT_LE(coarse["first_picture_from_device_ms"], coarse["first_picture_ms"]);
    EXPECT_GT(lit_pixels(picture()), 100);

    const json full =
        json::parse(succeed(drawing("bench", tiny, {"--detail", "full", "--stream", "--json", "--frames", "1"})));
    EXPECT_EQ(full["level"], 0);
    EXPECT_LE(full["device_memory_mib"], tiny_mib_with_tables);
    EXPECT_GT(psnr(picture(), resident), 45);
}

TEST_F(LargeData, ADamagedChunkFailsThePictureByNameButNotTheScene) {
    folder.write("ct.ome.zarr/0/0/0/0/0/1", "not Blosc");
    const Outcome outcome = run(drawing("render", tiny));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("0/0/0/0/0/1"));
    EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));

    folder.write("scene.json", R"({"version": 1, "volumes": [{"path": "ct.ome.zarr"}]})");
    EXPECT_THAT(succeed({"info", "scene.json"}), HasSubstr("80 x 80 x 80"));
}

TEST(LargeDataFlags, WrongValuesAreWrongUsage) {
    const ScratchFolder folder;
    for (const Words& flags : {Words{"--detail", "most"}, Words{"--bricks", "never"}, Words{"--host-budget", "0"},
                               Words{"--stream", "--play"}, Words{"--stream", "--memory", "all"}}) {
        Words words{"bench", "builtin:volume"};
        words.insert(words.end(), flags.begin(), flags.end());
        const Outcome outcome = Program(folder.path(), words).wait();
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr(flags.front()));
    }
}

}  // namespace
}  // namespace raylume::test
