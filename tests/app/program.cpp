#include "tests/app/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <utility>

namespace raylume::test {

Program::Program(const std::filesystem::path& folder, std::vector<std::string> arguments,
                 const std::filesystem::path& terminal) {
    arguments.insert(arguments.begin(), RAYLUME_PROGRAM);
    start(folder, std::move(arguments), terminal);
}

std::unique_ptr<Program> Program::other(const std::filesystem::path& folder, std::vector<std::string> command) {
    std::unique_ptr<Program> program(new Program());
    program->start(folder, std::move(command), {});
    return program;
}

void Program::start(const std::filesystem::path& folder, std::vector<std::string> arguments,
                    const std::filesystem::path& terminal) {
    arguments.insert(arguments.begin(),
                     {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "--default-signal=INT", "-C", folder.string()});
    std::vector<char*> words(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const auto redirect = [&](int stream, const std::filesystem::path& path) {
        posix_spawn_file_actions_addopen(&actions, stream, path.c_str(), O_WRONLY | O_CREAT | O_NOCTTY, 0600);
    };
    redirect(STDOUT_FILENO, streams_ / "out");
    redirect(STDERR_FILENO, terminal.empty() ? streams_ / "err" : terminal);
    const int failure = posix_spawnp(&process_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::system_error(failure, std::generic_category(), "starting raylume");
}

Program::~Program() {
    if (process_ == 0) return;
    send(SIGKILL);
    ::waitpid(process_, nullptr, 0);
}

void Program::send(int signal) const {
    if (process_ != 0) ::kill(process_, signal);
}

Outcome Program::wait() {
    int status = 0;
    ::waitpid(std::exchange(process_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(streams_ / "out"),
            read_file(streams_ / "err")};
}

}  // namespace raylume::test
