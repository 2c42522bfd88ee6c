#include "render/cpu/cpu_backend.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <new>

#include "render/cpu/cpu_probes.h"
#include "render/cpu/cpu_store.h"
#include "render/cpu/tile_drawer.h"
#include "render/memory_modes.h"
#include "render/stopwatch.h"
#include "scene/error.h"
#include "scene/host_limits.h"

namespace raylume::cpu {
namespace {

struct HostCanvas final : Canvas {
    HostCanvas(int columns, int rows)
        : Canvas(columns, rows),
          image{columns, rows, std::vector<std::uint8_t>(4 * static_cast<std::size_t>(columns) * rows)} {}

    Image read() override { return image; }

    Image image;
};

std::string processor_name() {
    std::ifstream facts("/proc/cpuinfo");
    for (std::string line; std::getline(facts, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "Processor";
}

template <typename Make>
auto with_memory(Make make) {
    try {
        return make();
    } catch (const std::bad_alloc&) {
        throw OutOfDeviceMemory("there is no more room in memory");
    }
}

class CpuDevice final : public Device {
public:
    CpuDevice(DeviceInfo info, Loops loops) : info_(std::move(info)), loops_(loops), threads_(info_.compute_units) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] MemoryUse memory_use() const override { return {}; }
    [[nodiscard]] std::int64_t constant_sphere_limit() const override { return most_spheres_in_constant_memory; }
    [[nodiscard]] double fetches_per_launch() const override { return 5e8 * info_.compute_units; }

    std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) override {
        return with_memory(
            [&] { return threads_.execute([&] { return std::make_unique<CpuVolume>(texels, frame, threads_); }); });
    }

    std::unique_ptr<DevicePool> make_pool(TexelFormat format, const Extent& size) override {
        return std::make_unique<CpuPool>(format, size, threads_);
    }

    void set_spheres(const SphereArrays& spheres) override {
        if (spheres_.shapes.size() != spheres.total()) {
            spheres_ = {};
            spheres_.shapes.resize(spheres.total());
            spheres_.colours.resize(spheres.total());
        }
        std::ranges::copy(spheres.shapes, spheres_.shapes.data() + spheres.first);
        std::ranges::copy(spheres.colours, spheres_.colours.data() + spheres.first);
    }

    std::unique_ptr<DeviceStore> make_store(std::size_t bytes) override {
        return with_memory([&] { return std::make_unique<CpuStore>(bytes); });
    }

    std::unique_ptr<Canvas> make_canvas(int width, int height) override {
        return std::make_unique<HostCanvas>(width, height);
    }

    std::unique_ptr<Canvas> share_canvas(const WindowSurface& /*surface*/) override {
        throw DeviceError("the processor draws in host memory");
    }

    std::unique_ptr<Probes> make_probes() override { return cpu::make_probes(threads_); }

    LaunchReport cast(const Launch& launch, Canvas& canvas) override {
        const auto start = Clock::now();
        const rays::Frame& frame = launch.frame;
        Image& image = static_cast<HostCanvas&>(canvas).image;
        const std::size_t pixels = image.rgba.size() / 4;
        if (frame.keep_samples != 0 && means_.size() != pixels) means_ = std::vector<glm::vec4>(pixels);
        std::atomic<std::uint64_t> fetches = 0;
        // Rays side by side in a tile share cache lines, and there are enough tiles for threads to steal.
        constexpr int side = 32;
        const int first_column = launch.bricked ? frame.first_column : 0;
        const int end_column = launch.bricked ? frame.end_column : frame.width;
        const PixelRect band{first_column, frame.first_row, end_column - first_column, frame.end_row - frame.first_row};
        const int columns = (band.width + side - 1) / side;
        const int rows = (band.height + side - 1) / side;
        const auto draw = [&](const tbb::blocked_range<int>& tiles) {
            TileDrawer drawer(launch, spheres_, loops_, image, means_);
            for (int tile = tiles.begin(); tile < tiles.end(); ++tile) {
                fetches += drawer.draw(
                    band.square_at(band.left + tile % columns * side, band.top + tile / columns * side, side));
            }
        };
        threads_.execute(
            [&] { tbb::parallel_for(tbb::blocked_range<int>(0, columns * rows), draw, tbb::simple_partitioner()); });
        return {milliseconds_since(start), launch.counting ? fetches.load() : 0};
    }

    void free_working_memory() override { means_ = std::vector<glm::vec4>(); }

private:
    DeviceInfo info_;
    Loops loops_;
    tbb::task_arena threads_;
    SphereArrays spheres_;
    std::vector<glm::vec4> means_;
};

}  // namespace

std::vector<DeviceInfo> list_devices() {
    return {{.backend = "cpu",
             .name = processor_name(),
             .platform = "host",
             .driver = vector_target(),
             .memory_bytes = usable_memory(),
             .compute_units = usable_threads(),
             .largest_3d_texture = 1 << 20}};
}

std::unique_ptr<Device> open_device(const DeviceRequest& request) { return open_with(request, Loops::packets); }

std::unique_ptr<Device> open_with(const DeviceRequest& request, Loops loops) {
    const std::vector<DeviceInfo> devices = list_devices();
    DeviceInfo info = choose_device(devices, request);
    info.compute_units = std::clamp(request.cores.value_or(info.compute_units), 1, info.compute_units);
    return std::make_unique<CpuDevice>(std::move(info), loops);
}

}  // namespace raylume::cpu
