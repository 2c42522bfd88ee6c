// Drawing with a CUDA module of the user's.
#include <cstring>
#include <sstream>

#include "api/backends.h"
#include "render/kernel_file.h"
#include "tests/render/every_backend.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;

fs::path example(std::string_view name) { return fs::path(RAYLUME_KERNELS) / name; }

template <typename Work>
testing::AssertionResult fails_with(const Work& work, const fs::path& path, std::string_view cause) {
    try {
        work();
    } catch (const FileError& error) {
        const std::string_view message = error.what();
        if (message.starts_with(path.string()) && message.find(cause) != std::string_view::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << message;
    }
    return testing::AssertionFailure() << "it was accepted";
}

testing::AssertionResult is_unreadable(const fs::path& path, std::string_view cause) {
    return fails_with([&] { read_kernel_file(path); }, path, cause);
}

/// A module that does nothing, with the parts that a test changes.
std::string ptx(std::string_view matrix, std::string_view function, std::string_view body = "ret;") {
    return std::string(".version 7.0\n.target sm_75\n.address_size 64\n.visible .const .align 16 .b8 ")
        .append(matrix)
        .append(";\n.visible .entry ")
        .append(function)
        .append("\n{\n")
        .append(body)
        .append("\n}\n");
}

constexpr std::string_view good_matrix = "inverse_view[48]";
constexpr std::string_view good_function = "render(.param .align 16 .b8 parameters[448])";

TEST(KernelFile, RefusesWhatIsNoModule) {
    const ScratchFolder folder;
    EXPECT_TRUE(is_unreadable(folder / "missing.cubin", "cannot be read"));
    EXPECT_TRUE(is_unreadable(folder.path(), "cannot be read"));
    EXPECT_TRUE(is_unreadable(folder.write("empty.ptx", ""), "is empty"));
    EXPECT_TRUE(is_unreadable(folder.write("source.cu", "__global__ void render() {}"), "nvcc -cubin"));
    EXPECT_TRUE(is_unreadable(folder.write("short.cubin", "\177ELF"), "is cut short"));
    EXPECT_TRUE(is_unreadable(folder.write("short.fatbin", "\x50\xED\x55\xBA"), "is cut short"));
    fs::resize_file(folder.write("huge.ptx", ""), 257 << 20);
    EXPECT_TRUE(is_unreadable(folder / "huge.ptx", "is too large"));
    const std::string text = ptx(good_matrix, good_function);
    EXPECT_EQ(read_kernel_file(folder.write("good.ptx", text)), text);
}

TEST(KernelFile, TellsWholeModulesFromHalfWrittenOnes) {
    if (!fs::exists(example("volume_caster.cubin"))) GTEST_SKIP() << "the examples need nvcc";
    const ScratchFolder folder;
    for (const char* name : {"volume_caster.cubin", "volume_caster.fatbin", "sphere_tracer.cubin"}) {
        const std::string whole = read_file(example(name));
        EXPECT_EQ(read_kernel_file(example(name)), whole);
        for (const std::size_t length : {std::size_t{15}, std::size_t{64}, whole.size() / 2, whole.size() - 1}) {
            EXPECT_TRUE(is_unreadable(folder.write(name, whole.substr(0, length)), "is cut short")) << length;
        }
    }
}

TEST(KernelFile, NeedsTheCudaBackEnd) {
    const ScratchFolder folder;
    const fs::path path = folder.write("good.ptx", ptx(good_matrix, good_function));
    const std::unique_ptr<Renderer> renderer = open_renderer({.backend = "cpu"}).renderer;
    EXPECT_TRUE(fails_with([&] { renderer->load_kernel(path); }, path, "needs the cuda back end, and this is cpu"));
    EXPECT_TRUE(all_of_colour(renderer->render({.background = red}, 4, 4), red));
}

class UserKernel : public testing::Test {
protected:
    void SetUp() override {
        const BackendDevices found = list_devices("cuda").at(0);
        if (found.devices.empty()) GTEST_SKIP() << "cuda has no device: " << found.error;
        renderer = open_renderer({.backend = "cuda"}).renderer;
    }

    Image draw(const Scene& scene, const DrawOptions& options = {}) {
        return renderer->render(scene, 101, 75, options);
    }

    testing::AssertionResult refuses(std::string_view module, std::string_view cause) {
        const fs::path path = folder.write("bad.ptx", module);
        return fails_with([&] { renderer->load_kernel(path); }, path, cause);
    }

    std::unique_ptr<Renderer> renderer;
    ScratchFolder folder;
    const Scene spheres{.camera = {.position = {900, -1700, 600}}, .spheres = {RandomSpheres{}}};
};

TEST_F(UserKernel, TheVolumeCasterDrawsTheBuiltInPicture) {
    Scene edited = hill_scene();
    edited.camera = orthographic({-30, -20, 25}, 26);
    edited.clip = {{{0, 0, 3}, {0.2, 0, 1}}};
    edited.volumes[0].density = 2;
    edited.volumes[0].brightness = 1.3;
    edited.volumes[0].transfer.offset = 10;
    edited.volumes[0].transfer.scale = 1.5;
    for (const Scene& scene : {hill_scene(), edited}) {
        renderer->use_builtin_kernel();
        const Image built_in = draw(scene);
        for (const char* name : {"volume_caster.fatbin", "volume_caster.ptx"}) {
            renderer->load_kernel(example(name));
            EXPECT_TRUE(alike(draw(scene), built_in, 6)) << name;
            EXPECT_GT(psnr(draw(scene), reference_picture(scene, 101, 75)), 45) << name;
        }
    }
    EXPECT_TRUE(all_of_colour(draw(spheres), black, 0)) << "this kernel knows no spheres";
}

TEST_F(UserKernel, TheSphereTracerDrawsTheBuiltInPicture) {
    const Image built_in = draw(spheres);
    const Image smooth = draw(spheres, {.samples = 8});
    renderer->load_kernel(example("sphere_tracer.fatbin"));
    EXPECT_TRUE(alike(draw(spheres), built_in, 1, 2));
    EXPECT_TRUE(alike(draw(spheres, {.samples = 8}), smooth, 1, 8));
    EXPECT_THROW(draw({.spheres = {RandomSpheres{.count = 2049}}}), Error);
    EXPECT_TRUE(alike(draw(spheres), built_in, 1, 2));
}

TEST_F(UserKernel, ACubinLoadsOnTheGpuThatItWasBuiltFor) {
    const Image built_in = draw(spheres);
    try {
        renderer->load_kernel(example("sphere_tracer.cubin"));
    } catch (const FileError& error) {
        ASSERT_NE(std::string_view(error.what()).find("CUDA_ERROR_NO_BINARY_FOR_GPU"), std::string_view::npos)
            << error.what();
        GTEST_SKIP() << "the cubin was built for another GPU";
    }
    EXPECT_TRUE(alike(draw(spheres), built_in, 1, 2));
    EXPECT_EQ(lit_pixels(draw({.camera = hill_scene().camera, .volumes = hill_scene().volumes})), 0);
}

TEST_F(UserKernel, ARewrittenFileIsReadAnew) {
    const Image built_in = draw(spheres);
    renderer->load_kernel(folder.write("mine", read_file(example("volume_caster.fatbin"))));
    EXPECT_EQ(lit_pixels(draw(spheres)), 0);
    renderer->load_kernel(folder.write("mine", read_file(example("sphere_tracer.fatbin"))));
    EXPECT_TRUE(alike(draw(spheres), built_in, 1, 2));
}

TEST_F(UserKernel, ABadModuleIsRefusedAndWhatDrewBeforeStays) {
    const auto try_bad_modules = [&] {
        EXPECT_TRUE(refuses(ptx(good_matrix, good_function, "nonsense;"), "CUDA_ERROR_INVALID_PTX"));
        EXPECT_TRUE(refuses(ptx(good_matrix, "paint(.param .align 16 .b8 parameters[448])"), "lacks `extern"));
        EXPECT_TRUE(refuses(ptx("view[48]", good_function), "lacks `__constant__ float4 inverse_view[3]`"));
        EXPECT_TRUE(refuses(ptx("inverse_view[16]", good_function), "inverse_view has 16 bytes"));
        EXPECT_TRUE(refuses(ptx(good_matrix, std::string(good_function) + " .maxntid 32, 1, 1"), "allows 32 threads"));
    };
    const Image built_in = draw(spheres);
    try_bad_modules();
    EXPECT_TRUE(draw(spheres) == built_in);

    renderer->load_kernel(example("volume_caster.fatbin"));
    try_bad_modules();
    EXPECT_EQ(lit_pixels(draw(spheres)), 0);
    renderer->use_builtin_kernel();
    EXPECT_TRUE(draw(spheres) == built_in);
}

TEST_F(UserKernel, OtherParametersAreRefused) {
    int major = 0;
    int minor = 0;
    char dot = 0;
    std::istringstream(renderer->device_info().driver.substr(std::strlen("CUDA "))) >> major >> dot >> minor;
    if (std::min(1000 * major + 10 * minor, RAYLUME_CUDA_VERSION) < 12040) GTEST_SKIP() << "the check needs CUDA 12.4";
    for (const char* function :
         {"render()", "render(.param .u64 pixels)", "render(.param .align 16 .b8 parameters[448], .param .u32 more)"}) {
        EXPECT_TRUE(refuses(ptx(good_matrix, function), "must take one RenderParameters")) << function;
    }
}

}  // namespace
}  // namespace raylume::test
