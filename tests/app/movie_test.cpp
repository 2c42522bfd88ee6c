#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <set>
#include <thread>

#include "tests/app/program.h"
#include "tests/support/picture.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class Movies : public testing::Test {
protected:
    Movies() {
        inputs.write("balls.json", R"({"version": 1, "background": [0.2, 0.4, 0.8],
            "camera": {"position": [0, -50, 0], "target": [0, 0, 0], "height": 8},
            "spheres": [{"list": [[3, 0, 0, 2, 1, 0.5, 0]]}]})");
    }
    ~Movies() override { ::setenv("PATH", path_.c_str(), 1); }

    [[nodiscard]] Words command(const Words& flags, const std::string& input = "balls.json") const {
        Words words{"render", inputs / input, "--backend", "cpu", "--size", "48x32"};
        words.insert(words.end(), flags.begin(), flags.end());
        return words;
    }

    Outcome expect_status(int status, const Words& flags, const std::string& input = "balls.json") {
        Outcome outcome = Program(folder.path(), command(flags, input)).wait();
        EXPECT_EQ(outcome.status, status) << outcome.err;
        EXPECT_EQ(outcome.err.find('\r'), std::string::npos);
        return outcome;
    }

    Picture still(Words flags, const std::string& input = "balls.json") {
        flags.insert(flags.end(), {"-o", inputs / "still.png"});
        expect_status(0, flags, input);
        return read_png(inputs / "still.png");
    }

    [[nodiscard]] std::set<std::string> files() const {
        std::set<std::string> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
            names.insert(entry.path().filename());
        return names;
    }

    /// From now on this script is the only ffmpeg. Without one there is none.
    void replace_ffmpeg(std::string_view script) {
        if (!script.empty()) {
            fs::permissions(inputs.write("bin/ffmpeg", fmt::format("#!/bin/sh\nPATH='{}'\n{}\n", path_, script)),
                            fs::perms::owner_all);
        }
        fs::create_directories(inputs / "bin");
        if (!fs::exists(inputs / "bin/env")) fs::create_symlink("/usr/bin/env", inputs / "bin/env");
        ::setenv("PATH", (inputs / "bin").c_str(), 1);
    }

    void interrupt_when(const Words& flags, const std::function<bool()>& ready) {
        Program program(folder.path(), command(flags));
        for (int i = 0; i < 6000 && !ready(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        program.send(SIGINT);
        const Outcome outcome = program.wait();
        EXPECT_EQ(outcome.status, -SIGINT);
        EXPECT_EQ(outcome.err, "raylume: cancelled\n");
    }

    ScratchFolder inputs;
    ScratchFolder folder;

private:
    std::string path_ = std::getenv("PATH");
};

TEST_F(Movies, ATurntableIsNumberedPicturesFromEachSide) {
    expect_status(0, {"--turntable", "2", "--fps", "2", "-o", "50%d.png"});
    EXPECT_THAT(files(), ElementsAre("50%d_0000.png", "50%d_0001.png", "50%d_0002.png", "50%d_0003.png"));
    EXPECT_TRUE(alike(read_png(folder / "50%d_0000.png"), still({}), 0));
    EXPECT_TRUE(alike(read_png(folder / "50%d_0001.png"), still({"--set", "camera.position=[50,0,0]"}), 1));
    EXPECT_THAT(expect_status(0, {"--turntable", "1", "--fps", "2", "-o", "50%d_0000.png"}).err,
                HasSubstr("50%d_0002.png: is left from a longer movie"));
    EXPECT_EQ(files().size(), 4U);
}

TEST_F(Movies, KeyframesAreBlendedAndOneMomentCanBeDrawn) {
    const std::string keys = R"(animation.keyframes=[{"time":0},{"time":1,"background":[0.6,0.4,0]}])";
    expect_status(0, {"--set", keys, "--movie", "--fps", "2", "-o", "a.png"});
    EXPECT_EQ(files().size(), 3U);
    const Picture middle = read_png(folder / "a_0001.png");
    EXPECT_TRUE(same_colour(middle.at(0, 0), glm::dvec3(0.4)));
    EXPECT_TRUE(alike(still({"--set", keys, "--time", "0.5"}), middle, 0));
}

TEST_F(Movies, ASeriesPlaysItsTimeSteps) {
    inputs.write(
        "series.nrrd",
        "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 2 2 3\nkinds: domain domain domain time\nencoding: ascii\n\n"
        "0 9 0 0 0 0 0 5  9 0 0 0 0 5 0 0  0 0 0 5 9 0 0 0\n");
    expect_status(0, {"--movie", "-o", "a.png", "--save-scene", inputs / "series.json"}, "series.nrrd");
    EXPECT_EQ(files().size(), 3U);
    EXPECT_TRUE(alike(read_png(folder / "a_0002.png"), still({"--frame", "2"}, "series.json"), 0));
    EXPECT_FALSE(alike(read_png(folder / "a_0002.png"), read_png(folder / "a_0000.png"), 8));
}

TEST_F(Movies, APictureCanBeTransparentAnnotatedOrLinear) {
    expect_status(0, {"--transparent", "-o", "a.png"});
    EXPECT_EQ(read_png(folder / "a.png").rgba[3], 0);
    EXPECT_FALSE(alike(still({"--set", "annotations.captions.0=2024"}), still({}), 100));
    EXPECT_TRUE(alike(still({"--set", "annotations.scale_bar=true", "--no-annotations"}), still({}), 0));
    expect_status(0, {"-o", "a.EXR"});
    EXPECT_TRUE(read_file(folder / "a.EXR").starts_with("\x76\x2f\x31\x01"));
}

TEST_F(Movies, WhatCannotBeAMovieIsRefused) {
    EXPECT_THAT(expect_status(1, {"-o", "a.mp4"}).err, HasSubstr("balls.json: there are no keyframes or time steps"));
    EXPECT_THAT(expect_status(1, {"--time", "1", "-o", "a.png"}).err, HasSubstr("needs keyframes"));
    EXPECT_THAT(expect_status(1, {"--turntable", "1", "-o", "no/a.png"}).err, HasSubstr("no/a.png: cannot be written"));
    expect_status(2, {"--turntable", "1", "--transparent", "-o", "a.mp4"});
    expect_status(2, {"--turntable", "0", "-o", "a.mp4"});
    expect_status(2, {"--fps", "10", "-o", "a.png"});
    EXPECT_THAT(files(), ElementsAre());

    fs::create_directory(folder / "a_0003.png");
    EXPECT_THAT(expect_status(1, {"--turntable", "1", "-o", "a.png"}).err, HasSubstr("a_0003.png"));
    EXPECT_THAT(files(), ElementsAre("a_0003.png"));
}

TEST_F(Movies, AnMp4HoldsTheFramesInTheirColours) {
    if (std::system("ffmpeg -version >/dev/null 2>&1") != 0) GTEST_SKIP() << "ffmpeg is not installed";
    const Outcome outcome =
        expect_status(0, {"--turntable", "1", "--fps", "4", "--size", "47x31", "--output=-a:%d $(b).mp4"});
    EXPECT_THAT(outcome.err, HasSubstr("is 48x32"));
    ASSERT_THAT(files(), ElementsAre("-a:%d $(b).mp4"));
    fs::rename(folder / "-a:%d $(b).mp4", folder / "a.mp4");
    ASSERT_EQ(
        std::system(fmt::format("cd '{}' && ffmpeg -nostdin -v error -i a.mp4 %d.png", folder.path().string()).c_str()),
        0);
    EXPECT_THAT(files(), ElementsAre("1.png", "2.png", "3.png", "4.png", "a.mp4"));
    const Picture third = read_png(folder / "3.png");
    EXPECT_TRUE(same_colour(third.at(46, 1), {0.2, 0.4, 0.8}, 4));
    EXPECT_GT(psnr(third, still({"--set", "camera.position=[0,50,0]"})), 22);
}

TEST_F(Movies, AnFfmpegThatIsMissingOrFailsLeavesTheOldFile) {
    folder.write("a.mp4", "old");
    for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "needs the program ffmpeg"},
             {"echo 'Unknown encoder' >&2; exit 3", "failed with status 3: Unknown encoder"},
             {"head -c 100000; kill -9 $$", "ended by signal 9"},
             {"cat; exit 1", "failed with status 1"},
             {"cat >/dev/null", "ended before"}}) {
        replace_ffmpeg(script);
        EXPECT_THAT(expect_status(1, {"--turntable", "2", "-o", "a.mp4"}).err, HasSubstr(cause));
        EXPECT_THAT(files(), ElementsAre("a.mp4"));
        EXPECT_EQ(read_file(folder / "a.mp4"), "old");
    }
}

TEST_F(Movies, CtrlCEndsAStuckFfmpegAndLeavesTheOldFile) {
    folder.write("a.mp4", "old");
    replace_ffmpeg(fmt::format("cd '{}'; echo $$ >pid; touch started; exec sleep 200", inputs.path().string()));
    interrupt_when({"--turntable", "100", "-o", "a.mp4"}, [&] { return fs::exists(inputs / "started"); });
    EXPECT_NE(::kill(std::stoi(read_file(inputs / "pid")), 0), 0);
    EXPECT_THAT(files(), ElementsAre("a.mp4"));
    EXPECT_EQ(read_file(folder / "a.mp4"), "old");
}

TEST_F(Movies, CtrlCLeavesNoNumberedPicturesAndKeepsTheOldOnes) {
    folder.write("a_0000.png", "old");
    interrupt_when({"--turntable", "300", "--spp", "64", "-o", "a.png"},
                   [&] { return fs::exists(folder / *files().begin() / "a_0001.png"); });
    EXPECT_THAT(files(), ElementsAre("a_0000.png"));
    EXPECT_EQ(read_file(folder / "a_0000.png"), "old");
}

}  // namespace
}  // namespace raylume::test
