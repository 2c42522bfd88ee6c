#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <functional>
#include <map>

#include "app/viewer/keeping/recovery.h"
#include "app/viewer/keeping/settings.h"
#include "tests/viewer/driven_viewer.h"
#include "tests/viewer/sample_files.h"

// Files change only in system calls. So what they hold while a program is stopped before and after each of its calls is
// all that killing it could ever leave.
namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using Work = std::function<void()>;
using Contents = std::map<fs::path, std::string>;

constexpr int cannot_be_traced = 77;

/// Does the work in a child, whose threads stop at both ends of each system call. It is killed at the first stop at
/// which `lives_on` says no. Returns its status, as waitpid() gives it.
int follow(const Work& work, const std::function<bool()>& lives_on) {
    const pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(cannot_be_traced);
        setenv("LSAN_OPTIONS", "detect_leaks=0", 1);  // A sanitizer's search for leaks would trace it too.
        std::raise(SIGSTOP);
        try {
            work();
        } catch (const std::exception&) {
            _exit(1);
        }
        _exit(0);
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || !WIFSTOPPED(status)) return status;
    constexpr long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
    ptrace(PTRACE_SETOPTIONS, child, nullptr, options);
    for (pid_t thread = child; thread > 0; thread = waitpid(-child, &status, __WALL)) {
        if (!WIFSTOPPED(status)) {
            if (thread == child) break;
            continue;
        }
        const int cause = WSTOPSIG(status);
        const bool is_call = cause == (SIGTRAP | 0x80);
        if (is_call && !lives_on()) kill(child, SIGKILL);
        const long passed_on = is_call || cause == SIGTRAP || cause == SIGSTOP ? 0 : cause;
        ptrace(PTRACE_SYSCALL, thread, nullptr, passed_on);
    }
    return status;
}

/// Of a file, or of all files in a folder.
Contents contents_of(const fs::path& path) {
    Contents contents;
    std::error_code gone;
    if (fs::is_regular_file(path, gone)) contents[{}] = read_file(path);
    for (fs::recursive_directory_iterator entry(path, gone), end; !gone && entry != end; entry.increment(gone)) {
        if (entry->is_regular_file(gone)) contents[entry->path().lexically_relative(path)] = read_file(entry->path());
    }
    return contents;
}

class KilledSave : public testing::Test {
protected:
    void SetUp() override {
        if (follow([] {}, [] { return true; }) != 0) GTEST_SKIP() << "this system lets no process trace its child";
    }

    /// The real program. Its ffmpeg hands back what it is fed.
    [[nodiscard]] Work program(std::vector<std::string> words) const {
        fs::permissions(folder.write("bin/ffmpeg", "#!/bin/sh\nexec cat\n"), fs::perms::owner_all);
        const std::string path = fmt::format("PATH={}:{}", (folder / "bin").string(), std::getenv("PATH"));
        words.insert(words.begin(), {"env", "-C", folder.path(), path, program_path()});
        return [words]() mutable {
            std::vector<char*> arguments(words.size() + 1);
            for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
            execvp(arguments[0], arguments.data());
            _exit(1);
        };
    }

    [[nodiscard]] Work render(std::vector<std::string> flags) const {
        folder.write("block.nrrd", striped_ball(8));
        flags.insert(flags.begin(), {"render", "block.nrrd", "--backend", "cpu", "--size", "16x16"});
        return program(flags);
    }

    /// Each of the outputs, which exist, changes once and at once. A kill on the brink of that leaves them as they
    /// were, and does not hinder the next save.
    void expect_old_or_new(const Work& save, const std::vector<fs::path>& outputs) const {
        std::map<fs::path, std::vector<Contents>> seen;
        for (const fs::path& output : outputs) seen[output] = {contents_of(folder / output)};
        const auto look = [&] {
            for (auto& [output, states] : seen) {
                // Another thread's call may be under way, so a change is looked at twice.
                if (contents_of(folder / output) != states.back()) states.push_back(contents_of(folder / output));
            }
            return true;
        };

        const int killed = follow(save, [&] { return look() && !has_named_draft(); });
        EXPECT_TRUE(WIFSIGNALED(killed));
        for (const auto& [output, states] : seen) EXPECT_EQ(states.size(), 1) << output;

        EXPECT_EQ(follow(save, look), 0);
        for (const auto& [output, states] : seen) {
            EXPECT_EQ(states.size(), 2) << output;
            EXPECT_FALSE(states.front().empty() || states.back().empty()) << output;
        }
    }

    ScratchFolder folder;

private:
    [[nodiscard]] bool has_named_draft() const {
        std::error_code gone;
        for (fs::recursive_directory_iterator entry(folder.path(), gone), end; !gone && entry != end;
             entry.increment(gone)) {
            if (entry->path().filename().string().starts_with(".raylume-")) return true;
        }
        return false;
    }
};

TEST_F(KilledSave, LeavesTheOldOrTheNewPictureSceneAndPreset) {
    const std::vector<fs::path> outputs{"a.png", "scene.json", "preset.json"};
    for (const fs::path& output : outputs) folder.write(output, "old");
    expect_old_or_new(render({"-o", "a.png", "--save-scene", "scene.json", "--save-preset", "preset.json"}), outputs);
}

TEST_F(KilledSave, LeavesTheOldOrTheNewMovie) {
    folder.write("a.mp4", "old");
    expect_old_or_new(render({"--turntable", "0.1", "-o", "a.mp4"}), {"a.mp4"});
}

TEST_F(KilledSave, LeavesEachNumberedPictureOldOrNew) {
    const std::vector<fs::path> outputs{"a_0000.png", "a_0001.png"};
    for (const fs::path& output : outputs) folder.write(output, "old");
    expect_old_or_new(render({"--turntable", "0.1", "-o", "a.png"}), outputs);
}

TEST_F(KilledSave, LeavesTheOldOrTheNewVolume) {
    folder.write("block.nrrd", striped_ball(8));
    folder.write("a.nii.gz", "old");
    expect_old_or_new(program({"convert", "block.nrrd", "a.nii.gz"}), {"a.nii.gz"});
}

TEST_F(KilledSave, LeavesTheOldOrTheNewZarr) {
    folder.write("block.nrrd", striped_ball(8));
    folder.write("a.ome.zarr/.zgroup", "old");
    folder.write("a.ome.zarr/0/0", "old");
    expect_old_or_new(program({"convert", "block.nrrd", "a.ome.zarr"}), {"a.ome.zarr"});
}

TEST_F(KilledSave, LeavesTheOldOrTheNewSettings) {
    std::vector<std::string> warnings;
    const auto change = [&](bool turntable) {
        viewer::change_settings(
            folder.path(), [&](viewer::Settings& settings) { settings.turntable = turntable; }, warnings);
    };
    change(false);
    expect_old_or_new([&] { change(true); }, {"settings.json"});
    EXPECT_TRUE(viewer::read_settings(folder.path(), warnings).turntable);
}

TEST_F(KilledSave, LeavesTheOldOrTheNewDraftForRecovery) {
    viewer::Recovery recovery(folder / "recovery");
    recovery.write({}, "old", {});
    const fs::path own = fs::directory_iterator(folder / "recovery")->path();
    expect_old_or_new([&] { recovery.write({.mode = Mode::mip}, "new", {}); },
                      {own / "scene.json", own / "label.json"});
    EXPECT_EQ(load(own / "scene.json").mode, Mode::mip);
}

}  // namespace
}  // namespace raylume::test
