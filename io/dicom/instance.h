#pragma once
#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

namespace raylume::dicom {

enum class Codec : std::uint8_t { native, deflated, rle, jpeg, jpeg_ls, jpeg_2000 };
enum class ColourModel : std::uint8_t { grey, inverted_grey, palette, rgb, ybr, ybr_422 };

/// How the samples of one frame are stored.
struct PixelFormat {
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    int samples = 1;
    int bits_allocated = 0;
    int bits_stored = 0;
    int high_bit = 0;
    bool is_signed = false;
    bool is_float = false;
    bool planar = false;
    ColourModel colour = ColourModel::grey;

    [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(columns * rows); }
    [[nodiscard]] std::size_t sample_bytes() const { return static_cast<std::size_t>(bits_allocated) / 8; }
    [[nodiscard]] std::size_t frame_bytes() const {
        return pixels() * sample_bytes() * static_cast<std::size_t>(colour == ColourModel::ybr_422 ? 2 : samples);
    }
    [[nodiscard]] int channels() const { return colour == ColourModel::palette ? 3 : samples; }
};

struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

struct Palette {
    std::int64_t first_value = 0;
    std::vector<std::array<std::uint8_t, 3>> colours;
};

/// Unit directions along a row and down a column.
using Orientation = std::array<glm::dvec3, 2>;

/// One picture in a file. Whatever an enhanced file may vary from frame to frame is here.
struct Frame {
    std::optional<glm::dvec3> position;
    std::optional<Orientation> orientation;
    std::optional<glm::dvec2> pixel_spacing;  ///< Along a row, then down a column.
    std::optional<double> nominal_slice_step;
    double slope = 1;
    double intercept = 0;
    double echo = 0;
    double time_point = 0;
    double trigger_time = 0;
    std::string component;             ///< "phase", "real" or "imaginary" for those parts of a complex MR image.
    std::vector<ByteRange> fragments;  ///< Of compressed data.
};

/// What a DICOM file says about its pictures. Nothing about the patient is ever read into it.
struct Instance {
    std::filesystem::path path;
    std::string problem;  ///< Why the pixels cannot be read. It matters only if this file's series is opened.

    std::string series_uid;
    std::string instance_uid;
    std::string modality;
    std::string description;
    std::optional<double> series_number;
    std::optional<double> slice_location;
    double instance_number = 0;
    double acquisition_number = 0;
    double acquisition_time = 0;
    bool enhanced = false;
    bool auxiliary = false;  ///< A scout or a segmentation, rather than the scan itself.
    bool mosaic = false;
    bool hounsfield = false;
    std::optional<std::array<double, 2>> window;

    PixelFormat format;
    Codec codec = Codec::native;
    std::endian byte_order = std::endian::little;
    bool bytes_in_words = false;    ///< 8-bit samples were written as 16-bit words.
    std::uint64_t data_offset = 0;  ///< Of native data.
    Palette palette;
    std::vector<Frame> frames;  ///< Empty if the file holds no picture, or broke off before it said.
};

/// Reads a file up to its pixels, and finds those. A damaged file comes back with `problem` set.
Instance read_instance(const std::filesystem::path& path);

}  // namespace raylume::dicom
