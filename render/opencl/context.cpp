#include "render/opencl/context.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/opencl/grid.h"
#include "scene/byte_units.h"

namespace raylume::opencl {
namespace {

/// A buffer has no limit of its own along an axis. Up to here a float places a sample to an eighth of a voxel.
constexpr std::int64_t longest_buffer_axis = 1 << 20;

std::string platform_version(const cl::Device& device) {
    return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_VERSION>();
}

cl::NDRange range_of(const Size3& size) { return {size[0], size[1], size[2]}; }

}  // namespace

Kernel::Kernel(const cl::Program& program, const char* name, const cl::Device& device)
    : kernel_(program, name),
      largest_group_(kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device)),
      longest_sides_(device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>()) {}

cl::Event Kernel::launch(const cl::CommandQueue& queue, Range range, const std::vector<cl::Event>& after) const {
    Size3& group = range.group;
    while (group[0] * group[1] * group[2] > largest_group_ ||
           !std::equal(group.begin(), group.end(), longest_sides_.begin(), std::less_equal())) {
        *std::max_element(group.rbegin(), group.rend()) /= 2;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        range.size[axis] = (range.size[axis] + group[axis] - 1) / group[axis] * group[axis];
    }
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel_, range_of(range.offset), range_of(range.size), range_of(group), &after, &done);
    return done;
}

Context::Context(FoundDevice found, const Settings& settings)
    : info_(std::move(found.info)),
      device_(std::move(found.device)),
      context_(device_),
      queue_(context_, device_, CL_QUEUE_PROFILING_ENABLE),
      driver_(fmt::format("{}\n{}\n{}", info_.platform, platform_version(device_), info_.driver)),
      cache_(settings.cache),
      largest_allocation_(device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
      uses_images_(settings.allow_images && has_volume_images()),
      as_gpu_(settings.as_gpu.value_or(info_.is_gpu)) {
    if (!uses_images_) info_.largest_3d_texture = longest_buffer_axis;
}

// A driver that is still at work when the program ends may crash it.
Context::~Context() { clFinish(queue_()); }

bool Context::reads_3d(const cl::ImageFormat& format) const {
    std::vector<cl::ImageFormat> formats;
    context_.getSupportedImageFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D, &formats);
    return std::ranges::any_of(formats, [&](const cl::ImageFormat& other) {
        return other.image_channel_order == format.image_channel_order &&
               other.image_channel_data_type == format.image_channel_data_type;
    });
}

/// Only OpenCL 2 promises images of one channel, and an embedded profile need not filter floats.
bool Context::has_volume_images() const {
    if (device_.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) return false;
    if (!device_.getInfo<CL_DEVICE_PROFILE>().starts_with("FULL_PROFILE")) return false;
    // PoCL 3 aborts when a sub-device's queue touches an image.
    const bool is_part = device_.getInfo<CL_DEVICE_PARENT_DEVICE>()() != nullptr;
    if (is_part && info_.platform == "Portable Computing Language") return false;
    return std::ranges::all_of(voxel_formats, [&](const GridFormat& format) { return reads_3d(format.image()); });
}

void Context::check_allocation(std::uint64_t bytes, std::string_view what) const {
    if (bytes <= largest_allocation_) return;
    throw OutOfDeviceMemory(
        fmt::format("{} would take {:.0f} MiB, and {} (opencl) allocates at most {:.0f} MiB in one piece", what,
                    std::ceil(in_mebibytes(bytes)), info_.name, std::floor(in_mebibytes(largest_allocation_))));
}

cl::Buffer Context::allocate(std::uint64_t bytes, std::string_view what, cl_mem_flags flags) const {
    check_allocation(bytes, what);
    return {context_, flags, static_cast<std::size_t>(bytes)};
}

std::optional<cl::Program> Context::restore(const std::string& binary, const std::string& options) const {
    try {
        cl::Program program(context_, {device_}, cl::Program::Binaries{{binary.begin(), binary.end()}});
        if (clBuildProgram(program(), 0, nullptr, options.c_str(), nullptr, nullptr) == CL_SUCCESS) return program;
        return std::nullopt;
    } catch (const cl::Error&) {
        return std::nullopt;
    }
}

cl::Program Context::build(const std::string& source, const std::string& options) const {
    const ProgramKey key = cache_key(source, options);
    if (const std::optional<std::string> binary = cache_.load(key)) {
        if (const std::optional<cl::Program> program = restore(*binary, options)) return *program;
    }

    cl::Program program(context_, source);
    if (const cl_int status = clBuildProgram(program(), 0, nullptr, options.c_str(), nullptr, nullptr);
        status != CL_SUCCESS) {
        throw DeviceError(fmt::format("building a program for {}: {}\n{}", info_.name, error_name(status),
                                      program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
    }
    for (const std::vector<unsigned char>& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
        cache_.store(key, {reinterpret_cast<const char*>(binary.data()), binary.size()});
    }
    return program;
}

const cl::Buffer& ReusedBuffer::reserve(const Context& context, std::size_t bytes, std::string_view what) {
    bytes = std::max(bytes, sizeof(cl_float4));  // A buffer cannot be empty.
    if (bytes > bytes_ || bytes < bytes_ / 2) {
        clear();
        buffer_ = context.allocate(bytes, what);
        bytes_ = bytes;
    }
    return buffer_;
}

const cl::Buffer& ReusedBuffer::assign(const Context& context, std::span<const std::byte> bytes,
                                       std::string_view what) {
    reserve(context, bytes.size(), what);
    if (!bytes.empty()) context.queue().enqueueWriteBuffer(buffer_, CL_TRUE, 0, bytes.size(), bytes.data());
    return buffer_;
}

PinnedMemory::PinnedMemory(const Context& context, std::size_t bytes)
    : queue_(context.queue()),
      buffer_(context.allocate(bytes, "pinned memory", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)),
      data_(static_cast<std::byte*>(
          queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes))) {}

PinnedMemory::~PinnedMemory() { clEnqueueUnmapMemObject(queue_(), buffer_(), data_, 0, nullptr, nullptr); }

double milliseconds_of(const cl::Event& event) {
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - start) * 1e-6;
}

}  // namespace raylume::opencl
