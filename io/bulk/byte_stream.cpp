#include "io/bulk/byte_stream.h"

#include <algorithm>
#include <vector>

#include "io/bulk/input_file.h"
#include "scene/error.h"

namespace raylume {
namespace {

class FileStream final : public ByteStream {
public:
    FileStream(const std::filesystem::path& path, std::uint64_t offset)
        : file_(path), offset_(std::min(offset, file_.size())) {}

    std::size_t read_some(std::span<std::byte> out) override { return skip(file_.read_some(offset_, out)); }

    std::uint64_t skip(std::uint64_t count) override {
        count = std::min(count, file_.size() - std::min(offset_, file_.size()));
        offset_ += count;
        return count;
    }

private:
    InputFile file_;
    std::uint64_t offset_;
};

}  // namespace

std::uint64_t ByteStream::skip(std::uint64_t count) {
    std::vector<std::byte> scrap(std::min<std::uint64_t>(count, 1U << 16U));
    std::uint64_t passed = 0;
    while (passed < count) {
        const std::size_t got =
            read_some(std::span(scrap).first(std::min<std::uint64_t>(count - passed, scrap.size())));
        if (got == 0) break;
        passed += got;
    }
    return passed;
}

void ByteStream::read(std::span<std::byte> out) {
    if (read_some(out) < out.size()) throw Error("the data is truncated: there is less than the header describes");
}

std::unique_ptr<ByteStream> file_stream(const std::filesystem::path& path, std::uint64_t offset) {
    return std::make_unique<FileStream>(path, offset);
}

}  // namespace raylume
