#pragma once
#include <span>
#include <string>
#include <string_view>
#include <thread>

#include "scene/progress.h"

namespace raylume {

/// Writes a command's result to stdout. Throws Error if it cannot, as on a full disk.
void print_result(std::string_view text);

/// Writes one line to stderr, after the program's name.
void tell(std::string_view message) noexcept;

/// While it is set, the two above write nothing: of several ranks only one speaks.
void keep_quiet(bool quiet);

/// Call it once the work has succeeded, so that a failure leaves just its own message.
void tell_warnings(std::span<const std::string> warnings);

/// One row of a two-column table, with its line end.
std::string table_row(std::string_view name, std::string_view value);

/// Cancelling it cancels every TerminalProgress, now and later. Any thread or signal handler may.
Progress& all_work();

/// While it lives, Ctrl-C cancels the work, and slow work is shown if stderr is a terminal. A second Ctrl-C ends the
/// program at once. There may be one at a time.
class TerminalProgress : public Progress {
public:
    TerminalProgress();
    TerminalProgress(const TerminalProgress&) = delete;
    TerminalProgress& operator=(const TerminalProgress&) = delete;
    ~TerminalProgress();

    /// Wipes the progress line for good. Call it before printing anything.
    void finish() { display_ = {}; }

private:
    void (*earlier_handler_)(int);
    std::jthread display_;
};

}  // namespace raylume
