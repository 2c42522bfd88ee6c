#pragma once
#include <filesystem>
#include <string_view>
#include <vector>

namespace raylume::fuzz {

/// One input of a fuzzer: lines of arguments, and then files, each after a line "==> NAME <==" as `tail` prints them.
/// So the names of files, and the files beside a header, are fuzzed too. It refers to the bytes that it is made of.
struct Bundle {
    struct File {
        std::string_view name;
        std::string_view bytes;
    };

    /// Passes over files whose names lead out of a folder.
    explicit Bundle(std::string_view bytes);

    /// Passes over files whose names the file system refuses.
    void unpack(const std::filesystem::path& folder) const;

    std::vector<std::string_view> arguments;
    std::vector<File> files;
};

}  // namespace raylume::fuzz
