// The tests of plain kernels and copies.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <random>

#include "api/selftest/checks.h"
#include "render/stopwatch.h"

namespace raylume::selftest {
namespace {

using Words = std::vector<std::uint32_t>;

Words random_words(std::size_t count, std::uint32_t seed) {
    std::mt19937 random(seed);
    Words words(count);
    std::ranges::generate(words, random);
    return words;
}

template <typename Found, typename Expected>
double largest_error(const std::vector<Found>& found, const std::vector<Expected>& expected) {
    if (found.size() != expected.size()) return std::numeric_limits<double>::infinity();
    double largest = 0;
    for (std::size_t i = 0; i < found.size(); ++i) largest = std::max(largest, error_between(found[i], expected[i]));
    return largest;
}

double error_in(ProbeBuffer& buffer, const Words& expected) {
    Words found(expected.size());
    buffer.read(found);
    return largest_error(found, expected);
}

}  // namespace

void check_increment(Probes& probes, SelftestResult& result) {
    constexpr std::uint32_t amount = 26;
    // As wide as a block, so that every thread that should do nothing has a guard cell to spoil.
    constexpr std::size_t guard = Probes::block_width;
    for (const auto& [width, height] : {std::pair<std::size_t, std::size_t>{1024, 512}, {1001, 509}}) {
        const std::size_t pitch = width + 2 * guard;
        const WordRows rows{guard * pitch + guard, pitch, width, height};
        Words words = random_words(pitch * (height + 2 * guard), 1);
        const std::unique_ptr<ProbeBuffer> buffer = probes.make_buffer(words.size());
        buffer->write(words);
        probes.increment(*buffer, rows, amount);  // A first launch also loads the kernel.
        buffer->write(words);
        result.device_ms += probes.increment(*buffer, rows, amount);
        result.cpu_ms += milliseconds_of([&] {
            for (std::size_t y = 0; y < rows.height; ++y) {
                for (std::uint32_t& word : std::span(words).subspan(rows.first + y * pitch, rows.width)) word += amount;
            }
        });
        record(result, fmt::format("{}x{}", width, height), error_in(*buffer, words));
    }
}

void check_matmul(Probes& probes, SelftestResult& result) {
    constexpr std::size_t side = 512;
    // Sums of floats miss by about 3e-5 here. Texels narrowed to half floats would miss by 1e-2.
    result.tolerance = 5e-4;
    const auto random_matrix = [](std::uint32_t seed) {
        std::vector<float> matrix;
        for (const std::uint32_t word : random_words(side * side, seed)) {
            matrix.push_back(static_cast<float>(word) * 0x1p-31F - 1);
        }
        return matrix;
    };
    const std::vector<float> left = random_matrix(2);
    const std::vector<float> right = random_matrix(3);
    std::vector<float> found(side * side);
    result.device_ms = probes.matmul(side, left, right, found);

    std::vector<double> expected(side * side);
    result.cpu_ms = milliseconds_of([&] {
        tbb::parallel_for(std::size_t{0}, side, [&](std::size_t y) {
            for (std::size_t k = 0; k < side; ++k) {
                const double factor = left[y * side + k];
                for (std::size_t x = 0; x < side; ++x) expected[y * side + x] += factor * right[k * side + x];
            }
        });
    });
    record(result, "the product", largest_error(found, expected));
}

void check_transfer(Probes& probes, SelftestResult& result) {
    constexpr std::size_t count = 1 << 22;
    const Words sent = random_words(count, 4);
    const std::unique_ptr<ProbeBuffer> source = probes.make_buffer(count);
    const std::unique_ptr<ProbeBuffer> buffer = probes.make_buffer(count);
    Words expected(count);
    source->write(sent);
    buffer->write(expected);  // Drivers put off allocating until the first use, which would count as copying.

    const auto step = [&](std::string_view name, const auto& on_device, const auto& on_host) {
        const double milliseconds = milliseconds_of(on_device);
        result.device_ms += milliseconds;
        result.cpu_ms += milliseconds_of(on_host);
        const double error = error_in(*buffer, expected);
        record(result, name, error);
        if (error > 0) buffer->write(expected);  // Or the later steps would be blamed too.
        return milliseconds;
    };
    const auto gigabytes_per_second = [](double milliseconds) { return count * sizeof sent[0] / milliseconds / 1e6; };
    result.write_gb_per_s = gigabytes_per_second(step("write", [&] { buffer->write(sent); }, [&] { expected = sent; }));
    Words back(count);
    result.read_gb_per_s = gigabytes_per_second(step("read", [&] { buffer->read(back); }, [&] { back = expected; }));

    const auto invert = [](std::span<std::uint32_t> words) {
        for (std::uint32_t& word : words) word = ~word;
    };
    step("map", [&] { buffer->map(invert); }, [&] { invert(expected); });
    step("fill", [&] { buffer->fill(1001, 70'003, 0xA5); }, [&] { std::fill_n(&expected[1001], 70'003, 0xA5A5A5A5); });
    step(
        "copy", [&] { buffer->copy(*source, 13, 500'007, 900'001); },
        [&] { std::copy_n(&sent[13], 900'001, &expected[500'007]); });

    constexpr WordRows from{3 * 640 + 5, 640, 333, 201};
    constexpr WordRows to{2000 * 1000 + 17, 1000, from.width, from.height};
    step(
        "rectangular copy", [&] { buffer->copy_rows(*source, from, to); },
        [&] {
            for (std::size_t y = 0; y < to.height; ++y) {
                std::copy_n(&sent[from.first + y * from.pitch], to.width, &expected[to.first + y * to.pitch]);
            }
        });

    const Words few = random_words(1 << 12, 5);
    std::vector<std::string> ways;
    for (const RoundTrip& trip : probes.round_trips(few)) {
        record(result, trip.way, largest_error(trip.words, few));
        ways.push_back(trip.way);
    }
    if (result.note.empty() && !ways.empty()) result.note = fmt::format("also {}", fmt::join(ways, ", "));
}

}  // namespace raylume::selftest
