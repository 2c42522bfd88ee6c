#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace raylume {

/// Bytes in sequence: a file's, or another stream's once decoded. Damaged data throws Error.
class ByteStream {
public:
    virtual ~ByteStream() = default;

    /// Returns the number of bytes read, which falls short only at the end.
    [[nodiscard]] virtual std::size_t read_some(std::span<std::byte> out) = 0;

    /// Returns the number of bytes passed, which falls short only at the end.
    virtual std::uint64_t skip(std::uint64_t count);

    /// Call after the last read: a compressed stream goes on to its checksum.
    virtual void finish() {}

    /// Throws if the stream ends before `out` is full.
    void read(std::span<std::byte> out);
};

std::unique_ptr<ByteStream> file_stream(const std::filesystem::path& path, std::uint64_t offset = 0);

}  // namespace raylume
