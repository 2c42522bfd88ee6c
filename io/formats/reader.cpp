#include "io/formats/reader.h"

#include "io/bulk/decompress.h"
#include "io/bulk/header_text.h"
#include "io/bulk/input_file.h"

namespace raylume {
namespace {

std::string head_of(ByteStream& stream) {
    std::string head(4096, '\0');
    head.resize(stream.read_some(std::as_writable_bytes(std::span(head))));
    return head;
}

std::filesystem::path name_without_gz(const std::filesystem::path& path) {
    const std::filesystem::path name = (path.has_filename() ? path : path.parent_path()).filename();
    return header_text::lower(name.extension().string()) == ".gz" ? name.stem() : name;
}

}  // namespace

Probe::Probe(std::filesystem::path file_or_folder)
    : path(std::move(file_or_folder)), extension(header_text::lower(name_without_gz(path).extension().string())) {
    std::error_code ignored;
    folder = std::filesystem::is_directory(path, ignored);
    if (folder) return;
    size = InputFile(path).size();
    if (size == 0) throw FileError(path, "the file is empty");
    inflated_head = head = head_of(*file_stream(path));
    gzipped = is_gzip(std::as_bytes(std::span(head)));
    if (!gzipped) return;
    try {
        inflated_head = head_of(*inflate_stream(file_stream(path)));
    } catch (const Error&) {
        inflated_head.clear();  // The reader that the extension names will meet the fault, and report it.
    }
}

std::string Probe::text() const {
    const std::size_t start = head.starts_with(header_text::byte_order_mark) ? header_text::byte_order_mark.size() : 0;
    return header_text::lower(header_text::trim(std::string_view(head).substr(start)));
}

void Probe::throw_if_undecodable() const {
    if (gzipped && inflated_head.empty()) head_of(*inflate_stream(file_stream(path)));
}

std::string Probe::stem() const { return name_without_gz(path).stem().string(); }

}  // namespace raylume
