#include "cuda/user_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <span>

#include "cuda/check.h"
#include "cuda/examples/raylume_kernel.h"

namespace raylume::cuda {
namespace {

constexpr int block_width = 8;
constexpr int block_height = 8;

using MatrixRows = std::array<float4, 3>;

static_assert(sizeof(RenderParameters) == 448, "modules that users have built rely on this layout");
constexpr int most_planes = std::extent_v<decltype(RenderParameters::clip)>;

float4 to_cuda(const glm::vec4& v) { return {v.x, v.y, v.z, v.w}; }

void set_volume(RenderParameters& parameters, const rays::LayerFrame& layer, const LayerView& view) {
    if (layer.kind == KIND_LABELS) throw Error("a kernel of your own cannot draw a label map");
    parameters.volume = view.voxels;
    parameters.transfer = view.transfer;
    parameters.to_voxel[0] = to_cuda(layer.to_voxel_x);
    parameters.to_voxel[1] = to_cuda(layer.to_voxel_y);
    parameters.to_voxel[2] = to_cuda(layer.to_voxel_z);
    parameters.size = {layer.size.x, layer.size.y, layer.size.z};
    parameters.step = layer.asked_step;
    parameters.density = layer.depth_scale * std::numbers::ln2_v<float>;
    parameters.brightness = layer.brightness;
    parameters.offset = -layer.entry_bias / layer.entry_scale;
    parameters.scale = layer.entry_scale;
}

RenderParameters parameters_for(const rays::Frame& frame, const Bindings& bindings, uchar4* pixels) {
    RenderParameters parameters{.pixels = pixels,
                                .width = frame.width,
                                .height = frame.height,
                                .first_row = frame.first_row,
                                .end_row = frame.end_row,
                                .centre = {frame.centre_x, frame.centre_y},
                                .origin_spread = frame.origin_spread,
                                .direction_spread = frame.direction_spread,
                                .background = to_cuda(frame.background),
                                .sphere_shapes = bindings.sphere_shapes,
                                .sphere_colours = bindings.sphere_colours,
                                .sphere_count = frame.sphere_count,
                                .clip_count = frame.clip_count};
    if (frame.clip_count > most_planes) {
        throw Error("a kernel of your own takes 16 clip planes, and the crop box counts as six");
    }
    std::ranges::transform(std::span(frame.clip, most_planes), parameters.clip, to_cuda);
    if (frame.layer_count > 0) set_volume(parameters, frame.layers[0], bindings.layers[0]);
    return parameters;
}

}  // namespace

UserKernel::UserKernel(const std::string& bytes) {
    load(bytes);
    const CUresult found = driver_.find_function(&render_, module_.get(), "render");
    if (found == CUDA_ERROR_NOT_FOUND) {
        throw DeviceError("the module lacks `extern \"C\" __global__ void render(RenderParameters)`");
    }
    driver_.check(found, "loading the module's render function");
    check_render_function();

    inverse_view_ = find_variable("inverse_view");
    if (inverse_view_.address == nullptr) throw DeviceError("the module lacks `__constant__ float4 inverse_view[3]`");
    if (inverse_view_.bytes != sizeof(MatrixRows)) {
        throw DeviceError(fmt::format("the module's inverse_view has {} bytes, and float4[3] has {}",
                                      inverse_view_.bytes, sizeof(MatrixRows)));
    }
    spheres_ = find_variable("spheres");
}

void UserKernel::load(const std::string& bytes) {
    std::array<char, 2048> log{};
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    CUmodule module = nullptr;
    try {
        driver_.check(driver_.load_module(&module, bytes.c_str(), options.size(), options.data(), values.data()),
                      "loading the module");
    } catch (const DeviceError& error) {
        if (log[0] == '\0') throw;
        throw DeviceError(fmt::format("{}\n{}", error.what(), log.data()));
    }
    module_.reset(module);
}

UserKernel::Variable UserKernel::find_variable(const char* name) const {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    const CUresult found = driver_.find_variable(&address, &bytes, module_.get(), name);
    if (found == CUDA_ERROR_NOT_FOUND) return {};
    driver_.check(found, "looking for a variable of the module");
    return {reinterpret_cast<void*>(address), bytes};
}

void UserKernel::check_render_function() const {
    int threads = 0;
    driver_.check(driver_.function_attribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, render_),
                  "describing the module's render function");
    if (threads < block_width * block_height) {
        throw DeviceError(fmt::format("the module's render function allows {} threads in a block, and gets {}x{}",
                                      threads, block_width, block_height));
    }
    if (driver_.parameter_info == nullptr) return;
    const auto size_of_parameter = [&](std::size_t index) {
        std::size_t offset = 0;
        std::size_t size = 0;
        return driver_.parameter_info(render_, index, &offset, &size) == CUDA_SUCCESS ? size : 0;
    };
    if (size_of_parameter(0) != sizeof(RenderParameters) || size_of_parameter(1) != 0) {
        throw DeviceError(fmt::format("the module's render function must take one RenderParameters, of {} bytes",
                                      sizeof(RenderParameters)));
    }
}

void UserKernel::write_constants(const rays::Frame& frame, const Bindings& bindings, cudaStream_t stream) const {
    const auto row = [&](int i) {
        return float4{frame.view_right[i], frame.view_up[i], frame.view_backward[i], frame.view_position[i]};
    };
    const MatrixRows rows{row(0), row(1), row(2)};  // Pageable, so it has been read when the call returns.
    check(cudaMemcpyAsync(inverse_view_.address, rows.data(), sizeof rows, cudaMemcpyHostToDevice, stream),
          "writing the module's inverse_view");

    if (spheres_.address == nullptr || frame.sphere_count == 0) return;
    const std::size_t bytes = static_cast<std::size_t>(frame.sphere_count) * sizeof(float4);
    if (bytes > spheres_.bytes) {
        throw Error(fmt::format("{} spheres do not fit in the module's array, which holds {}", frame.sphere_count,
                                spheres_.bytes / sizeof(float4)));
    }
    check(cudaMemcpyAsync(spheres_.address, bindings.sphere_shapes, bytes, cudaMemcpyDeviceToDevice, stream),
          "writing the module's spheres");
}

void UserKernel::launch(const rays::Frame& frame, const Bindings& bindings, const Target& target,
                        cudaStream_t stream) const {
    RenderParameters parameters = parameters_for(frame, bindings, target.pixels);
    write_constants(frame, bindings, stream);
    // A buffer with a length, so that the driver never reads past it for a function that takes something else.
    std::size_t length = sizeof parameters;
    std::array<void*, 5> buffer{CU_LAUNCH_PARAM_BUFFER_POINTER, &parameters, CU_LAUNCH_PARAM_BUFFER_SIZE, &length,
                                CU_LAUNCH_PARAM_END};
    const int columns = (frame.width + block_width - 1) / block_width;
    const int rows = (frame.end_row - frame.first_row + block_height - 1) / block_height;
    driver_.check(
        driver_.launch(render_, columns, rows, 1, block_width, block_height, 1, 0, stream, nullptr, buffer.data()),
        "launching the module's render function");
    if (frame.keep_samples != 0) launch_average_samples(frame, target, stream);
}

}  // namespace raylume::cuda
