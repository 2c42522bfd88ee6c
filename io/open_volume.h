#pragma once
#include <filesystem>
#include <memory>

#include "scene/error.h"
#include "scene/open_options.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// The file has no header and its name does not give a layout, so OpenOptions::raw is needed.
class RawLayoutNeeded : public FileError {
public:
    RawLayoutNeeded(const std::filesystem::path& path, const std::string& cause)
        : FileError(path, cause), path_(path) {}
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

struct Probe;

/// Whether the reader of some format knows it by its content.
bool looks_like_a_volume(const Probe& probe);

/// Opens a volume file or folder of any format. Any thread may call it. Throws FileError or Cancelled.
std::shared_ptr<const VoxelSource> open_volume(const std::filesystem::path& path, const OpenOptions& options,
                                               Progress& progress);

}  // namespace raylume
