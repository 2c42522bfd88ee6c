#pragma once
#include <filesystem>

#include "io/draft.h"

namespace raylume {

/// Throws FileError if a Zarr store may not be written at `path`: something else is there, or it would replace
/// `input`, which may be empty.
void check_store_output(const std::filesystem::path& path, const std::filesystem::path& input);

/// Writes a Zarr store all or nothing: it is built in a hidden folder beside its place, and until commit() an older
/// store stays as it was. A link keeps pointing at it. Every failure is a FileError.
class OutputStore {
public:
    explicit OutputStore(std::filesystem::path path);
    OutputStore(const OutputStore&) = delete;
    OutputStore& operator=(const OutputStore&) = delete;
    ~OutputStore() = default;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// The folder to fill.
    [[nodiscard]] const std::filesystem::path& draft() const { return draft_.path(); }

    /// Puts the finished store in place.
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path target_;  ///< `path_` with links followed.
    Draft draft_;
};

}  // namespace raylume
