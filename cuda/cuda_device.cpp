#include "cuda/cuda_device.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "cuda/cuda_pool.h"
#include "cuda/cuda_probes.h"
#include "cuda/cuda_store.h"
#include "cuda/cuda_volume.h"
#include "cuda/sphere_kernels.h"
#include "embedded/volume_caster.h"

namespace raylume::cuda {
namespace {

// A program has one array of constant spheres on each GPU, however many renderers it runs.
std::mutex constant_spheres_mutex;
std::uint64_t version_in_constant_memory = 0;
std::atomic<std::uint64_t> newest_spheres_version = 0;

std::size_t stack_bytes() {
    std::size_t bytes = 0;
    check(cudaDeviceGetLimit(&bytes, cudaLimitStackSize), "asking for the stack's size");
    return bytes;
}

}  // namespace

CudaDevice::CudaDevice(DeviceInfo info) : info_(std::move(info)) {
    check(cudaSetDevice(info_.index), "starting the device");
    check_kernels_run_here();
    stream_ = make_stream();
    started_ = make_event();
    finished_ = make_event();
    usual_stack_bytes_ = stack_bytes();
}

MemoryUse CudaDevice::memory_use() const {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return {.used = total - free, .total = total};
}

void CudaDevice::free_working_memory() {
    means_ = {};
    // Some kernels for bricks need more stack than is usual. The driver then keeps that for every thread that the GPU
    // can run, until the limit is set again.
    if (stack_bytes() > usual_stack_bytes_) {
        check(cudaDeviceSetLimit(cudaLimitStackSize, usual_stack_bytes_), "shrinking the stack");
    }
}

double CudaDevice::fetches_per_launch() const {
    constexpr double fetches_per_multiprocessor_in_a_quarter_second = 6e8;
    return info_.compute_units * fetches_per_multiprocessor_in_a_quarter_second;
}

std::unique_ptr<DeviceVolume> CudaDevice::upload(Texels& texels, const rays::Frame& frame) {
    return std::make_unique<CudaVolume>(texels, frame, info_.index, stream_.get(), &staging_);
}

std::unique_ptr<DevicePool> CudaDevice::make_pool(TexelFormat format, const Extent& size) {
    return std::make_unique<CudaPool>(format, size, stream_.get(), staging_);
}

void CudaDevice::set_spheres(const SphereArrays& spheres) {
    constexpr const char* action = "uploading the spheres";
    const auto send = [&](const std::vector<glm::vec4>& part, Buffer<glm::vec4>& whole) {
        if (whole.bytes() > 2 * spheres.total() * sizeof(glm::vec4)) whole = {};
        whole.reserve(spheres.total(), action);
        if (part.empty()) return;
        check(cudaMemcpyAsync(whole.get() + spheres.first, part.data(), std::span(part).size_bytes(),
                              cudaMemcpyHostToDevice, stream_.get()),
              action);
    };
    send(spheres.shapes, sphere_shapes_);
    send(spheres.colours, sphere_colours_);
    check(cudaStreamSynchronize(stream_.get()), action);
    spheres_version_ = ++newest_spheres_version;
}

bool CudaDevice::order_spheres(DeviceStore& tree, int count) {
    sort_into_tree(reinterpret_cast<const float4*>(sphere_shapes_.get()), count,
                   static_cast<CudaStore&>(tree).vectors(), stream_.get());
    return true;
}

std::unique_ptr<DeviceStore> CudaDevice::make_store(std::size_t bytes) {
    return std::make_unique<CudaStore>(bytes, stream_.get());
}

std::unique_ptr<Canvas> CudaDevice::make_canvas(int width, int height) {
    return make_device_canvas(width, height, stream_.get());
}

std::unique_ptr<Canvas> CudaDevice::share_canvas(const WindowSurface& surface) {
    return share_pixel_buffer(surface, stream_.get());
}

std::unique_ptr<Probes> CudaDevice::make_probes() { return cuda::make_probes(stream_.get()); }

std::string_view CudaDevice::example_kernel() const { return embedded::volume_caster(); }

Bindings CudaDevice::bindings_for(const Launch& launch) const {
    Bindings bindings;
    int layer = 0;
    for (const DeviceVolume* volume : launch.volumes) {
        if (const auto* pool = dynamic_cast<const CudaPool*>(volume)) {
            pool->bind(layer++, bindings);
        } else {
            static_cast<const CudaVolume*>(volume)->bind(layer++, bindings);
        }
    }
    bindings.sphere_shapes = reinterpret_cast<const float4*>(sphere_shapes_.get());
    bindings.sphere_colours = reinterpret_cast<const float4*>(sphere_colours_.get());
    for (int i = 0; i < STORE_COUNT; ++i) {
        if (const auto* store = static_cast<const CudaStore*>(launch.stores.at(i)))
            bindings.stores[i] = store->vectors();
    }
    return bindings;
}

LaunchReport CudaDevice::cast(const Launch& launch, Canvas& canvas) {
    auto& picture = static_cast<CudaCanvas&>(canvas);
    const rays::Frame& frame = launch.frame;
    const Bindings bindings = bindings_for(launch);
    cudaStream_t stream = stream_.get();
    const bool draws = launch.program < FIRST_PASS;
    const bool by_user = user_kernel_ && draws && launch.program != PROGRAM_SLICE;
    if (by_user && launch.bricked) {
        throw Error("a kernel of your own needs the whole volume on the device, and this one is drawn in bricks");
    }

    std::unique_lock lock(constant_spheres_mutex, std::defer_lock);
    if (frame.spheres_in_constant != 0 && frame.sphere_count > 0) {
        lock.lock();
        if (version_in_constant_memory != spheres_version_) {
            write_constant_spheres(bindings.sphere_shapes, frame.sphere_count, stream);
            write_constant_spheres_for_passes(bindings.sphere_shapes, frame.sphere_count, stream);
            version_in_constant_memory = spheres_version_;
        }
    }
    if (draws && frame.keep_samples != 0) {
        if (means_.bytes() / 2 > picture.pixel_count() * sizeof(float4)) means_ = {};
        means_.reserve(picture.pixel_count(), "allocating the pixels' means");
    }
    constexpr unsigned long long none = 0;
    if (launch.counting) fetches_.assign({&none, 1}, stream, "clearing the count of fetches");

    const auto queue = [&](uchar4* pixels) {
        check(cudaEventRecord(started_.get(), stream), "timing the frame");
        const Target target{pixels, means_.get(), launch.counting ? fetches_.get() : nullptr};
        if (by_user) {
            user_kernel_->launch(frame, bindings, target, stream);
        } else if (launch.bricked) {
            launch_bricked(frame, bindings, launch.program, target, stream);
        } else {
            launch_cast(frame, bindings, launch.program, target, stream);
        }
        check(cudaEventRecord(finished_.get(), stream), "timing the frame");
    };
    if (draws) {
        picture.with_pixels(queue);
    } else {
        queue(nullptr);
    }
    check(cudaEventSynchronize(finished_.get()), "casting rays");

    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, started_.get(), finished_.get()), "timing the frame");
    LaunchReport report{.kernel_ms = milliseconds};
    if (launch.counting) {
        check(cudaMemcpy(&report.fetches, fetches_.get(), sizeof report.fetches, cudaMemcpyDeviceToHost),
              "reading the count of fetches");
    }
    return report;
}

}  // namespace raylume::cuda
