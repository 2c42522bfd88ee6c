#pragma once
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/bulk/byte_stream.h"

namespace raylume {

/// Enough to list the most data files. A line costs a reader far more than its few bytes.
inline constexpr std::size_t most_header_lines = 1'100'000;

/// Takes lines and words from a stream that may go on in binary. What it returns lasts until the next call.
class TextReader {
public:
    explicit TextReader(std::unique_ptr<ByteStream> stream) : stream_(std::move(stream)) {}

    /// A header line, without its line end or a byte order mark. Throws once the lines pass the limit on headers.
    std::optional<std::string_view> line();

    /// The next run of characters between blanks, commas or semicolons; empty at the end.
    std::string_view word();

    void skip(std::uint64_t bytes);

    /// How many bytes of the stream have been taken.
    [[nodiscard]] std::uint64_t offset() const { return buffer_offset_ + next_; }

private:
    template <typename Predicate>
    std::size_t length_until(Predicate stop);
    bool refill();

    std::unique_ptr<ByteStream> stream_;
    std::string buffer_;
    std::uint64_t buffer_offset_ = 0;
    std::size_t next_ = 0;
    std::size_t lines_ = 0;
    std::size_t line_bytes_ = 0;
};

}  // namespace raylume
