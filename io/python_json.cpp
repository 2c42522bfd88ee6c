#include "io/python_json.h"

#include <algorithm>
#include <array>

namespace raylume {

std::string quote_non_finite(std::string_view json) {
    constexpr std::array<std::string_view, 3> words{"NaN", "Infinity", "-Infinity"};
    std::string strict;
    strict.reserve(json.size());
    bool in_string = false;
    while (!json.empty()) {
        const auto starts_here = [&](std::string_view word) { return json.starts_with(word); };
        if (const auto* const word = in_string ? words.end() : std::ranges::find_if(words, starts_here);
            word != words.end()) {
            strict.append(1, '"').append(*word).append(1, '"');
            json.remove_prefix(word->size());
            continue;
        }
        if (json.front() == '"') in_string = !in_string;
        const std::string_view letter = json.substr(0, json.front() == '\\' ? 2 : 1);
        strict += letter;
        json.remove_prefix(letter.size());
    }
    return strict;
}

}  // namespace raylume
