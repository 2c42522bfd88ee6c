#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "app/command_line.h"
#include "app/terminal.h"
#include "app/viewer/viewer.h"
#include "scene/host_limits.h"

int main(int argc, char** argv) {
    using namespace raylume;
    try {
        keep_to_usable_threads();
        return parse_command_line(argc, argv, run_viewer)();
    } catch (const UsageError& error) {
        tell(error.what());
        return exit_usage;
    } catch (const Cancelled& error) {
        tell(error.what());
        // Ending by the signal itself lets a shell's loop stop too.
        std::signal(SIGINT, SIG_DFL);
        std::raise(SIGINT);
    } catch (const std::bad_alloc&) {
        tell("out of memory");
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return exit_failure;
}
