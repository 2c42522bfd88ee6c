#include "io/formats/vti_outline.h"

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "io/bulk/input_file.h"
#include "scene/error.h"

namespace raylume {
namespace {

class Cursor {
public:
    Cursor(const std::filesystem::path& path, const Progress& progress) : file_(path), progress_(progress) {}

    /// Moves to the position that `find` picks in what lies ahead. False at the end of the file.
    template <typename Find>
    bool seek(Find find) {
        while (!ahead_.empty() || refill()) {
            const std::size_t found = find(ahead_);
            ahead_.remove_prefix(std::min(found, ahead_.size()));
            if (found != std::string_view::npos) return true;
        }
        return false;
    }

    bool seek_letter(char letter) {
        return seek([=](std::string_view text) { return text.find(letter); });
    }

    char take() {
        if (ahead_.empty() && !refill()) throw Error("the XML is truncated");
        const char letter = ahead_.front();
        ahead_.remove_prefix(1);
        return letter;
    }

    [[nodiscard]] char peek() const { return ahead_.front(); }
    [[nodiscard]] std::uint64_t offset() const { return end_ - ahead_.size(); }

private:
    bool refill() {
        progress_.throw_if_cancelled();
        ahead_ = {buffer_.data(), file_.read_some(end_, std::as_writable_bytes(std::span(buffer_)))};
        end_ += ahead_.size();
        return !ahead_.empty();
    }

    InputFile file_;
    const Progress& progress_;
    std::string buffer_ = std::string(1U << 16U, '\0');
    std::string_view ahead_;
    std::uint64_t end_ = 0;
};

std::string take_tag(Cursor& cursor) {
    std::string tag;
    char open_quote = 0;
    while (true) {
        const char letter = cursor.take();
        tag += letter;
        check_header_length(tag.size());
        if (tag.starts_with("<!--")) {
            if (tag.ends_with("-->")) return {};
        } else if (open_quote != 0) {
            if (letter == open_quote) open_quote = 0;
        } else if (letter == '"' || letter == '\'') {
            open_quote = letter;
        } else if (letter == '>') {
            return tag;
        }
    }
}

}  // namespace

std::string outline_vtk_xml(const std::filesystem::path& path, const Progress& progress) {
    Cursor cursor(path, progress);
    std::string outline;
    while (cursor.seek_letter('<')) {
        const std::string tag = take_tag(cursor);
        outline += tag;
        check_header_length(outline.size());
        if (tag.starts_with("<AppendedData") && !tag.ends_with("/>")) {
            if (!cursor.seek_letter('_')) throw Error("the appended data is missing");
            return outline + std::to_string(cursor.offset() + 1) + "</AppendedData></VTKFile>";
        }
        const bool more =
            cursor.seek([](std::string_view text) { return text.find_first_not_of(header_text::blanks); });
        if (more && cursor.peek() != '<') outline += std::to_string(cursor.offset()) + ' ';
    }
    return outline;
}

}  // namespace raylume
