#include "io/atoms/atom_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/atoms/utf16.h"
#include "io/bulk/checks.h"
#include "io/bulk/decompress.h"
#include "io/bulk/header_text.h"

namespace raylume {
namespace {

constexpr std::size_t block_bytes = 1U << 18U;

class CountedFile final : public ByteStream {
public:
    CountedFile(const std::filesystem::path& path, std::uint64_t& taken) : file_(path), taken_(taken) {}

    std::size_t read_some(std::span<std::byte> out) override {
        const std::size_t count = file_.read_some(taken_, out);
        taken_ += count;
        return count;
    }

private:
    InputFile file_;
    std::uint64_t& taken_;
};

/// Gzip does not say how much it holds, so a file that is nearly all repetition is known by how fast it grows.
std::string inflated(const Probe& probe, const Progress& progress) {
    constexpr std::uint64_t harmless_bytes = 32U << 20U;
    std::uint64_t taken = 0;
    const std::unique_ptr<ByteStream> stream = inflate_stream(std::make_unique<CountedFile>(probe.path, taken));
    std::string text;
    for (std::size_t count = block_bytes; count == block_bytes;) {
        progress.throw_if_cancelled();
        const std::size_t had = text.size();
        if (had + block_bytes > text.capacity()) {
            if (!fits_in_memory(3 * had)) throw Error("it is too large to inflate in memory: unpack the file first");
        }
        if (had > std::max(harmless_bytes, taken * best_atom_text_ratio)) {
            throw Error(fmt::format("it inflates to more than the limit of {} times its size: unpack the file first",
                                    best_atom_text_ratio));
        }
        if (std::max<std::uint64_t>(had, probe.size) > most_inflated_atom_bytes) {
            throw Error(fmt::format("it inflates to more than the limit of {} GiB: unpack the file first",
                                    most_inflated_atom_bytes >> 30U));
        }
        text.resize(had + block_bytes);
        count = stream->read_some(std::as_writable_bytes(std::span(text).subspan(had)));
        text.resize(had + count);
    }
    stream->finish();
    return text;
}

}  // namespace

void fail_at_line(std::int64_t line, std::string_view cause) { throw Error(fmt::format("line {}: {}", line, cause)); }

std::optional<std::int64_t> count_in(std::string_view line) {
    line = header_text::trim(line);
    const std::string_view word = line.substr(0, line.find_first_of(header_text::blanks));
    const std::string_view remark = line.substr(word.size());
    return remark.find_first_of("0123456789") == std::string_view::npos ? header_text::to_integer(word) : std::nullopt;
}

std::optional<std::int64_t> stated_count(std::string_view text, std::int64_t line) {
    const std::optional<std::int64_t> count = count_in(text);
    if (count > most_atoms) fail_at_line(line, fmt::format("{} atoms are past the limit of {}", *count, most_atoms));
    return count >= 0 ? count : std::nullopt;
}

bool is_blank(std::string_view line) {
    return std::ranges::all_of(line, [](unsigned char letter) { return letter <= ' '; });
}

std::string_view take_line(std::string_view& text) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.ends_with('\r')) line.remove_suffix(1);
    return line;
}

AtomText::AtomText(const Probe& probe, Progress& progress) {
    probe.throw_if_undecodable();
    if (probe.gzipped) {
        inflated_ = inflated(probe, progress);
    } else {
        file_.emplace(probe.path);
    }
    std::string_view head = probe.inflated_head;
    if (is_utf16(head)) {
        head = inflated_ = from_utf16(whole());
        file_.reset();
    }
    if (head.find('\0') != std::string_view::npos) throw Error("it is not plain text: save it as UTF-8");
    if (head.starts_with(header_text::byte_order_mark)) start_ = header_text::byte_order_mark.size();
    lines_end_in_return_ = std::ranges::count(head, '\n') == 0 && std::ranges::count(head, '\r') > 1;
}

void AtomText::read(std::uint64_t offset, std::span<char> out) const {
    if (file_) {
        file_->read(offset, std::as_writable_bytes(out));
    } else {
        inflated_.copy(out.data(), out.size(), offset);
    }
    if (lines_end_in_return_) std::ranges::replace(out, '\r', '\n');
}

std::string AtomText::whole() const {
    if (!fits_in_memory(2 * size())) throw std::bad_alloc();
    std::string text(size() - start_, '\0');
    read(start_, text);
    return text;
}

FrameFinder::FrameFinder(std::shared_ptr<const AtomText> text, Progress& progress)
    : text_(std::move(text)), progress_(progress), block_start_(text_->start()) {}

std::optional<std::string_view> FrameFinder::next() {
    std::size_t end = block_.find('\n', next_);
    while (end == std::string::npos && block_start_ + block_.size() < text_->size()) {
        block_.erase(0, next_);
        block_start_ += std::exchange(next_, 0);
        const std::size_t had = block_.size();
        if (had > longest_atom_line) fail_at_line(line_ + 1, "it is longer than the limit of 1 MiB");
        const std::size_t count = std::min<std::uint64_t>(block_bytes, text_->size() - block_start_ - had);
        block_.resize(had + count);
        text_->read(block_start_ + had, std::span(block_).subspan(had));
        progress_.advance(count);
        end = block_.find('\n', had);
    }
    if (next_ == block_.size()) return std::nullopt;
    last_line_is_open_ = end == std::string::npos;
    std::string_view line = std::string_view(block_).substr(next_, end - next_);
    line_start_ = block_start_ + next_;
    next_ = last_line_is_open_ ? block_.size() : end + 1;
    ++line_;
    while (line.ends_with('\r')) line.remove_suffix(1);
    return line;
}

std::optional<std::string_view> FrameFinder::next_not_blank() {
    std::optional<std::string_view> line = next();
    while (line && is_blank(*line)) line = next();
    return line;
}

void FrameFinder::begin_frame() { open_ = {.begin = line_start_, .line = line_}; }

void FrameFinder::end_frame() {
    if (std::ssize(frames_) == most_frames) {
        fail_at_line(open_.line, fmt::format("there are more frames than the limit of {}", most_frames));
    }
    open_.end = block_start_ + next_;
    frames_.push_back(open_);
}

void FrameFinder::abandon_frame(std::string_view cause) {
    if (frames_.empty()) fail_at_line(line_, cause);
    notes_.push_back(fmt::format("line {}: {}, so the frame from line {} on is left out, and the {} before it {} kept",
                                 line_, cause, open_.line, frames_.size(), frames_.size() == 1 ? "is" : "are"));
}

AtomFile FrameFinder::finish(std::function<AtomFrame(Passage)> parse) {
    if (frames_.empty()) throw Error("it holds no atoms");
    const auto read = [text = text_, parse = std::move(parse)](const Place& place) {
        const std::size_t size = place.end - place.begin;
        if (!fits_in_memory(2 * size)) throw std::bad_alloc();
        const auto bytes = std::make_unique_for_overwrite<char[]>(size);
        text->read(place.begin, {bytes.get(), size});
        return parse({{bytes.get(), size}, place.line});
    };
    // A file that stops within a line may have stopped within the last atom.
    if (last_line_is_open_ && frames_.size() > 1 && frames_.back().end == text_->size()) {
        try {
            read(frames_.back());
        } catch (const Error& error) {
            if (std::string_view(error.what()).starts_with(fmt::format("line {}:", line_))) {
                frames_.pop_back();
                abandon_frame("the file ends within this line");
            }
        }
    }
    const std::int64_t count = std::ssize(frames_);
    return {count,
            [read, frames = std::move(frames_)](std::int64_t frame) {
                return read(frames.at(static_cast<std::size_t>(frame)));
            },
            std::move(notes_)};
}

}  // namespace raylume
