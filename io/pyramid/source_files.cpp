#include "io/pyramid/source_files.h"

#include <fmt/format.h>
#include <lzma.h>
#include <sys/stat.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

/// An OME-TIFF that is much smaller than its voxels may be one of a set.
bool may_be_one_of_a_set(const Probe& probe, const VolumeInfo& info) {
    const bool ome = header_text::lower(probe.path.filename().string()).find(".ome") != std::string::npos ||
                     probe.head.find("OME") != std::string::npos;
    return ome && probe.size < checked_byte_count(info);
}

}  // namespace

SourceFiles::SourceFiles(const Probe& probe, const OpenOptions& options, const VolumeInfo& info,
                         const std::vector<fs::path>& read, std::chrono::system_clock::time_point opened)
    : opened_(opened) {
    const fs::path path = fs::absolute(probe.path);
    description_ = fmt::format("{} {} series {}", info.format, probe.folder ? "" : path.filename().string(),
                               options.series.value_or(""));
    if (const std::optional<RawLayout>& raw = options.raw) {
        description_ += fmt::format(" raw {} {} {}", fmt::join(raw->size, "x"), name_of(raw->type),
                                    raw->byte_order == std::endian::big ? "be" : "le");
    }
    if (probe.folder || info.format == "zarr") {
        folder_ = probe.folder ? path : path.parent_path();
        with_subfolders_ = true;
        return;
    }
    files_.push_back(path);
    for (const fs::path& file : read) files_.push_back(fs::absolute(file));
    if (info.format == "dicom" || info.format == "png") {
        folder_ = path.parent_path();
        // DICOM files that are named by their identifier have no extension in common.
        if (probe.extension == ".dcm" || probe.extension == ".png") extensions_ = {probe.extension};
    } else if (info.format == "tiff" && may_be_one_of_a_set(probe, info)) {
        folder_ = path.parent_path();
        extensions_ = {".tif", ".tiff", ".btf", ".tf2", ".tf8", ".ome"};
    }
}

bool SourceFiles::counts(const fs::path& file_in_folder) const {
    const std::string name = file_in_folder.filename().string();
    if (name.starts_with('.') && !name.starts_with(".z")) return false;
    return extensions_.empty() ||
           std::ranges::count(extensions_, header_text::lower(file_in_folder.extension().string())) > 0;
}

std::optional<std::string> SourceFiles::identity(std::size_t most_files, const std::stop_token& stop) const {
    std::vector<std::uint64_t> stamps;
    const auto add = [&](const fs::path& file) {
        struct stat status{};
        if (stamps.size() == most_files || stop.stop_requested() || ::stat(file.c_str(), &status) != 0) return false;
        // Unlike the time of the last write, no program can set this one back.
        const timespec changed = status.st_ctim;
        const auto since_1970 = std::chrono::seconds(changed.tv_sec) + std::chrono::nanoseconds(changed.tv_nsec);
        if (since_1970 > opened_.time_since_epoch()) return false;
        const std::string stamp =
            fmt::format("{} {} {} {}.{} {}", file.filename().string(), status.st_ino, status.st_size,
                        status.st_mtim.tv_sec, status.st_mtim.tv_nsec, since_1970.count());
        stamps.push_back(lzma_crc64(reinterpret_cast<const std::uint8_t*>(stamp.data()), stamp.size(), 0));
        return true;
    };
    if (!std::ranges::all_of(files_, add)) return std::nullopt;
    if (!folder_.empty()) {
        std::error_code failure;
        fs::recursive_directory_iterator entry(folder_, fs::directory_options::skip_permission_denied, failure);
        for (; entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
            if (!with_subfolders_) entry.disable_recursion_pending();
            std::error_code ignored;
            if (entry->is_regular_file(ignored) && counts(entry->path()) && !add(entry->path())) return std::nullopt;
        }
        if (failure) return std::nullopt;
    }
    std::ranges::sort(stamps);
    stamps.erase(std::ranges::unique(stamps).begin(), stamps.end());
    return fmt::format(
        "{} files {} {:016x}", description_, stamps.size(),
        lzma_crc64(reinterpret_cast<const std::uint8_t*>(stamps.data()), std::span(stamps).size_bytes(), 0));
}

}  // namespace raylume
