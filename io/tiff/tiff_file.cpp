#include "io/tiff/tiff_file.h"

#include <array>
#include <cstdio>

#include "scene/error.h"

namespace raylume::tiff {
namespace {

int keep_complaint(TIFF* /*file*/, void* complaint, const char* /*function*/, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (complaint != nullptr) *static_cast<std::string*>(complaint) = text.data();
    return 1;  // Keeps it from the global handler, which prints.
}

}  // namespace

TiffFile::TiffFile(std::filesystem::path path, std::uint64_t directory) : path_(std::move(path)) {
    // A few codecs report to the global handlers whatever the options say.
    [[maybe_unused]] static const std::array silenced{TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr)};
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   &TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_complaint, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_complaint, nullptr);
    // m: mapped pages would count as memory in use. c: keep long strips whole. h: do not read the first page.
    handle_.reset(TIFFOpenExt(path_.c_str(), directory == 0 ? "rmc" : "rmch", options.get()));
    if (!handle_) fail("it is not a TIFF file, or is truncated or damaged");
    if (directory != 0) go_to(directory);
}

void TiffFile::go_to(std::uint64_t directory) {
    if (TIFFSetSubDirectory(handle(), directory) == 0) fail("a page is damaged");
}

bool TiffFile::next_page() {
    if (TIFFLastDirectory(handle()) != 0) return false;
    if (TIFFReadDirectory(handle()) == 0) fail("the list of pages is truncated or damaged");
    return true;
}

std::span<const std::byte> TiffFile::private_field(ttag_t tag, TIFFDataType type) const {
    const TIFFField* known = TIFFFindField(handle(), tag, TIFF_ANY);
    if (known == nullptr || TIFFFieldDataType(known) != type || TIFFFieldPassCount(known) == 0) return {};
    std::uint32_t count = 0;
    std::uint16_t short_count = 0;
    const std::byte* values = nullptr;
    const int found = TIFFFieldReadCount(known) == TIFF_VARIABLE2 ? TIFFGetField(handle(), tag, &count, &values)
                                                                  : TIFFGetField(handle(), tag, &short_count, &values);
    if (found == 0 || values == nullptr) return {};
    return {values, (std::size_t{count} + short_count) * static_cast<std::size_t>(TIFFDataWidth(type))};
}

void TiffFile::fail(const std::string& cause) const {
    throw FileError(path_, complaint_.empty() ? cause : cause + " (" + complaint_ + ")");
}

}  // namespace raylume::tiff
