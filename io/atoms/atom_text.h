#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bulk/input_file.h"
#include "io/formats/reader.h"
#include "scene/atoms.h"

// What the readers of atoms share: a file's text, its lines, and where its frames lie.
namespace raylume {

inline constexpr std::int64_t most_atoms = 100'000'000;  ///< In one frame.
inline constexpr std::size_t longest_atom_line = 1U << 20U;
inline constexpr std::uint64_t most_inflated_atom_bytes = std::uint64_t{8} << 30U;
inline constexpr std::uint64_t best_atom_text_ratio = 200;  ///< Coordinates shrink by 3 to 10, and lattices by 50.

/// Reads "line 12: `cause`".
[[noreturn]] void fail_at_line(std::int64_t line, std::string_view cause);

/// A whole number that stands alone, or before words such as "atoms".
std::optional<std::int64_t> count_in(std::string_view line);

/// The number of atoms that a line states. Nothing if it holds anything else; throws if it is past the limit.
std::optional<std::int64_t> stated_count(std::string_view text, std::int64_t line);

bool is_blank(std::string_view line);

/// Takes the first line off `text`.
std::string_view take_line(std::string_view& text);

/// The text of a file, of which many threads may read any part. One that is gzipped or UTF-16 is held in memory.
class AtomText {
public:
    AtomText(const Probe& probe, Progress& progress);

    [[nodiscard]] std::uint64_t start() const { return start_; }  ///< Past a byte order mark.
    [[nodiscard]] std::uint64_t size() const { return file_ ? file_->size() : inflated_.size(); }
    void read(std::uint64_t offset, std::span<char> out) const;
    [[nodiscard]] std::string whole() const;

private:
    std::optional<InputFile> file_;
    std::string inflated_;
    std::uint64_t start_ = 0;
    bool lines_end_in_return_ = false;
};

/// Some whole lines of a file.
struct Passage {
    std::string_view text;
    std::int64_t line = 1;  ///< The number of the first.

    /// Takes the first line off, and counts it.
    std::string_view take() {
        ++line;
        return take_line(text);
    }
};

/// A file that has been looked through. `read` throws Error, and gives atoms whose species are yet to be chosen.
struct AtomFile {
    std::int64_t frames = 1;
    std::function<AtomFrame(std::int64_t frame)> read;
    std::vector<std::string> notes;
};

/// Goes through the lines of a file once, to find where its frames lie.
class FrameFinder {
public:
    FrameFinder(std::shared_ptr<const AtomText> text, Progress& progress);

    /// The next line without its end, which lasts until the next call.
    std::optional<std::string_view> next();
    std::optional<std::string_view> next_not_blank();
    /// The number of the line that was returned last.
    [[nodiscard]] std::int64_t line() const { return line_; }

    /// A frame begins with the line that was returned last.
    void begin_frame();
    /// It ends with the line that was returned last.
    void end_frame();
    /// The file ends within it. Throws unless a whole frame came before.
    void abandon_frame(std::string_view cause);

    /// Throws if there was no frame.
    AtomFile finish(std::function<AtomFrame(Passage)> parse);

private:
    struct Place {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
        std::int64_t line = 1;
    };

    std::shared_ptr<const AtomText> text_;
    Progress& progress_;
    std::string block_;
    std::uint64_t block_start_;
    std::uint64_t line_start_ = 0;
    std::size_t next_ = 0;
    std::int64_t line_ = 0;
    bool last_line_is_open_ = false;
    Place open_;
    std::vector<Place> frames_;
    std::vector<std::string> notes_;
};

}  // namespace raylume
