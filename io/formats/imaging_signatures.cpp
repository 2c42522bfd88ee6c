#include <algorithm>
#include <array>

#include "io/bulk/header_text.h"
#include "io/bulk/input_file.h"
#include "io/formats/imaging.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

bool has_dicom_preamble(std::string_view head) { return head.size() >= 132 && head.substr(128, 4) == "DICM"; }

/// Without the preamble, a file must start with a few well-formed elements of the first groups, in ascending order.
bool starts_with_dicom_elements(std::string_view head) {
    const bool big_endian = head.starts_with('\0');
    const auto word = [&](std::size_t at) {
        const auto byte = [&](std::size_t i) { return std::uint32_t{static_cast<unsigned char>(head[at + i])}; };
        return big_endian ? byte(0) << 8U | byte(1) : byte(1) << 8U | byte(0);
    };
    const auto capital = [&](std::size_t at) { return head[at] >= 'A' && head[at] <= 'Z'; };
    std::uint32_t previous = 0;
    std::size_t at = 0;
    for (int element = 0; element < 3; ++element) {
        if (at + 12 > head.size()) return false;
        const std::uint32_t group = word(at);
        const std::uint32_t tag = group << 16U | word(at + 2);
        if (tag <= previous || (group != 2 && group != 8 && (element == 0 || group > 0x28))) return false;
        previous = tag;
        if (head.substr(at + 4, 2) == "OB") {
            at += 12 + word(at + 8);
        } else if (capital(at + 4) && capital(at + 5)) {
            at += 8 + word(at + 6);
        } else if (word(at + 6) == 0) {
            at += 8 + word(at + 4);
        } else {
            return false;
        }
    }
    return true;
}

bool looks_like_dicom(std::string_view head) { return has_dicom_preamble(head) || starts_with_dicom_elements(head); }

constexpr std::array zarr_metadata_names{"zarr.json"sv, ".zarray"sv, ".zgroup"sv, ".zattrs"sv};

}  // namespace

bool is_dicom_file(const fs::path& path) {
    try {
        std::string head(512, '\0');
        head.resize(InputFile(path).read_some(0, std::as_writable_bytes(std::span(head))));
        return looks_like_dicom(head);
    } catch (const FileError&) {
        return false;  // A stray file that cannot be read is no reason to refuse its folder.
    }
}

bool is_dicom(const Probe& probe) {
    if (!probe.folder) return looks_like_dicom(probe.head);
    constexpr int most_entries = 20'000;  // Someone who drops a whole disk should hear at once that it is no scan.
    std::error_code failure;
    fs::recursive_directory_iterator entry(probe.path, fs::directory_options::skip_permission_denied, failure);
    for (int seen = 0; !failure && entry != fs::end(entry) && seen < most_entries; entry.increment(failure), ++seen) {
        std::error_code ignored;
        if (entry->is_regular_file(ignored) && !is_slice_file(*entry) && is_dicom_file(entry->path())) return true;
    }
    return false;
}

bool is_tiff(const Probe& probe) {
    constexpr std::array signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
    if (std::ranges::count(signatures, std::string_view(probe.head).substr(0, 4)) > 0) return true;
    const std::string text = probe.text();
    return text.starts_with('<') && text.find("openmicroscopy.org/schemas/ome") != std::string::npos;
}

bool is_slice_file(const fs::directory_entry& entry) {
    constexpr std::array extensions{".tif"sv, ".tiff"sv, ".png"sv, ".btf"sv, ".tf2"sv, ".tf8"sv};
    std::error_code ignored;
    return std::ranges::count(extensions, header_text::lower(entry.path().extension().string())) > 0 &&
           !entry.path().filename().string().starts_with('.') && entry.is_regular_file(ignored);
}

bool is_image_stack(const Probe& probe) {
    if (!probe.folder) return probe.head.starts_with("\x89PNG");
    std::error_code ignored;
    return std::ranges::any_of(fs::directory_iterator(probe.path, ignored), is_slice_file);
}

bool is_zarr(const Probe& probe) {
    return std::ranges::any_of(zarr_metadata_names, [&](std::string_view name) {
        std::error_code ignored;
        return probe.folder ? fs::exists(probe.path / name, ignored) : probe.path.filename() == name;
    });
}

}  // namespace raylume
