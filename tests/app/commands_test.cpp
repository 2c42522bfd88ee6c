#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include "tests/app/program.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class Commands : public testing::Test {
protected:
    Outcome run(Words arguments) { return Program(folder.path(), std::move(arguments)).wait(); }

    Outcome succeed(Words arguments) {
        Outcome outcome = run(std::move(arguments));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome;
    }

    Image render(const std::string& input, Words flags = {}) {
        flags.insert(flags.begin(), {"render", input, "-o", "out.png", "--backend", "cpu", "--size", "48x32"});
        succeed(flags);
        return read_png(folder / "out.png");
    }

    void expect_failure(const Words& arguments, int status, std::string_view cause) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, status) << outcome.err;
        EXPECT_EQ(outcome.out, "");
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
        EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err << "lacks " << cause;
    }

    std::ptrdiff_t file_count() { return std::distance(fs::directory_iterator(folder.path()), {}); }

    ScratchFolder folder;
};

double share_lit(const Image& image) {
    int lit = 0;
    for (std::size_t at = 0; at < image.rgba.size(); at += 4) {
        if (image.rgba[at] + image.rgba[at + 1] + image.rgba[at + 2] > 120) ++lit;
    }
    return static_cast<double>(lit) / (image.width * image.height);
}

TEST_F(Commands, SayWhichOfSeveralSeriesIsOpenedAndWhenALayoutIsNotUsed) {
    folder.write("two.vtk",
                 "# vtk DataFile Version 3.0\ntwo\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\nPOINT_DATA 2\n"
                 "SCALARS heat float\nLOOKUP_TABLE default\n1 2\nSCALARS salt float\nLOOKUP_TABLE default\n3 4\n");
    EXPECT_NE(succeed({"convert", "two.vtk", "a.nrrd"}).err.find("opened 'heat', one of 2"), std::string::npos);
    EXPECT_EQ(succeed({"convert", "two.vtk", "b.nrrd", "--series", "salt"}).err, "");
    EXPECT_NE(succeed({"convert", "a.nrrd", "c.nrrd", "--raw", "2x1x1:float32"}).err.find("not used"),
              std::string::npos);
}

TEST_F(Commands, SeveralInputsMakeOneSceneWhereverTheFlagsStand) {
    folder.write("[a,b]", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1 1 2\nencoding: ascii\n\n1 2\n");
    succeed({"render", "[a,b]", "builtin:spheres", "-o", "out.png", "--size", "8x8", "builtin:phantom-16", "--backend",
             "cpu", "--save-scene", "all.json"});
    const json scene = json::parse(read_file(folder / "all.json"));
    ASSERT_EQ(scene["volumes"].size(), 2U);
    EXPECT_EQ(scene["volumes"][0]["path"], "[a,b]");
    EXPECT_EQ(scene["volumes"][1]["path"], "builtin:phantom-16");
    EXPECT_EQ(scene["spheres"].size(), 1U);
}

TEST_F(Commands, PrintHelpAndVersion) {
    EXPECT_TRUE(succeed({"--version"}).out.starts_with("raylume "));
    EXPECT_NE(succeed({"--help"}).out.find("bench"), std::string::npos);
    EXPECT_NE(succeed({"render", "--help"}).out.find("--save-scene"), std::string::npos);
}

TEST_F(Commands, SaveAPresetThatGivesTheSamePicture) {
    const std::string scan = "builtin:phantom-32";
    const Image edited = render(scan, {"--preset", "ct-skin", "--set", "volumes[0].brightness=0.5", "--set",
                                       "volumes.0.transfer.gradient=[[0,0],[20,1]]", "--save-preset", "mine.json"});
    EXPECT_NE(render(scan, {"--preset", "ct-skin", "--set", "volumes.0.brightness=0.5"}).rgba, edited.rgba);
    EXPECT_NE(render(scan, {"--preset", "ct-skin", "--set", "volumes.0.transfer.gradient=[[0,0],[20,1]]"}).rgba,
              edited.rgba);
    EXPECT_EQ(render(scan, {"--preset", "mine.json"}).rgba, edited.rgba);
    expect_failure({"render", "mine.json", "-o", "a.png"}, 1, "--preset");
    expect_failure({"bench", scan, "--preset", "absent.vp"}, 1, "absent.vp");
    expect_failure({"bench", scan, "--preset", "bone"}, 2, "ct-bone");
    expect_failure({"bench", scan, "--set", "mode"}, 2, "--set");
}

TEST_F(Commands, ViewAPatientFromEachSide) {
    using glm::dvec3;
    const std::vector<std::tuple<std::string, dvec3, dvec3>> views{{"anterior", {0, -1, 0}, {0, 0, 1}},
                                                                   {"posterior", {0, 1, 0}, {0, 0, 1}},
                                                                   {"Left", {1, 0, 0}, {0, 0, 1}},
                                                                   {"right", {-1, 0, 0}, {0, 0, 1}},
                                                                   {"superior", {0, 0, 1}, {0, -1, 0}},
                                                                   {"inferior", {0, 0, -1}, {0, -1, 0}},
                                                                   {"-90,30", {-std::sqrt(0.75), 0, 0.5}, {0, 0, 1}}};
    for (const auto& [view, side, up] : views) {
        EXPECT_GT(
            share_lit(render("builtin:phantom-32", {"--view", view, "--preset", "ct-skin", "--save-scene", "s.json"})),
            0.1);
        const json camera = json::parse(read_file(folder / "s.json"))["camera"];
        const auto vector = [&](const char* key) {
            return dvec3(camera[key][0].get<double>(), camera[key][1].get<double>(), camera[key][2].get<double>());
        };
        EXPECT_LT(glm::distance(glm::normalize(vector("position") - vector("target")), side), 1e-9) << view;
        EXPECT_LT(glm::distance(vector("up"), up), 1e-9) << view;
    }
    expect_failure({"bench", "builtin:volume", "--view", "0,91"}, 2, "anterior");
}

TEST_F(Commands, RefuseWrongUsage) {
    expect_failure({"--frobnicate"}, 2, "--frobnicate");
    expect_failure({"render", "builtin:volume"}, 2, "--output");
    expect_failure({"render", "-o", "a.png"}, 2, "INPUT");
    expect_failure({"render", "a.png", "-o", "scan.nrrd"}, 2, ".png");
    expect_failure({"info", "a", "b"}, 2, "b");
    expect_failure({"--backend", "cpu", "devices"}, 2, "must come first");
    for (const auto& [flag, value] : std::vector<std::pair<std::string, std::string>>{{"--size", "0x5"},
                                                                                      {"--size", "5"},
                                                                                      {"--size", "99999x1"},
                                                                                      {"--spp", "0"},
                                                                                      {"--frames", "1.5"},
                                                                                      {"--backend", "metal"},
                                                                                      {"--mode", "fast"},
                                                                                      {"--memory", "disk"},
                                                                                      {"--budget", "nan"},
                                                                                      {"--cores", "0"},
                                                                                      {"--device", "-1"},
                                                                                      {"--raw", "2x2"},
                                                                                      {"--spacing", "1,0,1"},
                                                                                      {"--spacing", "0,5,0,5,2"}}) {
        expect_failure({"bench", "builtin:spheres", flag, value}, 2, flag);
    }
    EXPECT_EQ(file_count(), 0);
}

TEST_F(Commands, TheViewerPointsToRenderWhenThereIsNoDisplay) { expect_failure({"builtin:spheres"}, 1, "render"); }

TEST_F(Commands, RenderDrawsTheSceneTheRightWayUp) {
    folder.write("[a,b].json", R"({"version": 1, "background": [0, 0.2, 0.4], "typo": 1,
        "camera": {"position": [0, -100, 0], "target": [0, 0, 0], "height": 32},
        "spheres": [{"list": [[-13.5, 0, 10.5, 3, 1, 0.6, 0]]}]})");
    const Outcome outcome = succeed({"render", "[a,b].json", "-o", "out.png", "--size", "48x32", "--backend", "cpu"});
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err.find("'typo'"), std::string::npos) << outcome.err;
    EXPECT_NE(outcome.err.find("cpu"), std::string::npos) << outcome.err;

    const Image image = read_png(folder / "out.png");
    ASSERT_EQ(image.width, 48);
    ASSERT_EQ(image.height, 32);
    const auto pixel = [&](std::ptrdiff_t x, std::ptrdiff_t y) {
        const auto first = image.rgba.begin() + 4 * (48 * y + x);
        return std::vector<int>(first, first + 4);
    };
    EXPECT_EQ(pixel(10, 5), (std::vector{255, 153, 0, 255}));
    EXPECT_EQ(pixel(10, 26), (std::vector{0, 51, 102, 255}));
}

TEST_F(Commands, ASavedSceneGivesTheSamePicture) {
    for (const char* input : {"builtin:volume", "builtin:spheres", "builtin:phantom-48"}) {
        const Image first = render(input, {"--save-scene", "saved.json"});
        EXPECT_GT(share_lit(first), 0.03) << input;
        EXPECT_EQ(render("saved.json"), first) << input;
    }
}

TEST_F(Commands, FlagsReachThePicture) {
    const Image plain = render("builtin:phantom-32");
    for (const char* mode : {"mip", "minip", "average", "iso"})
        EXPECT_NE(render("builtin:phantom-32", {"--mode", mode}), plain);
    EXPECT_NE(render("builtin:phantom-32", {"--spp", "4"}), plain);
    EXPECT_NE(render("builtin:phantom-32", {"--spacing", "1,1,2"}), plain);
    EXPECT_EQ(render("builtin:phantom-32", {"--cores", "1"}), plain);
}

TEST_F(Commands, TheExampleScenesShowSomething) {
    int scenes = 0;
    for (const fs::directory_entry& file : fs::directory_iterator(RAYLUME_ASSETS "/scenes")) {
        EXPECT_GT(share_lit(render(file.path())), 0.03) << file.path();
        ++scenes;
    }
    for (const fs::directory_entry& file : fs::directory_iterator(RAYLUME_ASSETS "/benchmark")) {
        EXPECT_EQ(succeed({"info", file.path()}).err, "");
        ++scenes;
    }
    EXPECT_GE(scenes, 7);
}

TEST_F(Commands, AFailureLeavesOldFilesAlone) {
    folder.write("old.png", "old");
    folder.write("broken.json", "{");
    folder.write("short.raw", "12345");
    const auto fail = [&](Words flags, std::string_view cause) {
        flags.insert(flags.begin(),
                     {"render", "-o", "old.png", "--backend", "cpu", "--size", "8x8", "--save-scene", "new.json"});
        expect_failure(flags, 1, cause);
    };
    fail({"missing.nrrd"}, "missing.nrrd");
    fail({"broken.json"}, "broken.json");
    fail({"short.raw", "--raw", "2x2x2:uint8"}, "short.raw");
    fail({"builtin:teapot"}, "builtin:volume");
    fail({"builtin:spheres", "--device", "99"}, "99");
    fail({"builtin:spheres", "--save-scene", "nowhere/new.json"}, "nowhere/new.json");
    EXPECT_EQ(read_file(folder / "old.png"), "old");
    EXPECT_EQ(file_count(), 3);
}

TEST_F(Commands, ShowProgressInATerminalAndStopOnCtrlC) {
    const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_TRUE(terminal >= 0 && ::grantpt(terminal) == 0 && ::unlockpt(terminal) == 0);
    const auto shows = [&](std::string_view wanted) {
        std::string shown;
        pollfd watch{terminal, POLLIN, 0};
        for (char letter = 0; !shown.ends_with(wanted); shown += letter) {
            if (::poll(&watch, 1, 60'000) != 1 || ::read(terminal, &letter, 1) != 1) return false;
        }
        return true;
    };
    Program program(folder.path(), {"info", "builtin:phantom-4096"}, ::ptsname(terminal));
    ASSERT_TRUE(shows("% Measuring"));
    program.send(SIGINT);
    EXPECT_TRUE(shows("raylume: cancelled"));
    const Outcome outcome = program.wait();
    EXPECT_EQ(outcome.status, -SIGINT);
    EXPECT_EQ(outcome.out, "");
    ::close(terminal);
}

TEST_F(Commands, InfoDescribesAVolume) {
    folder.write("größe.bin", std::string("\0\1\0\1\0\1\1\2", 8));
    const Words command{"info", "größe.bin", "--raw", "2x1x2:uint16:be", "--spacing", "0.5,1,3"};
    EXPECT_NE(succeed(command).out.find("1 to 258, mean 65.25"), std::string::npos);

    Words as_json = command;
    as_json.emplace_back("--json");
    const json info = json::parse(succeed(as_json).out);
    const json expected =
        json::parse(R"({"format": "raw", "type": "uint16", "size": [2, 1, 2], "channels": 1, "frames": 1,
        "spacing": [0.5, 1, 3], "spacing_known": true, "min": 1, "max": 258, "mean": 65.25,
        "bounds": [[0, 0, 0], [0.5, 0, 3]], "centroid": [0.5, 0, 3]})");
    for (const auto& [key, value] : expected.items()) EXPECT_EQ(info.value(key, json()), value) << key;
    EXPECT_EQ(json::parse(succeed({"info", "größe.bin", "--raw", "2x2x2:uint8", "--json"}).out).at("spacing_known"),
              false);
}

TEST_F(Commands, InfoDescribesAScene) {
    EXPECT_EQ(json::parse(succeed({"info", "builtin:spheres", "--json"}).out).at("spheres"), 40);
}

TEST_F(Commands, BenchTimesFramesAndSavesTheFirst) {
    const json figures = json::parse(succeed({"bench", "builtin:phantom-32", "--backend", "cpu", "--size", "48x32",
                                              "--frames", "3", "-o", "first.png", "--json"})
                                         .out);
    EXPECT_EQ(figures.at("backend"), "cpu");
    for (const char* key :
         {"median_ms", "kernel_ms", "load_ms", "transfer_edit_ms", "fetches", "device_memory_mib", "peak_host_mib"}) {
        EXPECT_GT(figures.at(key).get<double>(), 0) << key;
    }
    EXPECT_GE(figures.at("max_ms"), figures.at("median_ms"));
    EXPECT_EQ(read_png(folder / "first.png"), render("builtin:phantom-32"));
}

TEST_F(Commands, BenchComparesTheMemoryModes) {
    folder.write("many.json", R"({"version": 1, "spheres": [{"random": 5000}], "shadows": {"occlusion": true}})");
    std::vector<std::string> arguments{"bench", "many.json", "--backend", "cpu",      "--size",
                                       "24x16", "--frames",  "1",         "--memory", "all"};
    EXPECT_THAT(succeed(arguments).out,
                testing::AllOf(HasSubstr("auto (bvh)"), HasSubstr("####"), HasSubstr("do not fit")));
    arguments.emplace_back("--json");
    const json figures = json::parse(succeed(arguments).out);
    EXPECT_EQ(figures.at("memory"), "bvh");
    const json& modes = figures.at("memory_modes");
    ASSERT_EQ(modes.size(), 5);
    EXPECT_TRUE(modes[0].contains("error"));
    EXPECT_EQ(modes[3].at("memory"), "bvh");
    EXPECT_EQ(modes[3].at("same_pixels"), true);
    for (const char* key : {"upload_ms", "build_ms", "kernel_ms", "read_back_ms"})
        EXPECT_GT(modes[3].at(key), 0) << key;

    expect_failure({"render", "many.json", "-o", "a.png", "--backend", "cpu", "--memory", "constant"}, 1, "do not fit");
    expect_failure({"bench", "builtin:phantom-32", "--backend", "cpu", "--memory", "all"}, 1, "has no spheres");
}

TEST_F(Commands, DevicesListsEveryBackendAndMarksOne) {
    int chosen = 0;
    bool has_cpu = false;
    for (const json& entry : json::parse(succeed({"devices", "--json"}).out)) {
        EXPECT_NE(entry.contains("error"), entry.contains("memory_mib")) << entry;
        if (entry.value("auto", false)) ++chosen;
        if (entry.at("backend") == "cpu") has_cpu = entry.at("index") == 0;
        if (entry.contains("error")) {
            const std::string backend = entry.at("backend");
            expect_failure({"render", "builtin:spheres", "-o", "a.png", "--backend", backend}, 1, backend);
        }
    }
    EXPECT_EQ(chosen, 1);
    EXPECT_TRUE(has_cpu);
}

}  // namespace
}  // namespace raylume::test
