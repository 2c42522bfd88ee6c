#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/app/program.h"

namespace raylume::test {
namespace {

using testing::HasSubstr;

TEST(SelftestCommand, PrintsEachTestOfTheNamedBackEnd) {
    const ScratchFolder folder;
    const Outcome outcome = Program(folder.path(), {"selftest", "--backend", "cpu", "--device", "0", "--json"}).wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    std::vector<std::string> tests;
    for (const nlohmann::json& result : nlohmann::json::parse(outcome.out)) {
        tests.push_back(result.at("test"));
        EXPECT_EQ(result.at("backend"), "cpu");
        EXPECT_EQ(result.at("passed"), true);
        EXPECT_TRUE(result.at("device").is_string());
        EXPECT_LE(result.at("max_error"), result.at("tolerance"));
        EXPECT_GT(result.at("device_ms"), 0);
        EXPECT_GT(result.at("cpu_ms"), 0);
        EXPECT_EQ(result.contains("read_gb_per_s"), result.at("test") == "transfer");
    }
    EXPECT_THAT(tests, testing::ElementsAre("increment", "matmul", "transfer", "filtering", "render"));
    EXPECT_THAT(Program(folder.path(), {"selftest", "--backend", "cpu"}).wait().out, HasSubstr("filtering  passed"));
}

TEST(SelftestCommand, FailsForADeviceThatDoesNotExist) {
    const ScratchFolder folder;
    const Outcome outcome = Program(folder.path(), {"selftest", "--backend", "cpu", "--device", "3"}).wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("cpu: no device 3"));
}

TEST(KernelFlag, AModuleThatCannotBeUsedFailsRenderAndBench) {
    const ScratchFolder folder;
    for (const char* command : {"render", "bench"}) {
        const Outcome outcome = Program(folder.path(), {command, "builtin:spheres", "-o", "out.png", "--backend", "cpu",
                                                        "--kernel", "mine.cubin"})
                                    .wait();
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("mine.cubin: cannot be read"));
        EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    }
}

}  // namespace
}  // namespace raylume::test
