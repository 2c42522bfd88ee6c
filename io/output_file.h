#pragma once
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace raylume {

class Draft;

/// Writes a file all or nothing: until commit(), whatever is at the path stays as it was, even if the program is
/// killed. A replaced file keeps its permissions, and a link keeps pointing at it. Pipes and devices are written
/// directly. Every failure is a FileError.
class OutputFile {
public:
    /// Fails at once if the file could not be written, so make it before long work.
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Appends, without buffering.
    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

    /// Puts the finished file in place.
    void commit();

private:
    [[noreturn]] void fail(int error_number) const;

    std::filesystem::path path_;
    std::filesystem::path target_;  ///< `path_` with links followed. Empty when writing directly.
    std::unique_ptr<Draft> draft_;  ///< Where files cannot be without a name.
    int descriptor_ = -1;
};

}  // namespace raylume
