#include "render/cpu/cpu_probes.h"

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "render/cpu/prelude.h"
#include "render/stopwatch.h"

namespace raylume::cpu {
namespace {

struct HostBuffer final : ProbeBuffer {
    explicit HostBuffer(std::size_t count) : held(count) {}

    void write(std::span<const std::uint32_t> words) override { std::ranges::copy(words, held.begin()); }
    void read(std::span<std::uint32_t> words) override { std::ranges::copy(held, words.begin()); }
    void map(const std::function<void(std::span<std::uint32_t>)>& use) override { use(held); }

    void fill(std::size_t first, std::size_t count, std::uint8_t byte) override {
        std::memset(&held[first], byte, count * sizeof held[0]);
    }

    void copy(const ProbeBuffer& source, std::size_t from, std::size_t to, std::size_t count) override {
        std::copy_n(&static_cast<const HostBuffer&>(source).held[from], count, &held[to]);
    }

    void copy_rows(const ProbeBuffer& source, const WordRows& from, const WordRows& to) override {
        for (std::size_t y = 0; y < to.height; ++y) {
            copy(source, from.first + y * from.pitch, to.first + y * to.pitch, to.width);
        }
    }

    std::vector<std::uint32_t> held;
};

class CpuProbes final : public Probes {
public:
    explicit CpuProbes(tbb::task_arena& threads) : threads_(threads) {}

    std::unique_ptr<ProbeBuffer> make_buffer(std::size_t words) override { return std::make_unique<HostBuffer>(words); }

    double increment(ProbeBuffer& buffer, const WordRows& rows, std::uint32_t amount) override {
        std::uint32_t* words = &static_cast<HostBuffer&>(buffer).held[rows.first];
        using Block = tbb::blocked_range2d<std::size_t>;
        return timed_loop(Block(0, rows.height, block_height, 0, rows.width, block_width), [&](const Block& block) {
            for (std::size_t y = block.rows().begin(); y < block.rows().end(); ++y) {
                for (std::size_t x = block.cols().begin(); x < block.cols().end(); ++x) {
                    words[y * rows.pitch + x] += amount;
                }
            }
        });
    }

    double matmul(int side, std::span<const float> left, std::span<const float> right,
                  std::span<float> product) override {
        const auto n = static_cast<std::size_t>(side);
        std::ranges::fill(product, 0.0F);
        return timed_loop(std::size_t{0}, n, [&](std::size_t row) {
            for (std::size_t k = 0; k < n; ++k) {
                const float factor = left[row * n + k];
                for (std::size_t x = 0; x < n; ++x) product[row * n + x] += factor * right[k * n + x];
            }
        });
    }

    double filter(const DeviceVolume& volume, const rays::Frame& frame, std::span<const glm::vec4> positions,
                  std::span<float> values) override {
        return timed_loop(std::size_t{0}, positions.size(), [&](std::size_t i) {
            rays::Resources resources{frame, {&static_cast<const CpuVolume&>(volume)}};
            values[i] = rays::value_at(resources, 0, glm::vec3(positions[i]));
        });
    }

private:
    double timed_loop(const auto&... arguments) {
        return milliseconds_of([&] { threads_.execute([&] { tbb::parallel_for(arguments...); }); });
    }

    tbb::task_arena& threads_;
};

}  // namespace

std::unique_ptr<Probes> make_probes(tbb::task_arena& threads) { return std::make_unique<CpuProbes>(threads); }

}  // namespace raylume::cpu
