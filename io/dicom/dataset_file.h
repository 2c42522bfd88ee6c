#pragma once
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

class DcmItem;

namespace raylume::dicom {

/// A DICOM file that DCMTK has parsed up to the pixel data, which is left to be read as a stream.
class DatasetFile {
public:
    struct PixelElement {
        std::optional<std::uint32_t> length;  ///< None if the data comes in fragments.
        bool is_float = false;
        bool is_words = false;
    };

    explicit DatasetFile(const std::filesystem::path& path);
    DatasetFile(const DatasetFile&) = delete;
    DatasetFile& operator=(const DatasetFile&) = delete;
    ~DatasetFile();

    /// Empty unless parsing failed. The data set then holds what came before the fault.
    [[nodiscard]] const std::string& fault() const { return fault_; }
    [[nodiscard]] DcmItem& dataset();
    [[nodiscard]] std::string transfer_syntax();
    [[nodiscard]] bool big_endian();
    [[nodiscard]] bool deflated();
    [[nodiscard]] const std::optional<PixelElement>& pixel_element() const { return pixel_element_; }

    /// These go on from the start of the pixel element's value, and return false if the file ends first.
    [[nodiscard]] bool read(std::span<std::byte> out);
    [[nodiscard]] bool skip(std::uint64_t bytes);
    [[nodiscard]] std::uint64_t offset() const;

private:
    struct Parser;

    std::optional<PixelElement> read_pixel_element();

    std::unique_ptr<Parser> parser_;
    std::string fault_;
    std::optional<PixelElement> pixel_element_;
};

}  // namespace raylume::dicom
