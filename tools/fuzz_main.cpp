// raylume-fuzz: libFuzzer's program around the target that RAYLUME_FUZZ_TARGET names. tools/fuzz.py runs it.
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <cstdlib>
#include <new>
#include <vector>

#include "scene/host_budget.h"
#include "tests/fuzz/targets.h"

namespace {

namespace fs = std::filesystem;
using namespace raylume;

const fuzz::Target* target = nullptr;

const fs::path& scratch() {
    static const fs::path folder = fs::temp_directory_path() / fmt::format("raylume-fuzz-{}", ::getpid());
    return folder;
}

/// Headers and scenes name other files, and a mutated name may be any file, device or whole disk.
bool read_only_within(const std::vector<fs::path>& places) {
    const landlock_ruleset_attr reading{LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR};
    const long rules = ::syscall(SYS_landlock_create_ruleset, &reading, sizeof reading, 0);
    for (const fs::path& place : places) {
        std::error_code absent;
        const landlock_path_beneath_attr rule{
            fs::is_directory(place, absent) ? reading.handled_access_fs : LANDLOCK_ACCESS_FS_READ_FILE,
            ::open(place.c_str(), O_PATH | O_CLOEXEC)};
        if (rule.parent_fd < 0) continue;
        ::syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
        ::close(rule.parent_fd);
    }
    return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && ::syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

/// Stands in for a computer with little memory, on which what a header may rightly ask for is soon refused.
void* unless_too_large(std::size_t bytes, void* (*allocate)(std::size_t, const std::nothrow_t&)) {
    void* memory = bytes > 4 * fuzz::fuzzing_budget ? nullptr : allocate(bytes, std::nothrow);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace

// The sanitizer's own forms that throw would end the program instead.
void* operator new(std::size_t bytes) { return unless_too_large(bytes, ::operator new); }
void* operator new[](std::size_t bytes) { return unless_too_large(bytes, ::operator new[]); }

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const char* name = std::getenv("RAYLUME_FUZZ_TARGET");
    target = fuzz::target_named(name != nullptr ? name : "");
    if (target == nullptr) {
        for (const fuzz::Target& each : fuzz::targets()) fmt::print("{} {}\n", each.name, each.endings);
        std::exit(name == nullptr ? 0 : 2);
    }
    // On one thread an input covers the same code each time.
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    set_host_budget(fuzz::fuzzing_budget);
    fs::create_directory(scratch());
    ::setenv("XDG_CACHE_HOME", scratch().c_str(), 1);
    ::setenv("RAYLUME_PYRAMID_CACHE_MIB", "0", 1);
    std::atexit([] { fs::remove_all(scratch()); });

    std::vector<fs::path> places(*arguments + 1, *arguments + *count);
    const fs::path program = fs::canonical("/proc/self/exe");
    places.insert(places.end(), {fs::temp_directory_path(), program.parent_path(), "/usr", "/proc/self"});
    if (!read_only_within(places)) {
        fmt::print(stderr, "raylume-fuzz needs a kernel with Landlock, to keep inputs from opening other files\n");
        std::exit(2);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    const bool taken = fuzz::run(*target, {bytes, size}, scratch());
    for (const fs::directory_entry& entry : fs::directory_iterator(scratch())) fs::remove_all(entry);
    return taken ? 0 : -1;
}
