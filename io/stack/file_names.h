#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace raylume::stack {

/// A file, and the numbers in its name that say where it belongs.
struct NumberedFile {
    std::filesystem::path path;
    std::int64_t channel = 0;
    std::int64_t time = 0;
    std::int64_t slice = 0;  ///< Only its order and steps have a meaning.
};

/// Files whose names differ only in their numbers.
struct FileSequence {
    std::string name;                 ///< That of the first file.
    std::vector<NumberedFile> files;  ///< By time, by channel, then in the order of slices.
    bool numbered = false;            ///< One number counts the slices, so a gap in it can be seen.
    bool says_slices = false;         ///< That number is called z.
    bool unrelated_names = false;     ///< The files are together only because none fitted with another.
};

/// Sorts a folder's files into sequences by their names alone.
std::vector<FileSequence> find_sequences(std::vector<std::filesystem::path> paths);

bool is_png_name(const std::filesystem::path& path);

}  // namespace raylume::stack
