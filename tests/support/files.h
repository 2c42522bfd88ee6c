#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace raylume::test {

/// A fresh folder that is removed with its contents.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Writes a file, and any folders above it, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

/// The folder of real scans that RAYLUME_TEST_DATA names. Tests that need it skip without it.
std::optional<std::filesystem::path> test_data();

}  // namespace raylume::test
