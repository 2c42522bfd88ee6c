#include "io/dicom/scan.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "io/formats/imaging.h"

namespace raylume::dicom {
namespace {

namespace fs = std::filesystem;

template <typename Iterator>
std::vector<fs::path> list_files(const fs::path& folder, Progress& progress) {
    progress.begin("Looking for DICOM files", 0);
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : Iterator(folder, fs::directory_options::skip_permission_denied)) {
        progress.throw_if_cancelled();
        std::error_code ignored;
        if (entry.is_regular_file(ignored) && !is_dicomdir(entry.path())) files.push_back(entry.path());
        if (std::ssize(files) > most_data_files) {
            throw Error(fmt::format("the folder holds more than the limit of {} files", most_data_files));
        }
    }
    std::ranges::sort(files, {}, &fs::path::native);
    return files;
}

/// Files before `first_unsure` are taken for DICOM whatever they start with.
std::vector<Instance> read_headers(const std::vector<fs::path>& files, std::size_t first_unsure, Progress& progress) {
    progress.begin("Reading DICOM headers", files.size());
    std::vector<Instance> instances(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
        if (i < first_unsure || is_dicom_file(files[i])) {
            instances[i] = read_instance(files[i]);
        } else if (header_text::lower(files[i].extension().string()) == ".dcm" &&
                   !files[i].filename().string().starts_with('.')) {
            instances[i] = {.path = files[i], .problem = "it cannot be read, or is not DICOM"};
        }
        progress.advance(1);
    });
    std::erase_if(instances, [](const Instance& instance) { return instance.path.empty(); });
    return instances;
}

}  // namespace

bool is_dicomdir(const fs::path& file) { return header_text::lower(file.filename().string()) == "dicomdir"; }

std::vector<Instance> scan_folder(const fs::path& folder, Progress& progress) {
    return read_headers(list_files<fs::recursive_directory_iterator>(folder, progress), 0, progress);
}

std::vector<Instance> scan_beside(const fs::path& file, Progress& progress) {
    const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
    std::vector<fs::path> files = list_files<fs::directory_iterator>(folder, progress);
    std::erase(files, folder / file.filename());
    files.insert(files.begin(), folder / file.filename());
    return read_headers(files, 1, progress);
}

}  // namespace raylume::dicom
