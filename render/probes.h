#pragma once
// The small kernels and copies that the self-test runs on a device. It makes their inputs and judges their results.
// Every call returns when its work is finished, and failures are DeviceErrors.
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "render/frame.h"

namespace raylume {

class DeviceVolume;

/// Rows of an array of 32-bit words. All four numbers count words, not bytes.
struct WordRows {
    std::size_t first = 0;  ///< Where the first row begins.
    std::size_t pitch = 0;  ///< From one row to the next. No row crosses a multiple of it.
    std::size_t width = 0;
    std::size_t height = 0;
};

/// 32-bit words in a device's memory. A `source` is another buffer of the same device.
class ProbeBuffer {
public:
    virtual ~ProbeBuffer() = default;

    /// Both copy the whole buffer.
    virtual void write(std::span<const std::uint32_t> words) = 0;
    virtual void read(std::span<std::uint32_t> words) = 0;

    /// Lets the host read and change the whole buffer through a mapping.
    virtual void map(const std::function<void(std::span<std::uint32_t>)>& use) = 0;

    /// Sets each byte of words [first, first + count) to `byte`.
    virtual void fill(std::size_t first, std::size_t count, std::uint8_t byte) = 0;
    virtual void copy(const ProbeBuffer& source, std::size_t from, std::size_t to, std::size_t count) = 0;

    /// `from` and `to` have the same width and height.
    virtual void copy_rows(const ProbeBuffer& source, const WordRows& from, const WordRows& to) = 0;
};

/// Words that went to the device and back by a way that only one back end has.
struct RoundTrip {
    std::string way;  ///< Such as "pipe".
    std::vector<std::uint32_t> words;
};

/// The calls that run a kernel return its milliseconds, without copies or compiling.
class Probes {
public:
    static constexpr int block_width = 32;
    static constexpr int block_height = 8;

    virtual ~Probes() = default;

    /// Its contents are unspecified. Destroy it before the probes.
    [[nodiscard]] virtual std::unique_ptr<ProbeBuffer> make_buffer(std::size_t words) = 0;

    /// Adds `amount` to each word of `rows`: one thread a word, in blocks of block_width x block_height.
    virtual double increment(ProbeBuffer& buffer, const WordRows& rows, std::uint32_t amount) = 0;

    /// product = left * right, each `side` x `side` floats, row by row with no padding. The kernel reads textures,
    /// where the device has them, and writes rows whose pitch is wider than `side`.
    virtual double matmul(int side, std::span<const float> left, std::span<const float> right,
                          std::span<float> product) = 0;

    /// values[i] is what the ray code's value_at() gives for layer 0 at positions[i].xyz.
    /// `volume` is what Device::upload() made for `frame`; it has not been classified.
    virtual double filter(const DeviceVolume& volume, const rays::Frame& frame, std::span<const glm::vec4> positions,
                          std::span<float> values) = 0;

    /// Sends `words` on each further way that the back end has. They must come back unchanged.
    [[nodiscard]] virtual std::vector<RoundTrip> round_trips(std::span<const std::uint32_t> /*words*/) { return {}; }
};

}  // namespace raylume
