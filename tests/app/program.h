#pragma once
#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/support/png.h"

namespace raylume::test {

struct Outcome {
    int status = 0;  ///< The exit status, or minus the signal that ended the program.
    std::string out;
    std::string err;
};

/// The real program, started in `folder` with no display.
class Program {
public:
    /// With `terminal`, that device takes stderr.
    Program(const std::filesystem::path& folder, std::vector<std::string> arguments,
            const std::filesystem::path& terminal = {});
    /// Any other program, such as a launcher. `command` may begin with variables to set, as NAME=VALUE.
    static std::unique_ptr<Program> other(const std::filesystem::path& folder, std::vector<std::string> command);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    void send(int signal) const;
    Outcome wait();

private:
    Program() = default;
    void start(const std::filesystem::path& folder, std::vector<std::string> arguments,
               const std::filesystem::path& terminal);

    ScratchFolder streams_;
    pid_t process_ = 0;
};

}  // namespace raylume::test
