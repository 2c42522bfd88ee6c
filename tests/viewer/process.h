#pragma once
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace raylume::test {

/// Polls until the condition holds. Gives up only after far longer than a busy machine takes.
bool eventually(const std::function<bool()>& condition);

/// A child that is ended with this object. Its stdout and stderr go to one file.
class Process {
public:
    explicit Process(std::vector<std::string> command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] pid_t id() const { return id_; }
    [[nodiscard]] std::string output() const { return read_file(output_file()); }
    [[nodiscard]] std::filesystem::path output_file() const { return folder_ / "output"; }

    /// The exit status once it has ended, or minus the signal that ended it.
    std::optional<int> status();
    int wait();

private:
    ScratchFolder folder_;
    pid_t id_ = 0;
    std::optional<int> status_;
};

}  // namespace raylume::test
