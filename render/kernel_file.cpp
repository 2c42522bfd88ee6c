#include "render/kernel_file.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <fstream>

#include "scene/error.h"

namespace raylume {
namespace {

constexpr std::uintmax_t most_mebibytes = 256;

template <typename Number>
std::uint64_t number_at(std::string_view bytes, std::size_t offset) {
    Number number = 0;
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

bool holds(std::string_view bytes, std::uint64_t offset, std::uint64_t count) {
    return offset <= bytes.size() && count <= bytes.size() - offset;
}

/// A cubin is 64-bit ELF, and ends with its tables of sections and of segments.
bool is_whole_cubin(std::string_view bytes) {
    const auto holds_table = [&](std::size_t offset_field, std::size_t entry_size_field) {
        const std::uint64_t entries = number_at<std::uint16_t>(bytes, entry_size_field + 2);
        return holds(bytes, number_at<std::uint64_t>(bytes, offset_field),
                     entries * number_at<std::uint16_t>(bytes, entry_size_field));
    };
    return holds(bytes, 0, 64) && holds_table(32, 54) && holds_table(40, 58);
}

/// After its magic number and version, a fatbin gives the lengths of its header and of the rest.
bool is_whole_fatbin(std::string_view bytes) {
    return holds(bytes, 0, 16) && holds(bytes, number_at<std::uint16_t>(bytes, 6), number_at<std::uint64_t>(bytes, 8));
}

void check_module(const std::filesystem::path& path, std::string_view bytes) {
    const bool cubin = bytes.starts_with("\177ELF");
    if (cubin || bytes.starts_with("\x50\xED\x55\xBA")) {
        if (!(cubin ? is_whole_cubin(bytes) : is_whole_fatbin(bytes))) throw FileError(path, "is cut short");
    } else if (bytes.find(".version") == std::string_view::npos || bytes.find(".target") == std::string_view::npos) {
        throw FileError(path, "is not a cubin, fatbin or PTX file; nvcc -cubin, -fatbin or -ptx makes one");
    }
}

}  // namespace

std::string read_kernel_file(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw FileError(path, "cannot be read: " + error.message());
    if (size == 0) throw FileError(path, "is empty");
    if (size > most_mebibytes << 20U) {
        throw FileError(path, fmt::format("is too large: a module may have {} MiB", most_mebibytes));
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        throw FileError(path, "cannot be read");
    }
    check_module(path, bytes);
    return bytes;
}

}  // namespace raylume
