#pragma once
#include "scene/error.h"

namespace raylume {

/// Runs work on one of a volume's many files, so that an error names that file. Such a part counts as damaged, so a
/// lack of memory passes through.
template <typename Work>
decltype(auto) blame_file(const std::filesystem::path& path, Work work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError&) {
        throw;
    } catch (const Error& error) {
        throw FileError(path, error.what());
    }
}

}  // namespace raylume
