#include "io/output_file.h"

#include <gtest/gtest.h>

#include <csignal>

#include "scene/error.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const ScratchFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(OutputFile, ReplacesAFileOnlyOnCommit) {
    const ScratchFolder folder;
    const fs::path path = folder.write("größe.txt", "old");
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    OutputFile(path).write("abandoned");
    EXPECT_EQ(files_in(folder), 1);

    OutputFile file(path);
    file.write("ne");
    file.write("w");
    EXPECT_EQ(read_file(path), "old");
    file.commit();
    EXPECT_EQ(read_file(path), "new");
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(files_in(folder), 1);
}

TEST(OutputFileDeathTest, AKilledWriterLeavesTheOldFileWhole) {
    const ScratchFolder folder;
    const fs::path path = folder.write("a.txt", "old");
    const auto write_and_die = [&] {
        OutputFile file(path);
        file.write("half");
        std::raise(SIGKILL);
    };
    EXPECT_EXIT(write_and_die(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(read_file(path), "old");
}

TEST(OutputFile, WritesThroughALink) {
    const ScratchFolder folder;
    fs::create_symlink("target.txt", folder / "link.txt");
    OutputFile file(folder / "link.txt");
    file.write("new");
    file.commit();
    EXPECT_TRUE(fs::is_symlink(folder / "link.txt"));
    EXPECT_EQ(read_file(folder / "target.txt"), "new");
}

TEST(OutputFile, ReportsWhatCannotBeWritten) {
    const ScratchFolder folder;
    fs::create_symlink("loop", folder / "loop");
    EXPECT_THROW(OutputFile(folder / "missing" / "a.txt"), FileError);
    EXPECT_THROW(OutputFile(folder / "loop"), FileError);
    EXPECT_THROW(OutputFile(folder.path()).commit(), FileError);
    EXPECT_THROW(OutputFile("/dev/full").write("x"), FileError);
}

}  // namespace
}  // namespace raylume::test
