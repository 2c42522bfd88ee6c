#include "io/environment_file.h"

#include <fmt/format.h>
#include <tinyexr.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <span>
#include <tuple>
#include <utility>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb/stb_image.h>

#include "io/builtins.h"
#include "io/bulk/checks.h"
#include "io/bulk/input_file.h"
#include "scene/error.h"
#include "scene/studios.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;
using Bytes = std::span<const unsigned char>;
using Pixels = std::unique_ptr<float, decltype(&std::free)>;

constexpr std::uint64_t most_file_bytes = (std::uint64_t{1} << 31U) - 1;

void check_size(const fs::path& path, std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 1) throw FileError(path, "has no pixels");
    if (width > most_environment_pixels / height) {
        throw FileError(path, fmt::format("has {}x{} pixels, and an environment may have {} in all", width, height,
                                          most_environment_pixels));
    }
}

/// `channels` are those in the file. The image is then held twice in four.
void check_memory(const fs::path& path, std::int64_t pixels, std::int64_t channels) {
    if (!fits_in_memory(static_cast<std::uint64_t>(pixels * (channels + 8)) * sizeof(float))) {
        throw FileError(path, "there is not enough memory to read it");
    }
}

std::vector<unsigned char> first_bytes(const InputFile& file, std::uint64_t count) {
    std::vector<unsigned char> bytes(std::min(count, file.size()));
    file.read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

LinearImage image_of(const Pixels& pixels, int width, int height) {
    return {width, height, {pixels.get(), pixels.get() + 4 * static_cast<std::size_t>(width) * height}};
}

/// stb_image takes what is missing from a file for zeros, on which it may spin for ever. This gives it bytes that it
/// cannot get stuck on, and remembers that it asked.
struct HdrSource {
    Bytes rest;
    bool cut_short = false;

    static int read(void* self, char* out, int size) {
        HdrSource& source = *static_cast<HdrSource*>(self);
        const std::size_t count = std::min<std::size_t>(size, source.rest.size());
        std::copy_n(source.rest.begin(), count, out);
        source.rest = source.rest.subspan(count);
        if (count > 0) return static_cast<int>(count);
        source.cut_short = true;
        std::fill_n(out, size, '\xff');
        return size;
    }
    static void skip(void* /*self*/, int /*size*/) {}
    static int at_end(void* self) { return static_cast<HdrSource*>(self)->cut_short ? 1 : 0; }
};

LinearImage read_hdr(const InputFile& file, Bytes head) {
    const fs::path& path = file.path();
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(head.data(), static_cast<int>(head.size()), &width, &height, nullptr) == 0) {
        throw FileError(path, "is a Radiance file, but not one of RGBE pixels stored as -Y HEIGHT +X WIDTH");
    }
    check_size(path, width, height);
    constexpr int most_pixels_in_a_byte = 16;
    if (std::cmp_less(file.size(), width * height / most_pixels_in_a_byte)) throw FileError(path, "is cut short");
    check_memory(path, std::int64_t{width} * height, 0);

    const std::vector<unsigned char> bytes = first_bytes(file, file.size());
    HdrSource source{bytes};
    const stbi_io_callbacks callbacks{HdrSource::read, HdrSource::skip, HdrSource::at_end};
    const Pixels pixels(stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, nullptr, 4), std::free);
    if (source.cut_short) throw FileError(path, "is cut short");
    if (!pixels) throw FileError(path, fmt::format("cannot be decoded: {}", stbi_failure_reason()));
    return image_of(pixels, width, height);
}

LinearImage read_exr(const InputFile& file, Bytes head, const EXRVersion& version) {
    const fs::path& path = file.path();
    const char* cause = nullptr;
    const auto check = [&](int status) {
        const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> held(std::exchange(cause, nullptr),
                                                                               FreeEXRErrorMessage);
        if (status == TINYEXR_SUCCESS) return;
        std::string text = held ? held.get() : "it is damaged";
        text.erase(text.find_last_not_of(". \n") + 1);
        std::ranges::replace(text, '\n', ' ');
        throw FileError(path, fmt::format("cannot be decoded: {}", text));
    };
    if (version.multipart != 0 || version.non_image != 0) throw FileError(path, "has several parts or deep pixels");
    EXRHeader header;
    InitEXRHeader(&header);
    const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owner(&header, FreeEXRHeader);
    check(ParseEXRHeaderFromMemory(&header, &version, head.data(), head.size(), &cause));
    const EXRBox2i& window = header.data_window;
    const std::int64_t columns = std::int64_t{window.max_x} - window.min_x + 1;
    const std::int64_t rows = std::int64_t{window.max_y} - window.min_y + 1;
    check_size(path, columns, rows);
    check_memory(path, columns * rows, header.num_channels);

    const std::vector<unsigned char> bytes = first_bytes(file, file.size());
    float* decoded = nullptr;
    int width = 0;
    int height = 0;
    check(LoadEXRFromMemory(&decoded, &width, &height, bytes.data(), bytes.size(), &cause));
    return image_of(Pixels(decoded, std::free), width, height);
}

LinearImage read_environment(const InputFile& file) {
    if (file.size() > most_file_bytes) throw FileError(file.path(), "is larger than the 2 GiB of an environment");
    const std::vector<unsigned char> head = first_bytes(file, most_header_bytes);
    if (stbi_is_hdr_from_memory(head.data(), static_cast<int>(head.size())) != 0) return read_hdr(file, head);
    EXRVersion version{};
    if (ParseEXRVersionFromMemory(&version, head.data(), head.size()) == TINYEXR_SUCCESS) {
        return read_exr(file, head, version);
    }
    throw FileError(file.path(), "is neither a Radiance (.hdr) nor an OpenEXR (.exr) image");
}

}  // namespace

std::shared_ptr<const LinearImage> open_environment(const fs::path& path) {
    if (path == builtin_sky_name) return builtin_sky();
    if (is_builtin(path)) throw FileError(path, fmt::format("is no environment: there is only {}", builtin_sky_name));

    static std::mutex mutex;
    static std::map<std::tuple<fs::path, std::uint64_t, fs::file_time_type>, std::weak_ptr<const LinearImage>> in_use;
    const InputFile file(path);
    std::error_code unknown;
    const std::scoped_lock lock(mutex);
    std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<const LinearImage>& known = in_use[{path, file.size(), fs::last_write_time(path, unknown)}];
    std::shared_ptr<const LinearImage> image = known.lock();
    if (!image) known = image = std::make_shared<const LinearImage>(read_environment(file));
    return image;
}

}  // namespace raylume
