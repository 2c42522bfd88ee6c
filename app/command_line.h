#pragma once
#include <functional>

#include "scene/error.h"

namespace raylume {

class Crew;
struct ViewerOptions;

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

/// The command line is wrong, whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Does the work and returns the exit status.
using Command = std::function<int()>;

/// raylume's, which alone has a window to open. Throws UsageError.
Command parse_command_line(int argc, const char* const* argv, int (*viewer)(const ViewerOptions&));

/// raylume-mpi's: the commands that a crew can share. Throws UsageError.
Command parse_command_line(int argc, const char* const* argv, Crew& crew);

}  // namespace raylume
