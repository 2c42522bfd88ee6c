#include "tests/support/files.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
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

/// Copies the folder's small files to RAYLUME_TEST_KEEP, if that is set: they are what fuzzing starts from.
void keep_copy(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    static const char* const kept = std::getenv("RAYLUME_TEST_KEEP");
    if (kept == nullptr) return;
    // Tests that loop over forms or cuts write thousands, which are thinned out ever more.
    static std::mutex mutex;
    static std::map<const testing::TestInfo*, unsigned> copies;
    const std::scoped_lock lock(mutex);
    const unsigned count = ++copies[testing::UnitTest::GetInstance()->current_test_info()];
    if (std::random_device()() % (count / 32 + 1) != 0) return;

    const fs::path copy = fs::path(kept) / fmt::format("{}-{}", folder.filename().string(), count);
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, ignored)) {
        if (!entry.is_regular_file(ignored) || entry.file_size(ignored) > 32U << 10U) continue;
        const fs::path place = copy / entry.path().lexically_relative(folder);
        fs::create_directories(place.parent_path(), ignored);
        fs::copy_file(entry, place, ignored);
    }
}

}  // namespace

ScratchFolder::ScratchFolder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / fmt::format("raylume-test-{:08x}", random());
    } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
    keep_copy(path_);
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
    std::filesystem::path file = path_ / name;
    if (std::error_code unknown; std::filesystem::exists(file, unknown)) keep_copy(path_);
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
