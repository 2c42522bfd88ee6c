#include "tests/support/files.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace raylume::test {
namespace {

/// Keeps every program that a test starts out of the user's own settings.
class ScratchConfig : public testing::Environment {
public:
    void SetUp() override { setenv("XDG_CONFIG_HOME", folder_.emplace().path().c_str(), 1); }
    void TearDown() override { folder_.reset(); }

private:
    std::optional<ScratchFolder> folder_;
};

[[maybe_unused]] const testing::Environment* const scratch_config =
    testing::AddGlobalTestEnvironment(new ScratchConfig);

}  // namespace

ScratchFolder::ScratchFolder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / fmt::format("raylume-test-{:08x}", random());
    } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

std::optional<std::filesystem::path> test_data() {
    const char* folder = std::getenv("RAYLUME_TEST_DATA");
    if (folder == nullptr || *folder == '\0') return std::nullopt;
    return folder;
}

}  // namespace raylume::test
