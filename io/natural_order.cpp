#include "io/natural_order.h"

#include <algorithm>

#include "io/bulk/header_text.h"

namespace raylume {

std::string natural_key(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    std::string key;
    while (!name.empty()) {
        const std::size_t letters = std::min(name.find_first_of(digits), name.size());
        key += header_text::lower(name.substr(0, letters));
        name.remove_prefix(letters);
        if (name.empty()) break;
        name.remove_prefix(std::min(name.find_first_not_of('0'), name.size()));
        const std::size_t length = std::min(name.find_first_not_of(digits), name.size());
        // Without leading zeros, the longer number is the larger.
        key += {'0', static_cast<char>(length)};
        key += name.substr(0, length);
        name.remove_prefix(length);
    }
    return key;
}

}  // namespace raylume
