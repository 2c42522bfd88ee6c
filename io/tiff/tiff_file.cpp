#include "io/tiff/tiff_file.h"

#include <array>
#include <cstdio>

#include "io/bulk/byte_order.h"
#include "io/bulk/input_file.h"
#include "scene/error.h"

namespace raylume::tiff {
namespace {

int keep_complaint(TIFF* /*file*/, void* complaint, const char* /*function*/, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    *static_cast<std::string*>(complaint) = text.data();
    return 1;  // Keeps it from the global handler, which prints.
}

/// libtiff only warns of a tag whose value lies past the end. OME-XML often comes last, and the pages need it.
int note_lost_description(TIFF* file, void* lost, const char* function, const char* format, va_list arguments) {
    std::string warning;
    keep_complaint(file, &warning, function, format, arguments);
    if (warning.starts_with("IO error") && warning.find("ImageDescription") != std::string::npos) {
        *static_cast<bool*>(lost) = true;
    }
    return 1;
}

}  // namespace

TiffFile::TiffFile(std::filesystem::path path, std::uint64_t directory) : path_(std::move(path)) {
    // A few codecs report to the global handlers whatever the options say.
    [[maybe_unused]] static const std::array silenced{TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr)};
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   &TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_complaint, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_lost_description, &description_lost_);
    // m: mapped pages would count as memory in use. c: keep long strips whole. h: do not read the first page.
    // O: of the places of strips and tiles, read only those that are needed.
    handle_.reset(TIFFOpenExt(path_.c_str(), directory == 0 ? "rmc" : "rmchO", options.get()));
    if (!handle_) fail("it is not a TIFF file, or is truncated or damaged");
    if (description_lost_) fail("the file is truncated: its description is cut off");
    if (directory != 0) go_to(directory);
}

void TiffFile::go_to(std::uint64_t directory) {
    if (TIFFSetSubDirectory(handle(), directory) == 0) fail("a page is damaged");
}

/// libtiff takes a link to the next page that is cut off for the end of the list.
void TiffFile::check_link_is_whole() const {
    const InputFile file(path_);
    const std::uint64_t start = TIFFCurrentDirOffset(handle());
    const auto entries = [&](auto count) -> std::uint64_t {
        file.read(start, std::as_writable_bytes(std::span(&count, 1)));
        return to_native(count, byte_order());
    };
    const std::uint64_t length =
        TIFFIsBigTIFF(handle()) != 0 ? 8 + 20 * entries(std::uint64_t{}) + 8 : 2 + 12 * entries(std::uint16_t{}) + 4;
    if (start + length > file.size()) fail("the list of pages is truncated");
}

bool TiffFile::next_page() {
    if (TIFFLastDirectory(handle()) != 0) {
        check_link_is_whole();
        return false;
    }
    if (TIFFReadDirectory(handle()) == 0) fail("the list of pages is truncated or damaged");
    return true;
}

std::vector<std::uint64_t> TiffFile::sub_directories() const {
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    if (TIFFGetField(handle(), TIFFTAG_SUBIFD, &count, &offsets) == 0 || offsets == nullptr) return {};
    return {offsets, offsets + count};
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
