#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "scene/error.h"
#include "scene/open_options.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// A first look at a file or folder, from which a reader tells whether it is its own.
struct Probe {
    /// Throws FileError if there is nothing to read.
    explicit Probe(std::filesystem::path file_or_folder);

    /// The start of the file as text: past a byte order mark and blanks, in lower case.
    [[nodiscard]] std::string text() const;

    /// The name without a final ".gz" and the extension before it, in its own letter case.
    [[nodiscard]] std::string stem() const;

    /// Throws what kept `inflated_head` from being inflated, if anything did.
    void throw_if_undecodable() const;

    std::filesystem::path path;
    bool folder = false;
    bool gzipped = false;
    std::uint64_t size = 0;
    std::string extension;      ///< Lower case, with its dot; of "a.NII.gz" it is ".nii".
    std::string head;           ///< Up to 4 KiB from the start of a file.
    std::string inflated_head;  ///< The same, but inflated if the file is gzipped.
};

/// One format. `open` throws Error for a broken file; open_volume() adds the path, and applies OpenOptions::spacing.
struct VolumeReader {
    std::string_view name;
    std::string_view extensions;  ///< Between blanks. They decide only when no reader recognises the content.
    bool (*recognises)(const Probe&);
    std::shared_ptr<const VoxelSource> (*open)(const Probe&, const OpenOptions&, Progress&);
};

}  // namespace raylume
