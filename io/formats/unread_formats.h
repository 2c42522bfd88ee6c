#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace raylume {

/// For a well-known format that no reader takes, what it is and what to do. `extension` is in lower case.
std::optional<std::string> advice_on_unread_format(std::string_view extension);

}  // namespace raylume
