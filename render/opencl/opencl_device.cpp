#include "render/opencl/opencl_device.h"

#include <bit>

#include "render/memory_modes.h"
#include "render/opencl/opencl_pool.h"
#include "render/opencl/opencl_probes.h"
#include "render/opencl/opencl_volume.h"

namespace raylume::opencl {
namespace {

/// Each 32 work-items take a compact tile, so that their rays read the same voxels and end at about the same time.
constexpr Size3 pixel_group{8, 16, 1};

/// What a kernel of one slot takes besides the frame, with room for the driver's own arguments.
constexpr std::size_t other_argument_bytes = 224;

/// Some devices have one constant memory for all of a kernel's buffers, and for the compiler's constants.
constexpr std::int64_t constant_bytes_kept_free = sizeof(rays::Frame) + 1024;

class BufferCanvas final : public Canvas {
public:
    BufferCanvas(const Context& context, int width, int height)
        : Canvas(width, height), queue_(context.queue()), pixels_(context.allocate(bytes(), "the picture")) {}

    [[nodiscard]] const cl::Buffer& pixels() const { return pixels_; }

    Image read() override {
        Image image{width(), height(), std::vector<std::uint8_t>(bytes())};
        attempt("reading the picture",
                [&] { queue_.enqueueReadBuffer(pixels_, CL_TRUE, 0, bytes(), image.rgba.data()); });
        return image;
    }

private:
    [[nodiscard]] std::size_t bytes() const { return sizeof(cl_uchar4) * width() * height(); }

    cl::CommandQueue queue_;
    cl::Buffer pixels_;
};

class BufferStore final : public DeviceStore {
public:
    BufferStore(const Context& context, std::size_t bytes)
        : queue_(context.queue()), buffer_(context.allocate(bytes, "a buffer")), bytes_(bytes) {}

    void write(std::span<const std::byte> bytes, std::size_t offset) override {
        if (bytes.empty()) return;
        attempt("writing a buffer",
                [&] { queue_.enqueueWriteBuffer(buffer_, CL_TRUE, offset, bytes.size(), bytes.data()); });
    }
    void read(std::span<std::byte> bytes, std::size_t offset) const override {
        if (bytes.empty()) return;
        attempt("reading a buffer",
                [&] { queue_.enqueueReadBuffer(buffer_, CL_TRUE, offset, bytes.size(), bytes.data()); });
    }
    [[nodiscard]] std::size_t bytes() const override { return bytes_; }

    [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    std::size_t bytes_;
};

/// About a quarter of a second's work. What counts as a compute unit differs tenfold between makers.
double fetches_per_launch_on(const Context& context) {
    constexpr cl_uint nvidia = 0x10DE;
    constexpr cl_uint amd = 0x1002;
    const cl_uint maker = context.device().getInfo<CL_DEVICE_VENDOR_ID>();
    const bool large_units = context.info().is_gpu && (maker == nvidia || maker == amd);
    const bool filters_by_hand = context.info().is_gpu && !context.uses_images();
    return context.info().compute_units * (large_units ? 6e8 : 5e7) / (filters_by_hand ? 8 : 1);
}

void pass_slot(const Launch& launch, int slot, Kernel& kernel) {
    // A spare slot must hold something.
    const DeviceVolume* volume = launch.volumes.at(slot < std::ssize(launch.volumes) ? slot : 0);
    if (const auto* pool = dynamic_cast<const OpenClPool*>(volume)) {
        pool->pass_layer(kernel);
    } else {
        static_cast<const OpenClVolume*>(volume)->pass_layer(kernel);
    }
}

}  // namespace

OpenClDevice::OpenClDevice(FoundDevice found, const Settings& settings)
    : context_(std::move(found), settings),
      programs_(context_, settings.build_options),
      fetches_per_launch_(fetches_per_launch_on(context_)),
      largest_arguments_(context_.device().getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>()),
      frame_(context_.allocate(sizeof(rays::Frame), "the frame", CL_MEM_READ_ONLY)),
      fetches_(context_.allocate(sizeof(cl_uint2), "the count of fetches")),
      no_spheres_(context_.allocate(sizeof(cl_float4), "the spheres", CL_MEM_READ_ONLY)) {
    set_spheres({});
    means_.reserve(context_, 0, "the pixels' means");
}

std::int64_t OpenClDevice::constant_sphere_limit() const {
    const auto bytes = static_cast<std::int64_t>(info().constant_memory_bytes) - constant_bytes_kept_free;
    return std::clamp<std::int64_t>(bytes / std::int64_t{sizeof(cl_float4)}, 0, most_spheres_in_constant_memory);
}

std::unique_ptr<DeviceVolume> OpenClDevice::upload(Texels& texels, const rays::Frame& frame) {
    return attempt_allocation("uploading the volume",
                              [&] { return std::make_unique<OpenClVolume>(context_, programs_, texels, frame); });
}

std::unique_ptr<DevicePool> OpenClDevice::make_pool(TexelFormat format, const Extent& size) {
    return attempt_allocation("allocating the pool of bricks",
                              [&] { return std::make_unique<OpenClPool>(context_, format, size); });
}

void OpenClDevice::set_spheres(const SphereArrays& spheres) {
    attempt("uploading the spheres", [&] {
        const std::size_t bytes = sizeof(cl_float4) * spheres.total();
        const auto send = [&](const std::vector<glm::vec4>& part, ReusedBuffer& whole) {
            // As a constant argument its whole size counts, so it is never left larger than needed.
            if (whole.bytes() != bytes) whole.clear();
            const cl::Buffer& buffer = whole.reserve(context_, bytes, "the spheres");
            if (part.empty()) return;
            context_.queue().enqueueWriteBuffer(buffer, CL_TRUE, sizeof(cl_float4) * spheres.first,
                                                std::span(part).size_bytes(), part.data());
        };
        send(spheres.shapes, sphere_shapes_);
        send(spheres.colours, sphere_colours_);
    });
}

std::unique_ptr<DeviceStore> OpenClDevice::make_store(std::size_t bytes) {
    return attempt_allocation("allocating a buffer", [&] { return std::make_unique<BufferStore>(context_, bytes); });
}

std::unique_ptr<Canvas> OpenClDevice::make_canvas(int width, int height) {
    return attempt_allocation("allocating the picture",
                              [&] { return std::make_unique<BufferCanvas>(context_, width, height); });
}

std::unique_ptr<Canvas> OpenClDevice::share_canvas(const WindowSurface& /*surface*/) {
    throw DeviceError("OpenCL draws in a buffer of its own");
}

std::unique_ptr<Probes> OpenClDevice::make_probes() { return opencl::make_probes(context_, programs_); }

Variant OpenClDevice::variant_for(const Launch& launch) const {
    Variant variant{.program = launch.program, .counting = launch.counting, .bricked = launch.bricked};
    variant.has_volumes = !launch.volumes.empty();
    if (!context_.as_gpu()) {
        // On a processor, closer fits would gain too little to repay their builds.
        variant.layer_slots = launch.program >= PROGRAM_GENERAL && variant.has_volumes ? MOST_LAYERS : 1;
        return variant;
    }
    variant.layer_slots = static_cast<int>(std::bit_ceil(launch.volumes.size()));
    // As an argument the frame travels with the launch, and needs no transfer of its own.
    const bool clips = (launch.frame.clip_count > 0 && variant.has_volumes) || launch.program == PROGRAM_FIT_TREE;
    variant.frame_by_value = variant.layer_slots == 1 && !clips &&
                             frame_bytes(launch.frame, 1).size() + other_argument_bytes <= largest_arguments_;
    return variant;
}

cl::Event OpenClDevice::queue_cast(const Launch& launch, const cl::Buffer& pixels) {
    const rays::Frame& frame = launch.frame;
    const cl::CommandQueue& queue = context_.queue();
    const Variant variant = variant_for(launch);
    Kernel& kernel = programs_.call(variant, "cast");
    std::vector<cl::Event> prepared;

    if (variant.frame_by_value) {
        kernel.pass_bytes(frame_bytes(frame, 1));
    } else {
        frame_in_transit_ = frame;
        const std::span<const std::byte> bytes = frame_bytes(frame_in_transit_, variant.layer_slots);
        queue.enqueueWriteBuffer(frame_, CL_FALSE, 0, bytes.size(), bytes.data(), nullptr, &prepared.emplace_back());
        kernel.pass(frame_);
    }
    if (!variant.has_volumes) {
        kernel.pass(cl_int{0});
    } else {
        for (int slot = 0; slot < variant.layer_slots; ++slot) pass_slot(launch, slot, kernel);
        if (READS_GRADIENT_CACHE(launch.program))
            static_cast<const OpenClVolume*>(launch.volumes[0])->pass_gradients(kernel);
    }
    if (launch.program < FIRST_PASS && frame.keep_samples != 0) {
        means_.reserve(context_, sizeof(cl_float4) * frame.width * frame.height, "the pixels' means");
    }
    if (launch.counting) {
        queue.enqueueFillBuffer(fetches_, cl_uint{0}, 0, sizeof(cl_uint2), nullptr, &prepared.emplace_back());
    }
    kernel.pass(frame.spheres_in_constant != 0 ? sphere_shapes_.get() : no_spheres_, sphere_shapes_.get(),
                sphere_colours_.get(), pixels, means_.get(), fetches_);
    for (const DeviceStore* store : launch.stores) {
        kernel.pass(store != nullptr ? static_cast<const BufferStore*>(store)->buffer() : cl::Buffer());
    }
    const int first_column = launch.bricked ? frame.first_column : 0;
    const int end_column = launch.bricked ? frame.end_column : frame.width;
    return kernel.launch(queue,
                         {.size = to_size({end_column - first_column, frame.end_row - frame.first_row, 1}),
                          .group = pixel_group,
                          .offset = to_size({first_column, frame.first_row, 0})},
                         prepared);
}

LaunchReport OpenClDevice::cast(const Launch& launch, Canvas& canvas) {
    return attempt("casting rays", [&] {
        const cl::Event drawn = queue_cast(launch, static_cast<BufferCanvas&>(canvas).pixels());
        std::array<cl_uint, 2> fetches{};
        if (launch.counting) context_.queue().enqueueReadBuffer(fetches_, CL_TRUE, 0, sizeof fetches, fetches.data());
        wait_for(drawn);
        return LaunchReport{.kernel_ms = milliseconds_of(drawn),
                            .fetches = std::uint64_t{fetches[1]} << 32 | fetches[0]};
    });
}

void OpenClDevice::free_working_memory() {
    attempt("freeing the pixels' means", [&] { means_.reserve(context_, 0, "the pixels' means"); });
}

}  // namespace raylume::opencl
