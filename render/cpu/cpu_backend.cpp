#include "render/cpu/cpu_backend.h"

#include <fmt/format.h>
#include <tbb/blocked_range2d.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <chrono>

#include "render/cpu/cpu_probes.h"
#include "render/cpu/prelude.h"
#include "scene/error.h"

namespace raylume::cpu {
namespace {

struct HostCanvas final : Canvas {
    HostCanvas(int columns, int rows)
        : Canvas(columns, rows),
          image{columns, rows, std::vector<std::uint8_t>(4 * static_cast<std::size_t>(columns) * rows)} {}

    Image read() override { return image; }

    Image image;
};

template <int... programs>
auto pixel_function(int program, std::integer_sequence<int, programs...> /*all*/) {
    return std::array{rays::Code<programs, true>::pixel_colour...}.at(program);
}

class CpuDevice final : public Device {
public:
    explicit CpuDevice(DeviceInfo info) : info_(std::move(info)), threads_(info_.compute_units) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] MemoryUse memory_use() const override { return {}; }
    [[nodiscard]] std::int64_t constant_sphere_limit() const override { return most_spheres; }
    [[nodiscard]] double fetches_per_launch() const override { return 2e8 * info_.compute_units; }

    std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) override {
        return std::make_unique<CpuVolume>(texels, frame, threads_);
    }

    void set_spheres(const SphereArrays& spheres) override { spheres_ = spheres; }

    std::unique_ptr<Canvas> make_canvas(int width, int height) override {
        return std::make_unique<HostCanvas>(width, height);
    }

    std::unique_ptr<Canvas> share_canvas(const WindowSurface& /*surface*/) override {
        throw DeviceError("the processor draws in host memory");
    }

    std::unique_ptr<Probes> make_probes() override { return cpu::make_probes(threads_); }

    LaunchReport cast(const Launch& launch, Canvas& canvas) override {
        const auto start = std::chrono::steady_clock::now();
        const rays::Frame& frame = launch.frame;
        Image& image = static_cast<HostCanvas&>(canvas).image;
        if (frame.keep_samples != 0) means_.resize(image.rgba.size() / 4);
        const auto pixel_colour = pixel_function(launch.program, std::make_integer_sequence<int, PROGRAM_COUNT>());
        std::atomic<std::uint64_t> fetches = 0;
        const auto draw_tile = [&](const tbb::blocked_range2d<int>& tile) {
            rays::Resources resources{frame, {}, &spheres_};
            for (std::size_t i = 0; i < launch.volumes.size(); ++i) {
                resources.volumes.at(i) = static_cast<const CpuVolume*>(launch.volumes[i]);
            }
            std::uint64_t tile_fetches = 0;
            for (int y = tile.rows().begin(); y < tile.rows().end(); ++y) {
                for (int x = tile.cols().begin(); x < tile.cols().end(); ++x) {
                    resources.fetches = 0;
                    store(frame, static_cast<std::size_t>(y) * frame.width + x, pixel_colour(resources, x, y), image);
                    tile_fetches += resources.fetches;
                }
            }
            fetches += tile_fetches;
        };
        constexpr int tile_side = 16;
        threads_.execute([&] {
            tbb::parallel_for(tbb::blocked_range2d<int>(frame.first_row, frame.end_row, tile_side, 0, frame.width, tile_side),
                              draw_tile, tbb::simple_partitioner());
        });
        return {std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(),
                launch.counting ? fetches.load() : 0};
    }

private:
    void store(const rays::Frame& frame, std::size_t pixel, glm::vec3 colour, Image& image) {
        if (frame.keep_samples != 0) colour = means_[pixel] = glm::mix(means_[pixel], colour, frame.sample_weight);
        const glm::vec<4, std::uint8_t> levels(glm::vec4(colour, 1) * 255.0F + 0.5F);
        std::memcpy(&image.rgba[4 * pixel], &levels, sizeof levels);
    }

    DeviceInfo info_;
    tbb::task_arena threads_;
    SphereArrays spheres_;
    std::vector<glm::vec3> means_;
};

}  // namespace

std::vector<DeviceInfo> list_devices() {
    return {{.backend = "cpu",
             .name = "Processor",
             .platform = "host",
             .compute_units = tbb::info::default_concurrency(),
             .largest_3d_texture = 1 << 20}};
}

std::unique_ptr<Device> open_device(const DeviceRequest& request) {
    const std::vector<DeviceInfo> devices = list_devices();
    DeviceInfo info = choose_device(devices, request);
    info.compute_units = std::clamp(request.cores.value_or(info.compute_units), 1, info.compute_units);
    return std::make_unique<CpuDevice>(std::move(info));
}

}  // namespace raylume::cpu
