#pragma once
#include <memory>

#include "io/bulk/input_file.h"

namespace raylume {

/// A file without a name in the user's cache folder, for voxels that memory cannot hold: /tmp may itself be memory.
/// It starts as zeros, and vanishes with its last reader or with the process. Failures are FileErrors.
class ScratchFile {
public:
    /// Refuses more bytes than room() gives.
    explicit ScratchFile(std::uint64_t bytes);

    /// The free bytes on that folder's disk.
    static std::uint64_t room();

    /// Many threads may call it.
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;

    [[nodiscard]] const std::shared_ptr<const InputFile>& reader() const { return reader_; }

private:
    int descriptor_ = -1;  ///< Belongs to `reader_`.
    std::shared_ptr<const InputFile> reader_;
};

}  // namespace raylume
