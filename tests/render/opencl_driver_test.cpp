// How the OpenCL back end gets on with a driver: loading, building, caching, limits and errors.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "api/backends.h"
#include "render/opencl/grid.h"
#include "scene/byte_units.h"
#include "tests/render/scenes.h"
#include "tests/support/files.h"
#include "tests/support/picture.h"

namespace raylume::opencl {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* answer_source = "__kernel void answer(__global int* out) { *out = ANSWER; }";

int run_answer(const Context& context, const std::string& options) {
    const cl::Buffer out = context.allocate(sizeof(cl_int), "the answer");
    Kernel(context.build(answer_source, options), "answer", context.device()).pass(out).launch(context.queue(), {});
    cl_int answer = 0;
    context.queue().enqueueReadBuffer(out, CL_TRUE, 0, sizeof answer, &answer);
    return answer;
}

class OpenClDriver : public testing::Test {
protected:
    void SetUp() override {
        const BackendDevices found = raylume::list_devices("opencl").at(0);
        if (found.devices.empty()) GTEST_SKIP() << found.error;
        context.emplace(select_device({}), Settings{.cache = cache});
    }

    [[nodiscard]] std::vector<fs::path> cached_files() const { return {fs::directory_iterator(folder.path()), {}}; }

    test::ScratchFolder folder;
    ProgramCache cache{folder.path()};
    std::optional<Context> context;
};

TEST_F(OpenClDriver, RunsTheCachedProgramInPlaceOfBuilding) {
    ASSERT_EQ(run_answer(*context, "-DANSWER=1"), 1);
    const std::optional<std::string> binary = cache.load(context->cache_key(answer_source, "-DANSWER=1"));
    ASSERT_TRUE(binary);
    EXPECT_EQ(run_answer(*context, "-DANSWER=2"), 2);

    // Only a program that comes from the cache can give another's answer.
    cache.store(context->cache_key(answer_source, "-DANSWER=3"), *binary);
    EXPECT_EQ(run_answer(*context, "-DANSWER=3"), 1);
}

TEST_F(OpenClDriver, RebuildsADamagedProgramAndOneThatTheDriverRefuses) {
    const ProgramKey key = context->cache_key(answer_source, "-DANSWER=1");
    ASSERT_EQ(run_answer(*context, "-DANSWER=1"), 1);
    const fs::path file = cached_files().at(0);
    fs::resize_file(file, fs::file_size(file) / 2);
    EXPECT_EQ(run_answer(*context, "-DANSWER=1"), 1);
    EXPECT_TRUE(cache.load(key));

    const std::string stale(4096, '?');
    cache.store(key, stale);
    EXPECT_EQ(run_answer(*context, "-DANSWER=1"), 1);
    EXPECT_NE(cache.load(key).value_or(stale), stale);
}

TEST_F(OpenClDriver, AFailedBuildComesWithItsLogAndIsNotCached) {
    EXPECT_THAT([&] { return context->build(answer_source, "-DANSWER=never_declared"); },
                ThrowsMessage<DeviceError>(AllOf(HasSubstr("CL_BUILD_PROGRAM_FAILURE"), HasSubstr("never_declared"))));
    EXPECT_TRUE(cached_files().empty());
}

TEST_F(OpenClDriver, ErrorsComeByName) {
    const cl::Buffer buffer = context->allocate(16, "a buffer");
    const auto overrun = [&] { context->queue().enqueueFillBuffer(buffer, cl_uint{0}, 0, 32); };
    EXPECT_THAT([&] { attempt("clearing", overrun); },
                ThrowsMessage<DeviceError>("clearing: CL_INVALID_VALUE from clEnqueueFillBuffer"));
    EXPECT_EQ(error_name(-4), "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    EXPECT_EQ(error_name(-9999), "error -9999");
}

TEST_F(OpenClDriver, ACommandThatFailsLaterGivesItsOwnError) {
    const cl::Event event(RAYLUME_LATE(clCreateUserEvent)(context->handle()(), nullptr));
    const cl_int status = RAYLUME_LATE(clSetUserEventStatus)(event(), CL_OUT_OF_RESOURCES);
    ASSERT_EQ(status, CL_SUCCESS);
    EXPECT_THAT([&] { attempt("casting rays", [&] { wait_for(event); }); },
                ThrowsMessage<DeviceError>(HasSubstr("casting rays: CL_OUT_OF_RESOURCES")));
}

TEST_F(OpenClDriver, AVolumePastTheAllocationLimitIsRefusedWithBothSizes) {
    const std::size_t limit = context->largest_allocation() / mebibyte;
    EXPECT_THAT(
        [&] { return Grid(*context, grid_format(TexelFormat::unorm8), {1024, 1024, limit + 1}, "the volume"); },
        ThrowsMessage<DeviceError>(AllOf(HasSubstr("the volume would take " + std::to_string(limit + 1) + " MiB"),
                                         HasSubstr("at most " + std::to_string(limit) + " MiB"))));
}

TEST_F(OpenClDriver, ADeviceThatDoesNotExistListsThoseThatDo) {
    EXPECT_THAT([] { return opencl::open_device({.index = 99}); },
                ThrowsMessage<DeviceError>(AllOf(HasSubstr("no device 99"), HasSubstr(context->info().name))));
}

TEST_F(OpenClDriver, CoresMakeASubDeviceThatDrawsTheSamePicture) {
    const std::vector<DeviceInfo> devices = opencl::list_devices();
    const auto processor = std::ranges::find_if(devices, [](const DeviceInfo& device) {
        return !device.is_gpu && device.compute_units > 1 && std::ranges::count(device.features, "sub-devices") > 0;
    });
    if (processor == devices.end()) GTEST_SKIP() << "no processor can be partitioned";

    const FoundDevice part = select_device({.index = processor->index, .cores = 1});
    EXPECT_NE(part.device.getInfo<CL_DEVICE_PARENT_DEVICE>()(), nullptr);
    EXPECT_EQ(part.info.compute_units, 1);
    EXPECT_EQ(select_device({.index = processor->index, .cores = 100000}).info.compute_units, processor->compute_units);

    const auto draw = [&](std::optional<int> cores) {
        return Renderer(opencl::open_device({.index = processor->index, .cores = cores}))
            .render(test::hill_scene(), 40, 30);
    };
    EXPECT_TRUE(test::alike(draw(1), draw(std::nullopt), 1.5));
}

/// Sets a variable for the processes that a test starts.
class Variable {
public:
    Variable(const char* name, const std::string& value) : name_(name) {
        if (const char* before = std::getenv(name)) before_ = before;
        setenv(name, value.c_str(), 1);
    }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

private:
    const char* name_;
    std::optional<std::string> before_;
};

/// Prints why OpenCL has no device, and ends with 0 if the processor draws all the same.
[[noreturn]] void draw_without_opencl() {
    std::fputs(raylume::list_devices("opencl").at(0).error.c_str(), stderr);
    const Image image = open_renderer({.backend = "cpu"}).renderer->render(test::hill_scene(), 16, 16);
    std::_Exit(test::lit_pixels(image, 80) > 0 ? 0 : 1);
}

TEST(OpenClLoader, TheProgramRunsWithoutAUsableLibrary) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // Starts the program afresh.
    const char* search_path = std::getenv("LD_LIBRARY_PATH");
    const test::ScratchFolder folder;
    folder.write("libOpenCL.so.1", "");
    const Variable hidden("LD_LIBRARY_PATH", folder.path().string() + ":" + (search_path ? search_path : ""));
    EXPECT_EXIT(
        {
            fs::remove_all(folder.path());  // The new process has one of its own, and never gets to its destructor.
            draw_without_opencl();
        },
        testing::ExitedWithCode(0), "OpenCL is not installed.*libOpenCL.so.1");
}

}  // namespace
}  // namespace raylume::opencl
