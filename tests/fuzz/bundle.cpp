#include "tests/fuzz/bundle.h"

#include <fstream>

#include "io/bulk/header_text.h"

namespace raylume::fuzz {

Bundle::Bundle(std::string_view bytes) {
    constexpr std::string_view opening = "\n==> ";
    constexpr std::string_view closing = " <==\n";
    constexpr std::size_t none = std::string_view::npos;
    std::size_t next = bytes.find(opening);
    arguments = header_text::split(bytes.substr(0, next), "\n");
    while (next != none) {
        bytes.remove_prefix(next + opening.size());
        const std::size_t name_end = bytes.find(closing);
        if (name_end == none) return;
        const std::string_view name = bytes.substr(0, name_end);
        bytes.remove_prefix(name_end + closing.size());
        next = bytes.find(opening);
        const bool stays_inside = !name.starts_with('/') && name.find("..") == none && name.find('\0') == none;
        if (!name.empty() && stays_inside) files.push_back({name, bytes.substr(0, next)});
    }
}

void Bundle::unpack(const std::filesystem::path& folder) const {
    for (const auto& [name, bytes] : files) {
        const std::filesystem::path path = folder / name;
        std::error_code ignored;
        if (name.find('/') != std::string_view::npos) std::filesystem::create_directories(path.parent_path(), ignored);
        std::ofstream(path, std::ios::binary) << bytes;
    }
}

}  // namespace raylume::fuzz
