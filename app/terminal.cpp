#include "app/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>

#include "scene/error.h"

namespace raylume {
namespace {

using namespace std::chrono_literals;

constexpr auto quiet_time = 400ms;
constexpr auto refresh_time = 100ms;
constexpr const char* wipe_line = "\r\x1b[K";

std::atomic<Progress*> interruptible = nullptr;
std::atomic<bool> is_quiet = false;

void on_interrupt(int /*signal*/) {
    std::signal(SIGINT, SIG_DFL);
    if (Progress* const progress = interruptible) progress->cancel();
}

void display(const std::stop_token& stop, const Progress& progress) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    const auto stopped_within = [&](auto time) {
        return sleeper.wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
    };
    if (stopped_within(quiet_time)) return;
    do {
        constexpr int bar_width = 20;
        const auto [stage, fraction] = progress.state();
        const std::string bar(static_cast<std::size_t>(fraction * bar_width), '#');
        // A line that wrapped could not be wiped, so the stage's name is cut short.
        const std::string line =
            fmt::format("{}[{:<{}}] {:3.0f}% {:.50}", wipe_line, bar, bar_width, 100 * fraction, stage);
        std::fputs(line.c_str(), stderr);
    } while (!stopped_within(refresh_time));
    std::fputs(wipe_line, stderr);
}

}  // namespace

void print_result(std::string_view text) {
    if (is_quiet) return;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error("standard output: cannot be written: " + std::generic_category().message(errno));
    }
}

void tell(std::string_view message) noexcept {
    if (is_quiet) return;
    std::fprintf(stderr, "raylume: %.*s\n", static_cast<int>(message.size()), message.data());
}

void keep_quiet(bool quiet) { is_quiet = quiet; }

void tell_warnings(std::span<const std::string> warnings) {
    for (const std::string& warning : warnings) tell("warning: " + warning);
}

std::string table_row(std::string_view name, std::string_view value) { return fmt::format("{:<19} {}\n", name, value); }

Progress& all_work() {
    static Progress work;
    return work;
}

TerminalProgress::TerminalProgress() : Progress(&all_work()), earlier_handler_(std::signal(SIGINT, on_interrupt)) {
    // A shell starts background jobs deaf to Ctrl-C, and they should stay so.
    if (earlier_handler_ == SIG_IGN) std::signal(SIGINT, SIG_IGN);
    interruptible = this;
    if (!is_quiet && ::isatty(STDERR_FILENO) != 0)
        display_ = std::jthread(display, std::cref(static_cast<Progress&>(*this)));
}

TerminalProgress::~TerminalProgress() {
    std::signal(SIGINT, earlier_handler_);
    interruptible = nullptr;
}

}  // namespace raylume
