#include "io/bulk/text_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "scene/error.h"

namespace raylume {
namespace {

bool is_separator(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == ',' || letter == ';';
}

}  // namespace

bool TextReader::refill() {
    constexpr std::size_t piece = 1U << 16U;
    buffer_.erase(0, next_);
    buffer_offset_ += next_;
    next_ = 0;
    const std::size_t kept = buffer_.size();
    check_header_length(kept);
    buffer_.resize(kept + piece);
    buffer_.resize(kept + stream_->read_some(std::as_writable_bytes(std::span(buffer_)).subspan(kept)));
    return buffer_.size() > kept;
}

template <typename Predicate>
std::size_t TextReader::length_until(Predicate stop) {
    std::size_t length = 0;
    while ((next_ + length < buffer_.size() || refill()) && !stop(buffer_[next_ + length])) ++length;
    return length;
}

std::optional<std::string_view> TextReader::line() {
    const std::size_t length = length_until([](char letter) { return letter == '\n' || letter == '\r'; });
    if (next_ + length + 1 == buffer_.size()) refill();  // To see whether LF follows CR.
    if (next_ == buffer_.size()) return std::nullopt;
    check_header_length(line_bytes_ += length + 1);
    if (++lines_ > most_header_lines) {
        throw Error(fmt::format("the header is longer than the limit of {} lines", most_header_lines));
    }
    const std::string_view rest = std::string_view(buffer_).substr(next_);
    next_ += std::min(length + (rest.substr(length).starts_with("\r\n") ? 2 : 1), rest.size());
    std::string_view text = rest.substr(0, length);
    if (text.starts_with(header_text::byte_order_mark)) text.remove_prefix(header_text::byte_order_mark.size());
    return text;
}

std::string_view TextReader::word() {
    const std::size_t gap = length_until([](char letter) { return !is_separator(letter); });
    next_ += gap;
    const std::size_t length = length_until([](char letter) { return is_separator(letter); });
    next_ += length;
    return std::string_view(buffer_).substr(next_ - length, length);
}

void TextReader::skip(std::uint64_t bytes) {
    const std::size_t buffered = std::min<std::uint64_t>(bytes, buffer_.size() - next_);
    next_ += buffered;
    buffer_offset_ += stream_->skip(bytes - buffered);
}

}  // namespace raylume
