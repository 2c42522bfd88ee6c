#pragma once
#include <functional>

#include "scene/error.h"

namespace raylume {

/// The command line is wrong, whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Does the work and returns the exit status.
using Command = std::function<int()>;

/// Throws UsageError.
Command parse_command_line(int argc, const char* const* argv);

}  // namespace raylume
