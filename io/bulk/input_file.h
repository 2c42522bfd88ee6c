#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace raylume {

/// An open regular file that many threads may read at once. Every failure is a FileError.
class InputFile {
public:
    struct Stretch {
        std::int64_t begin = 0;
        std::int64_t end = 0;
    };

    explicit InputFile(std::filesystem::path path);
    /// Takes over an open file. `path` serves only in messages.
    InputFile(std::filesystem::path path, int descriptor, std::uint64_t size);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Returns the number of bytes read, which falls short only at the end of the file.
    [[nodiscard]] std::size_t read_some(std::uint64_t offset, std::span<std::byte> out) const;
    void read(std::uint64_t offset, std::span<std::byte> out) const;

    /// Reads without waiting for a disk. Returns false if that does not fill `out`.
    [[nodiscard]] bool read_if_cached(std::uint64_t offset, std::span<std::byte> out) const;

    /// Has the disk start on bytes that will be read soon.
    void read_ahead(std::uint64_t offset, std::size_t length) const;

    /// Ascending stretches, outside which the file is known to hold only zeros.
    [[nodiscard]] std::vector<Stretch> filled_stretches() const;

private:
    std::filesystem::path path_;
    int descriptor_;
    std::uint64_t size_ = 0;
};

}  // namespace raylume
