#pragma once
#include <chrono>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "io/formats/reader.h"

namespace raylume {

/// All that the voxels of an open volume depend on, so that a later run can tell whether they are the same.
class SourceFiles {
public:
    /// `read` are the files that were read to open it, which began at `opened`.
    SourceFiles(const Probe& probe, const OpenOptions& options, const VolumeInfo& info,
                const std::vector<std::filesystem::path>& read, std::chrono::system_clock::time_point opened);

    /// Text that changes whenever a file does. Nothing if one is gone, if one has changed since the volume was opened,
    /// or if there are more than `most_files`.
    [[nodiscard]] std::optional<std::string> identity(std::size_t most_files, const std::stop_token& stop = {}) const;

private:
    [[nodiscard]] bool counts(const std::filesystem::path& file_in_folder) const;

    std::string description_;
    std::chrono::system_clock::time_point opened_;
    std::vector<std::filesystem::path> files_;

    /// Where the volume may be spread over a folder: that, and the extensions that count in it. None means all.
    std::filesystem::path folder_;
    bool with_subfolders_ = false;
    std::vector<std::string> extensions_;
};

}  // namespace raylume
