#pragma once
#include <array>
#include <span>

#include "render/opencl/errors.h"
#include "render/opencl/opencl_backend.h"
#include "render/opencl/platforms.h"

namespace raylume::opencl {

using Size3 = std::array<std::size_t, 3>;

/// A kernel whose arguments are given in order, again for each launch.
class Kernel {
public:
    Kernel(const cl::Program& program, const char* name, const cl::Device& device);

    template <typename... Arguments>
    Kernel& pass(const Arguments&... arguments) {
        (kernel_.setArg(next_argument_++, arguments), ...);
        return *this;
    }

    Kernel& pass_bytes(std::span<const std::byte> bytes) {
        kernel_.setArg(next_argument_++, bytes.size(), bytes.data());
        return *this;
    }

    /// Begins again at the first argument.
    Kernel& call() {
        next_argument_ = 0;
        return *this;
    }

    struct Range {
        Size3 size{1, 1, 1};   ///< Rounded up to whole work-groups, so the kernel must test its bounds.
        Size3 group{1, 1, 1};  ///< The longest side is halved until the device takes it.
        Size3 offset{};
    };

    cl::Event launch(const cl::CommandQueue& queue, Range range, const std::vector<cl::Event>& after = {}) const;

private:
    cl::Kernel kernel_;
    std::size_t largest_group_;
    std::vector<std::size_t> longest_sides_;
    cl_uint next_argument_ = 0;
};

/// One open device with its queue, which runs in order. Calls throw cl::Error, for attempt(), or DeviceError.
class Context {
public:
    Context(FoundDevice found, const Settings& settings);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] const cl::Device& device() const { return device_; }
    [[nodiscard]] const cl::Context& handle() const { return context_; }
    [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

    /// Whether volumes are images. Else they are buffers.
    [[nodiscard]] bool uses_images() const { return uses_images_; }
    [[nodiscard]] bool as_gpu() const { return as_gpu_; }
    [[nodiscard]] bool reads_3d(const cl::ImageFormat& format) const;

    [[nodiscard]] std::uint64_t largest_allocation() const { return largest_allocation_; }

    /// Throws if the device takes no object this large. `what` names it in the message.
    void check_allocation(std::uint64_t bytes, std::string_view what) const;
    [[nodiscard]] cl::Buffer allocate(std::uint64_t bytes, std::string_view what,
                                      cl_mem_flags flags = CL_MEM_READ_WRITE) const;

    /// Refers to both arguments.
    [[nodiscard]] ProgramKey cache_key(std::string_view source, std::string_view options) const {
        return {.device = info_.name, .driver = driver_, .options = options, .source = source};
    }

    /// From the cache if it has the program and the driver takes it. A failure's message holds the compiler's log.
    [[nodiscard]] cl::Program build(const std::string& source, const std::string& options) const;

private:
    [[nodiscard]] bool has_volume_images() const;
    [[nodiscard]] std::optional<cl::Program> restore(const std::string& binary, const std::string& options) const;

    DeviceInfo info_;
    cl::Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::string driver_;
    ProgramCache cache_;
    std::uint64_t largest_allocation_;
    bool uses_images_;
    bool as_gpu_;
};

/// A buffer that is allocated again only to grow, or to give back more than half.
class ReusedBuffer {
public:
    const cl::Buffer& reserve(const Context& context, std::size_t bytes, std::string_view what);

    /// Returns when `bytes` may go.
    const cl::Buffer& assign(const Context& context, std::span<const std::byte> bytes, std::string_view what);

    void clear() {
        buffer_ = cl::Buffer();
        bytes_ = 0;
    }

    [[nodiscard]] const cl::Buffer& get() const { return buffer_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    cl::Buffer buffer_;
    std::size_t bytes_ = 0;
};

/// Host memory that the device copies from at full speed: a buffer that stays mapped.
class PinnedMemory {
public:
    PinnedMemory(const Context& context, std::size_t bytes);
    PinnedMemory(const PinnedMemory&) = delete;
    PinnedMemory& operator=(const PinnedMemory&) = delete;
    ~PinnedMemory();

    [[nodiscard]] std::byte* data() const { return data_; }

private:
    const cl::CommandQueue& queue_;
    cl::Buffer buffer_;
    std::byte* data_;
};

/// By the device's clock, for a finished command.
double milliseconds_of(const cl::Event& event);

}  // namespace raylume::opencl
