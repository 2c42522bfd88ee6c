#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "tests/app/program.h"
#include "tests/support/picture.h"

#ifndef RAYLUME_MPI_PROGRAM
#define RAYLUME_MPI_PROGRAM ""
#define RAYLUME_MPI_LAUNCHER ""
#endif

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

class OnRanks : public testing::Test {
protected:
    void SetUp() override {
        if (!fs::exists(RAYLUME_MPI_PROGRAM) || !fs::exists(RAYLUME_MPI_LAUNCHER)) {
            GTEST_SKIP() << "raylume-mpi was not built, or there is no mpiexec: install libopenmpi-dev and openmpi-bin";
        }
        std::string voxels;
        for (int i = 0; i < 30 * 30 * 150; ++i) {
            const glm::dvec3 place(i % 30 - 12, i / 30 % 30 - 15, (i / 900 - 70) / 5);
            voxels += static_cast<char>(std::max(120 - 7 * glm::length(place), 1.0));
        }
        // The ranks hear of this name from the first, and it is not UTF-8.
        const std::string path = inputs.write("ball\xe9.raw", voxels);
        ball = {path, "--raw", "30x30x150:uint8", "--spacing", "5,5,1"};
    }

    /// Each of `groups` is the launcher's flags for some ranks, and then their command.
    std::unique_ptr<Program> launch(const std::vector<Words>& groups) {
        Words words{"XDG_CACHE_HOME=" + inputs.path().string(), "OMPI_MCA_rmaps_base_oversubscribe=1",
                    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", "OMPI_MCA_pml=ob1",
                    "OMPI_MCA_btl=^tcp,openib,ofi"};
        // Open MPI leaks from plug-ins that it has unloaded, which no suppression can name.
        words.emplace_back("LSAN_OPTIONS=detect_leaks=0");
        if (::geteuid() == 0) words = words + Words{"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"};
        words.emplace_back(RAYLUME_MPI_LAUNCHER);
        for (const Words& group : groups) words = words + group + Words{":"};
        words.pop_back();
        return Program::other(folder.path(), words);
    }

    Outcome run(int ranks, const Words& command) {
        return launch({Words{"-n", std::to_string(ranks), RAYLUME_MPI_PROGRAM} + command})->wait();
    }

    void run_alone(const Words& command) {
        const Outcome outcome = Program(inputs.path(), command).wait();
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    [[nodiscard]] std::set<std::string> files() const {
        std::set<std::string> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
            names.insert(entry.path().filename());
        return names;
    }

    /// The launcher adds lines of its own.
    static Words messages(const Outcome& outcome) {
        Words lines;
        for (std::size_t at = 0; (at = outcome.err.find("raylume: ", at)) != std::string::npos; ++at) {
            lines.push_back(outcome.err.substr(at, outcome.err.find('\n', at) - at));
        }
        return lines;
    }

    const Words small{"--backend", "cpu", "--size", "96x64"};
    Words ball;
    ScratchFolder inputs;
    ScratchFolder folder;
};

TEST_F(OnRanks, RenderChoosesAndDrawsWhatOneProcessDoes) {
    const Words command =
        Words{"render"} + ball + small + Words{"--spp", "2", "--set", R"(annotations.captions=[{"text": "A ball"}])"};
    run_alone(command + Words{"-o", "alone.png"});
    const Outcome outcome = run(3, command + Words{"-o", "ranks.png"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(messages(outcome), ElementsAre(HasSubstr("3 ranks")));
    EXPECT_THAT(files(), ElementsAre("ranks.png"));
    EXPECT_TRUE(alike(read_png(folder / "ranks.png"), read_png(inputs / "alone.png"), 3));
}

TEST_F(OnRanks, BenchPrintsOneValue) {
    run_alone(Words{"render"} + ball + small + Words{"--mode", "mip", "-o", "alone.png"});
    const Outcome outcome =
        run(2, Words{"bench"} + ball + small + Words{"--mode", "mip", "--frames", "2", "--json", "-o", "ranks.png"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const nlohmann::json figures = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(figures["ranks"], 2);
    EXPECT_GT(figures["fetches"], 0);
    EXPECT_TRUE(alike(read_png(folder / "ranks.png"), read_png(inputs / "alone.png"), 3));
}

TEST_F(OnRanks, PathsAreSharedBySample) {
    const Words command = Words{"render"} + ball + small + Words{"--mode", "path", "--spp", "3"};
    run_alone(command + Words{"-o", "alone.png"});
    const Outcome outcome = run(2, command + Words{"-o", "ranks.png"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(alike(read_png(folder / "ranks.png"), read_png(inputs / "alone.png"), 2, 30));
}

TEST_F(OnRanks, MoviesAreSharedByFrame) {
    const Words command = Words{"render"} + ball + small + Words{"--turntable", "1", "--fps", "5", "-o", "turn.png"};
    run_alone(command);
    const Outcome outcome = run(3, command);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    ASSERT_EQ(files().size(), 5U);
    for (const std::string& name : files()) EXPECT_TRUE(read_png(folder / name) == read_png(inputs / name)) << name;
}

TEST_F(OnRanks, WrongUsageIsToldOnce) {
    const Outcome outcome = run(2, Words{"render"} + ball + Words{"--size", "big", "-o", "out.png"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(messages(outcome), ElementsAre(HasSubstr("--size")));
}

TEST_F(OnRanks, ADamagedChunkInOneBlockEndsTheJobAndSparesTheOlderFile) {
    inputs.write("bar.zarr/.zarray", R"({"zarr_format": 2, "shape": [90, 8, 8], "chunks": [10, 8, 8], "dtype": "|u1",
        "compressor": null, "filters": null, "fill_value": 0, "order": "C"})");
    for (int z = 0; z < 9; ++z) inputs.write(fmt::format("bar.zarr/{}.0.0", z), std::string(z < 8 ? 640 : 20, 'a'));
    const fs::path scene = inputs.write("scene.json", R"({"version": 1, "camera": {"position": [0, -600, 0]},
        "volumes": [{"path": "bar.zarr", "transfer": {"points": [[0, 1, 1, 1, 0.001]]}}]})");
    folder.write("out.png", "older");

    const Outcome outcome = run(3, Words{"render", scene, "-o", "out.png", "--save-scene", "saved.json"} + small);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(messages(outcome), ElementsAre(AllOf(HasSubstr("8.0.0"), HasSubstr("rank 2"))));
    EXPECT_THAT(files(), ElementsAre("out.png"));
    EXPECT_EQ(read_file(folder / "out.png"), "older");
}

TEST_F(OnRanks, ARankWithoutItsDeviceEndsLongWork) {
    const Words command = Words{"-n", "1", RAYLUME_MPI_PROGRAM, "render"} + ball + small +
                          Words{"--mode", "path", "--spp", "65536", "--size", "999x999", "-o", "out.png"};
    const Outcome outcome = launch({command, command + Words{"--device", "7"}})->wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(messages(outcome), ElementsAre(HasSubstr("no device 7")));
    EXPECT_THAT(files(), IsEmpty());
}

TEST_F(OnRanks, AKilledRankLeavesNoFrames) {
    const Words command =
        Words{RAYLUME_MPI_PROGRAM, "render"} + ball + small + Words{"--turntable", "3000", "-o", "turn.png"};
    const Words noting_its_id{"-n", "1", "sh", "-c", R"(echo $$ > "$0"; exec "$@")", inputs / "id"};
    const std::unique_ptr<Program> job = launch({Words{"-n", "1"} + command, noting_its_id + command});
    const auto has_drafts = [&] { return !files().empty() && !fs::is_empty(folder / *files().begin()); };
    for (int wait = 0; wait < 6000 && !has_drafts(); ++wait) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ASSERT_TRUE(has_drafts());
    ::kill(std::stoi(read_file(inputs / "id")), SIGKILL);
    EXPECT_NE(job->wait().status, 0);
    EXPECT_THAT(files(), IsEmpty());
}

}  // namespace
}  // namespace raylume::test
