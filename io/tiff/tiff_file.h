#pragma once
#include <tiffio.h>

#include <bit>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace raylume::tiff {

/// A file open in libtiff, at one of its pages. It prints nothing, and every failure is a FileError.
class TiffFile {
public:
    /// Opens the file at the page with that offset, or else at its first.
    explicit TiffFile(std::filesystem::path path, std::uint64_t directory = 0);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() = default;

    [[nodiscard]] TIFF* handle() const { return handle_.get(); }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::endian byte_order() const {
        return TIFFIsBigEndian(handle()) != 0 ? std::endian::big : std::endian::little;
    }

    void go_to(std::uint64_t directory);

    /// Returns false at the last page.
    bool next_page();

    /// A tag's value, its default, or else `otherwise`. `Value` must be the type that libtiff documents for the tag.
    template <typename Value>
    [[nodiscard]] Value field(ttag_t tag, Value otherwise = {}) const {
        TIFFGetFieldDefaulted(handle(), tag, &otherwise);
        return otherwise;
    }
    [[nodiscard]] std::string description() const { return field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""); }

    /// The offsets of the pictures that hang off this page.
    [[nodiscard]] std::vector<std::uint64_t> sub_directories() const;

    /// The values of a tag that libtiff has no name for, if they are of that type.
    [[nodiscard]] std::span<const std::byte> private_field(ttag_t tag, TIFFDataType type) const;

    /// Adds what libtiff last complained of.
    [[noreturn]] void fail(const std::string& cause) const;

private:
    void check_link_is_whole() const;

    std::filesystem::path path_;
    std::string complaint_;
    bool description_lost_ = false;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, &TIFFClose};
};

}  // namespace raylume::tiff
