#include "io/bulk/memory_limit.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "io/bulk/header_text.h"

namespace raylume {

std::uint64_t memory_limit(const std::filesystem::path& control_groups) {
    std::int64_t limit = std::int64_t{::sysconf(_SC_PHYS_PAGES)} * ::sysconf(_SC_PAGESIZE);
    for (const char* name : {"memory.max", "memory/memory.limit_in_bytes"}) {  // Versions 2 and 1.
        std::string text;
        std::ifstream(control_groups / name) >> text;
        limit = std::min(limit, header_text::to_integer(text).value_or(limit));
    }
    return static_cast<std::uint64_t>(limit);
}

}  // namespace raylume
